"""Fitting a card's words into the part of its grid that the puzzle leaves free."""

import re
import textwrap
from functools import lru_cache
from typing import NamedTuple

from projectl.model.shapes import SIDE, points_of

# All measures are in cells, and from the top of the grid.
LARGEST, SMALLEST, STEP = 0.52, 0.16, 0.02
LETTER_WIDTH, LINE_HEIGHT = 0.56, 1.12  # of the size
WIDTH = SIDE + 0.4
BELOW_GRID = 0.36
CLEARANCE = 0.06
_KEPT_TOGETHER = re.compile(r"(?<=[+-]\d) | (?=[<>]?=)|(?<==) |(?<=gain) |(?<=level) ")


class Lettering(NamedTuple):
    top: float
    height: float
    size: float
    lines: tuple[str, ...]
    whole: bool  # False if the text had to be cut short


@lru_cache(maxsize=1024)
def lettering_of(text: str, area: int) -> Lettering:
    """The largest letters that fit the free rows under the puzzle, or those above it."""
    rows = [row for row, _ in points_of(area)]
    under = max(rows) + 1 + CLEARANCE
    floor = SIDE + (BELOW_GRID if under > SIDE else BELOW_GRID / 2)
    bands = [(floor - under, under), (min(rows) - CLEARANCE, 0.0)]
    (room, top), size = max(bands), LARGEST
    words = "".join(filter(str.isprintable, " ".join(text[:2000].split())))
    words = _KEPT_TOGETHER.sub("\N{NO-BREAK SPACE}", words)
    while True:
        lines = textwrap.wrap(words, int((WIDTH - 0.2) / size / LETTER_WIDTH))
        most = max(1, int(room / size / LINE_HEIGHT))
        if len(lines) <= most or size <= SMALLEST:
            break
        size = round(size - STEP, 2)
    shown = lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1][:-1]}…"]
    height = min(room, (len(shown) * LINE_HEIGHT + 0.5) * size)
    top += room - height if top else 0
    return Lettering(top, height, size, tuple(shown), len(lines) <= most)
