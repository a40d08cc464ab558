"""Figures as they are written in sentences."""

from collections.abc import Iterable, Mapping
from typing import Any

Row = Mapping[str, Any]

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
ACTION_NAMES = {"draw": "Blind Take", "level-up": "Level Up"}


def ends(row: Row, name: str) -> tuple[Any, Any]:
    """An estimate's interval. A table's main figure has plain `low` and `high`."""
    prefix = f"{name}_" if f"{name}_low" in row else ""
    return row[f"{prefix}low"], row[f"{prefix}high"]


def percent(row: Row, name: str = "win") -> str:
    """Such as `54.1% (53.8–54.4)`."""
    value, (low, high) = row[name], ends(row, name)
    return f"{value:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def amount(row: Row, name: str, unit: str = "") -> str:
    """Such as `11.2 rounds (11.1–11.3)`. One deal gives no interval."""
    value, (low, high) = row[name], ends(row, name)
    if low is None:
        return f"{value:.1f} {unit}".strip()
    digits = 2 if high - low < 0.2 else 1
    low = low if name == "score" else max(low, 0)  # lengths and counts are never negative
    span = f"{low:.{digits}f}{' to ' if low < 0 else '–'}{high:.{digits}f}"
    return f"{value:.{digits}f} {unit}".strip().replace("-", "−") + f" ({span.replace('-', '−')})"


def change(row: Row, name: str) -> str:
    """Such as `+3.1 percentage points (+2.2 to +4.0)`."""
    in_rounds = name == "length_effect"
    value, low, high = (
        "?"
        if end is None
        else (f"{end:+.2f}" if in_rounds else f"{100 * end:+.1f}").replace("-", "−")
        for end in (row[name], *ends(row, name))
    )
    return f"{value} {'rounds' if in_rounds else 'percentage points'} ({low} to {high})"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def with_players(players: int) -> str:
    return "In solo play" if players == 1 else f"With {players} players"


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def action_name(action: str) -> str:
    return ACTION_NAMES.get(action, action.title())
