"""The dials of `casual`, and its levels."""

import re
from typing import NamedTuple

from projectl.model.errors import ProjectLError, suggestion


class Dials(NamedTuple):
    """Each runs from 0 to 1. The defaults give the scores of real plays: see docs/people.md."""

    sight: float = 0.5
    masters: float = 0.5
    planning: float = 0.6
    building: float = 0.5


USUAL = Dials()
MEANINGS = {
    "sight": "how many of the ways to fill a puzzle it notices",
    "masters": "how often it thinks of a Master, and of every piece that could go in it",
    "planning": "how many puzzles it keeps going, and how well it judges cards and the time left",
    "building": "how long it collects pieces before it turns to the black cards",
}
LEVELS = {
    "beginner": Dials(sight=0.15, masters=0.2, planning=0.15, building=0.5),
    "keen": Dials(sight=0.9, masters=0.95, planning=0.9, building=0.2),
}


def casual_name(dials: Dials) -> str:
    """A level's name, or else every dial, so that it means the same in a later release."""
    named = {USUAL: "casual", **{found: f"casual:{level}" for level, found in LEVELS.items()}}
    settings = (f"{name}={value:g}" for name, value in dials._asdict().items())
    return named.get(dials) or "/".join(["casual", *settings])


def level_named(level: str) -> Dials:
    if level not in LEVELS:
        raise ProjectLError(f"The levels of casual are {' and '.join(LEVELS)}, not {level[:20]!r}.")
    return LEVELS[level]


def turned(dials: Dials, setting: str) -> Dials:
    """The dials after a setting such as `sight=0.6`."""
    name, _, value = setting.partition("=")
    if name not in MEANINGS:
        hint = suggestion(name, MEANINGS) or f" It takes no-ACTION, and: {', '.join(MEANINGS)}."
        raise ProjectLError(f"The casual bot has no option {name[:40]!r}.{hint}")
    if not re.fullmatch(r"0?\.[0-9]{1,4}|0|1(\.0*)?", value):
        raise ProjectLError(f"A dial is from 0 to 1, as in {name}=0.6, not {value[:20]!r}.")
    return dials._replace(**{name: float(value)})
