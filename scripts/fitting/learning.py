"""Gradients from a trajectories: policy gradient for the options' scores, TD(λ) for the values."""

from typing import Any

import numpy as np

from projectl.bots.networks.value import LEAST_SPREAD, POINTS_PER_UNIT
from projectl.bots.scratch import GAIN, N_FAMILIES, OPPONENT_GAIN, SPREAD, WEIGHTS, Family
from projectl.bots.simd import WIDTH
from projectl.kernel.state import NONE
from scripts.fitting.self_play import Trajectories, look_back

Arrays = dict[str, Any]
WIN_WORTH = 6.0  # in points of margin
DECAY_PER_ROUND = 0.45  # λ, over a round's decisions
SPREAD_WEIGHT = 0.05


def random_weights(rng: np.random.Generator) -> Arrays:
    scale = {"context": 0.1, "option": 0.25, "value_first": 0.12, "value_second": 0.12}
    weights = {
        name: rng.normal(0, scale.get(name, 0.03), WEIGHTS[name].shape).astype(np.float32)
        for name in WEIGHTS.names or ()
    }
    weights["value_out"][SPREAD] = 0.3
    return weights


def value_gradients(
    weights: Arrays, trajectories: Trajectories, rows: int, players: int, gradients: Arrays
) -> tuple[Any, float]:
    """Adds to `gradients`. Returns each decision's advantage, and the mean error in points."""
    sides, mover, explored = (
        max(2, players),
        trajectories.mover[:rows],
        trajectories.explored[:rows],
    )
    ended = mover == NONE
    inputs = trajectories.inputs[: rows * players]
    first = np.maximum(inputs @ np.hstack(weights["value_first"]), 0)
    second = np.maximum(first @ weights["value_second"] + weights["value_bias"], 0)
    outputs = (second @ weights["value_out"].T).reshape(rows, players, -1)

    gains = outputs[:, :, GAIN] if players > 1 else outputs[:, 0, [GAIN, OPPONENT_GAIN]]
    expected = trajectories.points[:rows, :sides] + POINTS_PER_UNIT * gains * ~ended[:, None]
    spread = LEAST_SPREAD + np.abs(outputs[:, :, SPREAD]).mean(axis=1, keepdims=True)
    standing = expected + np.float32([0, 0.5]) if players == 1 else expected
    odds = np.exp((standing - standing.max(axis=1, keepdims=True)) / spread)
    wins = np.where(
        ended[:, None], trajectories.wins[:rows, :sides], odds / odds.sum(1, keepdims=True)
    )

    decay = DECAY_PER_ROUND ** (1 / (3 * sides))
    errors = expected - look_back(expected, mover, explored, decay)
    # What all sides' errors share matters less than who is ahead.
    errors_that_count = errors - 0.7 * errors.mean(axis=1, keepdims=True)
    slopes = np.zeros_like(outputs)
    if players > 1:
        slopes[:, :, GAIN] = errors_that_count / POINTS_PER_UNIT
    else:
        slopes[:, 0, [GAIN, OPPONENT_GAIN]] = errors_that_count / POINTS_PER_UNIT
    # The spread minimises the log loss of the real result, where no move was an experiment.
    result_row = np.flatnonzero(ended)[np.cumsum(ended) - ended]
    experiments = np.cumsum(explored)
    undisturbed = experiments[result_row] == experiments - explored
    miss = ((trajectories.wins[result_row, :sides] - wins) * standing).sum(axis=1, keepdims=True)
    by_spread = np.clip(miss / spread**2, -3, 3) * undisturbed[:, None] * SPREAD_WEIGHT
    slopes[:, :, SPREAD] = by_spread * np.sign(outputs[:, :, SPREAD]) / players

    slopes = slopes.reshape(rows * players, -1) * np.float32(2 / sides)
    gradients["value_out"] += slopes.T @ second
    slopes = (slopes @ weights["value_out"]) * (second > 0)
    gradients["value_bias"] += slopes.sum(axis=0)
    gradients["value_second"] += first.T @ slopes
    slopes = (slopes @ weights["value_second"].T) * (first > 0)
    gradients["value_first"] += np.hsplit(inputs.T @ slopes, len(weights["value_first"]))

    rivals = (expected.sum(axis=1, keepdims=True) - expected) / (sides - 1)
    worth = expected - rivals + WIN_WORTH * wins
    advantages = (look_back(worth, mover, explored, decay) - worth)[np.arange(rows), mover]
    return advantages, float(np.abs(errors).mean())


def policy_gradients(
    weights: Arrays, trajectories: Trajectories, noted: int, advantages: Any, gradients: Arrays
) -> None:
    # Options that were all but certain, or out of the question, teach nothing.
    telling = np.abs(trajectories.slopes[:noted]).sum(axis=1) > 0.003
    for family in range(N_FAMILIES):
        options = np.flatnonzero(telling & (trajectories.family[:noted] == family))
        decisions = trajectories.decision[options]
        context, features = trajectories.context[decisions], trajectories.features[options]
        units = context @ weights["context"][family] + features @ weights["option"][family]
        np.maximum(units, 0, out=units)
        slopes = trajectories.slopes[options] * -advantages[decisions, None]
        heads = np.zeros((2, WIDTH), np.float32)
        heads[0] = weights["score"][family]
        by_head = slopes.T @ units
        gradients["score"][family] += by_head[0]
        if family == Family.PLACING:
            heads[1] = weights["score_in_master"]
            gradients["score_in_master"] += by_head[1]
        slopes = (slopes @ heads) * (units > 0)
        gradients["context"][family] += context.T @ slopes
        gradients["option"][family] += features.T @ slopes


class Adam:
    def __init__(self, weights: Arrays) -> None:
        self.weights, self.updates = weights, 0
        self._mean = {name: np.zeros_like(array) for name, array in weights.items()}
        self._square = {name: np.zeros_like(array) for name, array in weights.items()}

    def update(self, gradients: Arrays, policy_rate: float, value_rate: float) -> None:
        self.updates += 1
        correction = (1 - 0.995**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for name, gradient in gradients.items():
            mean, square = self._mean[name], self._square[name]
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient**2 - square)
            rate = value_rate if name.startswith("value") else policy_rate
            self.weights[name] -= rate * correction * mean / (np.sqrt(square) + 1e-3)
