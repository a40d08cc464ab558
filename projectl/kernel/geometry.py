"""Shapes and their placements as constant arrays. The kernel knows both by number."""

import numpy as np

from projectl.model.shapes import BASE_SHAPES, GHOST_SHAPES, LEVELS, SHAPES, placements

N_SHAPES = len(SHAPES)
N_BASE_SHAPES = len(BASE_SHAPES)
TOP_LEVEL = 4  # the ceiling for Gain, Exchange and substitutes
GHOST_LEVEL = 5
LEVEL = np.array([LEVELS[shape] for shape in SHAPES], dtype=np.int64)

# The placements of a shape are numbers FIRST_PLACEMENT[shape] to FIRST_PLACEMENT[shape + 1] - 1.
CELLS_OF = np.array([mask for shape in SHAPES for mask in placements(shape)], dtype=np.int32)
SHAPE_OF = np.array(
    [number for number, shape in enumerate(SHAPES) for _ in placements(shape)], dtype=np.int8
)
N_PLACEMENTS = len(CELLS_OF)
FIRST_PLACEMENT = np.searchsorted(SHAPE_OF, np.arange(N_SHAPES + 1)).astype(np.int64)
PLACEMENT_NUMBERS = {int(mask): number for number, mask in enumerate(CELLS_OF)}


def _tilings(area: int) -> set[tuple[int, ...]]:
    """Each set of base shapes, as sorted numbers, that covers `area` exactly."""
    if not area:
        return {()}
    corner = area & -area
    return {
        tuple(sorted((number, *rest)))
        for number, shape in enumerate(BASE_SHAPES)
        for cells in placements(shape)
        if cells & corner and not cells & ~area
        for rest in _tilings(area & ~cells)
    }


# A split is a level-5 shape and the pieces that a Ghost action may take for it.
SPLITS = [
    (SHAPES.index(shape), pieces)
    for shape in GHOST_SHAPES
    for pieces in sorted(_tilings(placements(shape)[0]))
]
N_SPLITS = len(SPLITS)
SPLIT_SHAPE = np.array([shape for shape, _ in SPLITS], dtype=np.int64)
SPLIT_COUNTS = np.array([np.bincount(pieces, minlength=N_SHAPES) for _, pieces in SPLITS])
