"""What a player's position comes to: time left, the race with rivals, a plan for each puzzle."""

from typing import Any

from projectl.bots.scratch import Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_left
from projectl.bots.tiling.bags import (
    FROM_LEVEL_3,
    bag_of,
    cells_in,
    count_of,
    run_of,
    without_piece,
)
from projectl.bots.tiling.recipes import INDEX_BITS, MAX_RECIPES, NO_RECIPE, effort, recipes_for
from projectl.kernel.geometry import LEVEL, N_SHAPES, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.state import (
    BLACK,
    FINESSE_ROUNDS,
    NONE,
    WHITE,
    CompiledRules,
    Player,
    Puzzle,
    State,
)
from projectl.kernel.turns import place_in_round, turn_order

FAR_OFF = 8  # turns; an end that is further away makes no difference yet


@compiled
def turns_left(table: State, rules: CompiledRules, seat: int) -> int:
    """The most turns that a seat can have after the one under way, up to FAR_OFF."""
    last_round = rules.round_limit
    if rules.finesse:
        last_round = min(last_round, FINESSE_ROUNDS)
    if not rules.line_clear:
        if table.triggered:
            last_round = min(last_round, table.last_round)
        to_come = place_in_round(table, rules, seat) > place_in_round(table, rules, table.seat)
        return min(FAR_OFF, last_round - table.round_number + to_come)
    count, home = 0, table.markers_home + 0
    for turn in range(table.turns_played + 1, table.turns_played + 1 + FAR_OFF * rules.players):
        mover, round_number, side = turn_order(rules, turn)
        if table.triggered and side == WHITE:
            home |= (mover == 0) + 2 * (turn_order(rules, turn + 1)[0] == 0)
        if home == 3 or round_number > last_round:
            break
        count += mover == seat
    return min(FAR_OFF, count)


@compiled
def draws_left(table: State, rules: CompiledRules) -> float:
    """Cards per player that must still be drawn to trigger the end."""
    if rules.solo:
        return (table.deck_size[WHITE] + table.deck_size[BLACK]) / 2
    return table.deck_size[BLACK] / rules.players


@compiled
def points_of(scratch: Scratch, rules: CompiledRules, card: int) -> float:
    return min(rules.cards[card].points * scratch.per_point, 15.0)


@compiled
def reward_level(rules: CompiledRules, card: int) -> int:
    """Rewards that are not pieces count as a middling one, and have a feature of their own."""
    reward = rules.cards[card].reward
    return LEVEL[reward] if reward < N_SHAPES else 2


@compiled
def banked(table: State, rules: CompiledRules, seat: int) -> float:
    player = table.players[seat]
    return player.points - player.touch_points + rules.half_point_bonus[seat] / 2


@compiled
def cells_owned(player: Player) -> int:
    cells = 0
    for shape in range(N_SHAPES):
        cells += LEVEL[shape] * (player.supply[shape] + player.placed[shape])
    return cells


@compiled
def pending_points(player: Player, rules: CompiledRules) -> int:
    points = 0
    for slot in range(rules.puzzle_slots):
        if player.puzzles[slot].card != NONE:
            points += rules.cards[player.puzzles[slot].card].points
    return points


@compiled
def race(
    scratch: Scratch, table: State, rules: CompiledRules, seat: int
) -> tuple[float, float, float, float]:
    """The lead in points over the best rival, then rivals' mean cells, puzzles and their points."""
    if rules.solo:
        return (
            (banked(table, rules, seat) - table.opponent_points) * scratch.per_point,
            0.0,
            0.0,
            0.0,
        )
    own = best = -1000.0
    cells = puzzles = pending = 0
    for other in range(rules.players):
        player = table.players[other]
        points = pending_points(player, rules)
        standing = banked(table, rules, other) + points / 2
        if other == seat:
            own = standing
        else:
            best = max(best, standing)
            cells += cells_owned(player)
            puzzles += player.n_puzzles
            pending += points
    share = 1 / (rules.players - 1)
    unit = scratch.per_point
    return (own - best) * unit, cells * share, puzzles * share, pending * share * unit


@compiled
def take_stock(scratch: Scratch, player: Player) -> None:
    """Set `scratch.free` and `scratch.owned`, and clear the demand for pieces."""
    scratch.free = bag_of(player.supply)
    for shape in range(N_SHAPES):
        scratch.demand[shape] = player.supply[shape] + player.placed[shape]
    scratch.owned = bag_of(scratch.demand)
    for shape in range(N_SHAPES):
        scratch.demand[shape] = scratch.row_wish[shape] = 0
    scratch.load = 0


@compiled
def is_open(puzzle: Puzzle) -> bool:
    return puzzle.card != NONE and puzzle.open != 0


