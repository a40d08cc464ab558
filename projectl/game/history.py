"""What has happened in a game: each move, and the events that it caused."""

from dataclasses import dataclass

from projectl.game.moves import Move
from projectl.kernel.geometry import CELLS_OF, SHAPE_OF
from projectl.kernel.state import NONE, UNKNOWN, Event, State
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES


@dataclass(frozen=True)
class Happening:
    """One effect of a move.

    kind: revealed, taken, placed (shape, mask), completed, rewarded (shape, or None if lost),
    shortage (the missing shape), recycled, triggered, reshuffled (amount), credited (amount),
    opponent_took or unlocked. `card` is None for a card that nobody has named.
    """

    kind: str
    seat: int
    card: str | None = None
    shape: str | None = None
    mask: int = 0
    amount: int = 0


@dataclass(frozen=True)
class Played:
    """A move in a game's history. `turn` counts all seats' turns from 0, then their touches."""

    move: Move
    seat: int
    round: int
    turn: int
    steps: tuple[int, ...]
    events: tuple[Happening, ...]


def happenings(table: State, setup: Setup) -> tuple[Happening, ...]:
    """The events of the action that has just been applied."""
    return tuple(
        _happening(setup, *event) for event in table["events"][: table["n_events"]].tolist()
    )


def _happening(setup: Setup, kind: int, seat: int, card: int, detail: int) -> Happening:
    name = Event(kind).name.lower()
    card_id = None if card in (NONE, UNKNOWN) else setup.cards[card].id
    if kind == Event.PLACED:
        return Happening(name, seat, card_id, SHAPES[SHAPE_OF[detail]], int(CELLS_OF[detail]))
    if kind in (Event.REWARDED, Event.SHORTAGE):
        return Happening(name, seat, card_id, None if detail == NONE else SHAPES[detail])
    amount = detail if kind in (Event.RESHUFFLED, Event.CREDITED) else 0
    return Happening(name, seat, card_id, amount=amount)
