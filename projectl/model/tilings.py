"""Counting the ways to fill an area with pieces."""

from dataclasses import dataclass
from functools import cache, lru_cache

from projectl.model.abilities.sentences import Sentence
from projectl.model.cards import Card
from projectl.model.shapes import BASE_SHAPES, CELLS, SHAPES, cell_names, placements, shape_of
from projectl.text.shown import Shown

GRID = (1 << CELLS) - 1
DIGIT_BITS = 48


class Layout(tuple[int, ...], Shown):
    """Pieces that fill an area, each as the mask of its cells."""

    __slots__ = ()

    def __str__(self) -> str:
        return ", ".join(" ".join([shape_of(mask), *cell_names(mask)]) for mask in self)

    def __repr__(self) -> str:
        return f"<Layout {self}>"


@dataclass(frozen=True)
class Tilings(Shown):
    count: int  # layouts, with any number of pieces
    shortest: int  # of those, the ones with the fewest pieces
    example: Layout  # one of those

    @property
    def fewest_pieces(self) -> int:
        return len(self.example)


def tilings_of(area: int | Card, ghost: bool = False) -> Tilings:
    """Count the layouts of a mask of cells, or of a card within its limits.

    They are not listed: a full card has over two billion.
    """
    if isinstance(area, Card):
        return tilings_within(area.mask, area.sentence, ghost)
    return tilings_within(area, Sentence(), ghost)


@lru_cache(maxsize=4096)
def tilings_within(area: int, sentence: Sentence, ghost: bool = False) -> Tilings:
    """The layouts that keep to a sentence's limits.

    The first open cell is always filled next, so few different remainders ever arise. A remainder
    is its cells and, above them, a bit for each shape that may still be used.
    """
    barred, once = sentence.barred, sentence.all_different
    fitting = [
        [
            mask | once << CELLS + shape
            for shape, mask in masks
            if not mask & (~area | barred[shape])
        ]
        for masks in _by_first_cell(ghost)
    ]

    def pieces_for(left: int) -> list[int]:
        return [piece for piece in fitting[(left & -left).bit_length() - 1] if not piece & ~left]

    @cache
    def layouts(left: int) -> int:
        """How many there are with each number of pieces, as the digits of one large number."""
        if not left & GRID:
            return 1
        return sum(layouts(left ^ piece) for piece in pieces_for(left)) << DIGIT_BITS

    def with_exactly(pieces: int, left: int) -> int:
        return layouts(left) >> pieces * DIGIT_BITS & (1 << DIGIT_BITS) - 1

    left = area | (1 << len(SHAPES)) - 1 << CELLS
    by_size = [with_exactly(pieces, left) for pieces in range(sentence.most_pieces + 1)]
    fewest = next((pieces for pieces, found in enumerate(by_size) if found), 0)
    example = []
    for more in reversed(range(fewest)):
        piece = next(piece for piece in pieces_for(left) if with_exactly(more, left ^ piece))
        example.append(piece & GRID)
        left ^= piece
    return Tilings(sum(by_size), by_size[fewest], Layout(example))


@cache
def _by_first_cell(ghost: bool) -> list[list[tuple[int, int]]]:
    """The shape's number and the cells of each placement, the largest shapes first."""
    shapes = reversed(range(len(SHAPES if ghost else BASE_SHAPES)))
    pieces = [(shape, mask) for shape in shapes for mask in placements(SHAPES[shape])]
    return [[p for p in pieces if p[1] & -p[1] == 1 << cell] for cell in range(CELLS)]
