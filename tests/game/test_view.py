import pickle
import random

import pytest

from projectl import Game, Rules
from projectl.kernel.state import UNKNOWN, WHITE
from tests.positions import card, game_with, play
from tests.random_games import COMBINATIONS, play_randomly, random_game, random_move


def secrets_of(view):
    """Everything that a view holds, public or not."""
    game = view._game
    return game.deal, game.history, game.notes, game._table.tobytes()


@pytest.mark.parametrize("variants", COMBINATIONS[::7], ids="+".join)
def test_a_view_is_the_same_whatever_the_hidden_cards_are(variants):
    rng = random.Random(2)
    game = random_game(rng, variants)
    for moves in (0, 12, 40):
        view = play_randomly(rng, game, moves).view()
        other = view.sample(seed=moves)
        assert None not in (*other.deal.white, *other.deal.black)
        assert other.snapshot() == game.snapshot()
        assert other.view().to_dict() == view.to_dict()
        assert secrets_of(other.view()) == secrets_of(view)
        assert view.legal_moves() == game.legal_moves()
        if not other.over:
            other.play(random_move(rng, other))


def test_a_view_lists_only_the_cards_that_have_turned_up():
    game = Game(seed=1)
    seen = game.view().to_dict()
    assert seen["white"] == seen["white_row"] + [None] * 28
    assert seen["black"] == seen["black_row"] + [None] * 8


def test_samples_vary_and_may_hold_the_left_out_cards():
    view = Game(seed=1).view()
    assert view.sample(3).deal == view.sample(3).deal
    assert len({black for seed in range(20) for black in view.sample(seed).deal.black}) == 20


def test_the_order_of_a_recycle_is_public():
    game = game_with("revised", white=["W1", "W2", "W3", "W4", "W5"], position={"white_left": 5})
    view = play(game, "recycle W3 W1 W4 W2").view()
    for seed in range(5):
        assert play(view.sample(seed), "draw white").to_dict()["seats"][0]["puzzles"] == ["W2"]


def test_a_reshuffle_after_a_recycle_is_hidden():
    things = ("2", [card("X")])
    switches = {"endless_white": True, "actions_per_turn": 4}
    game = game_with("revised", *things, switches=switches, position={"white_left": 5})
    play(game, f"recycle {' '.join(game.to_dict()['white_row'])}", "draw white", "place X 2 a1 b1")
    assert game.deal.reshuffles == (("X",),)
    assert game.view()._table.decks[WHITE, 0] == UNKNOWN


def test_a_sample_does_not_foretell_a_reshuffle():
    done = [card(f"X{number}") for number in range(6)]
    position = {"white_left": 4, "black_left": 4}
    view = game_with(
        "classic", done=done, switches={"endless_white": True}, position=position
    ).view()
    assert len({play(view.sample(seed), "gain 1").deal.reshuffles for seed in range(5)}) == 5


@pytest.mark.parametrize("open_piles", [False, True])
def test_other_players_piles_lie_face_down(open_piles):
    game = game_with("classic", done=[card("X", points=3)], switches={"open_piles": open_piles})
    assert game.view().to_dict()["seats"][0]["done"] == ["X"]
    view = play(game, "pass").view()
    seat, state = view.to_dict()["seats"][0], view.snapshot().seats[0]
    assert (seat["done"], seat["score"]) == ((["X"], 3) if open_piles else ([None], None))
    assert (state.completed, state.done is not None) == (1, open_piles)


def test_a_view_holds_no_comment_and_no_face_down_tile():
    game = Game.from_text(Game(rules=Rules(finesse=True), seed=1).to_text() + "{The next is W7.}")
    assert b"The next is" in pickle.dumps(game)
    assert b"The next is" not in pickle.dumps(game.view())
    assert game.view().to_dict()["tiles"] == [None, None, *game.deal.tiles[2:]]
