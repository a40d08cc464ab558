"""The 5×5 grid and the pieces that go on it.

A set of cells is a 25-bit mask: `a1` is bit 0, `e1` bit 4 and `e5` bit 24.
"""

import re
from collections.abc import Iterable
from functools import cache

from projectl.model.errors import ProjectLError

SIDE = 5
CELLS = SIDE * SIDE
COLUMNS = "abcde"

DRAWINGS = {
    "1": "#",
    "2": "##",
    "3I": "###",
    "3L": "#./##",
    "4I": "####",
    "4O": "##/##",
    "4L": "#../###",
    "4S": ".##/##.",
    "4T": "###/.#.",
    "5P": ".##/###",
    "5U": "#.#/###",
    "5L": "...#/####",
}
# Stored runs name shapes by their place in this order, so new shapes go at the end.
SHAPES = tuple(DRAWINGS)
LEVELS = {shape: drawing.count("#") for shape, drawing in DRAWINGS.items()}
BASE_SHAPES = tuple(shape for shape in SHAPES if LEVELS[shape] < 5)
GHOST_SHAPES = tuple(shape for shape in SHAPES if LEVELS[shape] == 5)

Point = tuple[int, int]


def shape_named(text: object) -> str:
    """The shape called `text` in any letter case."""
    name = str(text).strip().upper()
    if name not in DRAWINGS:
        raise ProjectLError(f"There is no shape {name[:20]!r}. Shapes: {', '.join(SHAPES)}.")
    return name


def points_of(mask: int) -> list[Point]:
    """The (row, column) of each cell, in reading order."""
    return [divmod(cell, SIDE) for cell in range(CELLS) if mask >> cell & 1]


def mask_of_points(points: Iterable[Point]) -> int:
    return sum(1 << (row * SIDE + column) for row, column in set(points))


def cell_names(mask: int) -> tuple[str, ...]:
    """Names such as `b3`, sorted by row and then by column."""
    return tuple(f"{COLUMNS[column]}{row + 1}" for row, column in points_of(mask))


def mask_of_cells(names: Iterable[str]) -> int:
    mask = 0
    for name in names:
        if not re.fullmatch(r"[a-e][1-5]", name.lower()):
            raise ProjectLError(f"{name[:20]!r} is not a cell. Cells run from a1 to e5.")
        cell = 1 << ((int(name[1]) - 1) * SIDE + COLUMNS.index(name[0].lower()))
        if mask & cell:
            raise ProjectLError(f"Cell {name.lower()} is listed twice.")
        mask |= cell
    return mask


def mask_of_drawing(drawing: str) -> int:
    """Read rows such as `#./##`, laid at the top left of the grid."""
    return mask_of_points(
        (row, column)
        for row, line in enumerate(drawing.split("/"))
        for column, mark in enumerate(line)
        if mark == "#"
    )


def drawing_of(mask: int) -> str:
    """All five rows, as deck files write them."""
    marks = "".join("#" if mask >> cell & 1 else "." for cell in range(CELLS))
    return "/".join(marks[start : start + SIDE] for start in range(0, CELLS, SIDE))


def to_corner(points: Iterable[Point]) -> int:
    """The mask of `points` after sliding them to the top left."""
    points = list(points)
    top = min(row for row, _ in points)
    left = min(column for _, column in points)
    return mask_of_points((row - top, column - left) for row, column in points)


def turned(mask: int) -> int:
    """A quarter turn clockwise, at the top left."""
    return to_corner((column, -row) for row, column in points_of(mask))


def flipped(mask: int) -> int:
    """The mirror image, at the top left."""
    return to_corner((row, -column) for row, column in points_of(mask))


def orientations(mask: int) -> tuple[int, ...]:
    """Every different way to turn and flip these cells, each at the top left."""
    found = set()
    for _ in range(4):
        mask = turned(mask)
        found |= {mask, flipped(mask)}
    return tuple(sorted(found))


@cache
def placements(shape: str) -> tuple[int, ...]:
    """Every way to lay `shape` on an empty grid, as ascending masks."""
    found = []
    for corner in orientations(mask_of_drawing(DRAWINGS[shape])):
        points = points_of(corner)
        height = 1 + max(row for row, _ in points)
        width = 1 + max(column for _, column in points)
        found += [
            corner << (down * SIDE + right)
            for down in range(SIDE - height + 1)
            for right in range(SIDE - width + 1)
        ]
    return tuple(sorted(found))


def shape_of(mask: int) -> str:
    """The piece that covers exactly these cells."""
    for shape in SHAPES:
        if mask in placements(shape):
            return shape
    raise ProjectLError(f"The cells {' '.join(cell_names(mask))} do not form a piece.")
