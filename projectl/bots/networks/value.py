"""Who is winning: a fitted network estimates each seat's final score, and how sure that is."""

from projectl.bots.features.position import describe_seat
from projectl.bots.features.turn import (
    banked,
)
from projectl.bots.scratch import GAIN, N_UNITS, OPPONENT_GAIN, SPREAD, VALUE_BLOCKS, Scratch
from projectl.bots.simd import WIDTH, read_out, weigh
from projectl.kernel.jit import compiled
from projectl.kernel.scoring import score, win_share
from projectl.kernel.state import CompiledRules, Stage, State

POINTS_PER_UNIT = 10.0  # of the network's outputs
LEAST_SPREAD = 0.2
MARGIN_WORTH = 0.04  # a point, in win chance: so that a decided game is still played well


@compiled
def estimate(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Set `scratch.expected` and `scratch.wins` for a table that is in play, or over."""
    if table.stage == Stage.OVER:
        for seat in range(rules.players):
            scratch.expected[seat] = score(table, rules, seat) * scratch.per_point
            scratch.wins[seat] = win_share(table, rules, seat)
        if rules.solo:
            scratch.expected[1], scratch.wins[1] = (
                table.opponent_points * scratch.per_point,
                1 - scratch.wins[0],
            )
        return
    outputs, spread = scratch.weights.value_out, 0.0
    for seat in range(rules.players):
        describe_seat(scratch, table, rules, seat)
        _run_network(scratch)
        gain = POINTS_PER_UNIT * read_out(scratch.units, outputs[GAIN])
        scratch.expected[seat] = banked(table, rules, seat) * scratch.per_point + gain
        spread += abs(read_out(scratch.units, outputs[SPREAD])) / rules.players
    if rules.solo:
        gain = POINTS_PER_UNIT * read_out(scratch.units, outputs[OPPONENT_GAIN])
        # The opponent wins ties.
        scratch.expected[1] = (table.opponent_points + 0.5) * scratch.per_point + gain
    sides = max(2, rules.players)
    highest, total = -1e9, 0.0
    for side in range(sides):
        highest = max(highest, scratch.expected[side])
    for side in range(sides):
        scratch.wins[side] = _decay((highest - scratch.expected[side]) / (LEAST_SPREAD + spread))
        total += scratch.wins[side]
    for side in range(sides):
        scratch.wins[side] /= total


@compiled
def worth(scratch: Scratch, rules: CompiledRules, seat: int) -> float:
    """After `estimate`: the seat's win chance, and a little for its lead over the mean rival."""
    sides, rivals = max(2, rules.players), 0.0
    for side in range(sides):
        if side != seat:
            rivals += scratch.expected[side]
    return scratch.wins[seat] + MARGIN_WORTH * (scratch.expected[seat] - rivals / (sides - 1))


@compiled
def _decay(x: float) -> float:
    """Nearly exp(-x), in arithmetic that is the same on every machine."""
    value = 1 / (1 + x / 1024)
    for _ in range(10):
        value *= value
    return value


@compiled
def _run_network(scratch: Scratch) -> None:
    weights, units = scratch.weights, scratch.value_units
    for block in range(VALUE_BLOCKS):
        weigh(units[block * WIDTH :], scratch.nothing, scratch.inputs, weights.value_first[block])
    for unit in range(N_UNITS):
        units[unit] = max(units[unit], 0)
    weigh(scratch.units, weights.value_bias, units, weights.value_second)
