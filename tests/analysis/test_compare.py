import json
import threading
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

from projectl import Card, Deck, Design, ProjectLError, Rules, simulate
from projectl.analysis import Comparison, card_effects, compare
from projectl.analysis.experiments import playing, sides
from projectl.analysis.stats.differences import DealSums, judge_once
from projectl.analysis.topics.catalogue import measures_for
from projectl.analysis.topics.topic import Scope
from projectl.bots import adapt
from projectl.model.setup import set_up
from projectl.runs import import_run

CLASSIC = Design.preset()
BONUS = CLASSIC.changed({"seat_bonus.1": 3}, "bonus")


@pytest.fixture(scope="module")
def run():
    return simulate(1000, seed=1)


def metric(comparison, name):
    return comparison.metrics.row(by_predicate=pl.col("name") == name, named=True)


def test_a_planted_seat_bonus_is_found_with_the_right_sign():
    seen = []
    comparison = compare(CLASSIC, BONUS, 2000, "quick", on_update=seen.append)
    wins = metric(comparison, "seat_0_win")
    assert wins["changed"]
    assert wins["low"] < wins["diff"] < wins["high"] < -0.05
    assert metric(comparison, "cut_short")["status"] == "same"
    assert (comparison.paired, comparison.state) == (True, "complete")

    widths = [row["high"] - row["low"] for row in (metric(c, "seat_0_win") for c in seen)]
    assert len(widths) > 1
    assert [*widths, wins["high"] - wins["low"]] == sorted([*widths, wins["high"] - wins["low"]])[
        ::-1
    ]
    stored = json.loads(json.dumps(comparison.to_dict(), allow_nan=False))
    assert Comparison.from_dict(stored).verdict() == comparison.verdict()


def test_an_edited_card_is_followed_and_its_deals_part_where_it_says(run):
    design = CLASSIC.changed({"B13.points": 9})
    comparison = compare(run, design)
    effect = metric(comparison, "B13_effect")
    assert effect["changed"]
    assert effect["diff"] > 0
    assert effect["a"] == pytest.approx(card_effects(run).filter(card="B13")["effect"].item())

    assert comparison.divergences
    for divergence in comparison.divergences[:2]:
        a, b = comparison.replay(divergence)
        assert [a.scores, b.scores] == divergence.scores
        assert a.deal == b.deal
        winner = b.snapshot().seats[b.scores.index(max(b.scores))]
        assert "B13" in [card.id for card in winner.done]
        assert (a.deck["B13"].points, b.deck["B13"].points) == (3, 9)
        assert a.moves[: divergence.step] == b.moves[: divergence.step]
        parted = [str(game.moves[divergence.step]) for game in (a, b) if a.moves != b.moves]
        assert parted == divergence.moves == list(dict.fromkeys(parted))


def test_designs_give_the_figures_of_their_stored_runs(run):
    played = compare(CLASSIC, BONUS, 1000, "quick", seed=1)
    stored = compare(run, simulate(1000, rules=BONUS.rules, seed=1))
    for name in ("a", "b", "low", "high"):
        assert played.metrics[name].to_list() == pytest.approx(stored.metrics[name].to_list())


def test_a_stored_run_is_reused_only_if_it_holds_the_very_games(run, monkeypatch):
    streamed, stream = [], playing.stream
    monkeypatch.setattr(playing, "stream", lambda *a, **k: streamed.append(1) or stream(*a, **k))
    compare(CLASSIC, BONUS, 50, "quick", seed=1, reuse=run)
    assert len(streamed) == 1
    compare(CLASSIC, BONUS, 50, "quick", seed=2, reuse=run)
    assert len(streamed) == 3


def test_runs_are_paired_only_on_the_deals_that_they_share(run):
    same = compare(run, simulate(400, seed=1, first_deal=100, bot_seed=9, repeats=2))
    assert (same.paired, same.games) == (True, [200, 400])
    assert "800 games on deals that only one run has" in same.verdict()
    other = compare(run, simulate(400, seed=2))
    assert (other.paired, other.games, other.divergences) == (False, [1000, 400], [])
    assert "unpaired" in other.verdict()
    assert not same.metrics["changed"].any()
    assert not other.metrics["changed"].any()


@pytest.fixture(scope="module")
def replayed_deals(run):
    """Every metric of each deal, as played twice with different bot seeds."""
    metrics = measures_for(Scope([2], [run.rules], ["W9", "B1"]))
    plays = []
    for one in (run, simulate(1000, seed=1, bot_seed=2)):
        side = sides.Side.stored(one, range(1000))
        side.pull(metrics)
        plays.append(side.take(1000, len(metrics)))
    return np.stack(plays)