@compiled
def plan_puzzle(
    scratch: Scratch, rules: CompiledRules, plan: Any, puzzle: Puzzle, free: int
) -> tuple[int, int]:
    """Fill in a plan, and add it to the demand. Leaves the cache's `costs` of each recipe."""
    within_reach = scratch.owned
    for piece in range(puzzle.n_pieces):
        within_reach = without_piece(within_reach, SHAPE_OF[puzzle.pieces[piece]])
    within_reach |= free
    start, count = recipes_for(scratch.recipe_cache, area_left(rules, puzzle), within_reach)
    recipes, costs = scratch.recipe_cache.recipes[start : start + count], scratch.recipe_cache.costs
    best = dream = NO_RECIPE
    for index in range(count):
        recipe = recipes[index]
        cost = effort(recipe, free, within_reach) << INDEX_BITS | index
        costs[index] = cost
        best = min(best, cost)
        # As if trading were cheap: what would be nice to have.
        lacking = recipe & ~free
        if_traded = 6 * count_bits(recipe) + 4 * count_bits(lacking)
        dream = min(dream, if_traded + count_bits(lacking & FROM_LEVEL_3) << INDEX_BITS | index)
    plan.recipe, plan.cost = recipes[best % MAX_RECIPES], best >> INDEX_BITS
    plan.within_reach = within_reach
    plan.wish = recipes[dream % MAX_RECIPES]
    plan.saving = count_bits(plan.recipe) - count_bits(plan.wish)
    scratch.load += count_bits(plan.recipe)
    for shape in range(N_SHAPES):
        scratch.demand[shape] += count_of(plan.recipe, shape)
    return start, count


@compiled
def describe_turn(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """The features that all of the mover's options share. Their puzzles must be planned."""
    player, context = table.players[table.seat], scratch.context
    longest = placeable = lacking = lacking_cells = one_short = overbooked = 0
    for slot in range(rules.puzzle_slots):
        if is_open(player.puzzles[slot]):
            plan = scratch.plans[slot]
            longest = max(longest, count_bits(plan.recipe))
            placeable += plan.recipe & scratch.free != 0
            lacking += count_bits(plan.recipe & ~plan.within_reach)
            lacking_cells += cells_in(plan.recipe & ~plan.within_reach)
            one_short += count_bits(plan.recipe) == 1 and plan.recipe & scratch.free != 0
    scratch.spare = 0
    for shape in range(N_SHAPES):
        left = player.supply[shape] - scratch.demand[shape]
        overbooked += max(0, -left)
        scratch.spare |= run_of(shape, max(0, left))
    lead, rival_cells, rival_puzzles, _ = race(scratch, table, rules, table.seat)
    masters = rules.masters_per_turn - table.masters_used + player.ambassadors
    draws = draws_left(table, rules)
    context[0] = 1
    context[1] = min(table.actions_left, 5) / 3
    context[2] = table.actions_left <= 1
    context[3] = min(masters, 2)
    context[4] = player.n_puzzles / 4
    context[5] = min(rules.puzzle_slots - player.n_puzzles, 4) / 2
    context[6] = min(cells_in(scratch.free), 40) / 12
    context[7] = min(cells_in(scratch.owned), 48) / 16
    context[8] = min(count_bits(scratch.free), 14) / 5
    context[9] = min(count_bits(scratch.owned), 16) / 6
    context[10] = min(scratch.load, 24) / 6
    context[11] = longest / 3
    context[12] = placeable / 2
    context[13] = min(lacking, 10) / 3
    context[14] = min(lacking_cells, 30) / 8
    context[15] = min(overbooked, 16) / 4
    context[16] = one_short / 2
    context[17] = min(pending_points(player, rules) * scratch.per_point, 24) / 8
    context[18] = table.triggered
    context[19] = scratch.turns_left == 0
    context[20] = scratch.turns_left == 1
    context[21] = scratch.turns_left / FAR_OFF
    context[22] = min(draws, 8) / 3
    context[23] = min(draws, 1.5)
    context[24] = table.deck_size[BLACK] == 1
    context[25] = max(-12, min(lead, 12)) / 6
    context[26] = min(rival_cells, 48) / 16
    context[27] = rival_puzzles / 4
    context[28] = (rules.players - 1 - place_in_round(table, rules, table.seat)) / rules.players * 2
    context[29] = rules.unfinished_penalty
    context[30] = min(rules.touch_cost * scratch.per_point, 4) - 1
    context[31] = (rules.players - 2) / 2
    context[32] = (min(rules.actions_per_turn, 6) - 3) / 2
    context[33] = min(rules.masters_per_turn, 2) - 1
    context[34] = rules.finesse
    context[35] = min(player.credits, 8) / 3
    context[36] = min(table.round_number, 14) / 7
    context[37] = rules.solo and table.deck_size[WHITE] > 0
    context[38] = rules.solo and min(table.locks[0], table.locks[1], table.locks[2]) > 0
    context[39] = rules.solo * min(table.lock_stock, 8) / 4
