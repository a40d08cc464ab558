"""Which bags of pieces fill an area, and where a piece of such a recipe goes.

Recipes are worked out on first use and kept in a cookbook of fixed size. Every answer depends on
the question alone, so emptying a full cookbook changes no game.
"""

from typing import Any

import numpy as np

from projectl.bots.bags import (
    FIRST_GHOST_BIT,
    FROM_LEVEL_3,
    ONE,
    lowest_bit,
    with_piece,
    without_piece,
)
from projectl.bots.machine import count_bits
from projectl.bots.mind import AREA_SLOTS, MAX_RECIPES, MEMO_SLOTS, RECIPE_ROOM, SEEN_SLOTS
from projectl.kernel.geometry import CELLS_OF, FIRST_PLACEMENT, N_BASE_SHAPES, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE
from projectl.model.shapes import CELLS

Cookbook = Any

GRID = (1 << CELLS) - 1
USED = 1 << 30  # tells the key of the empty area from a free slot
# Longer recipes than these are left out: nobody would plan on them.
SPARE_PIECES, ALWAYS_KEPT = 2, 5
LARGEST_PRINTED = 16
PLACEMENT_COST = 6
INDEX_BITS = 10
NO_RECIPE = 1 << 40
STRETCH = 64

# Placements grouped by their first cell in reading order.
_FIRST_CELL = np.array([(int(cells) & -int(cells)).bit_length() - 1 for cells in CELLS_OF])
BY_FIRST_CELL = np.argsort(_FIRST_CELL, kind="stable")
FIRST_AT_CELL = np.searchsorted(_FIRST_CELL[BY_FIRST_CELL], np.arange(CELLS + 1))


@compiled
def recipes_for(book: Cookbook, area: int, held: int) -> tuple[int, int]:
    """The start and count of an area's recipes, using only those level-5 shapes that are held."""
    key = area | held >> FIRST_GHOST_BIT << CELLS | USED
    entry = book.areas[_slot_for(book, key)]
    if entry.key != key:
        _work_out(book, key)
        entry = book.areas[_slot_for(book, key)]
    return entry.start + 0, entry.count + 0


@compiled
def effort(recipe: int, free: int, within_reach: int) -> int:
    """A rough cost of placing these pieces, waiting for some and trading for others."""
    lacking = recipe & ~within_reach
    trading = 7 * count_bits(lacking) + 6 * count_bits(lacking & FROM_LEVEL_3)
    return PLACEMENT_COST * count_bits(recipe) + 5 * count_bits(recipe & ~free) + trading


@compiled
def cheapest_recipe(book: Cookbook, area: int, held: int) -> int:
    memo = book.cheapest[_hash(area * 0x9E3779B1 + held) % MEMO_SLOTS]
    if memo.area != area or memo.bag != held:
        start, count = recipes_for(book, area, held)
        recipes = book.recipes[start : start + count]
        best, first = NO_RECIPE, 0
        # Recipes only get longer, so most of a long list need not be read.
        while first < count and PLACEMENT_COST * count_bits(recipes[first]) < best >> INDEX_BITS:
            stretch = recipes[first : first + STRETCH]
            for index in range(len(stretch)):
                best = min(best, effort(stretch[index], held, held) << INDEX_BITS | first + index)
            first += STRETCH
        memo.area, memo.bag, memo.answer = area, held, recipes[best % MAX_RECIPES]
    return memo.answer


@compiled
def placement_for(book: Cookbook, area: int, recipe: int, shape: int, held: int) -> int:
    """Where to put one piece of a recipe from `recipes_for`, so that the others still fit."""
    question = area | held >> FIRST_GHOST_BIT << CELLS | shape << 32
    memo = book.placements[_hash(question * 0x9E3779B1 + recipe) % MEMO_SLOTS]
    if memo.area != question or memo.bag != recipe:
        placement = NONE
        if count_bits(area) <= LARGEST_PRINTED:
            placement = _most_flexible(book, area, recipe, shape, held)
        if placement == NONE:
            placement = _in_first_tiling(book, area, recipe, shape, held)
        memo.area, memo.bag, memo.answer = question, recipe, placement
    return memo.answer


@compiled
def _most_flexible(book: Cookbook, area: int, recipe: int, shape: int, held: int) -> int:
    """The placement that leaves the most short ways to finish, this recipe among them."""
    rest = without_piece(recipe, shape)
    best, most = NONE, 0
    for placement in range(FIRST_PLACEMENT[shape], FIRST_PLACEMENT[shape + 1]):
        if not CELLS_OF[placement] & ~area:
            start, count = recipes_for(book, area & ~CELLS_OF[placement], held)
            ways, possible = 0, False
            for other in book.recipes[start : start + count]:
                ways += 1 << 2 * (16 - count_bits(other))
                possible |= other == rest
            if possible and ways > most:
                best, most = placement, ways
    return best


