"""Games in which `quick` draws its moves from the softmax of its scores, and notes what it saw."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from projectl.bots.features.position import describe_seat
from projectl.bots.features.turn import banked, cells_owned
from projectl.bots.quick import (
    BEST,
    NEAR_TIE,
    choose_quickly,
    list_options,
    score_options,
    spell_out,
)
from projectl.bots.scratch import N_CONTEXT, N_FEATURES, N_INPUTS, Scratch
from projectl.bots.tiling.bags import ONE, without_piece
from projectl.kernel.play import advance
from projectl.kernel.scoring import score, win_share
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import MAX_SEATS, NONE, CompiledRules, Stage, State

MOST_DECISIONS, MOST_OPTIONS = 40_000, 800_000
EXPLORING_TEMPERATURE = 2.0


class Trajectories(NamedTuple):
    """A row for each decision, and for each option. A game ends with a row for its result."""

    mover: Any  # NONE in a result's row
    surprise: Any  # minus the log-probability of the choice
    explored: Any
    points: Any  # per side, so far
    wins: Any  # per side, in a result's row
    context: Any
    inputs: Any  # of the value network, per seat
    decision: Any
    family: Any
    features: Any
    # How the choice's log-probability changes with an option's score, alone and in a Master.
    slopes: Any


def new_trajectories() -> Trajectories:
    def rows(count: int, *shape: int, kind: Any = np.float32) -> Any:
        return np.zeros((count, *shape), kind)

    return Trajectories(
        mover=rows(MOST_DECISIONS, kind=np.int64),
        surprise=rows(MOST_DECISIONS),
        explored=rows(MOST_DECISIONS, kind=np.bool_),
        points=rows(MOST_DECISIONS, MAX_SEATS),
        wins=rows(MOST_DECISIONS, MAX_SEATS),
        context=rows(MOST_DECISIONS, N_CONTEXT),
        inputs=rows(MOST_DECISIONS * MAX_SEATS, N_INPUTS),
        decision=rows(MOST_OPTIONS, kind=np.int64),
        family=rows(MOST_OPTIONS, kind=np.int64),
        features=rows(MOST_OPTIONS, N_FEATURES),
        slopes=rows(MOST_OPTIONS, 2),
    )


@njit(cache=True)
def _draw(scratch: Scratch, temperature: float, slopes: Any) -> tuple[int, float]:
    """Draw an option, each way to compose a Master counting as one. Returns it and its chance."""
    options = scratch.options
    shift = -1e9
    for index in range(scratch.n_options):
        shift = max(shift, options[index].score)
        slopes[index, 0] = slopes[index, 1] = 0
    shares = np.zeros((scratch.n_options, 2))
    chosen, chosen_weight, total = 0, 0.0, 0.0
    for index in range(scratch.n_options):
        if index != scratch.master:
            weight = shares[index, 0] = np.exp((options[index].score - shift) / temperature)
            total += weight
            if np.random.random() * total < weight:
                chosen, chosen_weight = index, weight
    depth = 0 if scratch.master != NONE else -1
    scratch.cursor[0], scratch.bags[0], scratch.sums[0] = (
        -1,
        scratch.free,
        options[scratch.master].score - shift,
    )
    while depth >= 0:
        scratch.cursor[depth] += 1
        if scratch.cursor[depth] == scratch.n_placings:
            depth -= 1
            continue
        option = options[scratch.cursor[depth]]
        same_puzzle = depth > 0 and option.slot == options[scratch.cursor[depth - 1]].slot
        if same_puzzle or not scratch.bags[depth] & ONE[option.piece]:
            continue
        depth += 1
        scratch.cursor[depth] = scratch.cursor[depth - 1]
        scratch.bags[depth] = without_piece(scratch.bags[depth - 1], option.piece)
        scratch.sums[depth] = scratch.sums[depth - 1] + option.score_in_master
        weight = np.exp(min(scratch.sums[depth] / temperature, 600.0))
        total += weight
        shares[scratch.master, 0] += weight
        for level in range(depth):
            shares[scratch.cursor[level], 1] += weight
        if np.random.random() * total < weight:
            chosen, chosen_weight, scratch.n_picked = scratch.master, weight, depth
            for level in range(depth):
                scratch.picked[level] = scratch.cursor[level]
    for index in range(scratch.n_options):
        slopes[index, 0] = (index == chosen) - shares[index, 0] / total
        slopes[index, 1] = -shares[index, 1] / total
    for level in range(scratch.n_picked if chosen == scratch.master else 0):
        slopes[scratch.picked[level], 1] += 1
    return chosen, chosen_weight / total


@njit(cache=True)
def _copy(target: Any, source: Any) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@njit(cache=True)
def play(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    trajectories: Trajectories,
    seed: int,
    decisions: int,
    temperature: float,
    exploration: float,
    coaching: float,
    per_cell: float,
) -> tuple[int, int, int]:
    """Play whole games until there are enough decisions. Returns the rows used, and games cut.

    `coaching` is points for each piece of a Master after the first. Without it, self-play settles
    for one puzzle at a time and never finds out what several are worth. `per_cell` is points for
    each cell of the pieces owned, which makes it try building up.
    """
    np.random.seed(seed)
    row = noted = deal = cut_short = 0
    while row < decisions:
        deal += 1
        shuffle(table, rules, seed, deal)
        lay_out(table, rules)
        praise = np.zeros(rules.players)
        while table.stage != Stage.OVER:
            scratch.n_options = 0
            if table.stage != Stage.TOUCHING and table.stage != Stage.PLACING:
                for seat in range(rules.players):
                    describe_seat(scratch, table, rules, seat)
                    _copy(trajectories.inputs[row * rules.players + seat], scratch.inputs)
                    trajectories.points[row, seat] = (
                        banked(table, rules, seat)
                        + praise[seat]
                        + per_cell * cells_owned(table.players[seat])
                    )
                trajectories.points[row, rules.players] = table.opponent_points
                list_options(scratch, table, rules, scratch.unbiased)
            if scratch.n_options == 0:
                choose_quickly(scratch, table, rules, scratch.unbiased, NEAR_TIE, BEST)
            else:
                score_options(scratch)
                # Every other game is left undisturbed, to learn how sure a lead is.
                explored = trajectories.explored[row] = (
                    deal % 2 == 0 and np.random.random() < exploration
                )
                heat = EXPLORING_TEMPERATURE if explored else temperature
                chosen, chance = _draw(scratch, heat, trajectories.slopes[noted:])
                trajectories.mover[row], trajectories.surprise[row] = table.seat, -np.log(chance)
                _copy(trajectories.context[row], scratch.context)
                for option in scratch.options[: scratch.n_options]:
                    trajectories.decision[noted], trajectories.family[noted] = row, option.family
                    _copy(trajectories.features[noted], option.features)
                    noted += 1
                if chosen == scratch.master:
                    praise[table.seat] += coaching * (scratch.n_picked - 1)
                row += 1
                spell_out(scratch, table, rules, chosen)
            for step in scratch.steps[: scratch.n_steps]:
                advance(table, rules, step)
        trajectories.mover[row], trajectories.explored[row] = NONE, False
        for seat in range(rules.players):
            trajectories.points[row, seat] = (
                score(table, rules, seat)
                + praise[seat]
                + per_cell * cells_owned(table.players[seat])
            )
            trajectories.wins[row, seat] = win_share(table, rules, seat)
        trajectories.points[row, rules.players] = table.opponent_points
        trajectories.wins[row, rules.players] = 1 - trajectories.wins[row, 0]
        cut_short += table.cut_short
        row += 1
    return row, noted, cut_short


@njit(cache=True)
def look_back(values: Any, mover: Any, explored: Any, decay: float) -> Any:
    """TD(λ) returns. An exploring move says nothing about the positions before it."""
    returns = values.copy()
    for row in range(len(values) - 2, -1, -1):
        if mover[row] != NONE and not explored[row]:
            for side in range(values.shape[1]):
                later = (1 - decay) * values[row + 1, side] + decay * returns[row + 1, side]
                returns[row, side] = later
    return returns
