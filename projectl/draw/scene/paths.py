"""Outlines as SVG paths, using only the absolute commands that Plotly also reads."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import dist

from projectl.draw.scene.canvas import Box
from projectl.model.shapes import points_of

Point = tuple[float, float]


def _at(x: float, y: float) -> str:
    return f"{round(x, 1):g},{round(y, 1):g}"


def polygon(corners: Sequence[Point], radius: float = 0) -> str:
    if not radius:
        return "M" + "L".join(_at(*corner) for corner in corners) + "Z"

    def towards(corner: Point, other: Point) -> str:
        share = min(0.5, radius / dist(corner, other))
        return _at(*(a + (b - a) * share for a, b in zip(corner, other, strict=True)))

    bends = (
        f"{towards(corner, corners[i - 1])}Q{_at(*corner)} "
        f"{towards(corner, corners[(i + 1) % len(corners)])}"
        for i, corner in enumerate(corners)
    )
    return "M" + "L".join(bends) + "Z"


@lru_cache(maxsize=8192)
def rectangle(box: Box, radius: float = 0) -> str:
    x, y, right, bottom = box.x, box.y, box.right, box.bottom
    return polygon([(x, y), (right, y), (right, bottom), (x, bottom)], radius)


@lru_cache(maxsize=2048)
def disc(x: float, y: float, radius: float) -> str:
    pull = radius * 4 / 3  # two Bézier halves are round enough at these sizes
    left, right = x - radius, x + radius
    return (
        f"M{_at(left, y)}C{_at(left, y - pull)} {_at(right, y - pull)} {_at(right, y)}"
        f"C{_at(right, y + pull)} {_at(left, y + pull)} {_at(left, y)}Z"
    )


def cell_boxes(mask: int, x: float, y: float, cell: float) -> list[Box]:
    """The squares of `mask` on a grid whose corner is at (x, y), in reading order."""
    return [Box(x + column * cell, y + row * cell, cell, cell) for row, column in points_of(mask)]


@lru_cache(maxsize=2048)
def squares(mask: int, x: float, y: float, cell: float, inset: float) -> str:
    return "".join(rectangle(box.grown(-inset)) for box in cell_boxes(mask, x, y, cell))


@lru_cache(maxsize=2048)
def piece_outline(mask: int, x: float, y: float, cell: float) -> str:
    """One rounded piece, a little smaller than its cells so that neighbours stay apart."""
    inset = cell * 0.06
    corners = [
        (x + column * cell + inward_x * inset, y + row * cell + inward_y * inset)
        for (column, row), (inward_x, inward_y) in _corners(mask)
    ]
    return polygon(corners, cell * 0.2)


@lru_cache(maxsize=2048)
def seams(mask: int, x: float, y: float, cell: float) -> str:
    """The lines between a piece's cells, which make them easy to count."""
    points = points_of(mask)
    lines = []
    for (row, column), box in zip(points, cell_boxes(mask, x, y, cell), strict=True):
        inner = box.grown(-cell * 0.15)
        if (row, column + 1) in points:
            lines.append(f"M{_at(box.right, inner.y)}L{_at(box.right, inner.bottom)}")
        if (row + 1, column) in points:
            lines.append(f"M{_at(inner.x, box.bottom)}L{_at(inner.right, box.bottom)}")
    return "".join(lines)


@cache
def _corners(mask: int) -> list[tuple[Point, Point]]:
    """A piece's corners clockwise, each with the diagonal that leads into the piece."""
    edges = set()
    for y, x in points_of(mask):
        around = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        edges |= {(around[i - 1], around[i]) for i in range(4)}
    following = {start: end for start, end in edges if (end, start) not in edges}
    corners: list[tuple[Point, Point]] = []
    before = min(following)
    for _ in following:
        here = following[before]
        after = following[here]
        across, down = after[0] - before[0], after[1] - before[1]
        if across and down:
            corners.append((here, (-down, across)))
        before = here
    return corners
