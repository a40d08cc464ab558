"""The statistics of a comparison, on made-up deals whose truth is known."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

from projectl.analysis.stats.differences import (
    EARLY_ALPHA,
    DealSums,
    judge_early,
    judge_once,
    over_trainings,
)
from projectl.analysis.stats.intervals import ALPHA
from projectl.analysis.stats.trainings import pooled

REPEATS = 400
ANY_SIZE = [0.0] * 5
TOO_MANY_ALARMS = binom.ppf(0.99, REPEATS, ALPHA)


def side(rng, luck, edge=0.0):
    """A win, a skewed length, a rare event, a rate of a varying count, and a score."""
    n = len(luck)
    offers = rng.poisson(0.7, n)
    tops = [
        luck + rng.normal(size=n) > 0,
        10 + np.exp(luck / 2) + rng.poisson(1, n),
        rng.random(n) < 0.004,
        rng.binomial(offers, 1 / (1 + np.exp(-2 * luck))),
        luck + rng.normal(edge, 0.3, n),
    ]
    bottoms = [np.ones(n), np.ones(n), np.ones(n), offers, np.ones(n)]
    return np.stack([np.stack(tops, 1), np.stack(bottoms, 1)], 2).astype(float)


def add_deals(tally, rng, deals, edge=0.0, deals_b=None):
    luck = rng.normal(size=deals)
    other = luck if tally.paired else rng.normal(size=deals_b or deals)
    tally.add(side(rng, luck), side(rng, other, edge))
    return tally.differences()


@pytest.mark.parametrize(
    ("paired", "deals", "deals_b"), [(True, 400, 400), (False, 400, 400), (False, 600, 15)]
)
def test_no_change_is_seldom_called_one_and_intervals_cover(paired, deals, deals_b):
    rng = np.random.default_rng(1)
    alarms, covered = 0, np.zeros(5)
    for _ in range(REPEATS):
        judged = judge_once(add_deals(DealSums(5, paired), rng, deals, deals_b=deals_b), ANY_SIZE)
        alarms += any(one.status == "changed" for one in judged)
        covered += [one.low <= 0 <= one.high for one in judged]
    assert alarms <= TOO_MANY_ALARMS
    assert covered.min() >= binom.ppf(0.002, REPEATS, 0.95)
    if deals == deals_b:  # nor are they needlessly wide
        assert covered[[0, 1, 3, 4]].max() <= binom.ppf(0.999, REPEATS, 0.95)


def test_looking_again_and_again_raises_no_more_false_alarms():
    rng, looks = np.random.default_rng(2), 12
    alarms = naive_alarms = 0
    for _ in range(REPEATS):
        tally, seen, naive = DealSums(5, True), [], []
        for look in range(1, looks + 1):
            found = add_deals(tally, rng, 40)
            seen += judge_early(found, ANY_SIZE, [look / looks] * 5)
            naive += judge_once(found, ANY_SIZE)
        seen += judge_once(found, ANY_SIZE, ALPHA - EARLY_ALPHA)
        alarms += any(one.status == "changed" for one in seen)
        naive_alarms += any(one.status == "changed" for one in naive)
    assert alarms <= TOO_MANY_ALARMS < naive_alarms


def test_pairing_finds_a_planted_change_that_unpaired_deals_cannot():
    scores = {}
    for paired in (True, False):
        found = add_deals(DealSums(5, paired), np.random.default_rng(3), 2000, edge=-0.05)
        scores[paired] = judge_once(found, ANY_SIZE)[4]
    assert scores[True].status == "changed"
    assert scores[True].low < -0.05 < scores[True].high < 0
    assert scores[False].status == "unclear"


def test_a_real_change_that_is_too_small_to_matter_is_the_same():
    found = add_deals(DealSums(5, True), np.random.default_rng(4), 5000, edge=0.05)
    assert judge_once(found, [0.2] * 5)[4].status == "same"


def test_a_few_games_that_agree_prove_nothing():
    tally = DealSums(1, True)
    tally.add(np.tile([0.0, 1.0], (3, 1, 1)), np.ones((3, 1, 2)))
    assert judge_once(tally.differences(), [0.01])[0].status == "unclear"


@pytest.mark.parametrize("spread", [0, 0.05, 0.5])
def test_trainings_that_differ_for_good_are_not_taken_for_a_change(spread):
    rng, alarms, naive_alarms, covered = np.random.default_rng(5), 0, 0, 0
    for _ in range(REPEATS):
        whole, each = DealSums(5, True), []
        for _ in range(4):
            luck, own = rng.normal(size=100), DealSums(5, True)
            deals = [side(rng, luck, rng.normal(0, spread)) for _ in "ab"]
            whole.add(*deals)
            own.add(*deals)
            each.append(own.differences())
        found = list(map(over_trainings, whole.differences(), zip(*each, strict=True)))
        judged = judge_once(found, ANY_SIZE)
        alarms += any(one.status == "changed" for one in judged)
        covered += judged[4].low <= 0 <= judged[4].high
        naive_alarms += judge_once(whole.differences(), ANY_SIZE)[4].status == "changed"
    assert alarms <= TOO_MANY_ALARMS
    assert covered >= binom.ppf(0.002, REPEATS, 0.95)
    assert (naive_alarms > TOO_MANY_ALARMS) == bool(spread)


@pytest.mark.parametrize("spread", [0, 0.01, 0.05])
def test_pooled_trainings_cover_the_truth(spread):
    rng, covered = np.random.default_rng(6), []
    for _ in range(60):
        wins = 0.4 + rng.normal(0, spread, (2, 8)) + rng.normal(0, 0.01, (2, 8))
        parts = [
            pl.DataFrame({"seat": range(8), "win": win, "low": win - 0.0196, "high": win + 0.0196})
            for win in wins
        ]
        found = pooled(parts, ["seat"])
        covered += ((found["low"] <= 0.4) & (found["high"] >= 0.4)).to_list()
    assert np.mean(covered) >= 0.93
    assert (found["high"] - found["low"]).mean() < 8 * np.hypot(spread, 0.01)
