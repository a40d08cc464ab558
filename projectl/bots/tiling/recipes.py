"""Which bags of pieces fill an area, and where a piece of such a recipe goes.

Recipes are worked out on first use and kept in a cache of fixed size. Every answer depends on
the question alone, so emptying a full cache changes no game.
"""

from typing import Any

import numpy as np

from projectl.bots.simd import count_bits, prefetch
from projectl.bots.tiling.areas import (
    AREA_BITS,
    BARRED_SHIFT,
    GRID,
    ROOM,
    ROOM_SHIFT,
    area_after,
    may_cover,
)
from projectl.bots.tiling.bags import (
    FIRST_GHOST_BIT,
    FROM_LEVEL_3,
    ONE,
    lowest_bit,
    with_piece,
    without_piece,
)
from projectl.kernel.geometry import CELLS_OF, FIRST_PLACEMENT, N_BASE_SHAPES, N_SHAPES, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.state import CARD_NUMBERS, NONE, CompiledRules, record
from projectl.model.shapes import CELLS

RecipeCache = Any
INT = BAG = np.int64

AREA_SLOTS, RECIPE_ROOM, MAX_RECIPES = 1 << 19, 1 << 23, 1024
MEMO_SLOTS, SEEN_SLOTS = 1 << 17, 1 << 16

