"""From the notes of a game to gradients: TD(λ) for the value, and policy gradient for the scores.

A move's advantage is what the game went on to bring its mover, less what the value network
expected. To it is added the move's surprise times a temperature, so scores settle at the advantage
divided by the temperature. That holds for moves made on a whim too, however unlikely they were.
"""

from typing import Any

import numpy as np

from projectl.bots.networks.policy import find_units
from projectl.bots.networks.value import LEAST_SPREAD, POINTS_PER_UNIT, margin
from projectl.bots.rng import roll
from projectl.bots.scratch import (
    EDGE,
    GAIN,
    HELD,
    IN_MASTER,
    N_FAMILIES,
    ON_OFFER,
    OPPONENT_GAIN,
    SPREAD,
    SUMMARY,
    TABLE_UNITS,
    WIDTH,
    Scratch,
    Weights,
)
from projectl.bots.simd import add_outer, add_terms, weigh_back
from projectl.bots.training.trajectories import Lesson, Seating, Trajectories
from projectl.kernel.jit import compiled
from projectl.kernel.state import UNKNOWN, CompiledRules

LARGEST_SURPRISE = 8.0  # in points; more is cut off
COMMON_ERROR = 0.7  # what all sides' errors share matters less than who is ahead
VALUE_EVERY = 3  # neighbouring positions teach much the same, so one in this many is enough
WIN_WEIGHT = 0.5  # of the win's log loss, against the squared error in POINTS_PER_UNIT


@compiled
def learn(
    scratch: Scratch,
    notes: Trajectories,
    rules: CompiledRules,
    weights: Weights,
    lesson: Lesson,
    gradient: Weights,
) -> None:
    """Add to `gradient`. The last decision noted only says how things then stood."""
    sides = max(2, rules.players)
    share = 1 if lesson.seating == Seating.CHALLENGE else 1 / sides
    policy_fade, value_fade = lesson.policy_fade * share, lesson.value_fade * share
    _blend(notes, notes.decisions[notes.n_decisions - 1], rules, lesson, 1.0, 1.0)
    for number in range(notes.n_decisions - 2, -1, -1):
        decision = notes.decisions[number]
        if decision.end_option > decision.first_option:
            advantage = notes.later_worth[decision.mover] - _worth(
                decision, rules, lesson, decision.mover
            )
            advantage = _clipped(advantage + lesson.temperature * decision.bonus)
            advantage *= lesson.whim_weight if decision.explored else 1.0
            add_policy_gradient(scratch, notes, decision, weights, -advantage, gradient)
        if decision.explored:  # what follows a whim says nothing about the positions before it
            _blend(notes, decision, rules, lesson, 1.0, 1.0)
            continue
        lesson.error += abs(decision.expected[0] - notes.later_points[0])
        if lesson.seating == Seating.WATCH or roll(scratch, VALUE_EVERY) == 0:
            add_value_gradient(scratch, notes, decision, rules, weights, gradient)
        _blend(notes, decision, rules, lesson, policy_fade, value_fade)


@compiled
def _worth(decision: Any, rules: CompiledRules, lesson: Lesson, side: int) -> float:
    return margin(decision.expected, rules, side) + lesson.win_worth * decision.wins[side]


@compiled
def _clipped(points: float) -> float:
    return max(-LARGEST_SURPRISE, min(points, LARGEST_SURPRISE))


@compiled
def _blend(
    notes: Trajectories,
    decision: Any,
    rules: CompiledRules,
    lesson: Lesson,
    policy_fade: float,
    value_fade: float,
) -> None:
    """Step back past a decision: its estimates take the place of a share of what came later."""
    points, wins, worth = notes.later_points, notes.later_wins, notes.later_worth
    for side in range(max(2, rules.players)):
        points[side] = (1 - value_fade) * points[side] + value_fade * decision.expected[side]
        wins[side] = (1 - value_fade) * wins[side] + value_fade * decision.wins[side]
        now = _worth(decision, rules, lesson, side)
        worth[side] = (1 - policy_fade) * worth[side] + policy_fade * now


