"""Who is winning: a fitted network estimates each seat's final score, and how sure that is."""

from projectl.bots.bags import cells_in, count_of, without_bag
from projectl.bots.machine import WIDTH, count_bits, read_out, weigh
from projectl.bots.mind import GAIN, N_INPUTS, N_UNITS, OPPONENT_GAIN, SPREAD, VALUE_BLOCKS, Mind
from projectl.bots.outlook import (
    FAR_OFF,
    banked,
    draws_left,
    is_open,
    plan_puzzle,
    points_of,
    race,
    reward_level,
    take_stock,
    turns_left,
)
from projectl.bots.recipes import cheapest_recipe
from projectl.bots.taking import opponent_threat
from projectl.kernel.credits import current_tile, turn_end_credits
from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.scoring import score, win_share
from projectl.kernel.solo import GRID
from projectl.kernel.state import BLACK, MAX_ROW, NONE, UNKNOWN, WHITE, CompiledRules, Stage, State

POINTS_PER_UNIT = 10.0  # of the network's outputs
LEAST_SPREAD = 0.2
MARGIN_WORTH = 0.04  # a point, in win chance: so that a decided game is still played well
# Where each group of inputs starts.
PIECES, PUZZLES, ROWS, LOCKS = 32, 56, 104, 116
PUZZLE_INPUTS, PUZZLES_DESCRIBED = 12, 4


@compiled
def estimate(mind: Mind, table: State, rules: CompiledRules) -> None:
    """Set `mind.expected` and `mind.wins` for a table that is in play, or over."""
    if table.stage == Stage.OVER:
        for seat in range(rules.players):
            mind.expected[seat] = score(table, rules, seat) * mind.per_point
            mind.wins[seat] = win_share(table, rules, seat)
        if rules.solo:
            mind.expected[1], mind.wins[1] = (
                table.opponent_points * mind.per_point,
                1 - mind.wins[0],
            )
        return
    outputs, spread = mind.weights.value_out, 0.0
    for seat in range(rules.players):
        describe_seat(mind, table, rules, seat)
        _run_network(mind)
        gain = POINTS_PER_UNIT * read_out(mind.units, outputs[GAIN])
        mind.expected[seat] = banked(table, rules, seat) * mind.per_point + gain
        spread += abs(read_out(mind.units, outputs[SPREAD])) / rules.players
    if rules.solo:
        gain = POINTS_PER_UNIT * read_out(mind.units, outputs[OPPONENT_GAIN])
        # The opponent wins ties.
        mind.expected[1] = (table.opponent_points + 0.5) * mind.per_point + gain
    sides = max(2, rules.players)
    highest, total = -1e9, 0.0
    for side in range(sides):
        highest = max(highest, mind.expected[side])
    for side in range(sides):
        mind.wins[side] = _decay((highest - mind.expected[side]) / (LEAST_SPREAD + spread))
        total += mind.wins[side]
    for side in range(sides):
        mind.wins[side] /= total


@compiled
def worth(mind: Mind, rules: CompiledRules, seat: int) -> float:
    """After `estimate`: the seat's win chance, and a little for its lead over the mean rival."""
    sides, rivals = max(2, rules.players), 0.0
    for side in range(sides):
        if side != seat:
            rivals += mind.expected[side]
    return mind.wins[seat] + MARGIN_WORTH * (mind.expected[seat] - rivals / (sides - 1))


@compiled
def _decay(x: float) -> float:
    """Nearly exp(-x), in arithmetic that is the same on every machine."""
    value = 1 / (1 + x / 1024)
    for _ in range(10):
        value *= value
    return value


@compiled
def _run_network(mind: Mind) -> None:
    weights, units = mind.weights, mind.value_units
    for block in range(VALUE_BLOCKS):
        weigh(units[block * WIDTH :], mind.nothing, mind.inputs, weights.value_first[block])
    for unit in range(N_UNITS):
        units[unit] = max(units[unit], 0)
    weigh(mind.units, weights.value_bias, units, weights.value_second)


@compiled
def describe_seat(mind: Mind, table: State, rules: CompiledRules, seat: int) -> None:
    """Fill `mind.inputs` with the table as one seat sees it."""
    for index in range(N_INPUTS):
        mind.inputs[index] = 0
    mind.turns_left = turns_left(table, rules, seat)
    take_stock(mind, table.players[seat])
    _describe_game(mind, table, rules, seat)
    _describe_puzzles(mind, table, rules, seat)
    _describe_pieces(mind, table, seat)
    _describe_rows(mind, table, rules)
    if rules.solo:
        _describe_locks(mind, table, rules)


