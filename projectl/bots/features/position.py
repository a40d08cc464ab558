"""The table as one seat sees it, for the value network."""

from projectl.bots.features.taking import opponent_threat
from projectl.bots.features.turn import (
    FAR_OFF,
    draws_left,
    is_open,
    plan_puzzle,
    points_of,
    race,
    reward_level,
    take_stock,
    turns_left,
)
from projectl.bots.scratch import (
    N_INPUTS,
    Scratch,
)
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_of
from projectl.bots.tiling.bags import cells_in, count_of, without_bag
from projectl.bots.tiling.recipes import cheapest_recipe
from projectl.kernel.credits import event_credits
from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.solo import GRID
from projectl.kernel.state import BLACK, MAX_ROW, NONE, UNKNOWN, WHITE, CompiledRules, State
from projectl.model.abilities.terms import Moment

# Where each group of inputs starts.
PIECES, PUZZLES, ROWS, LOCKS = 32, 56, 104, 116
PUZZLE_INPUTS, PUZZLES_DESCRIBED = 12, 4


@compiled
def describe_seat(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> None:
    """Fill `scratch.inputs` with the table as one seat sees it."""
    for index in range(N_INPUTS):
        scratch.inputs[index] = 0
    scratch.turns_left = turns_left(table, rules, seat)
    take_stock(scratch, table.players[seat])
    _describe_game(scratch, table, rules, seat)
    _describe_puzzles(scratch, table, rules, seat)
    _describe_pieces(scratch, table, seat)
    _describe_rows(scratch, table, rules)
    if rules.solo:
        _describe_locks(scratch, table, rules)


@compiled
def _describe_game(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> None:
    inputs, player = scratch.inputs, table.players[seat]
    lead, rival_cells, rival_puzzles, rival_pending = race(scratch, table, rules, seat)
    moving, draws = seat == table.seat, draws_left(table, rules)
    inputs[0] = 1
    inputs[1] = moving
    inputs[2] = moving * min(table.actions_left, 6) / 3
    inputs[3] = moving * min(rules.masters_per_turn - table.masters_used, 2)
    inputs[4] = (seat - table.seat) % rules.players / rules.players * 2
    inputs[5] = (rules.players - 1 - seat) / rules.players * 2
    inputs[6] = seat > table.seat
    inputs[7] = table.triggered
    inputs[8] = scratch.turns_left == 0
    inputs[9] = scratch.turns_left == 1
    inputs[10] = scratch.turns_left / FAR_OFF * 2
    inputs[11] = min(draws, 12) / 3
    inputs[12] = min(draws, 1.5)
    inputs[13] = table.deck_size[BLACK] == 1
    inputs[14] = min(table.deck_size[WHITE] / rules.players, 10) / 5
    inputs[15] = min(table.round_number, 14) / 7
    inputs[16] = max(-15, min(lead, 15)) / 6
    inputs[17] = min(rival_cells, 48) / 16
    inputs[18] = rival_puzzles / 2
    inputs[19] = min(rival_pending, 24) / 8
    inputs[20] = rules.unfinished_penalty
    inputs[21] = min(rules.touch_cost * scratch.per_point, 4) - 1
    inputs[22] = (rules.players - 2) / 2
    inputs[23] = (min(rules.actions_per_turn, 6) - 3) / 2
    inputs[24] = min(rules.masters_per_turn, 2) - 1
    inputs[25] = (rules.puzzle_slots - 4) / 2
    inputs[26] = rules.final_rounds - 1
    inputs[27] = rules.line_clear
    inputs[28] = rules.finesse
    inputs[29] = min(player.credits + player.new_credits, 12) / 3
    inputs[30] = min(player.ambassadors + player.new_ambassadors, 3)
    if moving:
        inputs[31] = event_credits(table, rules, Moment.TURN_END, NONE) / 3


@compiled
def _describe_puzzles(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> None:
    """Nearest to completion first, each planned with the pieces that the earlier ones leave."""
    player, free, described = table.players[seat], scratch.free, 0
    for place in range(player.n_puzzles):
        slot, nearest = NONE, 1 << 20
        for other in range(rules.puzzle_slots):
            puzzle = player.puzzles[other]
            if is_open(puzzle) and not described >> other & 1:
                distance = 100 * count_bits(puzzle.open) - rules.cards[puzzle.card].points
                if distance < nearest:
                    slot, nearest = other, distance
        if slot == NONE:
            return
        described |= 1 << slot
        puzzle, plan = player.puzzles[slot], scratch.plans[slot]
        plan_puzzle(scratch, rules, plan, puzzle, free)
        pieces, lacking = count_bits(plan.recipe), plan.recipe & ~plan.within_reach
        points, ready = points_of(scratch, rules, puzzle.card), not plan.recipe & ~free
        by_touches = points * (1 + rules.unfinished_penalty)
        by_touches -= rules.touch_cost * scratch.per_point * pieces
        inputs = scratch.inputs[PUZZLES + PUZZLE_INPUTS * min(place, PUZZLES_DESCRIBED - 1) :]
        inputs[0] += 1
        inputs[1] += points / 3
        inputs[2] += pieces / 2
        inputs[3] += count_bits(puzzle.open) / 6
        inputs[4] += count_bits(plan.recipe & ~free) / 2
        inputs[5] += count_bits(lacking) / 2
        inputs[6] += cells_in(lacking) / 4
        inputs[7] += reward_level(rules, puzzle.card) / 2
        inputs[8] += ready * points / 3
        inputs[9] += ready * max(0, by_touches) / 3
        inputs[10] += plan.recipe & free != 0
        inputs[11] += count_bits(rules.cards[puzzle.card].area & ~puzzle.open) / 6
        scratch.inputs[PIECES + 20] += rules.cards[puzzle.card].reward >= N_SHAPES
        scratch.inputs[PIECES + 21] += ready and pieces == 1
        if ready:
            free = without_bag(free, plan.recipe)
    scratch.inputs[PIECES + 22] = min(cells_in(free), 32) / 8
    scratch.inputs[PIECES + 23] = min(scratch.load, 24) / 6


@compiled
def _describe_pieces(scratch: Scratch, table: State, seat: int) -> None:
    inputs = scratch.inputs[PIECES:]
    for shape in range(N_SHAPES):
        owned = count_of(scratch.owned, shape)
        inputs[shape] = min(owned, 4) / 2
        inputs[12 + min(LEVEL[shape], 4) - 1] += min(table.players[seat].supply[shape], 4) / 2
        inputs[16] += (owned > 0) / 4
    inputs[17] = min(cells_in(scratch.owned), 60) / 16
    inputs[18] = min(count_bits(scratch.owned), 20) / 6
    inputs[19] = min(cells_in(scratch.free), 40) / 12


@compiled
def _describe_rows(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """For each colour, how well the cards on offer suit this seat's pieces."""
    for row in range(rules.n_rows):
        for card in table.rows[row * MAX_ROW : row * MAX_ROW + rules.row_size]:
            if card in (NONE, UNKNOWN):
                continue
            recipe = cheapest_recipe(scratch.recipe_cache, area_of(rules, card), scratch.owned)
            work = 1 + count_bits(recipe) + cells_in(recipe & ~scratch.owned) / 2
            points, reward = points_of(scratch, rules, card), reward_level(rules, card)
            inputs = scratch.inputs[ROWS + 6 * rules.cards[card].colour :]
            inputs[0] += 1 / 4
            inputs[1] += points / 12
            inputs[2] += (points + reward / 2) / work / 4
            inputs[3] = max(inputs[3], points / work)
            inputs[4] = max(inputs[4], (points + reward) / work)
            inputs[5] = max(inputs[5], points / 3)


@compiled
def _describe_locks(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    inputs = scratch.inputs[LOCKS:]
    inputs[0] = opponent_threat(scratch, table, rules) / 3
    inputs[1] = min(table.lock_stock, 10) / 4
    inputs[2] = min(table.locks[0], table.locks[1], table.locks[2]) > 0
    for column in range(GRID):
        # Columns are described in the order in which they will open.
        place = 0
        for other in range(GRID):
            place += (table.locks[other], other) < (table.locks[column], column)
        inputs[3 + 3 * place] = min(table.locks[column], 10) / 3
        for row in range(GRID):
            card = table.rows[row * MAX_ROW + column]
            if card != NONE:
                inputs[4 + 3 * place] = max(
                    inputs[4 + 3 * place], points_of(scratch, rules, card) / 3
                )
                inputs[5 + 3 * place] += points_of(scratch, rules, card) / 6
