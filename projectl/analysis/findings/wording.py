"""A table's figures as they are written in sentences."""

from collections.abc import Mapping
from typing import Any

from projectl.text.numbers import estimate

Row = Mapping[str, Any]

ACTION_NAMES = {"draw": "Blind Take", "level-up": "Level Up"}


def ends(row: Row, name: str) -> tuple[Any, Any]:
    """An estimate's interval. A table's main figure has plain `low` and `high`."""
    prefix = f"{name}_" if f"{name}_low" in row else ""
    return row[f"{prefix}low"], row[f"{prefix}high"]


def percent(row: Row, name: str = "win") -> str:
    return estimate(row[name], *ends(row, name))


def amount(row: Row, name: str, unit: str = "") -> str:
    """Such as `11.2 rounds (11.1–11.3)`. One deal gives no interval."""
    low, high = ends(row, name)
    style = ".2f" if low is not None and high - low < 0.2 else ".1f"
    if low is not None and name != "score":
        low = max(low, 0)  # lengths and counts are never negative
    return estimate(row[name], low, high, style, unit)


def change(row: Row, name: str) -> str:
    """Such as `+3.1 percentage points (+2.2 to +4.0)`."""
    style, unit = ("+.2f", "rounds") if name == "length_effect" else ("+.1%", "percentage points")
    return estimate(row[name], *ends(row, name), style, unit)


def action_name(action: str) -> str:
    return ACTION_NAMES.get(action, action.title())
