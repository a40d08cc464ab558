"""The table as one seat sees it, for the value network."""

from typing import Any

from projectl.bots.feature_names import OFFERS_DESCRIBED, POSITION, PUZZLES_DESCRIBED
from projectl.bots.features.context import describe_rules
from projectl.bots.features.plans import (
    expect_offers,
    is_open,
    pieces_of,
    reach_of,
    recipe_for_offer,
    recipe_for_puzzle,
    work_of,
)
from projectl.bots.features.prizes import hidden_prizes, prizes_seen
from projectl.bots.features.standing import (
    draws_left,
    has_special_reward,
    is_yet_to_move,
    lead_of,
    points_of,
    points_to_come,
    reward_level,
    seats_after,
    touch_profit,
    turns_left,
)
from projectl.bots.features.taking import opponent_threat
from projectl.bots.scratch import N_INPUTS, Scratch
from projectl.bots.simd import count_bits, named
from projectl.bots.tiling.areas import area_left
from projectl.bots.tiling.bags import ONE, ONE_OF_EACH, cells_in, count_of, without_bag
from projectl.kernel.credits import event_credits
from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.solo import GRID
from projectl.kernel.state import BLACK, MAX_ROW, NONE, UNKNOWN, WHITE, CompiledRules, State
from projectl.model.abilities.terms import Moment


