"""How much a casual player wants each card and trade, on a scale where placing a piece is 1."""

from projectl.bots.casual.noticing import FAR_OFF, turns_to_come
from projectl.bots.config import ActionClass, BotConfig
from projectl.bots.features.abilities import ability_worth
from projectl.bots.features.options import allows
from projectl.bots.rng import happens, jitter, roll
from projectl.bots.scratch import Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_of
from projectl.bots.tiling.bags import ALL, cells_in, run_of
from projectl.bots.tiling.recipes import PLACEMENT_COST, cheapest_recipe, effort
from projectl.kernel.geometry import LEVEL, N_BASE_SHAPES, N_SHAPES, TOP_LEVEL
from projectl.kernel.jit import compiled
from projectl.kernel.refusals import Refusal, draw_refusal, recycle_refusal, take_refusal
from projectl.kernel.reserve import exchange_offer, gain_offer
from projectl.kernel.state import BLACK, MAX_ROW, NO_REWARD, NONE, WHITE, CompiledRules, State
from projectl.kernel.steps import Step, step_of

UNWANTED = -9.0
NEEDED_TRADE = 0.95
POOR_ROW = 0.6  # with no card more appealing than this, it may draw blind or recycle
# It turns to black cards once its pieces cover this many cells, less as the game goes on.
LEAST_CELLS, BUILDERS_CELLS = 23.0, 32.0
CELLS_PER_ROUND, CELLS_FOR_ALL_BLACK = 0.7, 12.0


@compiled
def consider(scratch: Scratch, want: float, step: int) -> None:
    if want > scratch.casual.want:
        scratch.casual.want, scratch.casual.step = want, step


@compiled
def consider_cards(scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig) -> None:
    player, dials = table.players[table.seat], scratch.casual.dials
    owned = 0
    for shape in range(N_SHAPES):
        owned |= run_of(shape, player.supply[shape] + player.placed[shape])
    ready = _readiness(scratch, table, rules, owned)
    comfortable = min(1.6 + 2 * dials.planning, 0.9 + 0.45 * count_bits(owned))
    appetite = (
        0.55 + 0.45 * (comfortable - scratch.casual.n_puzzles) - 0.2 * (not scratch.casual.spare)
    )
    appetite -= 0.1 * max(0, scratch.casual.load - 3)
    turns = turns_to_come(table, rules)
    if turns == FAR_OFF and appetite + 0.8 < scratch.casual.want:
        return
    best, fancy, appeal = NONE, UNWANTED, UNWANTED
    for row in range(rules.n_rows):
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            if take_refusal(table, rules, position) != Refusal.LEGAL:
                continue
            if allows(config, rules.cards[table.rows[position]].colour):
                found = _appeal(scratch, table, rules, table.rows[position], owned, ready)
                whim = found + (0.22 - 0.18 * dials.planning) * jitter(scratch)
                if whim > fancy:
                    best, fancy, appeal = position, whim, found
    if turns < FAR_OFF:
        appetite = 0.7  # the appeal of a card now says whether there is time for it
    if appeal > UNWANTED:
        consider(scratch, appetite + 0.5 * min(appeal, 1.6), step_of(Step.TAKE, best, 0))
    if turns == FAR_OFF and appeal < POOR_ROW and not rules.solo and happens(scratch, 0.3):
        colour = BLACK if ready > 0 else WHITE
        if not (allows(config, colour) and table.deck_size[colour] > 2):
            return
        want = appetite + 0.5 * POOR_ROW
        may_recycle = recycle_refusal(table, rules, colour) == Refusal.LEGAL
        if (
            may_recycle
            and allows(config, ActionClass.RECYCLE)
            and roll(scratch, table.actions_left)
        ):
            consider(scratch, want, step_of(Step.RECYCLE, colour, 0))
        elif draw_refusal(table, rules, colour) == Refusal.LEGAL and allows(
            config, ActionClass.DRAW
        ):
            consider(scratch, want, step_of(Step.DRAW, colour, 0))


@compiled
def _readiness(scratch: Scratch, table: State, rules: CompiledRules, owned: int) -> float:
    """From -1 to 1: whether it feels ready for black cards. Seeing them go makes it readier."""
    enough = LEAST_CELLS + BUILDERS_CELLS * scratch.casual.dials.building
    gone = 1 - table.deck_size[BLACK] / max(1, rules.dealt[BLACK] - rules.row_size)
    enough -= CELLS_PER_ROUND * table.round_number + CELLS_FOR_ALL_BLACK * max(0.0, gone)
    return max(-1.0, min(1.0, (cells_in(owned) - enough) / 8))