@compiled
def _in_first_tiling(book: Cookbook, area: int, recipe: int, shape: int, held: int) -> int:
    """Retrace how the recipe was found. On a large area, trying every placement is too slow."""
    while True:
        cell = lowest_bit(area)
        for placement in BY_FIRST_CELL[FIRST_AT_CELL[cell] : FIRST_AT_CELL[cell + 1]]:
            if recipe & ONE[SHAPE_OF[placement]] and not CELLS_OF[placement] & ~area:
                rest = without_piece(recipe, SHAPE_OF[placement])
                start, count = recipes_for(book, area & ~CELLS_OF[placement], held)
                possible = False
                for other in book.recipes[start : start + count]:
                    possible |= other == rest
                if possible:
                    if SHAPE_OF[placement] == shape:
                        return placement
                    area, recipe = area & ~CELLS_OF[placement], rest
                    break


@compiled
def _hash(bits: int) -> int:
    return int(np.int64(np.uint64(bits) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(43)))


@compiled
def _slot_for(book: Cookbook, key: int) -> int:
    slot = _hash(key) % AREA_SLOTS
    while book.areas[slot].key != key and book.areas[slot].key != 0:
        slot = (slot + 1) % AREA_SLOTS
    return slot


@compiled
def _may_cover(key: int, placement: int) -> bool:
    ghost_shape = SHAPE_OF[placement] - N_BASE_SHAPES
    return not CELLS_OF[placement] & ~key and (
        ghost_shape < 0 or key >> CELLS + ghost_shape & 1 > 0
    )


@compiled
def _work_out(book: Cookbook, wanted: int) -> None:
    """Some piece must cover an area's first cell, so its recipes follow from smaller areas'."""
    book.pending[0], waiting = wanted, 1
    while waiting:
        if book.n_areas > AREA_SLOTS * 3 // 4 or book.n_recipes > RECIPE_ROOM - MAX_RECIPES:
            book.n_areas = book.n_recipes = 0
            for slot in range(AREA_SLOTS):
                book.areas[slot].key = 0
            waiting = 1
        key, before = book.pending[waiting - 1], waiting
        if book.areas[_slot_for(book, key)].key == key:
            waiting -= 1
            continue
        if key & GRID:
            cell = lowest_bit(key)
            for placement in BY_FIRST_CELL[FIRST_AT_CELL[cell] : FIRST_AT_CELL[cell + 1]]:
                smaller = key & ~CELLS_OF[placement]
                if _may_cover(key, placement) and not book.areas[_slot_for(book, smaller)].key:
                    book.pending[waiting] = smaller
                    waiting += 1
        if waiting == before:
            _write_entry(book, key, _gather(book, key))


@compiled
def _gather(book: Cookbook, key: int) -> int:
    """Put each different recipe in `book.found`, and return how many there are."""
    if not key & GRID:
        book.found[0] = 0
        return 1
    book.merge += 1
    count, cell = 0, lowest_bit(key)
    for placement in BY_FIRST_CELL[FIRST_AT_CELL[cell] : FIRST_AT_CELL[cell + 1]]:
        if _may_cover(key, placement):
            smaller = book.areas[_slot_for(book, key & ~CELLS_OF[placement])]
            for rest in book.recipes[smaller.start : smaller.start + smaller.count]:
                recipe = with_piece(rest, SHAPE_OF[placement])
                slot = _hash(recipe) % SEEN_SLOTS
                while book.seen[slot].area == book.merge and book.seen[slot].bag != recipe:
                    slot = (slot + 1) % SEEN_SLOTS
                if (
                    recipe != rest
                    and book.seen[slot].area != book.merge
                    and count < len(book.found)
                ):
                    book.seen[slot].area, book.seen[slot].bag = book.merge, recipe
                    book.found[count] = recipe
                    count += 1
    return count


@compiled
def _write_entry(book: Cookbook, key: int, found: int) -> None:
    fewest = CELLS
    for recipe in book.found[:found]:
        fewest = min(fewest, count_bits(recipe))
    count = 0
    for pieces in range(fewest, max(fewest + SPARE_PIECES, ALWAYS_KEPT) + 1):
        for recipe in book.found[:found]:
            if count_bits(recipe) == pieces and count < MAX_RECIPES:
                book.recipes[book.n_recipes + count] = recipe
                count += 1
    entry = book.areas[_slot_for(book, key)]
    entry.key, entry.start, entry.count = key, book.n_recipes, count
    book.n_areas += 1
    book.n_recipes += count