@compiled
def describe_seat(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> None:
    """Fill in the inputs of `scratch.seats[seat]`, and the cards that they are about."""
    view = scratch.seats[seat]
    for index in range(N_INPUTS):
        view.inputs[index] = 0
    view.n_held = view.n_on_offer = 0
    scratch.free, scratch.owned = pieces_of(table.players[seat])
    expect_offers(scratch, table, rules, seat, scratch.owned)
    inputs = named(view.inputs, POSITION)
    _describe_puzzles(scratch, table, rules, seat)
    _describe_time(inputs, table, rules, seat)
    _describe_race(scratch, table, rules, seat)
    describe_rules(scratch, inputs, rules)
    _describe_pieces(scratch, inputs)
    _describe_offers(scratch, table, rules, seat)
    if rules.solo:
        _describe_locks(scratch, inputs, table, rules)


@compiled
def _describe_time(inputs: Any, table: State, rules: CompiledRules, seat: int) -> None:
    moving, draws, turns = (
        seat == table.seat,
        draws_left(table, rules),
        turns_left(table, rules, seat),
    )
    inputs.bias = 1
    inputs.moving = moving
    inputs.actions_left = moving * table.actions_left
    inputs.masters_left = moving * min(rules.masters_per_turn - table.masters_used, 2)
    waiting = seats_after(table, rules, table.seat) - seats_after(table, rules, seat)
    waiting += rules.players * (waiting < 0)
    inputs.turns_until_moving = waiting / rules.players
    inputs.seats_after = seats_after(table, rules, seat) / rules.players
    inputs.yet_to_move = is_yet_to_move(table, rules, seat)
    inputs.line_clear = rules.line_clear
    inputs.triggered = table.triggered
    inputs.last_turn = turns == 0
    inputs.one_turn_left = turns == 1
    inputs.turns_left = turns
    inputs.draws_left = draws
    inputs.last_draws = min(draws, 1.5)
    inputs.one_black_left = table.deck_size[BLACK] == 1
    inputs.two_black_left = table.deck_size[BLACK] == 2
    inputs.white_left = min(table.deck_size[WHITE] / rules.players, 10)
    inputs.round_number = min(table.round_number, 14)
    if turns <= 2:
        actions = inputs.actions_left + rules.actions_per_turn * turns
        inputs.actions_to_spare = actions - inputs.pieces_to_place


@compiled
def _describe_race(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> None:
    inputs, player = named(scratch.seats[seat].inputs, POSITION), table.players[seat]
    inputs.lead, inputs.banked_lead = lead_of(scratch, table, rules, seat)
    inputs.pile_worth = points_to_come(scratch, table, rules, seat)
    most = 0
    for other in range(rules.players):
        most = max(most, table.players[other].n_completed * (other != seat))
    inputs.completed_lead = player.n_completed - most
    inputs.extra_slots = player.slots - 4
    inputs.credits = player.credits + player.new_credits
    inputs.ambassadors = player.ambassadors + player.new_ambassadors
    if seat == table.seat and rules.finesse:
        inputs.credits_due = event_credits(table, rules, Moment.TURN_END, NONE)
    if rules.recycle:
        prize, inputs.prize_expected, _ = hidden_prizes(scratch, table, WHITE, rules.row_size)
        inputs.prize_in_deck = prizes_seen(scratch).surplus[prize]


@compiled
def _describe_puzzles(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> None:
    """Nearest to completion first, each planned with the pieces that the earlier ones leave."""
    view, player, free, described = scratch.seats[seat], table.players[seat], scratch.free, 0
    inputs = named(view.inputs, POSITION)
    for place in range(player.n_puzzles):
        slot = _nearest_puzzle(player, rules, described)
        if slot == NONE:
            break
        described |= 1 << slot
        puzzle, recalled = player.puzzles[slot], scratch.recalled_puzzles[seat, slot]
        face, within_reach = rules.cards[puzzle.card], reach_of(scratch, puzzle)
        recipe = recipe_for_puzzle(scratch, recalled, area_left(rules, puzzle), free, within_reach)
        pieces, lacking = count_bits(recipe), recipe & ~within_reach
        points, ready = points_of(scratch, table, rules, seat, puzzle.card), not recipe & ~free
        view.held[place], view.n_held = puzzle.card, place + 1
        about = inputs.puzzles[min(place, PUZZLES_DESCRIBED - 1)]
        about.held += 1
        about.open_cells += count_bits(puzzle.open)
        about.cells_placed += count_bits(face.area & ~puzzle.open)
        if not recipe:
            continue
        about.points += points
        about.pieces += pieces
        about.waiting_pieces += count_bits(recipe & ~free)
        about.lacking_pieces += count_bits(lacking)
        about.lacking_cells += cells_in(lacking)
        about.reward_level += reward_level(rules, puzzle.card)
        about.reward_is_new += face.reward < N_SHAPES and not scratch.owned & ONE[face.reward]
        about.ready_points += ready * points
        about.touch_profit += ready * touch_profit(scratch, rules, puzzle.card, pieces)
        about.can_place += recipe & free != 0
        about.one_piece_short += ready & (pieces == 1)
        inputs.special_rewards += has_special_reward(rules, puzzle.card)
        inputs.pieces_to_place += pieces
        inputs.longest_plan = max(inputs.longest_plan, pieces)
        if ready:
            free = without_bag(free, recipe)
    inputs.spare_cells = cells_in(free)


@compiled
def _nearest_puzzle(player: Any, rules: CompiledRules, described: int) -> int:
    slot, nearest = NONE, 1 << 20
    for other in range(rules.puzzle_slots):
        puzzle = player.puzzles[other]
        if is_open(puzzle) and not described >> other & 1:
            distance = 200 * count_bits(puzzle.open) - rules.cards[puzzle.card].points
            if distance < nearest:
                slot, nearest = other, distance
    return slot


@compiled
def _describe_pieces(scratch: Scratch, inputs: Any) -> None:
    for shape in range(N_SHAPES):
        inputs.owned[shape] = min(count_of(scratch.owned, shape), 4)
        inputs.free_by_level[min(LEVEL[shape], 4) - 1] += count_of(scratch.free, shape)
    inputs.different_shapes = count_bits(scratch.owned & ONE_OF_EACH)
    inputs.owned_cells = cells_in(scratch.owned)
    inputs.owned_pieces = count_bits(scratch.owned)
    inputs.free_cells = cells_in(scratch.free)


@compiled
def _describe_offers(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> None:
    """Of each colour, the cards that best suit this seat's pieces."""
    view = scratch.seats[seat]
    offers = named(view.inputs, POSITION).offers
    for row in range(rules.n_rows):
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            card = table.rows[position]
            if card in (NONE, UNKNOWN):
                continue
            recipe = recipe_for_offer(scratch, table, rules, seat, position, scratch.owned)
            if view.n_on_offer < len(view.on_offer):
                view.on_offer[view.n_on_offer] = card
                view.n_on_offer += 1
            work, points = (
                work_of(recipe, scratch.owned),
                points_of(scratch, table, rules, seat, card),
            )
            rate = max(points + reward_level(rules, card) / 2, 0.1) / work
            first = OFFERS_DESCRIBED * rules.cards[card].colour
            place = first + OFFERS_DESCRIBED - 1
            if not recipe or rate <= offers[place].rate:
                continue
            while place > first and offers[place - 1].rate < rate:
                offers[place] = offers[place - 1]
                place -= 1
            offer, owns_it_all = offers[place], not recipe & ~scratch.owned
            offer.points, offer.work, offer.rate = points, work, rate
            offer.reward_level = reward_level(rules, card)
            offer.touch_profit = owns_it_all * touch_profit(
                scratch, rules, card, count_bits(recipe)
            )


@compiled
def _describe_locks(scratch: Scratch, inputs: Any, table: State, rules: CompiledRules) -> None:
    inputs.opponent_threat = opponent_threat(scratch, table, rules)
    inputs.lock_stock = table.lock_stock
    inputs.all_locked = min(table.locks[0], table.locks[1], table.locks[2]) > 0
    for column in range(GRID):
        # Columns are described in the order in which they will open.
        place = 0
        for other in range(GRID):
            place += (table.locks[other], other) < (table.locks[column], column)
        about = inputs.columns[place]
        about.locks = table.locks[column]
        for row in range(GRID):
            card = table.rows[row * MAX_ROW + column]
            if card != NONE:
                points = rules.cards[card].points * scratch.deck.per_point
                about.best_points = max(about.best_points, points)
                about.points += points
