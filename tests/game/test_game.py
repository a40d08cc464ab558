import json
import pickle
import random

import pytest

from projectl import Game, Move, ProjectLError, Rules
from projectl.game import Position, SeatPosition
from tests.positions import card, game_with, legal, play, refused, supply
from tests.random_games import COMBINATIONS, play_randomly, random_game

WHITE = ["W9", "W12", "W3", "W20", "W5"]
BLACK = ["B4", "B11", "B3", "B17"]


def opening(**switches):
    return Game(["Ada", "Ben"], Rules.preset("revised", **switches), white=WHITE, black=BLACK)


@pytest.mark.parametrize(
    ("move", "because"),
    [
        ("take W1", "W1 is not in a row. Face up: W5, W12"),
        ("take W99", "no card W99 in this game"),
        ("tkae W12", "Did you mean take"),
        ("take", "needs one card"),
        ("", "not a kind of move"),
        (None, "A move is a Move or its text"),
        (
            "place W9 2 c2 c3",
            "not open: c2. Open cells: c3 c4. Pieces in your supply that fit: 1, 2",
        ),
        ("place W9 2 c3 d4", "do not form a 2"),
        ("place W9 2 c3 c3", "listed twice"),
        ("place W9 1 f1", "not a cell"),
        ("place W9 3I c2 c3 c4", "no 3I in your supply. It holds: 1, 2"),
        ("place W12 1 c3", "not one of your unfinished puzzles. You have: W9"),
        ("place W9 1 c3 > 4T", "no substitute here"),
        ("master W9 1 c3, W9 2 c3 c4", "at most one piece on each puzzle"),
        ("exchange 1 4T", "a 1 can become: 1, 2"),
        ("gain 2", "On offer: 1"),
        ("recycle W5 W12", "every card of one row"),
        ("recycle W5 W12 W3 B4", "every card of one row"),
        ("touch W9 1 c3", "only after the last round"),
        ("done", "only after the last round"),
        ("insert", "Finesse, which is off"),
        ("ghost 5P 2 3L", "no 5P in your supply"),
    ],
)
def test_a_refused_move_says_why_and_changes_nothing(move, because):
    refused(play(opening(), "take W9"), move, because)


def test_only_touches_follow_the_last_round_and_nothing_follows_the_end():
    game = game_with("classic", position={"touching": True})
    refused(game, "take W1", "Only touch and done are left")
    refused(play(game, "done", "done"), "done", "the game is over")
    assert game.legal_moves() == []


def test_a_move_reads_in_any_case_and_order_and_writes_in_one():
    move = Move.parse("  MASTER w12  3l C4 b3 c3 ,b3 1 A5>4t ")
    assert str(move) == "master W12 3L b3 c3 c4, B3 1 a5 > 4T"
    assert Move.parse(str(move)) == move


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("place W12 3L b3,c3, c4 > 4T", "place W12 3L b3 c3 c4 > 4T"),
        ("master W9 2 c3, c4, B3 2 a1,a2", "master W9 2 c3 c4, B3 2 a1 a2"),
        ("exchange 2 for 3L", "exchange 2 3L"),
        ("exchange 2->3L", "exchange 2 3L"),
    ],
)
def test_moves_read_as_people_type_them(typed, meant):
    assert str(Move.parse(typed)) == meant


def test_a_master_is_composed_a_piece_at_a_time():
    game = game_with("classic", "1 2", [card("X"), card("Y")])
    assert list(map(str, game.extensions("master X 2 a1 b1"))) == ["Y 1 a1", "Y 1 b1"]
    assert game.extensions("master X 2 a1 b1, Y 1 a1") == []
    assert game.extensions("place X 1 a1") == []


def test_an_arrow_that_restocks_a_later_reward_leaves_a_legal_move():
    puzzles = [card("X", reward="up1"), card("Y", reward="3L")]
    game = game_with("classic", "2 2 3L", puzzles, left={"3L": 0}, switches={"ghost": True})
    choices = list(map(str, game.reward_choices("master X 2 a1 b1, Y 2 a1 b1 > 3I")))
    assert "master X 2 a1 b1 > 3L:4T, Y 2 a1 b1" in choices
    assert supply(play(game, "master X 2 a1 b1 > 3L:4T, Y 2 a1 b1")) == "2 2 3L 4T"


