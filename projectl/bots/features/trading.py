"""Options that change a player's pieces: Gain, Exchange, substitutes, Level Up and Ghost."""

import numpy as np

from projectl.bots.features.options import add_option, allows, trade_pay
from projectl.bots.features.turn import is_open, points_of
from projectl.bots.scratch import ActionClass, BotConfig, Family, Option, Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.bags import ALL, ONE, count_of, first_shape, lowest_bit
from projectl.kernel.geometry import (
    FIRST_PLACEMENT,
    GHOST_LEVEL,
    LEVEL,
    N_BASE_SHAPES,
    N_SHAPES,
    N_SPLITS,
    SPLIT_COUNTS,
    SPLIT_SHAPE,
    TOP_LEVEL,
)
from projectl.kernel.jit import compiled
from projectl.kernel.refusals import Refusal, ghost_refusal
from projectl.kernel.reserve import exchange_offer, gain_offer
from projectl.kernel.state import NONE, CompiledRules, Stage, State
from projectl.kernel.steps import Step, step_of

# The share of an empty grid's placements that each shape has: a measure of how easily it fits.
VERSATILITY = np.diff(FIRST_PLACEMENT) / np.diff(FIRST_PLACEMENT).max()
# For each set of shapes, all those of its highest level.
_LEVEL_MATES = [sum(1 << np.flatnonzero(level == LEVEL)) for level in LEVEL]
LARGEST_IN = np.array([_LEVEL_MATES[n.bit_length() - 1] for n in range(1 << N_SHAPES)], np.int16)
SPLIT_BAGS = np.array([((ONE << counts) - ONE).sum() for counts in SPLIT_COUNTS])


@compiled
def list_trades(scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig) -> None:
    player = table.players[table.seat]
    if table.stage == Stage.REWARD:
        _add_best(scratch, table, rules, Step.REWARD, ActionClass.NEUTRAL, NONE, table.offer)
        return
    kind, action_class, ceiling = Step.EXCHANGE, ActionClass.EXCHANGE, TOP_LEVEL
    if table.stage == Stage.LEVEL_UP:
        kind, action_class, ceiling = Step.LEVEL_UP, ActionClass.LEVEL_UP, GHOST_LEVEL
    elif allows(config, ActionClass.GAIN):
        _add_best(
            scratch, table, rules, Step.GAIN, ActionClass.GAIN, NONE, gain_offer(table, rules)
        )
    for given in range(N_SHAPES):
        if player.supply[given] and allows(config, action_class):
            offer = exchange_offer(table, rules, given, ceiling) & ~(1 << given)
            _add_best(scratch, table, rules, kind, action_class, given, offer)


