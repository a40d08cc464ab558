import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import projectl
from projectl import Deck, Rules, analysis
from projectl.analysis import selection
from projectl.analysis.stats.intervals import ALPHA, share_p_value
from projectl.analysis.topics.catalogue import TABLES
from tests.analysis.made_up import MadeUpRun, game_rows, plain_deck


@pytest.fixture(scope="module")
def run():
    deck = Deck.base().edit("W1", copies=3)
    return projectl.simulate(120, rules=Rules.preset("revised"), deck=deck, repeats=2, seed=3)


def two_seats(first_wins, repeats=1, margin=None):
    games = len(first_wins)
    margin = 2.0 * first_wins - 1 if margin is None else margin
    seats = pl.concat(
        game_rows(games, repeats, seat=seat, entrant=seat, win=win * 1.0, score=lead, margin=lead)
        for seat, win, lead in ((0, first_wins, margin), (1, 1 - first_wins, -margin))
    )
    tables = {"games": game_rows(games, repeats), "seats": seats}
    return MadeUpRun(plain_deck(1), tables, repeats=repeats)


def test_a_planted_seat_advantage_is_recovered():
    wins = np.random.default_rng(0).random(20_000) < 0.54
    first = analysis.seat_balance(two_seats(wins)).row(0, named=True)
    assert 0.5 < first["low"] < 0.54 < first["high"] < 0.56
    assert first["p"] < 1e-6


def test_repeating_a_deal_adds_no_certainty_when_its_games_all_agree():
    wins = np.random.default_rng(0).random(400) < 0.5
    once, repeated = (analysis.seat_balance(two_seats(wins.repeat(n), n)) for n in (1, 10))
    assert repeated["low"].to_list() == pytest.approx(once["low"].to_list(), abs=0.001)


@pytest.mark.parametrize(("games", "fair"), [(4, 0.2), (25, 0.25), (400, 0.5)])
def test_a_fair_seat_raises_a_false_alarm_at_most_one_time_in_twenty(games, fair):
    alarms = [wins for wins in range(games + 1) if share_p_value(wins / games, games, fair) < ALPHA]
    assert 0 < stats.binom.pmf(alarms, games, fair).sum() <= ALPHA


def test_the_deals_share_of_the_variance_is_recovered():
    rng = np.random.default_rng(1)
    margin = 1.5 + rng.normal(0, 0.3**0.5, 3000).repeat(4) + rng.normal(0, 0.7**0.5, 12_000)
    found = analysis.deal_share(two_seats(rng.random(12_000) < 0.6, 4, margin))
    shares = {row["outcome"]: row for row in found.iter_rows(named=True)}
    assert 0.25 < shares["margin"]["low"] < 0.3 < shares["margin"]["high"] < 0.35
    assert shares["win"]["low"] == 0 < shares["win"]["high"] < 0.04
    assert analysis.deal_share(two_seats(np.arange(50) % 2)).is_empty()


def test_card_figures_agree_with_the_games_themselves(run):
    games = [run.game(number).to_dict() for number in range(40)]
    held = [
        (card.partition(".")[0], pile == "done")
        for game in games
        for seat in game["seats"]
        for pile in ("done", "puzzles")
        for card in seat[pile]
    ]
    expected = (
        pl.DataFrame(held, ["card", "done"], orient="row")
        .group_by("card")
        .agg(taken=pl.len(), completion=pl.col("done").mean())
    )
    chosen = analysis.select(run, pl.col("game") < 40)
    found = analysis.card_use(chosen).filter(pl.col("taken") > 0).select(expected.columns)
    assert_frame_equal(found, expected, check_row_order=False, check_dtypes=False)
    timing = analysis.card_timing(chosen)
    assert (timing["taken"].sum(), timing["finished"].sum()) == (len(held), sum(d for _, d in held))


def test_a_tilings_example_is_the_move_that_finishes_the_card(run):
    for row in analysis.card_tilings(run, most=1).head(8).iter_rows(named=True):
        game = run.game(row["game"])
        before, after = (
            {card for seat in game.at(step).to_dict()["seats"] for card in seat["done"]}
            for step in (row["step"] - 1, row["step"])
        )
        assert row["card"] in {card.partition(".")[0] for card in after - before}
        assert (
            sum(int(shape[0]) for shape in row["pieces"].split(" + ")) == run.deck[row["card"]].size
        )


def test_leaders_and_standings_agree_with_the_rounds_table(run):
    rounds = run.rounds.filter(round=6).collect()
    leaders = analysis.leader_wins(run).filter(by="score", round=6)
    assert leaders["win"].item() == pytest.approx(rounds.filter(pl.col("lead") > 0)["win"].mean())
    owning = analysis.snowball(run).filter(by="pieces", round=6)
    expected = dict(rounds.group_by("pieces").agg(pl.col("win").mean()).rows())
    assert dict(owning["value", "win"].rows()) == pytest.approx(expected)


def test_pieces_and_exchanges_add_up_to_the_actions(run):
    actions = run.actions.collect()
    assert analysis.piece_use(run)["placed"].sum() * len(run) == pytest.approx(
        actions["pieces"].sum()
    )
    assert analysis.exchange_flows(run)["count"].sum() == len(actions.filter(type="exchange"))


@pytest.mark.parametrize("name", [table.name for table in TABLES if not table.whole_study])
def test_batches_change_nothing_and_an_empty_selection_is_no_error(name, run, monkeypatch):
    measure = next(table.compute for table in TABLES if table.name == name)
    whole = measure(run)
    assert len(whole) or name in ("abilities", "endless_turns")  # the printed game has none
    monkeypatch.setattr(selection, "BATCH_GAMES", 71)
    assert_frame_equal(measure(run), whole)
    nothing = measure(analysis.select(run, pl.col("rounds") < 0))
    assert nothing.columns == whole.columns
    assert nothing.is_empty() or (name == "cards" and nothing["take_rate"].count() == 0)


def test_a_card_with_negative_points_has_its_interval_the_right_way_round():
    deck = Deck([card.replace(points=-1) if card.deck == "white" else card for card in Deck.base()])
    cards = analysis.card_use(projectl.simulate(100, deck=deck)).filter(
        pl.col("points_per_action") < 0
    )
    assert len(cards) > 5
    assert (cards["points_per_action_low"] < cards["points_per_action"]).all()
    assert (cards["points_per_action"] < cards["points_per_action_high"]).all()
