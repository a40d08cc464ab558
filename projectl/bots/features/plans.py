"""A seat's pieces, and the recipe by which it would finish a puzzle or a card on offer."""

from typing import Any

from projectl.bots.scratch import Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_left, area_of
from projectl.bots.tiling.bags import FROM_LEVEL_3, cells_in, count_of, run_of, without_piece
from projectl.bots.tiling.recipes import (
    INDEX_BITS,
    MAX_RECIPES,
    NO_RECIPE,
    cheapest_recipe,
    effort,
    expect_area,
    expect_question,
    recipes_for,
)
from projectl.kernel.geometry import N_SHAPES, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.state import MAX_ROW, NONE, CompiledRules, Player, Puzzle, State


@compiled
def is_open(puzzle: Puzzle) -> bool:
    return puzzle.card != NONE and puzzle.open != 0


@compiled
def pieces_of(player: Player) -> tuple[int, int]:
    """Bags of the pieces in the supply, and of all that are owned."""
    free = owned = 0
    for shape in range(N_SHAPES):
        free |= run_of(shape, player.supply[shape])
        owned |= run_of(shape, player.supply[shape] + player.placed[shape])
    return free, owned


@compiled
def take_stock(scratch: Scratch, player: Player) -> None:
    """Set `scratch.free` and `scratch.owned`, and clear the demand for pieces."""
    scratch.free, scratch.owned = pieces_of(player)
    for shape in range(N_SHAPES):
        scratch.demand[shape] = 0
    scratch.load = scratch.longest = scratch.row_wish = scratch.row_use = 0


@compiled
def reach_of(scratch: Scratch, puzzle: Puzzle) -> int:
    """The pieces that a puzzle can get without a trade: all but those that lie on it."""
    within_reach = scratch.owned
    for piece in range(puzzle.n_pieces):
        within_reach = without_piece(within_reach, SHAPE_OF[puzzle.pieces[piece]])
    return within_reach | scratch.free


@compiled
def plan_puzzle(
    scratch: Scratch, rules: CompiledRules, plan: Any, puzzle: Puzzle
) -> tuple[int, int]:
    """Fill in a plan, and add it to the demand. Leaves the cache's `costs` of each recipe."""
    cache, free, within_reach = scratch.recipe_cache, scratch.free, reach_of(scratch, puzzle)
    start, count = recipes_for(cache, area_left(rules, puzzle), within_reach)
    if count == 0:
        return 0, 0
    recipes, costs = cache.recipes[start : start + count], cache.costs
    best = dream = NO_RECIPE
    for index in range(count):
        recipe = recipes[index]
        cost = effort(recipe, free, within_reach) << INDEX_BITS | index
        costs[index] = cost
        best = min(best, cost)
        # As if trading were cheap: what would be nice to have.
        lacking = recipe & ~free
        if_traded = 6 * count_bits(recipe) + 4 * count_bits(lacking)
        dream = min(dream, if_traded + count_bits(lacking & FROM_LEVEL_3) << INDEX_BITS | index)
    plan.recipe, plan.cost = recipes[best % MAX_RECIPES], best >> INDEX_BITS
    plan.within_reach = within_reach
    plan.wish = recipes[dream % MAX_RECIPES]
    plan.saving = count_bits(plan.recipe) - count_bits(plan.wish)
    scratch.load += count_bits(plan.recipe)
    scratch.longest = max(scratch.longest, count_bits(plan.recipe))
    for shape in range(N_SHAPES):
        scratch.demand[shape] += count_of(plan.recipe, shape)
    return start, count


@compiled
def recipe_for_puzzle(
    scratch: Scratch, recalled: Any, area: int, free: int, within_reach: int
) -> int:
    """The recipe that `plan_puzzle` would choose, or 0 if there is none."""
    if recalled.area != area or recalled.free != free or recalled.within_reach != within_reach:
        start, count = recipes_for(scratch.recipe_cache, area, within_reach)
        recipes, best = scratch.recipe_cache.recipes[start : start + count], NO_RECIPE
        for index in range(count):
            best = min(best, effort(recipes[index], free, within_reach) << INDEX_BITS | index)
        recalled.area, recalled.free, recalled.within_reach = area, free, within_reach
        recalled.recipe = recipes[best % MAX_RECIPES] if count else 0
    return recalled.recipe


@compiled
def expect_offers(
    scratch: Scratch, table: State, rules: CompiledRules, seat: int, bag: int
) -> None:
    """Only for speed: `recipe_for_offer` is about to be asked about every card."""
    if scratch.recalled_offers[seat, 0].within_reach != bag:
        for row in range(rules.n_rows):
            for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
                expect_question(scratch.recipe_cache, rules.cards[table.rows[position]].area, bag)


@compiled
def expect_supply(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Only for speed: the mover is about to ask what its supply does for puzzles and cards."""
    player, cache = table.players[table.seat], scratch.recipe_cache
    for slot in range(rules.puzzle_slots):
        expect_area(cache, player.puzzles[slot].open, scratch.owned)
    if player.n_puzzles < player.slots and scratch.free != scratch.owned:
        for row in range(rules.n_rows):
            for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
                expect_question(cache, rules.cards[table.rows[position]].area, scratch.free)


@compiled
def recipe_for_offer(
    scratch: Scratch, table: State, rules: CompiledRules, seat: int, position: int, owned: int
) -> int:
    """The cheapest recipe for a card in a row, for a seat that owns these pieces; 0 if none."""
    recalled, area = scratch.recalled_offers[seat, position], area_of(rules, table.rows[position])
    if recalled.area != area or recalled.within_reach != owned:
        recalled.area, recalled.within_reach = area, owned
        recalled.recipe = cheapest_recipe(scratch.recipe_cache, area, owned)
    return recalled.recipe


@compiled
def work_of(recipe: int, owned: int) -> float:
    """Roughly the actions that a card takes: to take it, to trade up, and to place the pieces."""
    return 1 + count_bits(recipe) + cells_in(recipe & ~owned) / 2