def test_a_seed_and_a_deal_number_fix_the_deal():
    assert Game(seed=7).deal == Game(seed=7).deal
    assert len({Game(seed=7).deal, Game(seed=8).deal, Game(seed=7, deal=1).deal, Game().deal}) == 4


@pytest.mark.parametrize("variants", COMBINATIONS[5::23], ids="+".join)
def test_copies_and_earlier_steps_are_the_same_game(variants):
    rng = random.Random(1)
    game = play_randomly(rng, random_game(rng, variants), moves=20)
    step, halfway = len(game.moves), game.snapshot()
    play_randomly(rng, game, moves=40)
    assert game.at(step).snapshot() == halfway
    assert pickle.loads(pickle.dumps(game)).to_dict() == json.loads(json.dumps(game.to_dict()))


def test_playing_on_a_copy_leaves_the_game_alone():
    game = opening()
    play(game.copy(), "take W9"), play(game.at(0), "take W9")
    assert game.to_dict() == opening().to_dict()


def test_cards_are_named_as_they_turn_up():
    game = play(opening(), "take W9", "take W12")
    assert game.to_dict()["white_row"] == ["W5", None, "W3", "W20"]
    assert game.to_dict()["white"] == WHITE + [None] * 27
    refused(game, "take W7", "has not been named yet")
    with pytest.raises(ProjectLError, match="already turned up"):
        game.reveal("W9")
    game.reveal("w7")
    assert "W7" in legal(game, "take")


def test_reshuffled_cards_are_named_in_the_order_that_they_turned_up():
    switches, position = {"endless_white": True}, {"white_left": 0}
    game = game_with(
        "classic", "2 2", [card("X"), card("Y")], black=BLACK, switches=switches, position=position
    )
    play(game, "place X 2 a1 b1", "place Y 2 a1 b1")
    with pytest.raises(ProjectLError, match="not among the cards that were reshuffled"):
        game.reveal("Y")
    game.reveal("X")
    game.reveal("Y")
    assert game.to_dict()["white_row"] == ["X", "Y"]


@pytest.mark.parametrize(
    ("arguments", "because"),
    [
        ({"players": 1}, "set solo=normal"),
        ({"players": 7}, "2 to 6 players"),
        ({"players": "two"}, "a count or a list of names"),
        ({"players": ["Ada", 2]}, "name should be text"),
        ({"rules": "revised"}, "Rules.preset"),
        ({"white": ["W1", "w1"]}, "W1 is listed 2 times"),
        ({"white": ["B1"]}, "B1 is a black card"),
        ({"black": [f"B{n}" for n in range(1, 14)]}, "Set black_cards"),
        ({"tiles": ["FA1"]}, "finesse is off"),
        ({"reshuffles": [["W1"]]}, "endless_white is off"),
    ],
)
def test_a_game_that_cannot_be_set_up(arguments, because):
    with pytest.raises(ProjectLError, match=because):
        Game(**arguments)


@pytest.mark.parametrize(
    ("seat", "table", "because"),
    [
        ({"supply": ["1"] * 15}, {}, "uses 16 of shape 1; there are 15"),
        ({"supply": ["7"]}, {}, "no shape '7'"),
        ({"done": ["W9"], "puzzles": {"w9": []}}, {}, "W9 is in the position more than once"),
        ({"puzzles": {"W9": ["1 a1"]}}, {}, "does not lie on open cells"),
        ({"puzzles": {"W9": ["2 c3 c4"]}}, {}, "list it as done"),
        ({"puzzles": {f"W{n}": [] for n in range(1, 6)}}, {}, "at most 4 unfinished"),
        ({"credits": 1}, {}, "Credits"),
        ({}, {"rounds": 2}, "rounds: a position has no such thing, only seats, round"),
        ({}, {"seat": 2}, "more seats than the 2"),
        ({}, {"round": 101}, "end with round 100"),
        ({}, {"last_round": 5}, "needs an empty black deck"),
        ({}, {"black_left": 21}, "only 20 such cards"),
    ],
)
def test_a_position_that_cannot_arise(seat, table, because):
    with pytest.raises(ProjectLError, match=because):
        Game(position=Position(seats=[SeatPosition(**seat)], **table))
