"""Win chances, ranked lines and continuations."""

import numpy as np
import pytest

from projectl import Card, Deck, Game, Rules, bot
from projectl.bots import best_lines, win_chances
from projectl.bots.judge import play_on, try_lines
from projectl.game.position import Position, SeatPosition
from tests.bots.calibration import forecasts
from tests.bots.matches import Match


@pytest.fixture
def last_turn():
    """Seat 1 is two points behind, with one action left and B3 a piece short."""
    nearly = ("4O a3 b3 a4 b4", "4O d3 e3 d4 e4", "4I c2 c3 c4 c5", "2 a5 b5")
    seats = (SeatPosition(done=("W1",)), SeatPosition(supply=("2",), puzzles={"B3": nearly}))
    position = Position(seats=seats, round=9, seat=1, actions_left=1, last_round=9, black_left=4)
    return Game(2, Rules(touch_cost=5), seed=1, position=position)


def test_the_winning_move_is_ranked_first(last_turn):
    lines = best_lines(last_turn, count=3)
    assert str(lines[0].moves[0].placements[0]) == "B3 2 d5 e5"
    assert [line.win for line in lines] == [1, 0, 0]
    chances = try_lines(last_turn, [lines[0].moves, ["gain 1"]], 4)
    assert chances.tolist() == [[[0, 1]] * 4, [[1, 0]] * 4]
    assert win_chances(last_turn, playouts=2) == [0, 1]
    assert bot("search").choose(last_turn).placements == lines[0].moves[0].placements


def test_lines_can_be_played_and_reach_different_positions():
    game, player = Game(3, Rules.preset("revised", ghost=True), seed=2), bot("quick", seed=1)
    while not game.over:
        if len(game.history) % 7 == 0:
            reached = []
            for line in best_lines(game, 24):
                twin = game.copy()
                for move in line.moves:
                    assert twin.seat == game.seat
                    twin.play(move)
                reached.append(repr({**twin.to_dict(), "moves": None}))
            assert len(set(reached)) == len(reached) > 0
            assert sum(win_chances(game)) == pytest.approx(1)
        game.play(player.choose(game))
    assert win_chances(game) == [seat in game.winners for seat in range(3)]


def test_search_considers_every_kind_of_action():
    game = Game(2, Rules.preset("revised", may_pass=True), seed=1)
    for move in (f"take {game.to_dict()['white_row'][0]}", "pass", "pass"):
        game.play(move)
    kinds = {move.kind for line in best_lines(game, count=500) for move in line.moves}
    assert kinds == {"take", "draw", "gain", "exchange", "place", "master", "recycle", "pass"}


def test_continuations_differ_and_python_bots_can_play_them():
    game = Game(2, Rules(round_limit=3), seed=3)
    outcomes = play_on(game, ["quick"], 50, seed=1)
    assert outcomes.wins.sum(axis=1).tolist() == [1] * 50
    assert len(np.unique(outcomes.scores, axis=0)) > 2
    assert play_on(
        game, ["quick", lambda view: "done" if view.to_dict()["phase"] == "touches" else "pass"], 3
    ).scores[:, 1].tolist() == [0, 0, 0]


def test_win_chances_match_outcomes_for_the_mover_and_the_waiting_seat():
    found = forecasts(Match(["quick"], 6000))
    assert len(found.tenths(0)) == len(found.tenths(1)) == 10
    assert max(found.largest_gap(0), found.largest_gap(1)) < 0.06


def test_a_turn_of_good_play_leaves_the_movers_chance_as_it_was():
    # The value network expects search's moves, so quick's own turns do lose a little.
    assert abs(forecasts(Match(["search:2"], 400)).changes.mean()) < 0.02


def test_a_rivals_pieces_count_in_what_a_card_on_offer_is_worth():
    deck = Deck.base().add(Card(id="X", deck="white", points=4, reward="1", shape="####"))

    def worth_of_card(supply):
        seats = (SeatPosition(supply=supply), SeatPosition(supply=("1", "2")))
        rows = (["X", "W1", "W2", "W3"], ["W4", "W1", "W2", "W3"])
        games = [
            Game(2, deck=deck, seed=1, white=row, position=Position(seats=seats)) for row in rows
        ]
        with_card, without = (win_chances(game)[1] for game in games)
        return with_card - without

    assert worth_of_card(("4I",)) < worth_of_card(("4S",)) - 0.02
