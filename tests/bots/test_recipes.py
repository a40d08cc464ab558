"""Recipes against a plain search for tilings, and the vector code against its Python body."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
from numba import njit

from projectl import Deck
from projectl.bots import simd
from projectl.bots.scratch import new_scratch
from projectl.bots.tiling.bags import (
    bag_of,
    cells_in,
    count_of,
    with_piece,
    without_bag,
    without_piece,
)
from projectl.bots.tiling.recipes import RECIPE_ROOM, placement_for, recipes_for
from projectl.kernel.geometry import CELLS_OF, SHAPE_OF
from projectl.kernel.state import from_bytes, record
from projectl.model.shapes import BASE_SHAPES, LEVELS, SHAPES, placements

FULL = (1 << 25) - 1
CHECKERBOARD = 0x1555555


@cache
def tilings(area, shapes=BASE_SHAPES):
    if not area:
        return {()}
    return {
        tuple(sorted((shape, *rest)))
        for shape in shapes
        for cells in placements(shape)
        if cells & area & -area and not cells & ~area
        for rest in tilings(area & ~cells, shapes)
    }


def bag(pieces):
    return bag_of(np.array([Counter(pieces)[shape] for shape in SHAPES]))


def pieces_in(packed):
    return tuple(sorted(s for n, s in enumerate(SHAPES) for _ in range(count_of(packed, n))))


def listed(book, area, held=0):
    start, count = recipes_for(book, area, held)
    return book.recipes[start : start + count].tolist()


@pytest.fixture(scope="module")
def book():
    return new_scratch().recipe_cache


def test_bags_behave_like_multisets():
    rng = random.Random(1)
    for _ in range(100):
        pieces = [shape for shape in BASE_SHAPES for _ in range(rng.randint(0, 4))]
        some, number = rng.sample(pieces, len(pieces) // 2), rng.randrange(len(BASE_SHAPES))
        assert cells_in(bag(pieces)) == sum(map(LEVELS.get, pieces))
        assert without_bag(bag(pieces), bag(some)) == bag(Counter(pieces) - Counter(some))
        assert with_piece(bag(pieces), number) == bag([*pieces, SHAPES[number]])
        assert without_piece(bag([*pieces, SHAPES[number]]), number) == bag(pieces)


@pytest.mark.parametrize("card", ["W2", "W9", "W15", "W18", "B13", "B16", "B19"])
def test_recipes_are_the_short_tilings(book, card):
    area = Deck.base()[card].mask
    longest = max(5, 2 + min(map(len, tilings(area))))
    found = [pieces_in(recipe) for recipe in listed(book, area)]
    assert sorted(found) == sorted(pieces for pieces in tilings(area) if len(pieces) <= longest)
    assert [len(pieces) for pieces in found] == sorted(map(len, found))


def test_a_level_5_shape_appears_only_when_held(book):
    area = Deck.base()["W16"].mask
    assert ("5P",) in map(pieces_in, listed(book, area, bag(["5P"])))
    assert ("5P",) not in map(pieces_in, listed(book, area, bag(["5U"])))


@pytest.mark.parametrize("area", [Deck.base()["B1"].mask, FULL, CHECKERBOARD])
def test_a_recipe_can_be_laid_in_any_order(book, area):
    rng, held = random.Random(area), bag(["5L"])
    for _ in range(5):
        left, recipe = area, rng.choice(listed(book, area, held))
        # On a large area the rest may not be listed, so the bot plans afresh after each piece.
        while left:
            shape = SHAPES.index(rng.choice(pieces_in(recipe)))
            placement = placement_for(book, left, recipe, shape, held)
            assert SHAPE_OF[placement] == shape
            assert not CELLS_OF[placement] & ~left
            left, recipe = left & ~int(CELLS_OF[placement]), without_piece(recipe, shape)
            if recipe not in listed(book, left, held):
                assert area == FULL
                recipe = listed(book, left, held)[0]


def test_emptying_a_full_cookbook_changes_no_answer(book):
    area, crowded = Deck.base()["B5"].mask, new_scratch().recipe_cache
    crowded.n_recipes = RECIPE_ROOM - 1500
    assert listed(crowded, area) == listed(book, area)
    assert crowded.n_recipes < RECIPE_ROOM // 2


def test_vector_code_gives_the_same_bits_as_its_python_body():
    vectors = dict.fromkeys(["start", "out", "dense"], (np.float32, 32))
    rows = dict.fromkeys(["inputs", "scales", "back"], (np.float32, 80))
    layout = record(weights=(np.float32, (80, 32)), three=(np.float32, (3, 32)), **vectors, **rows)

    def layer(work):
        simd.normalise(work.inputs, work.scales)
        simd.weigh(work.out, work.start, work.inputs, work.weights)
        simd.weigh_three(work.three, work.inputs, work.back, work.scales, work.weights)
        simd.sum_terms(work.dense, work.start, work.three[1])
        simd.rectify(work.dense)
        simd.weigh_back(work.back, work.out, work.inputs, work.weights)
        simd.add_outer(work.weights, work.inputs, work.dense)
        simd.add_terms(work.dense, work.start)
        sums = simd.read_out(work.out, work.start), simd.read_out(work.three[2], work.start)
        return sums, simd.count_bits(81), simd.highest_bit(81)

    numbers = np.random.default_rng(1).normal(0, 2, layout.itemsize // 4).astype(np.float32)
    numbers[::3] = 0
    before, plain, fast = (from_bytes(numbers.tobytes(), layout) for _ in range(3))
    assert layer(plain) == njit(layer)(fast)
    assert plain.tobytes() == fast.tobytes()
    assert np.allclose(plain.out, before.start + plain.inputs @ before.weights, atol=1e-3)