# An area's recipes are the bags that fill it: `recipes[start : start + count]`, smallest first.
AREA = record(key=INT, start=np.int32, count=np.int32)
MEMO = record(area=INT, bag=BAG, answer=INT)
RECIPE_CACHE = record(
    n_areas=INT,
    n_recipes=INT,
    barred_cells=(np.int32, (CARD_NUMBERS + 1, N_SHAPES)),  # see `areas.may_cover`
    pending=(INT, 2048),
    costs=(INT, MAX_RECIPES),
    found=(BAG, SEEN_SLOTS // 2),
    merge=INT,  # counts merges, so that `seen` needs no clearing
    seen=(MEMO, SEEN_SLOTS),
    cheapest=(MEMO, MEMO_SLOTS),
    placements=(MEMO, MEMO_SLOTS),
    areas=(AREA, AREA_SLOTS),
    recipes=(BAG, RECIPE_ROOM),
)


GHOST_SHAPES = (1 << N_SHAPES - N_BASE_SHAPES) - 1
USED = 1 << 62  # tells the key of the empty area from a free slot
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


def learn_limits(cache: RecipeCache, rules: CompiledRules) -> None:
    """Call this before asking about a design's cards: an area names its card only by number."""
    limited = np.flatnonzero(rules["cards"]["limited"])
    known, barred = cache["barred_cells"][limited + 1], rules["limits"]["barred"][limited]
    if (known.any(axis=1) & (known != barred).any(axis=1)).any():
        cache["n_areas"] = cache["n_recipes"] = 0
        cache["areas"]["key"] = cache["cheapest"]["area"] = cache["placements"]["area"] = 0
    cache["barred_cells"][limited + 1] = barred


@compiled
def recipes_for(cache: RecipeCache, area: int, held: int) -> tuple[int, int]:
    """The start and count of an area's recipes, using only those level-5 shapes that are held.

    Limits may leave none.
    """
    key = _without_unheld(area, held) & ~ROOM | USED
    entry = cache.areas[_slot_for(cache, key)]
    if entry.key != key:
        _work_out(cache, key)
        entry = cache.areas[_slot_for(cache, key)]
    start, count = int(entry.start), int(entry.count)
    if area & ROOM:
        while count and count_bits(cache.recipes[start + count - 1]) >= (area & ROOM) >> ROOM_SHIFT:
            count -= 1
    return start, count


@compiled
def expect_area(cache: RecipeCache, area: int, held: int) -> None:
    """Say what `recipes_for` will soon be asked, so that its wait for memory starts early."""
    prefetch(cache.areas, _hash(_without_unheld(area, held) | USED) % AREA_SLOTS)


@compiled
def _without_unheld(area: int, held: int) -> int:
    return area | (~int(held) >> FIRST_GHOST_BIT & GHOST_SHAPES) << BARRED_SHIFT + N_BASE_SHAPES


@compiled
def effort(recipe: int, free: int, within_reach: int) -> int:
    """A rough cost of placing these pieces, waiting for some and trading for others."""
    lacking = recipe & ~within_reach
    trading = 7 * count_bits(lacking) + 6 * count_bits(lacking & FROM_LEVEL_3)
    return PLACEMENT_COST * count_bits(recipe) + 5 * count_bits(recipe & ~free) + trading


@compiled
def _memo_slot(question: int, bag: int) -> int:
    return _hash(question ^ _hash(bag) << CELLS) % MEMO_SLOTS


@compiled
def expect_question(cache: RecipeCache, area: int, held: int) -> None:
    """Say what `cheapest_recipe` will soon be asked. Most of its time is a wait for memory."""
    prefetch(cache.cheapest, _memo_slot(area, held))


@compiled
def cheapest_recipe(cache: RecipeCache, area: int, held: int) -> int:
    memo = cache.cheapest[_memo_slot(area, held)]
    if memo.area != area or memo.bag != held:
        start, count = recipes_for(cache, area, held)
        recipes = cache.recipes[start : start + count]
        best, first = NO_RECIPE, 0
        # Recipes only get longer, so most of a long list need not be read.
        while first < count and PLACEMENT_COST * count_bits(recipes[first]) < best >> INDEX_BITS:
            stretch = recipes[first : first + STRETCH]
            for index in range(len(stretch)):
                best = min(best, effort(stretch[index], held, held) << INDEX_BITS | first + index)
            first += STRETCH
        memo.area, memo.bag, memo.answer = area, held, recipes[best % MAX_RECIPES] if count else 0
    return memo.answer


@compiled
def placement_for(cache: RecipeCache, area: int, recipe: int, shape: int, held: int) -> int:
    """Where to put one piece of a recipe from `recipes_for`, so that the others still fit."""
    question = _without_unheld(area, held) | int(shape) << AREA_BITS
    memo = cache.placements[_memo_slot(question, recipe)]
    if memo.area != question or memo.bag != recipe:
        placement = NONE
        if count_bits(area & GRID) <= LARGEST_PRINTED:
            placement = _most_flexible(cache, area, recipe, shape, held)
        if placement == NONE:
            placement = _in_first_tiling(cache, area, recipe, shape, held)
        memo.area, memo.bag, memo.answer = question, recipe, placement
    return memo.answer


@compiled
def _most_flexible(cache: RecipeCache, area: int, recipe: int, shape: int, held: int) -> int:
    """The placement that leaves the most short ways to finish, this recipe among them."""
    rest = without_piece(recipe, shape)
    best, most = NONE, 0
    for placement in range(FIRST_PLACEMENT[shape], FIRST_PLACEMENT[shape + 1]):
        if may_cover(cache.barred_cells, area, placement):
            start, count = recipes_for(cache, area_after(area, placement), held)
            ways, possible = 0, False
            for other in cache.recipes[start : start + count]:
                ways += 1 << 2 * (16 - count_bits(other))
                possible |= other == rest
            if possible and ways > most:
                best, most = placement, ways
    return best


@compiled
def _in_first_tiling(cache: RecipeCache, area: int, recipe: int, shape: int, held: int) -> int:
    """Retrace how the recipe was found. On a large area, trying every placement is too slow."""
    while True:
        cell = lowest_bit(area)
        for placement in BY_FIRST_CELL[FIRST_AT_CELL[cell] : FIRST_AT_CELL[cell + 1]]:
            if recipe & ONE[SHAPE_OF[placement]] and may_cover(cache.barred_cells, area, placement):
                rest = without_piece(recipe, SHAPE_OF[placement])
                start, count = recipes_for(cache, area_after(area, placement), held)
                possible = False
                for other in cache.recipes[start : start + count]:
                    possible |= other == rest
                if possible:
                    if SHAPE_OF[placement] == shape:
                        return placement
                    area, recipe = area_after(area, placement), rest
                    break


@compiled
def _hash(bits: int) -> int:
    return int(np.int64(np.uint64(bits) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(43)))


@compiled
def _slot_for(cache: RecipeCache, key: int) -> int:
    slot = _hash(key) % AREA_SLOTS
    while cache.areas[slot].key != key and cache.areas[slot].key != 0:
        slot = (slot + 1) % AREA_SLOTS
    return slot


@compiled
def _work_out(cache: RecipeCache, wanted: int) -> None:
    """Some piece must cover an area's first cell, so its recipes follow from smaller areas'."""
    cache.pending[0], waiting = wanted, 1
    while waiting:
        if cache.n_areas > AREA_SLOTS * 3 // 4 or cache.n_recipes > RECIPE_ROOM - MAX_RECIPES:
            cache.n_areas = cache.n_recipes = 0
            for slot in range(AREA_SLOTS):
                cache.areas[slot].key = 0
            waiting = 1
        key, before = cache.pending[waiting - 1], waiting
        if cache.areas[_slot_for(cache, key)].key == key:
            waiting -= 1
            continue
        if key & GRID:
            cell = lowest_bit(key)
            for placement in BY_FIRST_CELL[FIRST_AT_CELL[cell] : FIRST_AT_CELL[cell + 1]]:
                smaller = area_after(key, placement)
                if (
                    may_cover(cache.barred_cells, key, placement)
                    and not cache.areas[_slot_for(cache, smaller)].key
                ):
                    cache.pending[waiting] = smaller
                    waiting += 1
        if waiting == before:
            _write_entry(cache, key, _gather(cache, key))


@compiled
def _gather(cache: RecipeCache, key: int) -> int:
    """Put each different recipe in `cache.found`, and return how many there are."""
    if not key & GRID:
        cache.found[0] = 0
        return 1
    cache.merge += 1
    count, cell = 0, lowest_bit(key)
    for placement in BY_FIRST_CELL[FIRST_AT_CELL[cell] : FIRST_AT_CELL[cell + 1]]:
        if may_cover(cache.barred_cells, key, placement):
            smaller = cache.areas[_slot_for(cache, area_after(key, placement))]
            for rest in cache.recipes[smaller.start : smaller.start + smaller.count]:
                recipe = with_piece(rest, SHAPE_OF[placement])
                slot = _hash(recipe) % SEEN_SLOTS
                while cache.seen[slot].area == cache.merge and cache.seen[slot].bag != recipe:
                    slot = (slot + 1) % SEEN_SLOTS
                if (
                    recipe != rest
                    and cache.seen[slot].area != cache.merge
                    and count < len(cache.found)
                ):
                    cache.seen[slot].area, cache.seen[slot].bag = cache.merge, recipe
                    cache.found[count] = recipe
                    count += 1
    return count


@compiled
def _write_entry(cache: RecipeCache, key: int, found: int) -> None:
    fewest = CELLS
    for recipe in cache.found[:found]:
        fewest = min(fewest, count_bits(recipe))
    count = 0
    for pieces in range(fewest, max(fewest + SPARE_PIECES, ALWAYS_KEPT) + 1):
        for recipe in cache.found[:found]:
            if count_bits(recipe) == pieces and count < MAX_RECIPES:
                cache.recipes[cache.n_recipes + count] = recipe
                count += 1
    entry = cache.areas[_slot_for(cache, key)]
    entry.key, entry.start, entry.count = key, cache.n_recipes, count
    cache.n_areas += 1
    cache.n_recipes += count
