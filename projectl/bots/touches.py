"""Finishing touches, solved outright: nobody can interfere, and nothing is hidden."""

from projectl.bots.bags import ONE, bag_of, without_bag
from projectl.bots.machine import count_bits
from projectl.bots.mind import Mind
from projectl.bots.outlook import is_open
from projectl.bots.recipes import placement_for, recipes_for
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, CompiledRules, State
from projectl.kernel.steps import Step, step_of

TIE_BREAK = 0.01  # a completed puzzle is worth having even when it only pays for itself
MOST_TRIES = 2000


@compiled
def next_touch(mind: Mind, table: State, rules: CompiledRules) -> int:
    """A Touch towards the most profitable set of puzzles that the supply can finish, or Done."""
    player, book = table.players[table.seat], mind.cookbook
    supply = bag_of(player.supply)
    best, best_slot, best_recipe = 0.0, NONE, 0
    # Each slot in turn is given a recipe, or left (cursor -1). `picked` holds the recipes.
    slot, tries = 0, 0
    mind.cursor[0], mind.bags[0], mind.sums[0] = -2, supply, 0.0
    while slot >= 0 and tries < MOST_TRIES:
        if slot == rules.puzzle_slots:
            touches, shortest = 0, NONE
            for other in range(rules.puzzle_slots):
                pieces = count_bits(mind.picked[other])
                touches += pieces
                if pieces and (shortest == NONE or pieces < count_bits(mind.picked[shortest])):
                    shortest = other
            profit = mind.sums[slot] - rules.touch_cost * max(0, touches - player.credits)
            if profit > best:
                best, best_slot, best_recipe = profit, shortest, mind.picked[shortest]
            slot, tries = slot - 1, tries + 1
            continue
        puzzle = player.puzzles[slot]
        mind.cursor[slot] += 1
        recipe, worth = 0, 0.0
        if mind.cursor[slot] >= 0:
            start, count = recipes_for(book, puzzle.open, supply) if is_open(puzzle) else (0, 0)
            while mind.cursor[slot] < count:
                recipe = book.recipes[start + mind.cursor[slot]]
                if not recipe & ~mind.bags[slot]:
                    break
                mind.cursor[slot] += 1
            if mind.cursor[slot] < count:
                points = rules.cards[puzzle.card].points
                worth = points * (1 + rules.unfinished_penalty) + TIE_BREAK
            if worth <= rules.touch_cost * max(0, count_bits(recipe) - player.credits):
                slot -= 1  # recipes only get longer from here
                continue
        mind.picked[slot] = recipe
        left = mind.bags[slot] if rules.touch_reuse else without_bag(mind.bags[slot], recipe)
        slot += 1
        mind.cursor[slot], mind.bags[slot], mind.sums[slot] = -2, left, mind.sums[slot - 1] + worth
    if best_slot == NONE:
        return step_of(Step.DONE, 0, 0)
    shape = N_SHAPES - 1
    while not best_recipe & ONE[shape]:
        shape -= 1
    area = player.puzzles[best_slot].open
    return step_of(Step.TOUCH, best_slot, placement_for(book, area, best_recipe, shape, supply))