@compiled
def _describe_game(mind: Mind, table: State, rules: CompiledRules, seat: int) -> None:
    inputs, player = mind.inputs, table.players[seat]
    lead, rival_cells, rival_puzzles, rival_pending = race(mind, table, rules, seat)
    moving, draws = seat == table.seat, draws_left(table, rules)
    inputs[0] = 1
    inputs[1] = moving
    inputs[2] = moving * min(table.actions_left, 6) / 3
    inputs[3] = moving * min(rules.masters_per_turn - table.masters_used, 2)
    inputs[4] = (seat - table.seat) % rules.players / rules.players * 2
    inputs[5] = (rules.players - 1 - seat) / rules.players * 2
    inputs[6] = seat > table.seat
    inputs[7] = table.triggered
    inputs[8] = mind.turns_left == 0
    inputs[9] = mind.turns_left == 1
    inputs[10] = mind.turns_left / FAR_OFF * 2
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
    inputs[21] = min(rules.touch_cost * mind.per_point, 4) - 1
    inputs[22] = (rules.players - 2) / 2
    inputs[23] = (min(rules.actions_per_turn, 6) - 3) / 2
    inputs[24] = min(rules.masters_per_turn, 2) - 1
    inputs[25] = (rules.puzzle_slots - 4) / 2
    inputs[26] = rules.final_rounds - 1
    inputs[27] = rules.line_clear
    inputs[28] = rules.finesse
    inputs[29] = min(player.credits + player.new_credits, 12) / 3
    inputs[30] = min(player.ambassadors + player.new_ambassadors, 3)
    if moving and current_tile(table, rules) != NONE:
        inputs[31] = turn_end_credits(rules.tiles[current_tile(table, rules)], player) / 3


@compiled
def _describe_puzzles(mind: Mind, table: State, rules: CompiledRules, seat: int) -> None:
    """Nearest to completion first, each planned with the pieces that the earlier ones leave."""
    player, free, described = table.players[seat], mind.free, 0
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
        puzzle, plan = player.puzzles[slot], mind.plans[slot]
        plan_puzzle(mind, plan, puzzle, free)
        pieces, lacking = count_bits(plan.recipe), plan.recipe & ~plan.within_reach
        points, ready = points_of(mind, rules, puzzle.card), not plan.recipe & ~free
        by_touches = points * (1 + rules.unfinished_penalty)
        by_touches -= rules.touch_cost * mind.per_point * pieces
        inputs = mind.inputs[PUZZLES + PUZZLE_INPUTS * min(place, PUZZLES_DESCRIBED - 1) :]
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
        mind.inputs[PIECES + 20] += rules.cards[puzzle.card].reward >= N_SHAPES
        mind.inputs[PIECES + 21] += ready and pieces == 1
        if ready:
            free = without_bag(free, plan.recipe)
    mind.inputs[PIECES + 22] = min(cells_in(free), 32) / 8
    mind.inputs[PIECES + 23] = min(mind.load, 24) / 6


@compiled
def _describe_pieces(mind: Mind, table: State, seat: int) -> None:
    inputs = mind.inputs[PIECES:]
    for shape in range(N_SHAPES):
        owned = count_of(mind.owned, shape)
        inputs[shape] = min(owned, 4) / 2
        inputs[12 + min(LEVEL[shape], 4) - 1] += min(table.players[seat].supply[shape], 4) / 2
        inputs[16] += (owned > 0) / 4
    inputs[17] = min(cells_in(mind.owned), 60) / 16
    inputs[18] = min(count_bits(mind.owned), 20) / 6
    inputs[19] = min(cells_in(mind.free), 40) / 12


@compiled
def _describe_rows(mind: Mind, table: State, rules: CompiledRules) -> None:
    """For each colour, how well the cards on offer suit this seat's pieces."""
    for row in range(rules.n_rows):
        for card in table.rows[row * MAX_ROW : row * MAX_ROW + rules.row_size]:
            if card in (NONE, UNKNOWN):
                continue
            recipe = cheapest_recipe(mind.cookbook, rules.cards[card].area, mind.owned)
            work = 1 + count_bits(recipe) + cells_in(recipe & ~mind.owned) / 2
            points, reward = points_of(mind, rules, card), reward_level(rules, card)
            inputs = mind.inputs[ROWS + 6 * rules.cards[card].colour :]
            inputs[0] += 1 / 4
            inputs[1] += points / 12
            inputs[2] += (points + reward / 2) / work / 4
            inputs[3] = max(inputs[3], points / work)
            inputs[4] = max(inputs[4], (points + reward) / work)
            inputs[5] = max(inputs[5], points / 3)


@compiled
def _describe_locks(mind: Mind, table: State, rules: CompiledRules) -> None:
    inputs = mind.inputs[LOCKS:]
    inputs[0] = opponent_threat(mind, table, rules) / 3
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
                inputs[4 + 3 * place] = max(inputs[4 + 3 * place], points_of(mind, rules, card) / 3)
                inputs[5 + 3 * place] += points_of(mind, rules, card) / 6
