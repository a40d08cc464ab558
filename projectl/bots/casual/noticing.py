"""What a casual player sees in their puzzles: one way to finish each, and what it still needs."""

from projectl.bots.scratch import Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_left
from projectl.bots.tiling.bags import (
    ALL,
    FROM_LEVEL_3,
    FROM_LEVEL_4,
    bag_of,
    with_piece,
    without_bag,
)
from projectl.bots.tiling.recipes import (
    INDEX_BITS,
    NO_RECIPE,
    PLACEMENT_COST,
    effort,
    recipes_for,
)
from projectl.kernel.chance import mix
from projectl.kernel.geometry import N_SHAPES, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.state import FINESSE_ROUNDS, NONE, CompiledRules, State

MOST_BLINDNESS = 100  # the chance in 256 of missing a tiling, for each difficulty in it
OVERLOOKED = PLACEMENT_COST  # an overlooked tiling is found only if the others are much harder
OUT_OF_STOCK = 10 * PLACEMENT_COST
FAR_OFF = 99  # turns left, until the end is in sight
STRETCH = 32


@compiled
def turns_to_come(table: State, rules: CompiledRules) -> int:
    """After this one. Like most people, it does not count them until the end is announced."""
    last = FINESSE_ROUNDS if rules.finesse else rules.round_limit
    if table.triggered:
        last = min(last, table.round_number if rules.line_clear else table.last_round)
    return last - table.round_number if last - table.round_number < 2 else FAR_OFF


@compiled
def look_over(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Plan the puzzles one by one. Each may count on the pieces that earlier ones will free."""
    player, seen = table.players[table.seat], scratch.casual
    _put_in_order(scratch, table, rules)
    gone = 0
    for shape in range(N_SHAPES):
        gone |= 0 if table.reserve[shape] else ALL[shape]
    free = reach = bag_of(player.supply)
    seen.load = 0
    for place in range(seen.n_puzzles):
        intent = seen.intents[place]
        puzzle = player.puzzles[intent.slot]
        # A blind spot lasts all game, so that a plan is followed through.
        key = mix(seen.person, rules.cards[puzzle.card].area)
        area = area_left(rules, puzzle)
        intent.recipe = _noticed_recipe(scratch, area, free, reach, gone, key)
        intent.ready, intent.lacking = intent.recipe & free, intent.recipe & ~reach
        intent.within_reach = reach
        seen.load += count_bits(intent.recipe)
        free = without_bag(free, intent.ready)
        if intent.recipe:
            reach |= intent.recipe
            for piece in range(puzzle.n_pieces):
                reach = with_piece(reach, SHAPE_OF[puzzle.pieces[piece]])
            reward = rules.cards[puzzle.card].reward
            if reward < N_SHAPES and key >> 32 & 255 < 256 * seen.dials.planning:
                reach = with_piece(reach, reward)
    seen.spare = free


@compiled
def _put_in_order(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """The nearest to done comes first, though points count too, and more so near the end."""
    player, seen = table.players[table.seat], scratch.casual
    ending = turns_to_come(table, rules) < FAR_OFF
    seen.n_puzzles = 0
    for slot in range(rules.puzzle_slots):
        puzzle = player.puzzles[slot]
        if puzzle.card == NONE or not puzzle.open:
            continue
        distance = count_bits(puzzle.open) - 6 * (puzzle.n_pieces > 0)
        distance -= (3 if ending else 2) * rules.cards[puzzle.card].points
        place = seen.n_puzzles
        while place and seen.intents[place - 1].distance > distance:
            seen.intents[place].slot = seen.intents[place - 1].slot
            seen.intents[place].distance = seen.intents[place - 1].distance
            place -= 1
        seen.intents[place].slot, seen.intents[place].distance = slot, distance
        seen.n_puzzles += 1


@compiled
def _noticed_recipe(scratch: Scratch, area: int, free: int, reach: int, gone: int, key: int) -> int:
    """The easiest tiling among those noticed, or 0 if there is none at all."""
    start, count = recipes_for(scratch.recipe_cache, area, reach)
    recipes = scratch.recipe_cache.recipes[start : start + count]
    blindness = int(MOST_BLINDNESS * (1 - scratch.casual.dials.sight))
    stride, offset = key & 0xFFFF | 1, key >> 16 & 0xFFFF
    best, first = NO_RECIPE, 0
    while first < count and PLACEMENT_COST * count_bits(recipes[first]) < best >> INDEX_BITS:
        stretch = recipes[first : first + STRETCH]
        for index in range(len(stretch)):
            recipe, number = stretch[index], first + index
            # Large pieces are harder to see a place for, but nobody misses the last piece.
            hard = count_bits(recipe & FROM_LEVEL_3) + count_bits(recipe & FROM_LEVEL_4) - 1
            hard = min(hard, 2 * count_bits(recipe) - 2)
            missed = number * stride + offset >> 8 & 255 < blindness * hard
            cost = effort(recipe, free, reach) + OVERLOOKED * hard * missed
            cost += OUT_OF_STOCK * (recipe & ~reach & gone != 0)
            best = min(best, cost << INDEX_BITS | number)
        first += STRETCH
    return recipes[best & (1 << INDEX_BITS) - 1] if count else 0
