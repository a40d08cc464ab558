"""Finishing touches, solved outright: nobody can interfere, and nothing is hidden."""

from projectl.bots.features.abilities import ability_worth, look_ahead
from projectl.bots.features.plans import is_open
from projectl.bots.scratch import Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_left
from projectl.bots.tiling.bags import ONE, bag_of, without_bag
from projectl.bots.tiling.recipes import placement_for, recipes_for
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, CompiledRules, State
from projectl.kernel.steps import Step, step_of

TIE_BREAK = 0.01  # a completed puzzle is worth having even when it only pays for itself
MOST_TRIES = 2000


@compiled
def next_touch(scratch: Scratch, table: State, rules: CompiledRules) -> int:
    """A Touch towards the most profitable set of puzzles that the supply can finish, or Done."""
    player, cache = table.players[table.seat], scratch.recipe_cache
    supply = bag_of(player.supply)
    look_ahead(scratch, table, rules)
    best, best_slot, best_recipe = 0.0, NONE, 0
    # Each slot in turn is given a recipe, or left (cursor -1). `picked` holds the recipes.
    slot, tries = 0, 0
    scratch.cursor[0], scratch.bags[0], scratch.sums[0] = -2, supply, 0.0
    while slot >= 0 and tries < MOST_TRIES:
        if slot == rules.puzzle_slots:
            touches, shortest = 0, NONE
            for other in range(rules.puzzle_slots):
                pieces = count_bits(scratch.picked[other])
                touches += pieces
                if pieces and (shortest == NONE or pieces < count_bits(scratch.picked[shortest])):
                    shortest = other
            profit = scratch.sums[slot] - rules.touch_cost * max(0, touches - player.credits)
            if profit > best:
                best, best_slot, best_recipe = profit, shortest, scratch.picked[shortest]
            slot, tries = slot - 1, tries + 1
            continue
        puzzle = player.puzzles[slot]
        scratch.cursor[slot] += 1
        recipe, worth = 0, 0.0
        if scratch.cursor[slot] >= 0:
            start, count = (
                recipes_for(cache, area_left(rules, puzzle), supply) if is_open(puzzle) else (0, 0)
            )
            while scratch.cursor[slot] < count:
                recipe = cache.recipes[start + scratch.cursor[slot]]
                if not recipe & ~scratch.bags[slot]:
                    break
                scratch.cursor[slot] += 1
            if scratch.cursor[slot] < count:
                points = rules.cards[puzzle.card].points
                worth = points * (1 + rules.unfinished_penalty) + TIE_BREAK
                if scratch.sees_abilities:
                    worth += ability_worth(scratch, table, rules, table.seat, puzzle.card, NONE)
            if worth <= rules.touch_cost * max(0, count_bits(recipe) - player.credits):
                slot -= 1  # recipes only get longer from here
                continue
        scratch.picked[slot] = recipe
        left = scratch.bags[slot] if rules.touch_reuse else without_bag(scratch.bags[slot], recipe)
        slot += 1
        scratch.cursor[slot], scratch.bags[slot], scratch.sums[slot] = (
            -2,
            left,
            scratch.sums[slot - 1] + worth,
        )
    if best_slot == NONE:
        return step_of(Step.DONE, 0, 0)
    shape = N_SHAPES - 1
    while not best_recipe & ONE[shape]:
        shape -= 1
    area = area_left(rules, player.puzzles[best_slot])
    return step_of(Step.TOUCH, best_slot, placement_for(cache, area, best_recipe, shape, supply))