@compiled
def _appeal(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    card: int,
    owned: int,
    ready: float,
) -> float:
    """What a card pays for each action that it seems to need, and a liking for its colour."""
    face, planning = rules.cards[card], scratch.casual.dials.planning
    recipe = cheapest_recipe(scratch.recipe_cache, area_of(rules, card), owned)
    if recipe <= 0:
        return UNWANTED
    points = float(face.points)
    if scratch.sees_abilities:
        points += ability_worth(scratch, table, rules, table.seat, card, NONE)
    work = effort(recipe, owned, owned) / PLACEMENT_COST
    turns = turns_to_come(table, rules)
    if turns < FAR_OFF:
        # A Master each turn buys time, and finishing touches a little more. The careless hope.
        actions = table.actions_left - 1 + turns * rules.actions_per_turn
        hope = 3 * (1 - planning) * roll(scratch, 100) / 100 + 0.5
        helped = min(scratch.casual.n_puzzles, 2) * (turns + 1) * scratch.casual.dials.masters
        short = work - max(0.0, actions + helped - scratch.casual.load) - hope
        profit = points - rules.touch_cost * max(0.0, short)
        return profit / 3 if profit >= 1 and short < 2.5 else UNWANTED
    reward = LEVEL[face.reward] if face.reward < N_SHAPES else 3 * (face.reward != NO_REWARD)
    worth = min(points, 4 + points / 4) + (0.5 - 0.3 * ready) * reward
    if face.colour == WHITE:
        return worth / (1 + work) - 2 * max(0.0, ready) * (points <= 0)
    # It is in no hurry to end the game with work still on the table, until the game drags.
    nearness = max(0, 3 - table.deck_size[BLACK]) / 2
    reluctance = (0.3 + scratch.casual.dials.building) * nearness * max(0, scratch.casual.load - 2)
    return (
        worth / (1 + work) + 0.9 * ready - 0.35 - reluctance + max(0, table.round_number - 25) / 5
    )


@compiled
def consider_trades(
    scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig
) -> None:
    """Work towards a piece that a puzzle lacks, or else make a spare piece bigger."""
    seen = scratch.casual
    for place in range(seen.n_puzzles):
        for shape in range(N_BASE_SHAPES):
            if seen.intents[place].lacking & ALL[shape] and seen.want < NEEDED_TRADE:
                step = _step_towards(table, rules, config, seen.spare, shape)
                if step != NONE:
                    consider(scratch, NEEDED_TRADE - 0.1 * place, step)
    idle = 0.2 + 0.5 * scratch.casual.dials.building * (turns_to_come(table, rules) == FAR_OFF)
    if idle > seen.want:
        wished = roll(scratch, N_BASE_SHAPES)
        for _ in range(3):
            if LEVEL[wished] < 3 or table.players[table.seat].supply[wished]:
                wished = roll(scratch, N_BASE_SHAPES)
        small = seen.spare & (ALL[0] | ALL[1] | ALL[2] | ALL[3])
        step = _step_towards(
            table, rules, config, small if count_bits(seen.spare) > 1 else 0, wished
        )
        if step != NONE:
            consider(scratch, idle, step)


@compiled
def _step_towards(
    table: State, rules: CompiledRules, config: BotConfig, spare: int, wished: int
) -> int:
    """The trade that comes nearest to a shape, and gives up no larger piece; or NONE."""
    best, nearest = NONE, -1
    for given in range(N_BASE_SHAPES if allows(config, ActionClass.EXCHANGE) else 0):
        if spare & ALL[given] and LEVEL[given] <= LEVEL[wished] and given != wished:
            offer = exchange_offer(table, rules, given, TOP_LEVEL)
            for taken in range(N_BASE_SHAPES):
                on_the_way = LEVEL[given] < LEVEL[taken] < LEVEL[wished]
                nearness = 20 - LEVEL[given] if taken == wished else LEVEL[taken]
                if offer >> taken & 1 and (taken == wished or on_the_way) and nearness > nearest:
                    best, nearest = step_of(Step.EXCHANGE, given, taken), nearness
    offer = gain_offer(table, rules) if allows(config, ActionClass.GAIN) else 0
    if offer >> wished & 1:
        return step_of(Step.GAIN, wished, 0)
    for shape in range(N_BASE_SHAPES):
        if best == NONE and offer >> shape & 1:
            best = step_of(Step.GAIN, shape, 0)
    return best
