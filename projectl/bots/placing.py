"""Options that put a piece on a puzzle, and the best way to join them into one Master."""

from projectl.bots.bags import ALL, ONE, bag_of, cells_in, count_of, without_piece
from projectl.bots.machine import count_bits
from projectl.bots.mind import MAX_RECIPES, Family, Habit, Mind
from projectl.bots.options import add_option
from projectl.bots.outlook import is_open, plan_puzzle, points_of, reward_level
from projectl.bots.recipes import INDEX_BITS, NO_RECIPE, PLACEMENT_COST, placement_for
from projectl.kernel.credits import event_credits
from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import BLACK, NONE, CompiledRules, Stage, State, TileKind
from projectl.kernel.steps import Step, step_of

PIECES_PER_PUZZLE = 3
MOST_REGRET = 3 * PLACEMENT_COST
MOST_TRIES = 400


@compiled
def placeable_pieces(mind: Mind, table: State) -> int:
    if table.stage == Stage.PLACING and table.action == Step.GHOST:
        return bag_of(table.split_pieces)
    return mind.free if table.stage == Stage.PLACING or table.stage == Stage.ACTING else 0


@compiled
def list_placings(mind: Mind, table: State, rules: CompiledRules) -> None:
    """Plan each puzzle, and list the few pieces that best start its remaining work."""
    player = table.players[table.seat]
    placeable = placeable_pieces(mind, table)
    for slot in range(rules.puzzle_slots):
        if not is_open(player.puzzles[slot]):
            continue
        plan = mind.plans[slot]
        start, count = plan_puzzle(mind, plan, player.puzzles[slot], mind.free)
        recipes, costs = mind.cookbook.recipes[start : start + count], mind.cookbook.costs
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
                    option = add_option(mind, Family.PLACING, Habit.PLACE, NONE)
                    option.slot, option.piece, option.recipe = slot, shape, recipe
                    option.features[0] = min(regret, 30) / 10
                    untried &= ~ALL[shape]
                    listed += 1
    mind.n_placings = mind.n_options
    for index in range(mind.n_placings):
        _describe(mind, table, rules, index)


@compiled
def _describe(mind: Mind, table: State, rules: CompiledRules, index: int) -> None:
    option, player = mind.options[index], table.players[table.seat]
    plan, puzzle, shape = mind.plans[option.slot], player.puzzles[option.slot], option.piece
    rest = count_bits(option.recipe) - 1
    waiting = count_bits(option.recipe & ~mind.free)
    lacking = option.recipe & ~plan.within_reach
    wanted_elsewhere = mind.demand[shape] - count_of(plan.recipe, shape)
    contested = 0
    for other in range(rules.puzzle_slots):
        if other != option.slot and is_open(player.puzzles[other]):
            contested += count_bits(mind.plans[other].recipe & option.recipe) > 0
    points = points_of(mind, rules, puzzle.card)
    in_time = waiting == 0 and rest < table.actions_left + 3 * mind.turns_left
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
    features[23] = event_credits(table, rules, TileKind.PLACE, shape) + (rest == 0) * event_credits(
        table, rules, TileKind.COMPLETE, NONE
    )


@compiled
def compose(mind: Mind, pieces: int, at_least: int) -> float:
    """Pick the placings, one per puzzle and within `pieces`, whose scores have the highest sum."""
    best, depth, tries = -1e9 if at_least else 0.0, 0, 0
    mind.n_picked = 0
    mind.cursor[0], mind.bags[0], mind.sums[0] = -1, pieces, 0.0
    while depth >= 0 and tries < MOST_TRIES:
        mind.cursor[depth] += 1
        if mind.cursor[depth] == mind.n_placings:
            depth -= 1
            continue
        option = mind.options[mind.cursor[depth]]
        if not mind.bags[depth] & ONE[option.piece]:
            continue
        if depth and (
            option.score_in_master <= 0 or option.slot == mind.options[mind.cursor[depth - 1]].slot
        ):
            continue
        tries += 1
        total = mind.sums[depth] + option.score_in_master
        if total > best:
            best, mind.n_picked = total, depth + 1
            for level in range(depth + 1):
                mind.picked[level] = mind.cursor[level]
        if option.score_in_master > 0:
            depth += 1
            mind.cursor[depth], mind.sums[depth] = mind.cursor[depth - 1], total
            mind.bags[depth] = without_piece(mind.bags[depth - 1], option.piece)
    return best


@compiled
def placing_step(mind: Mind, table: State, kind: int, index: int) -> int:
    option = mind.options[index]
    area = table.players[table.seat].puzzles[option.slot].open
    held = mind.plans[option.slot].within_reach
    return step_of(
        kind, option.slot, placement_for(mind.cookbook, area, option.recipe, option.piece, held)
    )