@pytest.mark.parametrize("paired", [True, False])
def test_a_design_seldom_differs_from_itself(replayed_deals, paired):
    rng, alarms, count = np.random.default_rng(1), 0, replayed_deals.shape[2]
    for _ in range(400):
        plays, (deals, others) = rng.integers(2, size=300), rng.integers(1000, size=(2, 300))
        tally = DealSums(count, paired)
        tally.add(
            replayed_deals[plays, deals], replayed_deals[1 - plays, deals if paired else others]
        )
        alarms += any(
            one.status == "changed" for one in judge_once(tally.differences(), [0] * count)
        )
    assert alarms <= binom.ppf(0.99, 400, 0.05)


def test_peoples_scores_compare_with_bots_games(run, tmp_path):
    rows = [f"{game},{seat},{30 + game % 3 + seat}" for game in range(12) for seat in (0, 1)]
    (tmp_path / "scores.csv").write_text("\n".join(["game,seat,score", *rows]))
    comparison = compare(run, import_run(tmp_path / "scores.csv", tmp_path / "people"))
    assert (comparison.paired, comparison.bots[1]) == (False, "people")
    assert metric(comparison, "score")["changed"]
    assert "rounds" not in comparison.metrics["name"]


def test_shares_never_differ_by_more_than_the_whole():
    wins = metric(compare(Design(), Design.preset("revised"), 2, "quick"), "seat_0_win")
    assert (wins["low"], wins["high"]) == (-1, 1)


def test_games_that_cannot_end_are_reported_and_not_played_on():
    endless = CLASSIC.changed({"actions_per_turn": 1, "round_limit": 3}, "stuck")
    comparison = compare(CLASSIC, endless, 8_000, "quick")
    assert comparison.warnings[0].startswith("Games of stuck cannot end")
    assert comparison.games[1] < 8_000
    assert metric(comparison, "cut_short")["b"] == 1


def test_it_can_be_stopped_or_stop_once_all_is_clear():
    stop = threading.Event()
    stopped = compare(CLASSIC, BONUS, 4000, "quick", on_update=lambda _: stop.set(), stop=stop)
    assert (stopped.state, stopped.games) == ("stopped", [500, 500])
    assert compare(CLASSIC, BONUS, 4000, "quick", stop=stop).games == [0, 0]
    clear = compare(CLASSIC, CLASSIC, 4000, "quick", threshold=10, until_clear=True)
    assert clear.games[0] < 4000
    assert set(clear.metrics["status"]) == {"same"}


@pytest.mark.parametrize(
    "switches", [{"solo": "hard"}, {"line_clear": True}, {"ghost": True, "finesse": True}]
)
def test_variants_compare_with_the_base_game(switches):
    comparison = compare(CLASSIC, Design(Rules.preset("revised", **switches)), 20, "quick")
    assert comparison.games == [20, 20]
    assert ("Unofficial" in comparison.verdict()) == ("ghost" in switches)
    assert ("seats are not compared" in comparison.verdict()) == ("solo" in switches)


def test_one_game_gives_no_intervals_and_no_claims():
    comparison = compare(CLASSIC, BONUS, 1)
    assert set(comparison.metrics["status"]) == {"unclear"}
    assert "nan" not in comparison.verdict().lower().split()


def test_options_for_playing_are_refused_for_two_runs(run):
    with pytest.raises(ProjectLError, match="leave out games"):
        compare(run, run, 10)


def test_bots_learn_each_design_after_a_provisional_answer_and_casual_players_check():
    seen, moved = [], []
    comparison = compare(
        CLASSIC, BONUS, 1600, on_update=seen.append, progress=lambda *at: moved.append(at)
    )
    assert (seen[0].provisional, seen[0].bots[0]) == (True, "2 × quick")
    assert seen[0].basis.startswith("Provisional")
    assert (comparison.provisional, comparison.bots[0]) == (False, "2 × adapted")
    assert (comparison.games, comparison.trainings) == ([1600, 1600], 4)
    assert not any("not learnt" in warning for warning in comparison.warnings)
    wins = metric(comparison, "seat_0_win")
    assert wins["changed"] and wins["casual_high"] < 0
    assert wins["casual"] in ("holds", "shrinks")
    assert "800 games of each by casual" in comparison.skill
    assert moved == sorted(moved) and moved[-1][0] == moved[-1][1]


