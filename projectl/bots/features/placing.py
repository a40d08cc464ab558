"""Options that put a piece on a puzzle, and the best way to join them into one Master."""

from projectl.bots.features.options import add_option
from projectl.bots.features.turn import is_open, plan_puzzle, points_of, reward_level
from projectl.bots.scratch import ActionClass, Family, Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_left
from projectl.bots.tiling.bags import ALL, ONE, bag_of, cells_in, count_of, without_piece
from projectl.bots.tiling.recipes import (
    INDEX_BITS,
    MAX_RECIPES,
    NO_RECIPE,
    PLACEMENT_COST,
    placement_for,
)
from projectl.kernel.credits import event_credits
from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import BLACK, NONE, CompiledRules, Stage, State
from projectl.kernel.steps import Step, step_of
from projectl.model.abilities.terms import Moment

PIECES_PER_PUZZLE = 3
MOST_REGRET = 3 * PLACEMENT_COST
MOST_TRIES = 400


@compiled
def placeable_pieces(scratch: Scratch, table: State) -> int:
    if table.stage == Stage.PLACING and table.action == Step.GHOST:
        return bag_of(table.split_pieces)
    return scratch.free if table.stage == Stage.PLACING or table.stage == Stage.ACTING else 0


@compiled
def list_placings(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Plan each puzzle, and list the few pieces that best start its remaining work."""
    player = table.players[table.seat]
    placeable = placeable_pieces(scratch, table)
    for slot in range(rules.puzzle_slots):
        if not is_open(player.puzzles[slot]):
            continue
        plan = scratch.plans[slot]
        start, count = plan_puzzle(scratch, rules, plan, player.puzzles[slot], scratch.free)
        recipes, costs = (
            scratch.recipe_cache.recipes[start : start + count],
            scratch.recipe_cache.costs,
        )
        untried = placeable
        listed = 0
        while untried and listed < PIECES_PER_PUZZLE:
            best = NO_RECIPE
            for index in range(count):
                best = min(best, costs[index] if recipes[index] & untried else NO_RECIPE)
            regret = (best >> INDEX_BITS) - plan.cost
            if best == NO_RECIPE or (listed and regret > MOST_REGRET):
                break
            recipe = recipes[best % MAX_RECIPES]
            for shape in range(N_SHAPES - 1, -1, -1):
                if recipe & untried & ONE[shape] and listed < PIECES_PER_PUZZLE:
                    option = add_option(scratch, Family.PLACING, ActionClass.PLACE, NONE)
                    option.slot, option.piece, option.recipe = slot, shape, recipe
                    option.features[0] = min(regret, 30) / 10
                    untried &= ~ALL[shape]
                    listed += 1
    scratch.n_placings = scratch.n_options
    for index in range(scratch.n_placings):
        _describe(scratch, table, rules, index)


@compiled
def _describe(scratch: Scratch, table: State, rules: CompiledRules, index: int) -> None:
    option, player = scratch.options[index], table.players[table.seat]
    plan, puzzle, shape = scratch.plans[option.slot], player.puzzles[option.slot], option.piece
    rest = count_bits(option.recipe) - 1
    waiting = count_bits(option.recipe & ~scratch.free)
    lacking = option.recipe & ~plan.within_reach
    wanted_elsewhere = scratch.demand[shape] - count_of(plan.recipe, shape)
    contested = 0
    for other in range(rules.puzzle_slots):
        if other != option.slot and is_open(player.puzzles[other]):
            contested += count_bits(scratch.plans[other].recipe & option.recipe) > 0
    points = points_of(scratch, rules, puzzle.card)
    in_time = waiting == 0 and rest < table.actions_left + 3 * scratch.turns_left
    features = option.features
    features[1] = LEVEL[shape] / 2
    features[2] = rest == 0
    features[3] = rest == 1
    features[4] = rest / 2
    features[5] = waiting / 2
    features[6] = waiting == 0
    features[7] = count_bits(lacking) / 2
    features[8] = cells_in(lacking) / 4
    features[9] = points / 3
    features[10] = reward_level(rules, puzzle.card) / 2
    features[11] = rules.cards[puzzle.card].reward >= N_SHAPES
    features[12] = puzzle.n_pieces / 2
    features[13] = count_bits(rules.cards[puzzle.card].area & ~puzzle.open) / 6
    features[14] = min(player.supply[shape] - 1, 2)
    features[15] = min(wanted_elsewhere, 3)
    features[16] = wanted_elsewhere >= player.supply[shape]
    features[17] = contested / 2
    features[18] = rules.cards[puzzle.card].colour == BLACK
    features[19] = plan.saving
    features[20] = points / 3 * in_time
    features[21] = points / 3 * (rest == 0)
    features[22] = plan.wish & ONE[shape] != 0
    features[23] = event_credits(table, rules, Moment.PLACE, shape) + (rest == 0) * event_credits(
        table, rules, Moment.COMPLETE, NONE
    )


@compiled
def compose(scratch: Scratch, pieces: int, at_least: int) -> float:
    """Pick the placings, one per puzzle and within `pieces`, whose scores have the highest sum."""
    best, depth, tries = -1e9 if at_least else 0.0, 0, 0
    scratch.n_picked = 0
    scratch.cursor[0], scratch.bags[0], scratch.sums[0] = -1, pieces, 0.0
    while depth >= 0 and tries < MOST_TRIES:
        scratch.cursor[depth] += 1
        if scratch.cursor[depth] == scratch.n_placings:
            depth -= 1
            continue
        option = scratch.options[scratch.cursor[depth]]
        if not scratch.bags[depth] & ONE[option.piece]:
            continue
        if depth and (
            option.score_in_master <= 0
            or option.slot == scratch.options[scratch.cursor[depth - 1]].slot
        ):
            continue
        tries += 1
        total = scratch.sums[depth] + option.score_in_master
        if total > best:
            best, scratch.n_picked = total, depth + 1
            for level in range(depth + 1):
                scratch.picked[level] = scratch.cursor[level]
        if option.score_in_master > 0:
            depth += 1
            scratch.cursor[depth], scratch.sums[depth] = scratch.cursor[depth - 1], total
            scratch.bags[depth] = without_piece(scratch.bags[depth - 1], option.piece)
    return best


@compiled
def placing_step(
    scratch: Scratch, table: State, rules: CompiledRules, kind: int, index: int
) -> int:
    option = scratch.options[index]
    area = area_left(rules, table.players[table.seat].puzzles[option.slot])
    held = scratch.plans[option.slot].within_reach
    return step_of(
        kind,
        option.slot,
        placement_for(scratch.recipe_cache, area, option.recipe, option.piece, held),
    )
