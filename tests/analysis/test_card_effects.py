from collections import Counter, defaultdict

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from projectl import Rules
from projectl.analysis import black_card_effects, card_effects, card_use, selection
from projectl.analysis.measures import card_effects as effects_module
from projectl.analysis.stats.intervals import ALPHA, holm
from tests.analysis.made_up import (
    MadeUpRun,
    game_rows,
    plain_deck,
    reveal_rows,
    reveals_with,
    shuffled,
)


def row_of(table, card):
    return table.filter(card=card).row(0, named=True)


def effects_draw_by_draw(run, ways):
    """The definition, one draw and one unseen card at a time, with half a win as the baseline."""
    tops, bottoms = defaultdict(Counter), Counter()
    for _, draws in run.tables["puzzles"].group_by("game"):
        unseen = Counter({card.id: card.copies for card in run.deck})
        for draw in draws.filter("first").iter_rows(named=True):
            if draw["how"] in ways and draw["next_win"] is not None:
                for card, copies in unseen.items():
                    surprise = (card == draw["card"]) - copies / unseen.total()
                    tops[card][draw["deal"]] += surprise * (draw["next_win"] - 0.5)
                bottoms[draw["card"]] += 1 - unseen[draw["card"]] / unseen.total()
            unseen[draw["card"]] -= 1
    return {card: sum(deals.values()) / bottoms[card] for card, deals in tops.items()}


def test_effects_follow_their_definition_with_copies_repeats_and_batches(monkeypatch):
    hows = np.array(["opening", "opening", "refill", "blind", "recycle", "refill", "refill"])
    run = reveals_with([0.2, 0, 0, 0, -0.1], games=120, draws=7, repeats=2, copies=3, how=hows)
    puzzles = run.tables["puzzles"].with_columns(
        next_win=pl.when(pl.col("round") != 6).then("next_win")
    )
    returning = puzzles.filter(round=1).with_columns(first=False, how=pl.lit("recycle"))
    run.tables["puzzles"] = pl.concat([puzzles, returning]).sort("game", maintain_order=True)
    whole = card_effects(run)
    for name, ways in effects_module.KINDS.items():
        assert dict(whole["card", name].rows()) == pytest.approx(effects_draw_by_draw(run, ways))
    monkeypatch.setattr(selection, "BATCH_GAMES", 45)
    assert_frame_equal(card_effects(run), whole)


def test_intervals_cover_the_truth_when_deals_are_repeated():
    truths = np.tile([-0.1, 0.0, 0.1, 0.0], 50)
    covered = []
    for seed in range(3):
        found = card_effects(reveals_with(truths, games=3000, draws=30, repeats=3, seed=seed))
        truth = truths[found["card"].str.slice(1).cast(int)] * 200 / 199  # against the others
        covered += list(pl.select(pl.lit(truth).is_between(found["low"], found["high"]))[:, 0])
    assert len(covered) == 600
    assert 0.925 < np.mean(covered) < 0.975


def test_equal_cards_raise_false_alarms_no_more_than_they_should_even_in_few_games():
    chances = np.concatenate(
        [card_effects(reveals_with([0] * 200, games=80, draws=30, seed=s))["p"] for s in range(4)]
    )
    assert np.mean(chances < ALPHA) < 0.065
    assert min(holm(chances)) > ALPHA


def test_a_card_that_leaders_merely_take_has_winning_takers_and_no_effect():
    run = reveals_with([0, 0.1, *[0] * 10], games=12_000)
    leads, coveted = pl.col("lead") > 0, pl.col("card") == "C0"
    run.tables["puzzles"] = run.tables["puzzles"].with_columns(
        fate=pl.when(leads | ~coveted).then(pl.lit("finished")).otherwise(pl.lit("left")),
        taker_win="next_win",
        **dict.fromkeys(["turns_offered", "actions", "pieces"], 1),
    )
    assert row_of(card_use(run), "C0")["taker_win_low"] > 0.7
    effects = card_effects(run)
    sure = effects.filter(pl.Series(holm(effects["p"].to_list())) < ALPHA, pl.col("effect") > 0)
    assert sure["card"].to_list() == ["C1"]
    assert row_of(effects, "C0")["low"] < -0.1 / 11 < row_of(effects, "C0")["high"]


def test_subtracting_the_win_chance_narrows_the_intervals(monkeypatch):
    def width():
        found = card_effects(reveals_with([0] * 40, games=2000, draws=4))
        return (found["high"] - found["low"]).mean()

    fitted = width()
    monkeypatch.setattr(effects_module, "win_chance_before", lambda _: pl.lit(0.5))
    assert fitted < 0.9 * width()


def black_run(games, *, stops_early):
    """C0 adds two rounds and C1 helps the first seat. C2 may hide the game's later cards."""
    rng = np.random.default_rng(5)
    deck = plain_deck(10, "black")
    drawn = shuffled(rng, deck, games, 1, 6)
    seen = (np.cumsum(drawn == 2, axis=1) - (drawn == 2) == 0) | (not stops_early)
    rounds = 10 + 2 * ((drawn == 0) & seen).any(axis=1) + rng.integers(0, 3, games)
    wins = rng.random(games) < 0.4 + 0.2 * ((drawn == 1) & seen).any(axis=1)
    tables = {
        "games": game_rows(games, rounds=rounds),
        "seats": game_rows(games, seat=0, win=wins * 1.0),
        "puzzles": reveal_rows(deck, drawn, 1).filter(seen.ravel()),
    }
    return MadeUpRun(deck, tables, Rules(black_cards=6))


def test_a_black_cards_effects_on_length_and_seats_are_recovered():
    found = black_card_effects(black_run(8000, stops_early=False))
    assert row_of(found, "C0")["length_effect"] == pytest.approx(2, abs=0.1)
    assert row_of(found, "C1")["seat_effect"] == pytest.approx(0.2, abs=0.035)
    assert row_of(found, "C5")["length_effect"] == pytest.approx(-2 / 9, abs=0.1)


def test_cards_that_turn_up_more_in_long_games_are_not_said_to_lengthen_them():
    run = black_run(8000, stops_early=True)
    lengths = run.tables["puzzles"].group_by("game").agg(rounds=pl.len().cast(int))
    run.tables["games"] = run.tables["games"].drop("rounds").join(lengths, on="game")
    found = black_card_effects(run)
    # Only C2 changes the length, so every other card's effect is that of standing in for C2.
    assert row_of(found, "C2")["length_effect"] == pytest.approx(-2.5, abs=0.1)
    assert found.filter(pl.col("card") != "C2")["length_effect"].to_list() == pytest.approx(
        [2.5 / 9 / (13 / 18)] * 9, abs=0.15
    )


def test_black_cards_that_are_always_in_play_have_no_such_effects():
    run = black_run(50, stops_early=False)
    run.rules = Rules(black_cards=10)
    assert black_card_effects(run)["length_effect"].count() == 0
