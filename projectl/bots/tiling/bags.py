"""A bag is a multiset of pieces in one integer: each shape has a run of bits, one per piece.

So `count_bits(bag)` is its size, and `needed & ~held` is what is lacking.
"""

from typing import Any

import numpy as np

from projectl.bots.simd import count_bits, highest_bit
from projectl.kernel.geometry import GHOST_LEVEL, LEVEL, N_BASE_SHAPES, N_SHAPES
from projectl.kernel.jit import compiled

# The most of each shape that a bag counts. The fewest pieces that fill any area never exceed it.
ROOM = np.array([15, 8, 5, 5, 5, 5, 5, 5, 5, 1, 1, 1], dtype=np.int64)
_FIRST_BIT = np.cumsum(ROOM) - ROOM
ONE = 1 << _FIRST_BIT
ONE_OF_EACH = int(ONE.sum())
ALL = ((1 << ROOM) - 1) << _FIRST_BIT
FROM_LEVEL_2, FROM_LEVEL_3, FROM_LEVEL_4, GHOST_PIECES = (
    int(ALL[level <= LEVEL].sum()) for level in range(2, GHOST_LEVEL + 1)
)
SHAPE_AT_BIT = np.repeat(np.arange(N_SHAPES), ROOM)
FIRST_GHOST_BIT = int(_FIRST_BIT[N_BASE_SHAPES])


@compiled
def bag_of(counts: Any) -> int:
    bag = 0
    for shape in range(N_SHAPES):
        bag |= run_of(shape, counts[shape])
    return bag


@compiled
def run_of(shape: int, count: int) -> int:
    """A bag of one shape."""
    return (ONE[shape] << min(count, ROOM[shape])) - ONE[shape]


@compiled
def with_piece(bag: int, shape: int) -> int:
    """The same bag if it has no room."""
    return bag | (bag << 1 | ONE[shape]) & ALL[shape]


@compiled
def without_piece(bag: int, shape: int) -> int:
    return bag & ~ALL[shape] | (bag & ALL[shape]) >> 1 & ALL[shape]


@compiled
def without_bag(bag: int, removed: int) -> int:
    for shape in range(N_SHAPES):
        bag = bag & ~ALL[shape] | (bag & ALL[shape]) >> count_of(removed, shape) & ALL[shape]
    return bag


@compiled
def count_of(bag: int, shape: int) -> int:
    return count_bits(bag & ALL[shape])


@compiled
def tally(counts: int, bag: int) -> int:
    """Count the bags that hold each shape, in that shape's own bits. A ghost's count stops at 1."""
    return counts + (bag & ONE_OF_EACH & ~GHOST_PIECES) | bag & GHOST_PIECES


@compiled
def tallied(counts: int, shape: int) -> int:
    return (counts & ALL[shape]) >> _FIRST_BIT[shape]


@compiled
def cells_in(bag: int) -> int:
    small = count_bits(bag) + count_bits(bag & FROM_LEVEL_2) + count_bits(bag & FROM_LEVEL_3)
    return small + count_bits(bag & FROM_LEVEL_4) + count_bits(bag & GHOST_PIECES)


@compiled
def lowest_bit(bits: int) -> int:
    return count_bits((bits & -bits) - 1)


@compiled
def first_shape(bag: int) -> int:
    """The smallest shape in a bag that is not empty."""
    return SHAPE_AT_BIT[lowest_bit(bag)]


@compiled
def last_shape(bag: int) -> int:
    """The largest shape in a bag that is not empty."""
    return SHAPE_AT_BIT[highest_bit(bag)]
