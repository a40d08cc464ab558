"""The compiled gradients against finite differences, and the exact arithmetic under them."""

import math

import numpy as np
import pytest

from projectl import Game, Rules, bot
from projectl.bots.arithmetic import exp, log
from projectl.bots.networks.learnt import FIRST_CARD, FIRST_VALUE, flat, floats_for
from projectl.bots.networks.value import POINTS_PER_UNIT
from projectl.bots.pool import scratch_for
from projectl.bots.saved import shipped
from projectl.bots.scratch import IN_MASTER, SUMMARY, WEIGHTS, WIDTH, aligned
from projectl.bots.training import gradients
from projectl.bots.training.self_play import practise
from projectl.bots.training.trajectories import LESSON, TRAJECTORIES
from projectl.kernel.compiled_rules import compile_rules


@pytest.fixture(scope="module")
def played():
    """The notes of one three-player game, with weights that have terms for every card."""
    setup = Game(3, Rules.preset("revised")).setup
    weights, notes, lesson = aligned(WEIGHTS), aligned(TRAJECTORIES)[0], aligned(LESSON)[0]
    shipped(False).fill(flat(weights)[0], setup)
    size = floats_for(setup)
    flat(weights)[0, FIRST_CARD:size] = np.random.default_rng(1).normal(0, 0.05, size - FIRST_CARD)
    lesson.games, lesson.most_work = 1, 1
    player = weights[0], bot("quick")._config
    with scratch_for(setup) as scratch:
        rules = compile_rules(setup)
        records = scratch.base, notes.base, rules, lesson
        practise(*records, *player, *player, aligned(WEIGHTS)[0], None)
        yield scratch, notes, rules, weights, size


def widened(layout):
    if layout.names:
        return np.dtype([(name, widened(layout[name])) for name in layout.names])
    return np.dtype((widened(layout.base), layout.shape)) if layout.shape else np.dtype(float)


def check(loss, gradient, weights, first, end):
    """`loss` takes weights in double precision, by name."""
    before, wide = flat(weights)[0].astype(float), widened(WEIGHTS)
    for part in np.array_split(np.arange(first, end), 12):
        nudge = np.zeros_like(before)
        nudge[part] = np.random.default_rng(2).normal(0, 1e-7, len(part))
        change = loss((before + nudge).view(wide)[0]) - loss(before.view(wide)[0])
        assert change == pytest.approx(flat(gradient)[0] @ nudge, rel=0.01, abs=1e-11)


def test_the_policy_gradient_follows_the_scores(played):
    scratch, notes, _, weights, size = played
    decisions, gradient = notes.decisions[: notes.n_decisions], aligned(WEIGHTS)
    for decision in decisions:
        gradients.add_policy_gradient(scratch, notes, decision, weights[0], 1.0, gradient[0])

    def loss(w):
        total = 0.0
        for decision in decisions:
            shared = (decision["context"]["inputs"] @ w["context"]).reshape(-1, WIDTH)
            heads = (w["heads"] + np.maximum(shared[SUMMARY], 0) @ w["gates"]).reshape(-1, WIDTH)
            for index in range(decision["first_option"], decision["end_option"]):
                option = notes.options[index]
                family, card = option["family"], option["card"]
                units = shared[family] + option["features"] @ w["families"][family]["features"]
                units = np.maximum(units + w["cards"][card, family], 0)
                total += notes.slopes[index] @ [units @ heads[family], units @ heads[IN_MASTER]]
        return total

    assert notes.n_options > 100
    check(loss, gradient, weights, 0, FIRST_VALUE)
    check(loss, gradient, weights, FIRST_CARD, size)


def test_the_value_gradient_follows_the_estimates(played):
    scratch, notes, rules, weights, size = played
    decision, gradient = notes.decisions[40], aligned(WEIGHTS)
    errors, result = np.array([1.0, -2.0, 0.5]), np.array([0.0, 1.0, 0.0])
    notes.later_points[:3], notes.later_wins[:3] = decision["expected"][:3] - errors, result
    gradients.add_value_gradient(scratch, notes, decision, rules, weights[0], gradient[0])

    def loss(w):
        messages = []
        for seat in decision["seats"][:3]:
            units = seat["inputs"] @ w["seat_layer"]
            units[:WIDTH] += w["cards"][seat["held"][: seat["n_held"]], -2].sum(axis=0)
            units[:WIDTH] += w["cards"][seat["on_offer"][: seat["n_on_offer"]], -1].sum(axis=0)
            messages.append(np.maximum(units, 0) @ w["table_layer"])
        own, told = np.hsplit(np.array(messages), 2)
        units = own + w["table_bias"][:64] + w["table_bias"][64:] + (told.sum(axis=0) - told) / 2
        gain, _, spread, edge = w["outputs"] @ np.maximum(units, 0).T
        odds = np.exp(edge + decision["expected"][:3] / (0.3 + 2 * np.exp(spread.mean())))
        by_points = gain @ (errors - gradients.COMMON_ERROR * errors.mean()) / POINTS_PER_UNIT
        return by_points - gradients.WIN_WEIGHT * np.log(odds @ result / odds.sum())

    # The rivals' half of the bias is never trained, so it is left out.
    bias = WEIGHTS.fields["table_bias"][1] // 4
    check(loss, gradient, weights, FIRST_VALUE, bias + 64)
    check(loss, gradient, weights, bias + 128, size)


@pytest.mark.parametrize("x", [-50, -3.7, -0.2, 0, 0.5, 1, 12.25])
def test_exp_and_log_are_close_to_the_librarys(x):
    assert exp(float(x)) == pytest.approx(math.exp(x), rel=1e-5)
    assert log(math.exp(x)) == pytest.approx(x, abs=1e-6)
