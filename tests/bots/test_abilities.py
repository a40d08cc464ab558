"""Bots use abilities on purpose."""

import random

import pytest

from projectl import Card, Deck, Game, Rules, arena, bot, simulate
from projectl.analysis import report
from projectl.bots.pool import prepared
from projectl.game import Position, SeatPosition
from projectl.model.setup import set_up
from tests.ability_designs import OUTCOMES, OVERPOWERED, SUDDEN_END
from tests.bots.matches import Match
from tests.positions import play
from tests.random_sentences import random_game_with_abilities


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_a_bot_that_has_learnt_the_design_beats_one_that_cannot_see_abilities(outcome):
    learners = ["adapted/games=300", "adapted/games=300/blind"]
    games = 3000 if outcome == "end" else 500  # an ending is worth much less than the others
    contest = arena(learners, games, design=OUTCOMES[outcome], workers=1, progress=False)
    assert contest.standings.filter(bot=learners[0])["low"].item() > 0.5


@pytest.mark.parametrize(
    ("name", "lead", "ends"), [("quick", 3, True), ("quick", -3, False), ("quick/blind", 3, False)]
)
def test_a_bot_ends_the_game_when_it_is_ahead(name, lead, ends):
    design, seats = SUDDEN_END, [SeatPosition(), SeatPosition(extra_points=lead)]
    start = Position(seats=seats, round=3, seat=1, actions_left=1)
    game = Game(2, design.rules, design.deck, white=["STOP.1"], seed=1, position=start)
    game.play(bot(name).choose(game))
    assert game.snapshot().triggered == ends


def test_a_planted_overpowered_ability_is_flagged():
    found = report(simulate(20_000, "quick", design=OVERPOWERED, seed=1, workers=1))
    assert found.cards()["card", "verdict"].row(0) == ("W12", "strong")


def test_an_ability_that_no_game_meets_changes_no_move():
    idle = Deck.base().edit("W9", ability="on complete if round >= 90: +5 points")
    plain, other = (Match(["quick", "casual"], 20, deck=deck).games for deck in (None, idle))
    assert [game.tolist() for game in plain] == [game.tolist() for game in other]


def test_a_blind_bot_does_not_hunt_for_an_ability():
    setup = set_up(deck=Deck.base().edit("W9", ability="on complete: +9 points"))
    blind, sighted = prepared(setup)[1]["prizes"]["surplus"][:, setup.number_of("W9")]
    assert blind == 0 < sighted


@pytest.mark.parametrize(("name", "move"), [("quick", "touch"), ("quick/blind", "done")])
def test_finishing_touches_count_what_a_card_gives_at_scoring(name, move):
    deck = Deck.base().edit("W22", ability="at scoring: +3 points")
    game = Game(2, Rules(round_limit=1, may_pass=True), deck, white=["W22"], seed=1)
    assert bot(name).choose(play(game, "take W22", "pass", "pass")).kind == move


def test_a_card_that_no_tiling_can_satisfy_is_left_alone():
    stuck = Card(id="X", deck="white", points=9, reward="1", shape="#", ability="no level 1")
    run = simulate(40, ["quick", "casual"], deck=Deck.base().add(stuck.replace(copies=2)), seed=1)
    met = run.puzzles.filter(card="X").collect()
    assert len(met) > 20
    assert met["taker"].null_count() == len(met)
    assert "X can never be completed" in run.setup.caveats[0]


@pytest.mark.parametrize("seed", range(6))
def test_every_bot_plays_legally_under_random_sentences(seed):
    game = random_game_with_abilities(random.Random(seed))
    players = [bot(name, seed) for name in ("quick", "casual", "search:4")]
    while not game.over and len(game.moves) < 150:
        game.play(players[len(game.moves) % 3].choose(game))
    assert game.moves
