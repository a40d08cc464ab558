"""An unofficial balance lab for the board game Project L."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.bots import bot
    from projectl.game.game import Game
    from projectl.game.moves import IllegalMove, Move
    from projectl.model.cards import Card
    from projectl.model.deck import Deck
    from projectl.model.designs import Design
    from projectl.model.errors import ProjectLError
    from projectl.model.rules import Rules
    from projectl.runs import Run, open_run, simulate

__all__ = [
    "Card",
    "Deck",
    "Design",
    "Game",
    "IllegalMove",
    "Move",
    "ProjectLError",
    "Rules",
    "Run",
    "bot",
    "open_run",
    "simulate",
]

__getattr__ = exports(
    __name__,
    {
        "Card": "model.cards",
        "Deck": "model.deck",
        "Design": "model.designs",
        "Game": "game.game",
        "IllegalMove": "game.moves",
        "Move": "game.moves",
        "ProjectLError": "model.errors",
        "Rules": "model.rules",
        "Run": "runs",
        "bot": "bots",
        "open_run": "runs",
        "simulate": "runs",
    },
)


def __dir__() -> list[str]:
    return __all__
