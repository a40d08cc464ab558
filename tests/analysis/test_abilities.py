"""What runs and reports say about abilities."""

import random

import numpy as np
import polars as pl
import pytest

from projectl import Card, Deck, Game, Rules, simulate
from projectl.analysis import report, review, selection
from projectl.analysis.explore.filters import Filters
from projectl.game import Position, SeatPosition
from projectl.game.history import happenings
from projectl.game.moves import KINDS
from projectl.kernel.steps import Step
from projectl.runs.recording.frames import Recording
from projectl.runs.recording.rows import check_packing
from projectl.widgets.cards.sheet import CardSheet
from tests.positions import card as card_of
from tests.positions import play
from tests.random_games import play_randomly
from tests.random_sentences import random_game_with_abilities


@pytest.mark.parametrize("seed", range(8))
def test_the_table_lists_what_the_history_says(seed):
    rng = random.Random(seed)
    game = play_randomly(rng, random_game_with_abilities(rng, ["line_clear"] * (seed == 0)))
    names, numbers = ["abilities", "games", "actions", "rounds"], np.arange(2)
    lineups = np.zeros((2, game.players), int)
    tables = Recording.of_games([game, game]).tables(names, numbers, numbers, "a", lineups)
    abilities, games, actions, rounds = (tables[name].filter(game=1) for name in names)
    moves = [happenings(game.at(0)._table, game.setup), *(p.events for p in game.history)]
    events = [(step, event) for step, events in enumerate(moves) for event in events]
    columns = ("step", "seat", "card", "clause", "moment", "effect", "amount", "shape")
    assert abilities.select(columns).rows() == [
        (
            step,
            e.seat,
            e.card and e.card.partition(".")[0],
            e.clause,
            e.moment,
            e.effect,
            e.amount,
            e.shape,
        )
        for step, e in events
        if e.kind == "fired"
    ]
    triggers = [(step, event.seat) for step, event in events if event.kind == "triggered"]
    assert games.select("trigger_step", "trigger_seat").rows() == (triggers or [(None, None)])
    assert actions["type"].to_list() == [move.kind for move in game.moves]
    assert len(rounds) == game.round * game.players


def test_neither_a_seat_bonus_nor_the_next_round_s_income_is_a_lead():
    rules = Rules(house_rules="each turn: +1 point, +0 actions, +2 points", seat_bonus=[0, 0.5])
    deck = Deck(card.replace(points=0) for card in Deck.base())
    run = simulate(games=3, bots="random", rules=rules.replace(round_limit=3), deck=deck, workers=1)
    rounds = run.rounds.collect()
    assert (rounds["lead"] == 0).all()
    assert (rounds["score"] == 3 * rounds["round"]).all()


def test_a_report_says_how_often_each_clause_fired_and_what_it_gave(monkeypatch):
    deck = Deck.base().edit("W9", ability="on complete: +2 points; on take if round = 99: gain 1")
    run = simulate(games=200, deck=deck, rules=Rules(house_rules="each turn: +1 point"), workers=1)
    monkeypatch.setattr(selection, "BATCH_GAMES", 71)
    house, paid, idle = report(run).tables["abilities"].to_dicts()
    rounds = run.games.select("rounds").collect()["rounds"]
    assert house["fired"] == pytest.approx(2 * rounds.mean())
    assert house["fired_high"] - house["fired"] == pytest.approx(
        1.972 * 2 * rounds.std() / 200**0.5, rel=0.01
    )
    done = run.puzzles.filter(card="W9", fate="finished", touches=0).collect()
    assert (paid["seen"], paid["given"]) == pytest.approx((len(done) / 200, len(done) / 100))
    assert (idle["fired"], idle["game"]) == (0, None)
    example = run.game(paid["game"]).history[paid["step"] - 1]
    assert ("fired", "W9") in [(event.kind, event.card) for event in example.events]
    sheet = CardSheet(run, "W9").ability.html
    assert "and gave 2 points a time" in sheet
    assert "gain 1” never did anything" in sheet


def test_a_planted_endless_turn_is_stopped_and_named():
    ability = "on complete: +2 actions"
    loop = Card(
        id="LOOP", deck="white", points=1, reward="none", shape="#", copies=90, ability=ability
    )
    deck = Deck(Deck.base().of_colour("black")).add(
        loop, Deck.base()["W9"].replace(ability="on take: gain 1")
    )
    run = simulate(games=20, deck=deck, seed=1, workers=1)
    longest = run.actions.filter(pl.col("type") != "done").group_by("game", "round", "seat").len()
    assert longest.select(pl.col("len").max()).collect().item() == 40
    (finding,) = (one for one in report(run).findings() if one.kind == "endless_turn")
    assert finding.cards == ("LOOP",)
    stopped = [
        n
        for n in range(20)
        if any(e.kind == "stopped" for p in run.game(n).history for e in p.events)
    ]
    assert f"in {len(stopped)} of 20 games" in finding.evidence
    assert Filters(**finding.link).select(run).table("games").collect()["game"].to_list() == stopped


def test_a_kind_of_step_that_the_packing_has_no_room_for_is_an_error():
    steps = [step.name for step in Step]
    with pytest.raises(OverflowError, match="no room for 14 kinds of move"):
        check_packing([*KINDS, "steal"], [*steps[:13], "STEAL", *steps[13:]])
    with pytest.raises(OverflowError, match="must be the kinds of move"):
        check_packing([*KINDS, "steal"], [*steps, "STEAL"])


def test_what_a_card_gives_when_drawn_is_not_taken_for_a_lead_before_it():
    deck = Deck(
        card.replace(ability="on take: +3 points, +1 action, gain 4T") for card in Deck.base()
    )
    rules = Rules(blind_take=True, round_limit=1)
    game = play(Game(2, rules, deck, seed=1), "draw white", "pass", "pass", "done", "done")
    numbers, lineups = np.arange(1), np.zeros((1, 2), int)
    rows = Recording.of_games([game]).tables(["puzzles"], numbers, numbers, "a", lineups)["puzzles"]
    before = rows.filter(how="blind").select("lead", "actions_left", "piece_lead", "cell_lead")
    assert before.rows() == [(0, 2, 0, 0)]


def test_a_review_counts_and_names_an_ability_that_was_missed():
    bonus = card_of("X1", "##", points=0).replace(ability="on complete: +6 points")
    seats = [SeatPosition(), SeatPosition(supply=["2"], puzzles={"X1": (), "W9": ()})]
    start = Position(seats=seats, round=9, last_round=9, seat=1, actions_left=1, black_left=4)
    rules = Rules(touch_cost=10, seat_bonus=[3, 0])
    game = Game(2, rules, Deck.base().add(bonus), seed=1, position=start)
    found = review(play(game, "place W9 2 c3 c4", "done", "done"), effort=0.2, judge="quick")
    assert found.moves["label"][0] == "blunder"
    assert "With abilities, the turn could have scored 5 more" in found.moves["sentence"][0]


def test_a_game_with_random_sentences_can_be_reviewed():
    rng = random.Random(3)
    game = play_randomly(rng, random_game_with_abilities(rng), moves=25)
    assert any(event.kind == "fired" for played in game.history for event in played.events)
    assert review(game, effort=0.02, judge="quick", workers=1).complete
