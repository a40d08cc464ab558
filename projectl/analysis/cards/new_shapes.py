"""Suggesting areas for new cards."""

import random

from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError
from projectl.model.shapes import CELLS, SIDE, drawing_of, mask_of_points, orientations, points_of
from projectl.model.tilings import tilings_of

DIFFICULTIES = ("easy", "medium", "hard")


def suggest_shapes(
    cells: int, difficulty: str = "medium", deck: Deck | None = None, count: int = 6, seed: int = 0
) -> list[str]:
    """Drawings of connected areas that no card of `deck` has, however turned or flipped.

    Among areas of one size, a harder one needs more pieces, or has fewer layouts with that few.
    Very small and very large sizes have few outlines, so there may be fewer than `count`.
    """
    if not 1 <= cells <= CELLS:
        raise ProjectLError(f"A card has from 1 to {CELLS} cells, not {cells}.")
    if difficulty not in DIFFICULTIES:
        raise ProjectLError(f"The difficulty should be one of {', '.join(DIFFICULTIES)}.")
    rng = random.Random(seed)
    wanted = count * (12 if cells <= 16 else 4)  # large areas take longer to judge
    used = {orientations(card.mask)[0] for card in deck or Deck.base() if card.size == cells}
    found: set[int] = set()
    for _ in range(3 * wanted):
        found |= {orientations(_grown_area(cells, rng, snugness=rng.choice((0, 1, 3))))[0]} - used
        if len(found) == wanted:
            break
    ranked = sorted(found, key=_difficulty)
    start = max(len(ranked) - count, 0) * DIFFICULTIES.index(difficulty) // 2
    return [drawing_of(_centred(mask)) for mask in ranked[start : start + count]]


def _grown_area(size: int, rng: random.Random, snugness: int) -> int:
    """Grow from a random cell. The more `snugness`, the more it favours cells in nooks."""
    area = {divmod(rng.randrange(CELLS), SIDE)}
    while len(area) < size:
        edge = {
            (row, column): touching**snugness
            for row in range(SIDE)
            for column in range(SIDE)
            if (row, column) not in area and (touching := _touching(area, row, column))
        }
        area |= set(rng.choices(list(edge), list(edge.values())))
    return mask_of_points(area)


def _touching(area: set[tuple[int, int]], row: int, column: int) -> int:
    return len(area & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)})


def _difficulty(mask: int) -> tuple[int, int, int, int]:
    tilings = tilings_of(mask)
    return tilings.fewest_pieces, -tilings.shortest, -tilings.count, mask


def _centred(corner: int) -> int:
    rows, columns = zip(*points_of(corner), strict=True)
    return corner << (SIDE - max(rows)) // 2 * SIDE + (SIDE - 1 - max(columns)) // 2
