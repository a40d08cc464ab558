"""Plurals, lists and seats."""

from collections.abc import Iterable

from projectl.text.numbers import number

ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")


def plural(amount: float, one: str, many: str = "") -> str:
    """The word that goes with an amount. `many` is for words that do not just add an s."""
    return one if abs(amount) == 1 else many or f"{one}s"


def count(amount: float, one: str, many: str = "") -> str:
    """`1 game`, `20,000 games` or `0.5 points`."""
    return f"{number(amount, ',.12g')} {plural(amount, one, many)}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    """`W1, W2 and W3`, or nothing for no items."""
    words = list(items)
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def seat_name(seat: int) -> str:
    """What people see for a seat, which tables, JSON and files count from 0."""
    return f"{ORDINALS[seat]} seat"


def with_players(players: int) -> str:
    return "In solo play" if players == 1 else f"With {players} players"
