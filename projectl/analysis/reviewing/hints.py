"""Advice on a game under way."""

import threading
from typing import NamedTuple

from projectl.analysis.reviewing.plans import Plan
from projectl.analysis.reviewing.sentences import in_words
from projectl.bots.judge import best_lines
from projectl.game.game import Game
from projectl.jobs.progress import Progress

PLAYOUTS = 2048


class Hint(NamedTuple):
    moves: Plan
    sentence: str


def hint(
    game: Game, progress: Progress | None = None, stop: threading.Event | None = None
) -> Hint | None:
    [line] = best_lines(game, PLAYOUTS, count=1)
    words = in_words(line.moves)
    return Hint(line.moves, f"{words[:1].upper()}{words[1:]}: about {line.win:.0%} to win.")
