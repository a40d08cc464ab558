"""The raw rows that the recorder fills, and the tally that it keeps while it replays a game.

Labels are numbers here, and NONE if null. Other nulls are NaN, or MISSING for whole numbers.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from projectl.game.moves import KINDS
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.state import CARD_NUMBERS, MAX_POSITIONS, MAX_SEATS, NONE, record
from projectl.kernel.steps import KIND_BITS, Step
from projectl.runs.store import schema
from projectl.runs.store.schema import ACTION_COUNTS, BIG, COLUMNS, FLAG, FLOAT, INT, Maybe

MISSING = -(2**31)
MAX_ROUNDS = 1000
OPENING, REFILL, BLIND, RECYCLE = range(len(schema.HOWS))
LEFT, RECYCLED, OPPONENT, UNFINISHED, FINISHED = range(len(schema.FATES))

# An opening counts each kind of action in four bits. Taking and drawing black come after `KINDS`.
OPENING_BITS = 4
BLACK_KINDS = len(KINDS)
MOST_OPENING_COUNT = (1 << OPENING_BITS) - 1


def check_packing(kinds: Sequence[str], steps: Sequence[str]) -> None:
    """A new kind of action or step must not spill into its neighbour's bits unnoticed."""
    if [step.lower() for step in steps[: steps.index("ADD")]] != list(kinds):
        raise OverflowError("The steps before ADD must be the kinds of move, in their order.")
    if (len(kinds) + 2) * OPENING_BITS > 63:
        raise OverflowError(f"`opening_counts` has no room for {len(kinds)} kinds of move.")
    if len(steps) > 1 << KIND_BITS:
        raise OverflowError(f"`step_of` has no room for {len(steps)} kinds of step.")


check_packing(KINDS, [step.name for step in Step])

Rows = Any
Row = Any
GameLog = Any


def _blank(table: str, added_later: tuple[str, ...] = (), **extra: Any) -> Any:
    """An array of one row that is null where it may be, and 0 elsewhere."""
    fields: dict[str, tuple[Any, float]] = {}
    for name, column in COLUMNS[table].items():
        if name in ("deal", "players", *added_later):
            continue
        kind, null = (column.kind, True) if isinstance(column, Maybe) else (column, False)
        if kind is FLOAT:
            fields[name] = (np.float64, np.nan if null else 0)
        elif kind in (INT, BIG, FLAG):
            fields[name] = (np.int64 if kind is BIG else np.int32, MISSING if null else 0)
        else:
            fields[name] = (np.int32, NONE)
    layout = [(name, kind) for name, (kind, _) in fields.items()] + list(extra.items())
    row = np.zeros(1, np.dtype(layout, align=True))
    for name, (_, value) in fields.items():
        row[name] = value
    return row


BLANK = {
    "games": _blank("games", ("winner_bot", "minutes", "name")),
    "seats": _blank(
        "seats",
        ("bot", "entrant", "opening", *ACTION_COUNTS),
        opening_counts=np.int64,
        action_counts=(np.int32, len(KINDS)),
    ),
    "puzzles": _blank("puzzles", ("copy",)),
    "actions": _blank("actions", ("codes",), n_codes=np.int32),
    "rounds": _blank("rounds"),
    "pieces": _blank("pieces"),
    "abilities": _blank("abilities", ("clause",), phrase=np.int32, turn=np.int32),
}

GAME_LOG = record(
    game=np.int64,
    n_puzzles=np.int64,  # rows filled so far, over all games
    n_actions=np.int64,
    n_rounds=np.int64,
    n_abilities=np.int64,  # also counts those for which there was no room
    blank_puzzle=BLANK["puzzles"].dtype,
    # The action under way, as it began.
    step=np.int64,
    kind=np.int64,
    first=np.int64,  # its first argument
    seat=np.int64,
    round_number=np.int64,
    turn=np.int64,
    rounds_ended=np.int64,
    drawn=(np.int64, 2),
    seen=(np.int8, CARD_NUMBERS),
    row_at=(np.int64, MAX_POSITIONS),  # the puzzles row of each face-up card
    offered_from=(np.int64, MAX_POSITIONS),
    row_of=(np.int64, CARD_NUMBERS),  # the puzzles row of each card that a player holds
    has_opened=(np.int8, MAX_SEATS),
    idle=(np.int64, N_SHAPES),  # the mover's pieces that have not left the supply this turn
    round_ends=(np.int64, MAX_ROUNDS + 1),  # moves played when each round ended
)
