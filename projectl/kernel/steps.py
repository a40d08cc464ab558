"""Steps: the small choices that actions are made of, each packed into one integer.

Most actions are one step. A Master is MASTER, an ADD per piece, then FINISH, so its choices are
never multiplied out. Runs store these numbers: they must keep their meaning.
"""

from enum import IntEnum

from projectl.kernel.jit import compiled
from projectl.kernel.state import MAX_EVENTS, State

KIND_BITS = 5


class Step(IntEnum):
    """The kind of a step. Comments name its `first` and `second` arguments."""

    TAKE = 0  # position
    DRAW = 1  # colour
    GAIN = 2  # shape
    EXCHANGE = 3  # shape given, shape taken
    PLACE = 4  # slot, placement
    MASTER = 5
    RECYCLE = 6  # row
    PASS = 7
    TOUCH = 8  # slot, placement
    DONE = 9
    GHOST = 10  # 0, split
    AMBASSADOR = 11
    INSERT = 12
    # These continue an action that one of the above opened.
    ADD = 13  # slot, placement
    FINISH = 14  # no more pieces to add, or no more arrows to use
    RETURN = 15  # position; the last card of the row ends the Recycle
    REWARD = 16  # shape; at the start of a turn, for one, it is a move by itself
    LEVEL_UP = 17  # shape given, shape taken


@compiled
def step_of(kind: int, first: int, second: int) -> int:
    return int(kind) | int(first) << KIND_BITS | int(second) << 10


@compiled
def parts_of(step: int) -> tuple[int, int, int]:
    """The kind, first argument and second argument."""
    return step & (1 << KIND_BITS) - 1, step >> KIND_BITS & 31, step >> 10


@compiled
def note(table: State, kind: int, card: int, detail: int) -> None:
    """Add an event to those of the action under way."""
    if table.n_events < MAX_EVENTS:
        event = table.events[table.n_events]
        event.kind, event.seat, event.card, event.detail = kind, table.seat, card, detail
        table.n_events += 1