@compiled
def note_wishes(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Rate each shape by what one more of it would do for the plans and the cards on offer."""
    player = table.players[table.seat]
    for shape in range(N_SHAPES):
        wish = scratch.wishes[shape]
        wish.needed = wish.wished = wish.saving = wish.finishes = wish.points = 0
    for slot in range(rules.puzzle_slots):
        if not is_open(player.puzzles[slot]):
            continue
        plan = scratch.plans[slot]
        lacking = (plan.recipe | plan.wish) & ~scratch.free
        while lacking:
            shape = first_shape(lacking)
            lacking &= ~ALL[shape]
            wish = scratch.wishes[shape]
            recipe = plan.wish if plan.wish & ~scratch.free & ALL[shape] else plan.recipe
            wish.needed += plan.recipe & ~plan.within_reach & ALL[shape] != 0
            wish.wished += 1
            wish.saving = max(wish.saving, count_bits(plan.recipe) - count_bits(recipe))
            if count_bits(recipe & ~scratch.free) == 1:
                wish.finishes = max(wish.finishes, 1 / count_bits(recipe))
                wish.points = max(wish.points, points_of(scratch, rules, player.puzzles[slot].card))
    scratch.urgent = 0
    for shape in range(N_SHAPES):
        wish = scratch.wishes[shape]
        wish.short = max(0, scratch.demand[shape] - player.supply[shape])
        wish.urgency = wish.needed + wish.wished + wish.short + 2 * wish.finishes + wish.saving
        scratch.urgent |= (wish.urgency > 0) << shape
        variety = VERSATILITY[shape] - count_of(scratch.owned, shape)
        wish.appeal = 2 * wish.urgency + 0.5 * scratch.row_wish[shape] + variety


@compiled
def _add_best(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    kind: int,
    action_class: int,
    given: int,
    offer: int,
) -> None:
    """List the most appealing of the largest shapes on offer, and the most urgent of the rest."""
    largest = _most_appealing(scratch, offer & LARGEST_IN[offer])
    other = _most_appealing(scratch, offer & scratch.urgent & ~(1 << max(largest, 0)))
    for taken in (largest, other):
        if taken == NONE:
            continue
        grows = given == NONE or LEVEL[taken] > LEVEL[given]
        if grows or scratch.wishes[taken].urgency > 0 or scratch.row_wish[taken] > 0:
            step = step_of(kind, taken, 0) if given == NONE else step_of(kind, given, taken)
            option = add_option(scratch, Family.TRADING, action_class, step)
            _describe(scratch, table, rules, option, given, taken)


@compiled
def _most_appealing(scratch: Scratch, shapes: int) -> int:
    best, most = NONE, -100.0
    while shapes:
        shape = lowest_bit(shapes)
        shapes &= shapes - 1
        if scratch.wishes[shape].appeal >= most:
            best, most = shape, scratch.wishes[shape].appeal
    return best


@compiled
def _describe(
    scratch: Scratch, table: State, rules: CompiledRules, option: Option, given: int, taken: int
) -> None:
    features, wish = option.features, scratch.wishes[taken]
    features[0] = LEVEL[taken] / 2
    features[1] = LEVEL[taken] == GHOST_LEVEL
    features[2] = VERSATILITY[taken]
    features[3] = min(count_of(scratch.owned, taken), 3)
    features[4] = scratch.owned & ONE[taken] == 0
    features[5] = min(wish.needed, 2)
    features[6] = min(wish.wished, 3)
    features[7] = min(wish.short, 3)
    features[8] = wish.saving
    features[9] = wish.finishes
    features[10] = wish.points / 3
    features[11] = min(scratch.row_wish[taken], 4) / 2
    features[12] = trade_pay(table, rules, given, taken)
    features[13] = table.stage != Stage.ACTING
    if given == NONE:
        features[14] = 1
        features[15] = LEVEL[taken]
        return
    spare = table.players[table.seat].supply[given] - scratch.demand[given]
    features[15] = LEVEL[taken] - LEVEL[given]
    features[16] = LEVEL[given] / 2
    features[17] = LEVEL[given] == 1
    features[18] = VERSATILITY[given]
    features[19] = min(count_of(scratch.owned, given), 4) / 2
    features[20] = count_of(scratch.owned, given) == 1
    features[21] = max(-2, min(spare, 2))
    features[22] = spare > 0
    features[23] = LEVEL[taken] == LEVEL[given]


@compiled
def list_splits(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """For each level-5 piece, the Ghost action of each size that most puzzles could use."""
    player = table.players[table.seat]
    for shape in range(N_BASE_SHAPES, N_SHAPES):
        for size in range(2, 5 if player.supply[shape] else 0):
            best, most, most_finished = NONE, -1.0, 0
            for split in range(N_SPLITS):
                pieces = SPLIT_BAGS[split]
                if SPLIT_SHAPE[split] != shape or count_bits(pieces) != size:
                    continue
                used = finished = 0
                for slot in range(rules.puzzle_slots):
                    plan = scratch.plans[slot]
                    fitting = (plan.recipe | plan.wish) & pieces
                    if is_open(player.puzzles[slot]) and fitting:
                        used += 1
                        finished += plan.wish & pieces == plan.wish and count_bits(plan.wish) == 1
                        pieces &= ~(fitting & -fitting)
                use = used + finished / 2
                if use > most and ghost_refusal(table, split) == Refusal.LEGAL:
                    best, most, most_finished = split, use, finished
            if best != NONE:
                step = step_of(Step.GHOST, 0, best)
                features = add_option(scratch, Family.OTHER, ActionClass.GHOST, step).features
                features[12] = 1
                features[13] = size / 2
                features[14] = most
                features[15] = most_finished
                features[16] = min(scratch.demand[shape], 2)
                features[17] = count_bits(SPLIT_BAGS[best] & ~scratch.owned) / 2
