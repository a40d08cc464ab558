import math
import threading

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from projectl import Rules, simulate
from projectl.analysis.arena import arena
from projectl.analysis.stats.elo import elo_ratings, sprt
from projectl.runs.simulation import plan

SHORT = Rules(round_limit=6)


def duels(one, other, won):
    """A game for each entry of `won`, with a deal to each of its rows."""
    won = np.atleast_2d(won.T).T
    game = np.arange(won.size).repeat(2)
    return pl.LazyFrame(
        {
            "game": game,
            "deal": game // won.shape[1],
            "bot": [one, other] * won.size,
            "rank": np.column_stack([2 - won.ravel(), 1 + won.ravel()]).ravel(),
            "match": f"{one} {other}",
        }
    )


def chance(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def test_elo_recovers_known_strengths_along_a_ladder():
    rng = np.random.default_rng(1)
    steps = [
        duels(*pair, rng.random(20_000) < chance(gap))
        for *pair, gap in [("c", "a", 100), ("a", "b", 200)]
    ]
    found = elo_ratings(pl.concat(steps), "match")
    assert found["bot"].to_list() == ["c", "a", "b"]
    assert found["elo"].to_list() == pytest.approx([400 / 3, 100 / 3, -500 / 3], abs=6)


def test_elo_intervals_cover_when_a_deal_decides_all_its_games():
    rng = np.random.default_rng(2)
    covered = 0
    for _ in range(400):
        won = (rng.random((150, 1)) < chance(80)).repeat(4, axis=1)
        found = elo_ratings(duels("a", "b", won)).filter(bot="a")
        covered += found["low"][0] <= 40 <= found["high"][0]
    assert abs(covered / 400 - 0.95) < 3 * math.sqrt(0.95 * 0.05 / 400)


def test_a_clean_sweep_has_a_finite_rating_and_a_wide_interval():
    _, elo, low, high = elo_ratings(duels("a", "b", np.ones(100, bool))).row(0)
    assert 0 < low < elo - 100 < elo + 100 < high < 1000


@pytest.mark.parametrize(("elo", "wrong"), [(0, "stronger"), (40, "not stronger")])
def test_the_sequential_test_errs_at_its_stated_rate(elo, wrong):
    deals = np.random.default_rng(3).binomial(2, chance(elo), (400, 3000)) / 2
    tests = [sprt(scores, 0, 40) for scores in deals]
    verdicts = [test.verdict for test in tests]
    assert "unclear" not in verdicts
    assert verdicts.count(wrong) / 400 < 0.05 + 2 * math.sqrt(0.95 * 0.05 / 400)
    assert np.mean([test.deals for test in tests]) < 300


def test_a_match_reports_the_rotated_games(cli):
    told = cli("arena", "--games", 39, "--bots", "quick,farmer", "--seed", 3, "--json").json
    seats = simulate(40, "quick,farmer", seed=3, rotate=True).seats.collect()
    assert told["games"] == 40
    assert [row["bot"] for row in told["bots"]] == ["quick", "farmer"]
    for row in told["bots"]:
        assert row["win"] == pytest.approx(seats.filter(bot=row["bot"])["win"].mean())
        assert row["low"] <= row["win"] <= row["high"]


def test_rotation_cancels_a_seat_bonus():
    contest = arena("quick", 30, 3, Rules(round_limit=2, seat_bonus=[0, 20]))
    assert contest.standings["bot"].to_list() == ["quick", "quick #2"]
    assert contest.standings["win"].to_list() == pytest.approx([1 / 3, 1 / 3])
    assert contest.cut_short == contest.games == 30


def test_a_round_robin_pairs_everybody(cli):
    contest = arena("quick,random,farmer", 20, 2)
    assert contest.games == 60
    assert contest.pairs["games"].to_list() == [20] * 6
    assert contest.standings.sort("elo")["bot"][0] == "random"
    shown = cli("arena", "--bots", "quick,random,farmer", "--games", 6, "--set", "phoenix=on").out
    assert "6 games of 3 players" in shown
    assert "Unofficial" in shown


def test_an_early_stop_does_not_depend_on_shards(monkeypatch):
    first = arena("quick,random", 400, rules=SHORT, sprt=True)
    monkeypatch.setattr(plan, "SHARD_GAMES", 14)
    second = arena("quick,random", 400, rules=SHORT, sprt=True)
    assert first.sprt == second.sprt
    assert first.sprt.verdict == "stronger"
    assert first.games == 2 * first.sprt.deals < 400
    assert_frame_equal(first.standings, second.standings)
    assert arena("random,quick", 400, rules=SHORT, sprt=True).sprt.verdict == "not stronger"


def test_an_arena_stopped_at_once_has_no_figures():
    stop = threading.Event()
    stop.set()
    contest = arena("quick,random", stop=stop)
    assert contest.standings.select("games", "win", "elo").rows() == [(0, None, None)] * 2


def test_solo_counts_wins_over_the_opponent(cli):
    told = cli("solo", "--games", 50, "--bot", "quick", "--level", "Hard", "--json").json
    games = simulate(50, rules=Rules(solo="hard")).games.collect()
    assert told["win"] == (games["top_score"] > games["opponent_score"]).mean()
    assert told["low"] <= told["win"] <= told["high"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("arena", "--bots", "quick,random,farmer", "--sprt"), "compares two bots"),
        (("arena", "--bots", "quick,random", "--sprt", "--elo1", 0), "the smaller first"),
        (("arena", "--bots", "quick,random", "--set", "solo=hard"), "projectl solo"),
        (("solo", "--level", "easy"), "normal, hard"),
        (("solo", "--level", "none"), "normal, hard"),
    ],
)
def test_bad_input_is_explained(cli, arguments, message):
    refused = cli(*arguments)
    assert refused.code == 2
    assert message in refused.err
