"""A finished puzzle's layout as one number: a bit for each two neighbouring cells of one piece.

Bit `n` joins cell `n` to the cell on its right, and bit `25 + n` to the cell below.
"""

from projectl.model.shapes import CELLS, SHAPES, SIDE, placements

DOWN_SHIFT = CELLS
HAS_RIGHT_NEIGHBOUR = sum(1 << cell for cell in range(CELLS) if cell % SIDE < SIDE - 1)
_SHAPE_OF = {mask: shape for shape in SHAPES for mask in placements(shape)}


def tiling_pieces(area: int, tiling: int) -> list[tuple[str, int]]:
    """The (shape, cells) of each piece, given a card's `mask` and a `tiling` from `puzzles`."""
    right, down = tiling & HAS_RIGHT_NEIGHBOUR, tiling >> DOWN_SHIFT
    pieces = []
    while area:
        piece, grown = 0, area & -area
        while grown != piece:
            piece = grown
            grown |= (piece & right) << 1 | piece >> 1 & right
            grown |= (piece & down) << SIDE | piece >> SIDE & down
        pieces.append((_SHAPE_OF[piece], piece))
        area &= ~piece
    return pieces
