"""Games recorded from an independent engine, Couleslaw/Project-L. They are not shipped."""

import gzip
import json
from pathlib import Path

import pytest

from projectl import Deck, Game, IllegalMove, Rules

GAMES = Path(__file__).parents[3] / "shared" / "oracle" / "games.jsonl.gz"


def recorded_games():
    if not GAMES.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"{GAMES} is not there"))]
    records = map(json.loads, gzip.decompress(GAMES.read_bytes()).splitlines())
    return [pytest.param(record, id=record["id"]) for record in records]


@pytest.mark.parametrize("record", recorded_games())
def test_a_recorded_game_replays(record):
    rules = Rules.preset("revised", pieces_per_shape=record["pieces_per_shape"])
    game = Game(record["players"], rules, white=record["white"], black=record["black"])
    for action in record["actions"]:
        assert (game.seat, game.round) == (action["seat"], action["round"])
        for move in action["illegal"]:
            with pytest.raises(IllegalMove):
                game.play(move)
        assert str(game.play(action["move"])) == action["move"]
        state = game.to_dict()
        state |= state["seats"][action["seat"]]
        expected = dict(action["after"])
        if action["move"].startswith(("touch", "done")):
            # That engine piles a touched puzzle at once, and never hands its pieces back.
            del expected["supply"], expected["done"]
        assert {key: state[key] for key in expected} == expected

    assert game.over
    final, deck = record["final"], Deck.base()
    for seat, state in enumerate(game.to_dict()["seats"]):
        completed, unfinished = final["completed"][seat], final["unfinished"][seat]
        assert sorted(state["done"]) == sorted(completed)
        assert sorted(state["puzzles"]) == sorted(unfinished)
        won, lost = (sum(deck[card].points for card in cards) for cards in (completed, unfinished))
        assert state["score"] == won - lost - final["touches"][seat]