@compiled
def add_policy_gradient(
    scratch: Scratch,
    notes: Trajectories,
    decision: Any,
    weights: Weights,
    factor: float,
    gradient: Weights,
) -> None:
    """Add `factor` times the gradient of the chosen move's log-probability."""
    context, shared, heads = decision.context, notes.shared_slopes, notes.head_slopes
    for block in range(N_FAMILIES + 1):
        for unit in range(WIDTH):
            shared[block, unit] = heads[block, unit] = 0
    for index in range(decision.first_option, decision.end_option):
        option = notes.options[index]
        alone = np.float32(factor * notes.slopes[index, 0])
        in_master = np.float32(factor * notes.slopes[index, 1])
        units = find_units(scratch, weights, context, option)
        own_head, master_head = context.heads[option.family], context.heads[IN_MASTER]
        _add_active(heads[option.family], alone, units, WIDTH)
        _add_active(heads[IN_MASTER], in_master, units, WIDTH)
        for unit in range(WIDTH):
            slope = alone * own_head[unit] + in_master * master_head[unit]
            notes.unit_slopes[unit] = slope if units[unit] > 0 else np.float32(0)
        add_terms(shared[option.family], notes.unit_slopes)
        add_outer(gradient.families[option.family].features, option.features, notes.unit_slopes)
        if option.card != UNKNOWN:
            card = scratch.deck.first_copy[option.card]
            add_terms(gradient.cards[card, option.family], notes.unit_slopes)
    for block in range(N_FAMILIES + 1):
        add_terms(gradient.heads[block * WIDTH :], heads[block])
    add_outer(gradient.gates, context.shared[SUMMARY], heads)
    weigh_back(shared[SUMMARY], heads, context.shared[SUMMARY], weights.gates)
    add_outer(gradient.context, context.inputs, shared)


@compiled
def add_value_gradient(
    scratch: Scratch,
    notes: Trajectories,
    decision: Any,
    rules: CompiledRules,
    weights: Weights,
    gradient: Weights,
) -> None:
    """Of the squared error in points, and of the win's log loss, which leaves the points alone."""
    sides, players = max(2, rules.players), rules.players
    common = by_spread = 0.0
    for side in range(sides):
        common += (
            COMMON_ERROR * _clipped(decision.expected[side] - notes.later_points[side]) / sides
        )
        by_spread -= (decision.wins[side] - notes.later_wins[side]) * decision.expected[side]
    by_spread *= WIN_WEIGHT * (decision.spread - LEAST_SPREAD) / (decision.spread * decision.spread)
    for seat in range(players):
        units, slopes = decision.seats[seat].second, notes.second_slopes[seat]
        for unit in range(TABLE_UNITS):
            slopes[unit] = 0
        for side in range(seat, seat + 1 + rules.solo):
            error = _clipped(decision.expected[side] - notes.later_points[side]) - common
            output = GAIN if side == seat else OPPONENT_GAIN
            _back_from_output(slopes, units, weights, output, error / POINTS_PER_UNIT, gradient)
        by_edge = WIN_WEIGHT * (decision.wins[seat] - notes.later_wins[seat])
        _back_from_output(slopes, units, weights, EDGE, by_edge, gradient)
        _back_from_output(slopes, units, weights, SPREAD, _clipped(by_spread) / players, gradient)
    for seat in range(players):
        _back_through_seat(scratch, notes, decision.seats[seat], players, seat, weights, gradient)


@compiled
def _back_from_output(
    slopes: Any, units: Any, weights: Weights, output: int, slope: float, gradient: Weights
) -> None:
    factor, row = np.float32(slope), weights.outputs[output]
    _add_active(gradient.outputs[output], factor, units, TABLE_UNITS)
    for unit in range(TABLE_UNITS):
        slopes[unit] += factor * row[unit] if units[unit] > 0 else np.float32(0)


@compiled
def _back_through_seat(
    scratch: Scratch,
    notes: Trajectories,
    view: Any,
    players: int,
    seat: int,
    weights: Weights,
    gradient: Weights,
) -> None:
    messages, share = notes.message_slopes, np.float32(1 / max(1, players - 1))
    for unit in range(TABLE_UNITS):
        messages[0, unit], messages[1, unit] = notes.second_slopes[seat, unit], 0
        gradient.table_bias[unit] += messages[0, unit]
    for rival in range(players):
        if rival != seat:
            for unit in range(TABLE_UNITS):
                messages[1, unit] += share * notes.second_slopes[rival, unit]
    add_outer(gradient.table_layer, view.first, messages)
    weigh_back(notes.first_slopes, messages, view.first, weights.table_layer)
    add_outer(gradient.seat_layer, view.inputs, notes.first_slopes)
    first_copy = scratch.deck.first_copy
    for index in range(view.n_held):
        add_terms(gradient.cards[first_copy[view.held[index]], HELD], notes.first_slopes)
    for index in range(view.n_on_offer):
        add_terms(gradient.cards[first_copy[view.on_offer[index]], ON_OFFER], notes.first_slopes)


@compiled
def _add_active(sums: Any, factor: Any, units: Any, count: int) -> None:
    for unit in range(count):
        sums[unit] += factor * max(units[unit], np.float32(0))
