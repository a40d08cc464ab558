import random

import pytest

from projectl import Game, Rules
from projectl.game import Position, narrate, outcome
from tests.positions import card, game_with, none_of, play
from tests.random_games import COMBINATIONS, play_randomly, random_game


def told(game, *moves):
    return narrate(play(game, *moves).history[-1], game)


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (["take W1"], "Ada takes W1 (2 points, reward 2). W2 turns up."),
        (["draw white"], "Ada draws blind from the white deck and gets W2 (2 points, reward 3L)."),
        (["draw black"], "Ada draws blind from the black deck and gets a card not yet named."),
        (["recycle W9 W1 W3 W4"], "Ada recycles the white row. W2 and 3 unnamed cards turn up."),
        (["exchange 2 3L"], "Ada exchanges a 2 for a 3L."),
        (["take W9", "place W9 1 c3"], "Ada places a 1 on W9."),
    ],
)
def test_a_move_in_words(moves, words):
    game = Game(["Ada", "Ben"], Rules.preset("revised"), white="W9 W1 W3 W4 W2", black=[])
    assert told(game, *moves) == words


@pytest.mark.parametrize(
    ("reward", "left", "choice", "ending"),
    [
        ("3L", {}, "", " and a 3L."),
        ("3L", {"3L": 0}, "", " and a 3I, as no 3L is left."),
        ("3L", none_of(), "", "; its reward, a 3L, is out of stock and lost."),
        ("none", {}, "", "."),
        ("ambassador", {}, "", " and an Ambassador action."),
        ("up2", {}, " > 2:3L", " and two Level Up arrows, turning a 2 into a 3L."),
    ],
)
def test_a_completion_tells_its_reward(reward, left, choice, ending):
    game = game_with("classic", "2", [card("X", points=1, reward=reward)], left=left)
    words = f"1st seat uses Master to place a 2 on X. That completes X for 1 point{ending}"
    assert told(game, f"master X 2 a1 b1{choice}") == words


def test_the_trigger_and_the_solo_opponent_are_told():
    position = Position(locks=(0, 1, 1), white_left=9, black_left=1)
    white = [f"W{number}" for number in range(1, 10)]
    game = Game(["Ada"], Rules(solo="hard"), white=white, black=["B1"], position=position)
    assert told(game, "pass") == (
        "Ada passes. The opponent takes W1 (2 points). B1 turns up. "
        "The deck is empty, which triggers the end."
    )
    assert outcome(play(game, "pass", "done")).startswith("The opponent wins, ")


@pytest.mark.parametrize(
    ("things", "words"),
    [
        ({"done": [card("X", points=3)]}, "1st seat wins, 3 to 0."),
        ({"supply": "1"}, "1st seat wins on the tie-break, 0 to 0."),
        ({}, "1st seat and 2nd seat share the win with 0 points."),
    ],
)
def test_the_outcome(things, words):
    game = game_with("classic", position={"touching": True}, **things)
    assert outcome(game) == "Play is over; 1st seat makes finishing touches."
    assert outcome(play(game, "done", "done")) == words


@pytest.mark.parametrize("variants", COMBINATIONS[11::12], ids="+".join)
def test_every_card_that_a_move_takes_turns_up_or_completes_is_named(variants):
    rng = random.Random(3)
    game = play_randomly(rng, random_game(rng, variants), moves=60)
    for played in game.history:
        words = narrate(played, game)
        assert words.startswith(game.names[played.seat])
        assert all(e.card in words for e in played.events if e.card and e.kind != "recycled")
        assert ("earns" in words) == any(event.kind == "credited" for event in played.events)


def test_the_cost_of_touches_and_of_unfinished_puzzles_is_told():
    puzzles, late = [card("X", points=3), card("Y", "###", points=2)], {"touching": True}
    game = game_with(
        "revised", "1 1", puzzles, position=late, credits=1, switches={"finesse": True}
    )
    for move in ("touch X 1 a1", "touch X 1 b1", "done"):
        game.play(move)
    assert [narrate(played, game) for played in game.history] == [
        "1st seat makes a finishing touch: a 1 on X, for a Credit.",
        "1st seat makes a finishing touch: a 1 on X, for 1 point.",
        "1st seat is done. That completes X for 3 points. Leaving Y unfinished costs 2 points.",
    ]
