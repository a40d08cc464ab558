"""The features that all of the mover's options share."""

from typing import Any

from projectl.bots.feature_names import CONTEXT
from projectl.bots.features.plans import is_open
from projectl.bots.features.standing import (
    draws_left,
    lead_of,
    pending_points,
    points_to_come,
    seats_after,
    touch_profit,
)
from projectl.bots.scratch import N_CONTEXT, Scratch
from projectl.bots.simd import count_bits, named
from projectl.bots.tiling.bags import FROM_LEVEL_4, ONE_OF_EACH, cells_in, run_of
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import BLACK, NONE, WHITE, CompiledRules, State


@compiled
def describe_turn(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """The mover's puzzles must be planned. `taking` adds what is on offer."""
    for index in range(N_CONTEXT):
        scratch.context.inputs[index] = 0
    _describe_time(scratch, table, rules)
    _describe_plans(scratch, table, rules)
    _describe_pieces(scratch, table)
    _describe_rivals(scratch, table, rules)
    describe_rules(scratch, named(scratch.context.inputs, CONTEXT), rules)


@compiled
def masters_left(table: State, rules: CompiledRules) -> int:
    return rules.masters_per_turn - table.masters_used + table.players[table.seat].ambassadors


@compiled
def _describe_time(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    context, draws = named(scratch.context.inputs, CONTEXT), draws_left(table, rules)
    context.bias = 1
    context.actions_left = min(table.actions_left, 5)
    context.last_action = table.actions_left <= 1
    context.two_actions_left = table.actions_left == 2
    context.masters_left = min(masters_left(table, rules), 2)
    context.round_number = min(table.round_number, 14)
    context.triggered = table.triggered
    context.turns_left = scratch.turns_left
    context.last_turn = scratch.turns_left == 0
    context.one_turn_left = scratch.turns_left == 1
    context.draws_left = min(draws, 8)
    context.last_draws = min(draws, 1.5)
    context.one_black_left = table.deck_size[BLACK] == 1
    context.two_black_left = table.deck_size[BLACK] == 2
    context.three_black_left = table.deck_size[BLACK] == 3
    context.seats_after = seats_after(table, rules, table.seat) / rules.players
    context.last_in_round = seats_after(table, rules, table.seat) == 0
    if table.triggered and rules.endgame_black_limit != NONE:
        context.black_takes_left = min(rules.endgame_black_limit - table.black_takes, 3) - 3
    if scratch.turns_left <= 2:
        actions = table.actions_left + rules.actions_per_turn * scratch.turns_left
        context.actions_to_spare = actions - scratch.load


@compiled
def _describe_plans(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    context, player = named(scratch.context.inputs, CONTEXT), table.players[table.seat]
    actions = table.actions_left + rules.actions_per_turn * scratch.turns_left
    for slot in range(rules.puzzle_slots):
        plan = scratch.plans[slot]
        if plan.recipe:
            pieces, lacking = count_bits(plan.recipe), plan.recipe & ~plan.within_reach
            ready = not plan.recipe & ~scratch.free
            context.placeable_puzzles += plan.recipe & scratch.free != 0
            context.lacking_pieces += count_bits(lacking)
            context.lacking_cells += cells_in(lacking)
            context.one_piece_short += ready & (pieces == 1)
            context.two_pieces_short += ready & (pieces == 2)
            context.points_one_short += (ready & (pieces == 1)) * plan.points
            context.points_at_risk += (pieces + cells_in(lacking) > actions) * plan.points
            card = player.puzzles[slot].card
            context.touch_profit += ready * touch_profit(scratch, rules, card, pieces)
    context.puzzles = player.n_puzzles
    context.free_slots = min(player.slots - player.n_puzzles, 4)
    context.pieces_to_place = scratch.load
    context.longest_plan = scratch.longest
    context.pending_points = pending_points(scratch, player, rules)
    context.pile_worth = points_to_come(scratch, table, rules, table.seat)


@compiled
def _describe_pieces(scratch: Scratch, table: State) -> None:
    """Also sets `scratch.spare`."""
    context, player = named(scratch.context.inputs, CONTEXT), table.players[table.seat]
    spare = overbooked = 0
    for shape in range(N_SHAPES):
        left = player.supply[shape] - scratch.demand[shape]
        overbooked += max(0, -left)
        spare |= run_of(shape, max(0, left))
    scratch.spare = spare
    context.overbooked_pieces = overbooked
    context.spare_cells = cells_in(spare)
    context.free_cells = min(cells_in(scratch.free), 40)
    context.owned_cells = min(cells_in(scratch.owned), 48)
    context.free_pieces = min(count_bits(scratch.free), 14)
    context.owned_pieces = min(count_bits(scratch.owned), 16)
    context.large_pieces = count_bits(scratch.owned & FROM_LEVEL_4)
    context.different_shapes = count_bits(scratch.owned & ONE_OF_EACH)
    context.credits = min(player.credits, 8)


@compiled
def _describe_rivals(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """The lead is over the best rival; the rest is about the one who moves next."""
    context = named(scratch.context.inputs, CONTEXT)
    lead = max(-12, min(lead_of(scratch, table, rules, table.seat)[0], 12))
    context.lead = lead
    context.endgame_lead = lead * (table.deck_size[BLACK] <= 3)
    if rules.solo:
        context.solo_white_left = table.deck_size[WHITE] > 0
        context.all_locked = min(table.locks[0], table.locks[1], table.locks[2]) > 0
        context.lock_stock = min(table.lock_stock, 8)
        return
    rival = table.players[next_rival(table, rules)]
    for slot in range(rules.puzzle_slots):
        if is_open(rival.puzzles[slot]):
            context.rival_open_cells += count_bits(rival.puzzles[slot].open)
    room = min(rival.slots - rival.n_puzzles, rules.actions_per_turn)
    context.rival_can_trigger = 0 < table.deck_size[BLACK] <= room
    context.rival_cells = min(cells_in(scratch.rival_owned), 48)
    context.rival_puzzles = rival.n_puzzles
    context.rival_pending_points = pending_points(scratch, rival, rules)


@compiled
def next_rival(table: State, rules: CompiledRules) -> int:
    return table.seat + 1 if table.seat + 1 < rules.players else 0


@compiled
def describe_rules(scratch: Scratch, inputs: Any, rules: CompiledRules) -> None:
    """For either network. Each is zero in the first edition for two players."""
    inputs.unfinished_penalty = rules.unfinished_penalty
    inputs.extra_touch_cost = min(rules.touch_cost * scratch.deck.per_point, 4) - 1
    inputs.touch_reuse = rules.touch_reuse
    inputs.extra_players = rules.players - 2
    inputs.extra_actions = min(rules.actions_per_turn, 6) - 3
    inputs.extra_masters = min(rules.masters_per_turn, 2) - 1
    inputs.extra_final_rounds = min(rules.final_rounds, 3) - 1
    inputs.finesse = rules.finesse
