"""A player with no name is called after their seat. Files and JSON count those seats from 0."""

from collections.abc import Iterable

from projectl.text.words import ORDINALS, seat_name


def shown_names(names: Iterable[str]) -> tuple[str, ...]:
    """`Seat 0 (quick)` becomes `1st seat (quick)`."""
    return _renamed(names, _STORED, _SHOWN)


def stored_names(names: Iterable[str]) -> tuple[str, ...]:
    return _renamed(names, _SHOWN, _STORED)


_SHOWN = [seat_name(seat) for seat in range(len(ORDINALS))]
_STORED = [f"Seat {seat}" for seat in range(len(ORDINALS))]


def _renamed(names: Iterable[str], before: list[str], after: list[str]) -> tuple[str, ...]:
    return tuple(
        name.replace(old, new, 1) if name.partition(" (")[0] == old else name
        for name, old, new in zip(names, before, after, strict=False)
    )
