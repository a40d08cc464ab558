"""Counting the ways to fill an area with pieces."""

from dataclasses import dataclass
from functools import cache, lru_cache

from projectl.model.shapes import BASE_SHAPES, CELLS, SHAPES, placements


@dataclass(frozen=True)
class Tilings:
    count: int  # layouts, with any number of pieces
    shortest: int  # of those, the ones with the fewest pieces
    example: tuple[int, ...]  # one such layout, as masks

    @property
    def fewest_pieces(self) -> int:
        return len(self.example)


@lru_cache(maxsize=4096)
def tilings_of(area: int, ghost: bool = False) -> Tilings:
    """Count layouts without listing them: a full card has over two billion.

    The first open cell is always filled next, so few different remainders ever arise.
    """
    fitting = [[mask for mask in masks if not mask & ~area] for masks in _by_first_cell(ghost)]
    # For each remainder: layouts, fewest pieces, layouts with that few, and a first such piece.
    known = {0: (1, 0, 1, 0)}

    def solve(left: int) -> tuple[int, int, int, int]:
        count, fewest, shortest, first = 0, CELLS + 1, 0, 0
        for mask in fitting[(left & -left).bit_length() - 1]:
            if mask & left == mask:
                rest = known.get(left ^ mask) or solve(left ^ mask)
                count += rest[0]
                if rest[1] + 1 < fewest:
                    fewest, shortest, first = rest[1] + 1, rest[2], mask
                elif rest[1] + 1 == fewest:
                    shortest += rest[2]
        known[left] = (count, fewest, shortest, first)
        return known[left]

    count, _, shortest, _ = solve(area)
    example = []
    while area:
        example.append(known[area][3])
        area ^= example[-1]
    return Tilings(count, shortest, tuple(example))


@cache
def _by_first_cell(ghost: bool) -> list[list[int]]:
    shapes = reversed(SHAPES if ghost else BASE_SHAPES)
    masks = [mask for shape in shapes for mask in placements(shape)]
    return [[mask for mask in masks if mask & -mask == 1 << cell] for cell in range(CELLS)]
