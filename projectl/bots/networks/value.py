"""The value network: each seat's final score, and its chance of winning.

The same layer reads each seat's view of the table. Each then sends one message to itself and one
to its rivals, so a seat's estimate depends on what every rival holds and could take.
"""

import numpy as np

from projectl.bots.arithmetic import exp
from projectl.bots.feature_names import POSITION, scales
from projectl.bots.features.abilities import look_ahead
from projectl.bots.features.position import describe_seat
from projectl.bots.features.standing import banked
from projectl.bots.scratch import (
    EDGE,
    GAIN,
    HELD,
    N_INPUTS,
    ON_OFFER,
    OPPONENT_GAIN,
    SEAT_UNITS,
    SPREAD,
    TABLE_UNITS,
    Scratch,
    Weights,
)
from projectl.bots.simd import TERMS, add_terms, normalise, read_out, rectify, weigh
from projectl.kernel.jit import compiled
from projectl.kernel.scoring import score, win_share
from projectl.kernel.state import CompiledRules, Stage, State

INPUT_SCALES = scales(POSITION, N_INPUTS)
POINTS_PER_UNIT = 10.0  # of the network's outputs
LEAST_SPREAD, USUAL_SPREAD = 0.3, 2.0  # the lead that multiplies a seat's odds by e
MARGIN_WORTH = 0.04  # a point, in win chance: so that a decided game is still played well


@compiled
def estimate(scratch: Scratch, table: State, rules: CompiledRules, weights: Weights) -> None:
    """Set `scratch.expected` and `scratch.wins` for a table that is in play, or over."""
    if table.stage == Stage.OVER:
        _read_result(scratch, table, rules)
        return
    look_ahead(scratch, table, rules)
    for seat in range(rules.players):
        describe_seat(scratch, table, rules, seat)
    for seat in range(rules.players):
        _read_seat(scratch, weights, seat)
    outputs, spread = weights.outputs, 0.0
    for seat in range(rules.players):
        units = scratch.seats[seat].second
        _gather_messages(scratch, rules.players, seat)
        gain = POINTS_PER_UNIT * read_out(units, outputs[GAIN])
        scratch.expected[seat] = banked(scratch, table, rules, seat) + gain
        scratch.wins[seat] = read_out(units, outputs[EDGE])
        spread += read_out(units, outputs[SPREAD])
    if rules.solo:
        gain = POINTS_PER_UNIT * read_out(scratch.seats[0].second, outputs[OPPONENT_GAIN])
        scratch.expected[1] = table.opponent_points * scratch.deck.per_point + gain
        scratch.wins[1] = 0
    scratch.spread = LEAST_SPREAD + USUAL_SPREAD * exp(spread / rules.players)
    _share_the_win(scratch, max(2, rules.players))


@compiled
def worth(scratch: Scratch, rules: CompiledRules, seat: int) -> float:
    """After `estimate`: the seat's win chance, and a little for its lead over the mean rival."""
    return scratch.wins[seat] + MARGIN_WORTH * margin(scratch.expected, rules, seat)


@compiled
def margin(points: np.ndarray, rules: CompiledRules, seat: int) -> float:
    sides, rivals = max(2, rules.players), -points[seat]
    for side in range(sides):
        rivals += points[side]
    return points[seat] - rivals / (sides - 1)


@compiled
def _read_result(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    for seat in range(rules.players):
        scratch.expected[seat] = score(table, rules, seat) * scratch.deck.per_point
        scratch.wins[seat] = win_share(table, rules, seat)
    if rules.solo:
        scratch.expected[1] = table.opponent_points * scratch.deck.per_point
        scratch.wins[1] = 1 - scratch.wins[0]


@compiled
def _read_seat(scratch: Scratch, weights: Weights, seat: int) -> None:
    view, first_copy = scratch.seats[seat], scratch.deck.first_copy
    normalise(view.inputs, INPUT_SCALES)
    weigh(view.first, scratch.zeros, view.inputs, weights.seat_layer)
    for index in range(view.n_held):
        add_terms(view.first, weights.cards[first_copy[view.held[index]], HELD])
    for index in range(view.n_on_offer):
        add_terms(view.first, weights.cards[first_copy[view.on_offer[index]], ON_OFFER])
    for first in range(0, SEAT_UNITS, TERMS):
        rectify(view.first[first:])
    weigh(view.messages, weights.table_bias, view.first, weights.table_layer)


@compiled
def _gather_messages(scratch: Scratch, players: int, seat: int) -> None:
    units, share = scratch.seats[seat].second, np.float32(1 / max(1, players - 1))
    for unit in range(TABLE_UNITS):
        units[unit] = scratch.seats[seat].messages[0, unit]
    for rival in range(players):
        if rival != seat:
            for unit in range(TABLE_UNITS):
                units[unit] += share * scratch.seats[rival].messages[1, unit]


@compiled
def _share_the_win(scratch: Scratch, sides: int) -> None:
    """Turn expected scores, and the edges left in `scratch.wins`, into chances."""
    highest, total = -1e9, 0.0
    for side in range(sides):
        scratch.wins[side] += scratch.expected[side] / scratch.spread
        highest = max(highest, scratch.wins[side])
    for side in range(sides):
        scratch.wins[side] = exp(scratch.wins[side] - highest)
        total += scratch.wins[side]
    for side in range(sides):
        scratch.wins[side] /= total
