"""Short ways to set up the positions that tests of the rules need."""

from collections import Counter

import pytest

from projectl import Card, Deck, Game, IllegalMove, Rules
from projectl.game import Position, SeatPosition
from projectl.model.shapes import SHAPES

both_presets = pytest.mark.parametrize("preset", ["classic", "revised"])
LEVEL_4 = ["4I", "4O", "4L", "4S", "4T"]


def card(name, shape="##", points=0, reward="1", deck="white"):
    return Card(id=name, deck=deck, points=points, reward=reward, shape=shape)


def game_with(
    preset, supply="", puzzles=(), *, pieces=None, done=(), left=None, players=None,
    position=None, switches=None, credits=0, ambassadors=0, **dealing,
):  # fmt: skip
    """Seat 0 holds these pieces and cards. Seat 1 hoards pieces until the reserve has `left`."""
    rules = Rules.preset(preset, **switches or {})
    mine = SeatPosition(
        supply=supply.split(),
        puzzles={puzzle.id: (pieces or {}).get(puzzle.id, ()) for puzzle in puzzles},
        done=[finished.id for finished in done],
        credits=credits,
        ambassadors=ambassadors,
    )
    held = Counter(mine.supply)
    hoard = Counter({s: rules.stock_of(s) - held[s] - count for s, count in (left or {}).items()})
    seats = [mine] if rules.solo else [mine, SeatPosition(supply=list(hoard.elements()))]
    start = Position(seats=seats, **{"white_left": 12, "black_left": 12, **(position or {})})
    return Game(players, rules, Deck.base().add(*puzzles, *done), seed=1, position=start, **dealing)


def none_of(*shapes):
    return dict.fromkeys(shapes or SHAPES[:9], 0)


def play(game, *moves):
    for move in moves:
        game.play(move)
    return game


def legal(game, start=""):
    """What follows `start` in each legal move that begins with it."""
    texts = map(str, game.legal_moves())
    return [text.removeprefix(start).strip() for text in texts if text.startswith(start)]


def refused(game, move, because):
    before = game.to_dict()
    with pytest.raises(IllegalMove, match=because):
        game.play(move)
    assert game.to_dict() == before


def supply(game, seat=0):
    return " ".join(Counter(game.snapshot().seats[seat].supply).elements())


def take_first(game, colour):
    return game.play(f"take {game.snapshot().face_up(colour)[0]}")


def idle_turn(game):
    """Use up the turn without touching a card, and return whose it was."""
    seat, turn = game.seat, game._table.turns_played
    while game._table.turns_played == turn:
        harmless = [m for m in game.legal_moves() if m.kind in ("pass", "gain", "exchange")]
        game.play(min(harmless, key=lambda move: move.kind != "pass"))
    return seat


def idle_to_the_touches(game):
    """The round and seat of each turn that remains."""
    turns = []
    while game.snapshot().phase == "play":
        turns.append((game.round, idle_turn(game)))
    return turns
