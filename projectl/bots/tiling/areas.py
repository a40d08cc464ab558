"""What a recipe has to fill, as the one integer that `recipes` is asked about.

Its low bits are the open cells. The card's limits, as they stand, lie above them.
"""

from typing import Any

from projectl.kernel.geometry import CELLS_OF, N_SHAPES, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.state import CompiledRules, Puzzle
from projectl.model.shapes import CELLS

GRID = (1 << CELLS) - 1
BARRED_SHIFT = CELLS  # a bit for each shape that may not be used at all
ALL_DIFFERENT = 1 << BARRED_SHIFT + N_SHAPES
ROOM_SHIFT = BARRED_SHIFT + N_SHAPES + 1  # one more than the pieces that may be added; 0 for any
ROOM = 31 << ROOM_SHIFT
CARD_SHIFT = ROOM_SHIFT + 5  # one more than the card's number, if it keeps cells for some shapes
CARD_MASK = 2047
AREA_BITS = CARD_SHIFT + 11


@compiled
def area_of(rules: CompiledRules, card: int) -> int:
    """A card that nobody has started."""
    face = rules.cards[card]
    return face.area | _limits_of(rules, card) if face.limited else face.area + 0


@compiled
def area_left(rules: CompiledRules, puzzle: Puzzle) -> int:
    if not rules.cards[puzzle.card].limited:
        return puzzle.open + 0
    area = puzzle.open | _limits_of(rules, puzzle.card)
    for piece in range(puzzle.n_pieces):
        area = area_after(area, puzzle.pieces[piece])
    return area


@compiled
def _limits_of(rules: CompiledRules, card: int) -> int:
    limits = rules.limits[card]
    bits = ALL_DIFFERENT if limits.all_different else 0
    if limits.most_pieces < CELLS:
        bits |= int(limits.most_pieces) + 1 << ROOM_SHIFT
    for shape in range(N_SHAPES):
        if limits.barred[shape] == GRID:
            bits |= 1 << BARRED_SHIFT + shape
        elif limits.barred[shape]:
            bits |= int(card) + 1 << CARD_SHIFT
    return bits


@compiled
def area_after(area: int, placement: int) -> int:
    """What is left once a piece has been placed."""
    if area & ALL_DIFFERENT:
        area |= 1 << BARRED_SHIFT + int(SHAPE_OF[placement])
    if area & ROOM:
        area -= 1 << ROOM_SHIFT
    return area & ~int(CELLS_OF[placement])


@compiled
def may_cover(barred_cells: Any, area: int, placement: int) -> bool:
    """`barred_cells[card + 1]` is a card's `limits.barred`, and its first row is zero."""
    cells, shape = int(CELLS_OF[placement]), int(SHAPE_OF[placement])
    if cells & ~area or area >> BARRED_SHIFT + shape & 1:
        return False
    return not cells & barred_cells[area >> CARD_SHIFT & CARD_MASK, shape]