def test_the_casual_check_names_a_measure_once_for_all_its_counts():
    comparison = compare(CLASSIC, BONUS, 2, "quick", players=[2, 3, 4], casual="casual")
    rounds, score = pl.col("name") == "rounds", pl.col("label") == "Mean score"
    words = pl.when(rounds | score & (pl.col("players") > 2)).then(pl.lit("fades"))
    skill = replace(comparison, metrics=comparison.metrics.with_columns(casual=words)).skill
    assert skill.endswith("Gone: Rounds and Mean score (3 and 4 players).")


def test_half_a_point_at_the_end_is_no_lead_during_play():
    half = CLASSIC.changed({"seat_bonus.1": 0.5})
    assert abs(metric(compare(CLASSIC, half, 200, "quick"), "lead_changes")["diff"]) < 0.3


def test_a_bonus_for_too_few_seats_is_named_at_that_count_alone():
    short = CLASSIC.changed({"seat_bonus": "0,0.5"})
    told = compare(CLASSIC, short, 2, "quick", players=[2, 4]).warnings
    assert [text[:43] for text in told if "lists" in text] == [
        "seat_bonus=0,0.5 lists 2 seats, but 4 play,"
    ]


def test_a_saved_bot_comes_from_its_run_and_is_named_if_it_learnt_another_design(tmp_path):
    adapt("adapted", set_up(2)).save(file := tmp_path / "mine.bot")
    played = simulate(4, str(file), out=tmp_path / "run")
    file.unlink()
    [warning] = compare(played, BONUS).warnings
    assert "(mine.bot) have not learnt bonus" in warning


def test_a_deck_is_compared_with_and_without_a_set_of_its_own():
    pearl = Card(id="P1", deck="black", points=20, reward="1", shape="##", expansion="tides")
    with_set = CLASSIC.replace(deck=Deck([*CLASSIC.deck, pearl]))
    comparison = compare(with_set.changed({"tides": "off"}), with_set, 300, "quick")
    assert metric(comparison, "score")["changed"] and metric(comparison, "P1_effect")["diff"] > 0


def test_a_stop_while_bots_learn_gives_the_provisional_answer():
    stop = threading.Event()
    stopped = compare(CLASSIC, BONUS, 200, on_update=lambda _: stop.set(), stop=stop)
    assert (stopped.state, stopped.provisional, stopped.games) == ("stopped", True, [200, 200])


def test_bots_that_have_not_learnt_a_changed_design_are_named():
    told = compare(CLASSIC, BONUS, 10, "quick").warnings
    assert [warning for warning in told if "(quick) have not learnt bonus" in warning]
    assert not compare(CLASSIC, Design.preset("revised"), 10, "quick").warnings


def test_a_design_against_itself_has_other_trainings_and_no_change():
    for seed in range(3):
        comparison = compare(CLASSIC, CLASSIC, 400, seed=seed, casual=False)
        assert comparison.metrics["diff"].abs().sum() > 0
        assert not comparison.metrics["changed"].any()


def test_two_runs_of_one_training_each_allow_for_the_trainings():
    runs = [simulate(50, "adapted", bot_seed=seed) for seed in (0, 1)]
    assert "usual spread between trainings" in compare(*runs).verdict()


def test_several_counts_stand_side_by_side_and_keep_their_own_rules():
    late = CLASSIC.changed({"final_rounds@3": 3}, "late")
    comparison = compare(CLASSIC, late, 200, "quick", players=[3, 2])
    rounds = comparison.metrics.filter(name="rounds")
    assert rounds["players", "changed"].rows() == [(2, False), (3, True)]
    assert comparison.side_by_side().columns == ["measure", "2 players", "3 players"]
    assert "Rounds (3 players)" in comparison.verdict()
    assert [trace.name for trace in comparison.plot().data] == ["2 players", "3 players"]


@pytest.mark.parametrize("first_wins", [0, 3, 6])
def test_against_six_games_a_share_changes_by_no_more_than_it_can(run, tmp_path, first_wins):
    rows = [f"{g},{s},{20 + (s == (g >= first_wins))}" for g in range(6) for s in (0, 1)]
    (tmp_path / "scores.csv").write_text("\n".join(["game,seat,score", *rows]))
    wins = metric(compare(run, import_run(tmp_path / "scores.csv")), "seat_0_win")
    assert wins["b"] == first_wins / 6
    assert -wins["a"] - 0.04 <= wins["low"] < wins["diff"] < wins["high"] <= 1.04 - wins["a"]
