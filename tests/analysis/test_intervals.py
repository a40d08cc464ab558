import numpy as np
import polars as pl
import pytest
from scipy import stats

from projectl.analysis.stats.intervals import ALPHA, holm, mean_by, p_value, wilson

REPEATS = 600


def repeats_of(values):
    """`values[repeat, deal, game]` as a frame."""
    repeat, deal, _ = np.indices(values.shape).reshape(3, -1)
    return pl.DataFrame({"repeat": repeat, "deal": deal, "value": values.ravel().astype(float)})


def coverage(found, truth):
    return ((found["low"] <= truth) & (truth <= found["high"])).mean()


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (7, 10), (541, 1000), (1, 1)])
def test_one_game_a_deal_gives_wilsons_interval(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    frame = pl.DataFrame({"deal": range(games), "win": np.arange(games) < wins})
    found = mean_by(frame, "win", share=True).row(0, named=True)
    assert wilson(wins / games, games) == pytest.approx(tuple(expected))
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected))


def test_a_mean_of_independent_rows_has_students_interval():
    values = np.random.default_rng(1).normal(20, 5, 12)
    expected = stats.ttest_1samp(values, 18)
    found = mean_by(pl.DataFrame({"score": values}), "score", cluster=None).row(0, named=True)
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected.confidence_interval()))
    assert p_value(found["mean"] - 18, found["se"], 12) == pytest.approx(expected.pvalue)


def test_shares_cover_when_games_of_a_deal_go_together_and_plain_wilson_does_not():
    rng = np.random.default_rng(2)
    chance = rng.beta(0.6, 0.4, (REPEATS, 50, 1))
    frame = repeats_of(rng.random((REPEATS, 50, 8)) < chance)
    assert 0.925 < coverage(mean_by(frame, "value", "repeat", share=True), 0.6) < 0.975
    assert coverage(mean_by(frame, "value", "repeat", share=True, cluster=None), 0.6) < 0.8


def test_means_cover_with_few_deals():
    rng = np.random.default_rng(3)
    frame = repeats_of(rng.normal(12, 2, (REPEATS, 6, 1)) + rng.normal(0, 1, (REPEATS, 6, 4)))
    assert 0.925 < coverage(mean_by(frame, "value", "repeat"), 12) < 0.975


def test_too_little_data_gives_nulls_or_no_rows():
    frame = pl.DataFrame({"deal": [0, 0, 1], "group": [1, 1, 2], "value": [1.0, 3.0, None]})
    assert mean_by(frame, "value", "group").rows() == [(1, 2.0, None, None, None, 2, 1)]
    assert mean_by(frame.clear(), "value").is_empty()
    assert wilson(0, 0) == (0, 1)


def test_two_equal_deals_prove_nothing():
    assert p_value(0.5, 0.0, deals=2) > ALPHA > p_value(0.5, 0.0, deals=20)


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([]) == []


@pytest.mark.parametrize("deals", [2, 3, 50, 51, 52, 400, 20_000])
def test_a_mean_gets_students_interval(deals):
    values = np.random.default_rng(deals).normal(size=deals)
    found = mean_by(pl.DataFrame({"value": values}), "value", cluster=None).row(0, named=True)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected), abs=1e-8)
