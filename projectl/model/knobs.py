"""A setting of a design and the values to try for it, as sweeps and the tuner take them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import BLACK_CARDS_BY_PLAYERS, SOLO_LOCKS, Rules, switch_text
from projectl.model.shapes import BASE_SHAPES

MAX_VALUES = 100
# Their own values hold commas, so only | can part them.
_LIST_SWITCHES = (
    "seat_bonus",
    "start_pieces",
    "house_rules",
    "expansions",
    "by_players",
    "ability",
)
_NUMBER = r"\s*(-?\d{1,4}(?:\.\d{1,4})?)\s*"


@dataclass(frozen=True)
class Knob:
    name: str
    values: tuple[str, ...]  # as `--set` writes them


def knob_of(design: Design, text: str) -> Knob:
    """Read `W9.points=0..3`, `pieces_per_shape=5..15:5`, `W9.reward=1,2` or `seat_bonus=0|0,1`.

    A name alone stands for some values around the present one.
    """
    setting, _, listed = text.partition("=")
    name, present = design.setting(setting)
    if listed.strip():
        values = _listed(name, listed)
    elif name in sentence_settings(design):
        values = [near for near in _texts(_around(present)) if _is_allowed(design, name, near)]
    else:
        values = usual_values(name, present)
    if len(values) > MAX_VALUES:
        raise ProjectLError(f"{name} may take up to {MAX_VALUES} values at a time.")
    # Trying each value refuses bad ones now, and gives them their one spelling.
    checked = (design.changed({name: value}).setting(name)[1] for value in values)
    return Knob(name, tuple(dict.fromkeys(map(switch_text, checked))))


def sentence_settings(design: Design) -> dict[str, str]:
    """The name of each number in the house rules and abilities, with the words around it."""
    sentences = {f"{card.id}.ability": card.sentence for card in design.deck}
    return {
        f"{name}.{place}": str(piece)
        for name, sentence in {"house_rules": design.rules.sentence, **sentences}.items()
        for place, piece in enumerate(sentence.numbered(), start=1)
    }


def _around(present: int) -> range:
    step = max(1, abs(present) // 5)
    return range(
        present - (2 if present > 1 or present < 0 else 1) * step, present + 3 * step, step
    )


def _is_allowed(design: Design, name: str, value: str) -> bool:
    try:
        design.changed({name: value})
    except ProjectLError:
        return False
    return True


def usual_values(name: str, present: Any) -> list[str]:
    """Values worth trying for a setting that is now `present`."""
    name = name.partition("@")[0]
    part = name.partition(".")[2]
    if isinstance(present, bool):
        return ["off", "on"]
    if name == "solo":
        return list(SOLO_LOCKS)
    if part == "reward":
        return list(BASE_SHAPES)
    if part == "points":
        return _texts(sorted({*range(max(present + 3, 6))[:10], present}))
    if part == "copies":
        return _texts(sorted({1, 2, 3, present}))
    if name.startswith("seat_bonus."):
        return _texts(present + half / 2 for half in range(-4, 5) if abs(present + half / 2) <= 20)
    if name == "endgame_black_limit":
        return ["0", "1", "2", "none"]
    if name == "black_cards" and present is None:
        return _texts(range(10, BLACK_CARDS_BY_PLAYERS[5] + 1, 2))
    if name == "pieces_per_shape":
        return _texts(range(5, 21, 5))
    if part[-1:].isdigit():  # a number in a sentence
        return _texts(_around(present))
    if not isinstance(present, int):
        raise ProjectLError(f"Say which values of {name} to try, with | between them.")
    return _texts(count for count in _counts(name) if abs(count - present) <= 2)


def switch_choices(name: str) -> list[str]:
    """Every value of a switch that is not on or off, or none if they are too many for a menu."""
    if name == "solo":
        return ["none", *SOLO_LOCKS]
    counts = _counts(name)
    may_be_none = Rules.model_fields[name].default is None
    return ["none"] * may_be_none + _texts(counts) if 0 < len(counts) <= 12 else []


def _counts(name: str) -> range:
    limits = Rules.model_fields[name].metadata
    low = next((limit.ge for limit in limits if hasattr(limit, "ge")), 0)
    return range(low, next((limit.le + 1 for limit in limits if hasattr(limit, "le")), 0))


def _takes_a_list(name: str) -> bool:
    return name.partition("@")[0].rpartition(".")[2] in _LIST_SWITCHES


def _listed(name: str, listed: str) -> list[str]:
    joint = "|" if "|" in listed or _takes_a_list(name) else ","
    return [value for item in listed.split(joint) if item.strip() for value in _range(name, item)]


def _range(name: str, item: str) -> list[str]:
    found = re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", item)
    if not found:
        return [item.strip()]
    if _takes_a_list(name):
        raise ProjectLError(
            f"{name} takes a list, not a range. Put | between lists, "
            "or vary one seat's bonus as seat_bonus.1=0..2."
        )
    first, last = float(found[1]), float(found[2])
    step = float(found[3] or (0.5 if name.startswith("seat_bonus.") else 1))
    if step <= 0 or last < first:
        raise ProjectLError(
            f"In {name}={item.strip()}, the range should rise, as in 2..6 or 2..6:2."
        )
    count = min(int((last - first) / step) + 1, MAX_VALUES + 1)
    return _texts(first + place * step for place in range(count))


def _texts(values: Iterable[float]) -> list[str]:
    return [switch_text(value) for value in values]
