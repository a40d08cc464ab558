"""Options that put a piece on a puzzle, and the best way to join them into one Master."""

from projectl.bots.config import ActionClass
from projectl.bots.feature_names import PLACING
from projectl.bots.features.abilities import describe_abilities
from projectl.bots.features.options import add_option
from projectl.bots.features.plans import is_open, plan_puzzle
from projectl.bots.features.standing import (
    VERSATILITY,
    has_special_reward,
    points_of,
    reward_level,
    touch_profit,
)
from projectl.bots.scratch import Family, Option, Scratch
from projectl.bots.simd import count_bits, named
from projectl.bots.tiling.areas import area_left
from projectl.bots.tiling.bags import (
    ALL,
    ONE,
    bag_of,
    cells_in,
    count_of,
    last_shape,
    without_piece,
)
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
    player, placeable = table.players[table.seat], placeable_pieces(scratch, table)
    for slot in range(rules.puzzle_slots):
        plan, puzzle = scratch.plans[slot], player.puzzles[slot]
        plan.recipe = plan.wish = 0
        if is_open(puzzle):
            start, count = plan_puzzle(scratch, rules, plan, puzzle)
            plan.points = points_of(scratch, table, rules, table.seat, puzzle.card)
            _list_pieces(scratch, slot, start, count, placeable)
    scratch.n_placings = scratch.n_options
    for index in range(scratch.n_placings):
        _describe(scratch, table, rules, scratch.options[index])


@compiled
def _list_pieces(scratch: Scratch, slot: int, start: int, count: int, untried: int) -> None:
    """The pieces of the plan, then those of the cheapest recipes that offer others."""
    recipes = scratch.recipe_cache.recipes[start : start + count]
    recipe, regret, listed = scratch.plans[slot].recipe, 0, 0
    while True:
        while recipe & untried and listed < PIECES_PER_PUZZLE:
            option = add_option(scratch, Family.PLACING, ActionClass.PLACE, NONE)
            option.slot, option.piece, option.recipe = slot, last_shape(recipe & untried), recipe
            named(option.features, PLACING).regret = min(regret, 30)
            untried &= ~ALL[option.piece]
            listed += 1
        if listed == PIECES_PER_PUZZLE or not untried:
            return
        best, costs = NO_RECIPE, scratch.recipe_cache.costs
        for index in range(count):
            best = min(best, costs[index] if recipes[index] & untried else NO_RECIPE)
        regret = (best >> INDEX_BITS) - scratch.plans[slot].cost
        if best == NO_RECIPE or (listed and regret > MOST_REGRET):
            return
        recipe = recipes[best % MAX_RECIPES]


@compiled
def _describe(scratch: Scratch, table: State, rules: CompiledRules, option: Option) -> None:
    player, shape = table.players[table.seat], option.piece
    plan, puzzle = scratch.plans[option.slot], player.puzzles[option.slot]
    face, features = rules.cards[puzzle.card], named(option.features, PLACING)
    left = count_bits(option.recipe) - 1
    waiting = count_bits(option.recipe & ~scratch.free)
    lacking = option.recipe & ~plan.within_reach
    wanted_elsewhere = scratch.demand[shape] - count_of(plan.recipe, shape)
    contested = wanted = 0
    for slot in range(rules.puzzle_slots):
        other = scratch.plans[slot].recipe * (slot != option.slot)
        contested += other & option.recipe != 0
        wanted |= other & ~scratch.free
    actions = table.actions_left + rules.actions_per_turn * scratch.turns_left
    option.card, points = puzzle.card, plan.points
    if scratch.sees_abilities:
        points = describe_abilities(scratch, table, rules, puzzle.card, left + 1, features.ability)
    features.level = LEVEL[shape]
    features.versatility = VERSATILITY[shape]
    features.finishes = left == 0
    features.leaves_one = left == 1
    features.pieces_left = left
    features.shorter_than_longest = scratch.longest - left - 1
    features.waiting_pieces = waiting
    features.all_in_supply = waiting == 0
    features.lacking_pieces = count_bits(lacking)
    features.lacking_cells = cells_in(lacking)
    features.points = points
    features.points_now = points * (left == 0)
    features.points_this_turn = points * ((waiting == 0) & (left < table.actions_left))
    features.points_in_time = points * ((waiting == 0) & (left < actions))
    features.touch_profit = (waiting == 0) * touch_profit(scratch, rules, puzzle.card, left)
    features.reward_level = reward_level(rules, puzzle.card)
    features.special_reward = has_special_reward(rules, puzzle.card)
    features.reward_wanted = face.reward < N_SHAPES and wanted & ALL[face.reward] != 0
    features.frees_wanted = count_bits(wanted & scratch.owned & ~plan.within_reach)
    features.pieces_placed = puzzle.n_pieces
    features.cells_placed = count_bits(face.area & ~puzzle.open)
    features.twins_in_supply = min(player.supply[shape] - 1, 2)
    features.wanted_elsewhere = min(wanted_elsewhere, 3)
    features.starves_another = wanted_elsewhere >= player.supply[shape]
    features.contested_puzzles = contested
    features.black = face.colour == BLACK
    features.saving_by_trade = plan.saving
    features.in_wish = plan.wish & ONE[shape] != 0
    if rules.finesse:
        features.credits = event_credits(table, rules, Moment.PLACE, shape)
        features.credits += (left == 0) * event_credits(table, rules, Moment.COMPLETE, NONE)


@compiled
def compose(scratch: Scratch, pieces: int, at_least: int) -> float:
    """Pick the placings, one per puzzle and within `pieces`, whose scores have the highest sum."""
    options, shortlist = scratch.options, scratch.shortlist
    best, count = -1e9 if at_least else 0.0, 0
    scratch.n_picked = 0
    for index in range(scratch.n_placings):
        if pieces & ONE[options[index].piece]:
            shortlist[count] = index
            count += options[index].score_in_master > 0
            if options[index].score_in_master > best:
                best, scratch.n_picked, scratch.picked[0] = options[index].score_in_master, 1, index
    depth = tries = 0
    scratch.cursor[0], scratch.bags[0], scratch.sums[0] = -1, pieces, 0.0
    while depth >= 0 and tries < MOST_TRIES:
        scratch.cursor[depth] += 1
        if scratch.cursor[depth] >= count:
            depth -= 1
            continue
        option = options[shortlist[scratch.cursor[depth]]]
        if not scratch.bags[depth] & ONE[option.piece]:
            continue
        tries += 1
        total = scratch.sums[depth] + option.score_in_master
        if total > best:
            best, scratch.n_picked = total, depth + 1
            for level in range(depth + 1):
                scratch.picked[level] = shortlist[scratch.cursor[level]]
        last = scratch.cursor[depth]
        while last + 1 < count and options[shortlist[last + 1]].slot == option.slot:
            last += 1
        if last + 1 < count:
            depth += 1
            scratch.cursor[depth], scratch.sums[depth] = last, total
            scratch.bags[depth] = without_piece(scratch.bags[depth - 1], option.piece)
    return best


@compiled
def placing_step(
    scratch: Scratch, table: State, rules: CompiledRules, kind: int, index: int
) -> int:
    option = scratch.options[index]
    area = area_left(rules, table.players[table.seat].puzzles[option.slot])
    held = scratch.plans[option.slot].within_reach
    placement = placement_for(scratch.recipe_cache, area, option.recipe, option.piece, held)
    return step_of(kind, option.slot, placement)
