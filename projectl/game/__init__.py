"""The friendly face of the kernel: games, moves, refusals and notation."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.game.annotated import AnnotatedGame
    from projectl.game.narration import narrate, outcome
    from projectl.game.notation import GameFileError
    from projectl.game.position import Position, SeatPosition
    from projectl.game.printing import print_sheet
    from projectl.game.tree import Node, Review

__all__ = [
    "AnnotatedGame",
    "GameFileError",
    "Node",
    "Position",
    "Review",
    "SeatPosition",
    "narrate",
    "outcome",
    "print_sheet",
]

__getattr__ = exports(
    __name__,
    {
        "AnnotatedGame": "annotated",
        "GameFileError": "notation",
        "Node": "tree",
        "Position": "position",
        "Review": "tree",
        "SeatPosition": "position",
        "narrate": "narration",
        "outcome": "narration",
        "print_sheet": "printing",
    },
)
