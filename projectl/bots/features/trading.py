"""Options that change a player's pieces: Gain, Exchange, substitutes, Level Up and Ghost."""

import numpy as np

from projectl.bots.config import ActionClass, BotConfig
from projectl.bots.feature_names import OTHER, TRADING
from projectl.bots.features.abilities import piece_worth
from projectl.bots.features.options import add_option, allows, trade_pay
from projectl.bots.features.standing import VERSATILITY, touch_profit
from projectl.bots.scratch import Family, Option, Scratch
from projectl.bots.simd import count_bits, named
from projectl.bots.tiling.bags import ALL, ONE, count_of, first_shape, lowest_bit, tallied
from projectl.kernel.geometry import (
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

# For each set of shapes, all those of its highest level.
_LEVEL_MATES = [sum(1 << np.flatnonzero(level == LEVEL)) for level in LEVEL]
LARGEST_IN = np.array([_LEVEL_MATES[n.bit_length() - 1] for n in range(1 << N_SHAPES)], np.int16)
ONE_LEVEL_UP = np.array([sum(1 << np.flatnonzero(level + 1 == LEVEL)) for level in LEVEL])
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
        wish.needed = wish.wished = wish.saving = wish.finishes = wish.points = (
            wish.touch_profit
        ) = 0
    for slot in range(rules.puzzle_slots):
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
                wish.points = max(wish.points, plan.points)
                profit = touch_profit(scratch, rules, player.puzzles[slot].card, count_bits(recipe))
                wish.touch_profit = max(wish.touch_profit, profit)
    scratch.urgent = 0
    for shape in range(N_SHAPES):
        wish = scratch.wishes[shape]
        wish.short = max(0, scratch.demand[shape] - player.supply[shape])
        wish.urgency = wish.needed + wish.wished + wish.short + 2 * wish.finishes + wish.saving
        if scratch.sees_abilities:
            bonus = piece_worth(scratch, table, table.seat, shape, 0) * scratch.deck.per_point
            wish.urgency += min(bonus, 4)
        scratch.urgent |= (wish.urgency > 0) << shape
        variety = VERSATILITY[shape] - count_of(scratch.owned, shape)
        wish.appeal = 2 * wish.urgency + 0.5 * tallied(scratch.row_wish, shape) + variety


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
        if grows or scratch.wishes[taken].urgency > 0 or tallied(scratch.row_wish, taken) > 0:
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
    features, wish = named(option.features, TRADING), scratch.wishes[taken]
    features.level = LEVEL[taken]
    features.ghost_piece = LEVEL[taken] == GHOST_LEVEL
    if taken < N_BASE_SHAPES:
        features.taken[taken] = 1
    features.versatility = VERSATILITY[taken]
    features.owned = min(count_of(scratch.owned, taken), 3)
    features.new_shape = scratch.owned & ONE[taken] == 0
    features.needed = min(wish.needed, 2)
    features.wished = min(wish.wished, 3)
    features.short = min(wish.short, 3)
    features.saving = wish.saving
    features.finishes = wish.finishes
    features.points = wish.points
    features.touch_profit = wish.touch_profit
    features.step_to_wish = scratch.urgent & ONE_LEVEL_UP[taken] != 0
    features.wished_by_rows = min(tallied(scratch.row_wish, taken), 4)
    features.credits = trade_pay(table, rules, given, taken) if rules.finesse else 0
    features.is_reward = table.stage != Stage.ACTING
    if scratch.sees_abilities:
        bonus = piece_worth(scratch, table, table.seat, taken, 0)
        bonus -= 0.0 if given == NONE else piece_worth(scratch, table, table.seat, given, 1)
        features.ability.ability_worth = bonus * scratch.deck.per_point
    if given == NONE:
        features.is_gain = 1
        features.levels_gained = LEVEL[taken]
        return
    spare = table.players[table.seat].supply[given] - scratch.demand[given]
    features.levels_gained = LEVEL[taken] - LEVEL[given]
    features.same_level = LEVEL[taken] == LEVEL[given]
    features.given_level = LEVEL[given]
    features.gives_a_one = LEVEL[given] == 1
    features.given_versatility = VERSATILITY[given]
    features.given_owned = min(count_of(scratch.owned, given), 4)
    features.gives_last = count_of(scratch.owned, given) == 1
    features.given_spare = max(-2, min(spare, 2))
    features.gives_spare = spare > 0
    features.given_used_by_rows = min(tallied(scratch.row_use, given), 6)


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
                    if fitting:
                        used += 1
                        finished += plan.wish & pieces == plan.wish and count_bits(plan.wish) == 1
                        pieces &= ~(fitting & -fitting)
                use = used + finished / 2
                if use > most and ghost_refusal(table, split) == Refusal.LEGAL:
                    best, most, most_finished = split, use, finished
            if best != NONE:
                step = step_of(Step.GHOST, 0, best)
                features = named(
                    add_option(scratch, Family.OTHER, ActionClass.GHOST, step).features, OTHER
                )
                features.ghost = 1
                features.split_pieces = size
                features.split_use = most
                features.split_finishes = most_finished
                features.ghost_wanted = min(scratch.demand[shape], 2)
                features.split_new_shapes = count_bits(SPLIT_BAGS[best] & ~scratch.owned)
