"""Options that take a card, or put a row back."""

from projectl.bots.config import ActionClass, BotConfig
from projectl.bots.feature_names import CONTEXT, OTHER, TAKING
from projectl.bots.features.abilities import describe_abilities
from projectl.bots.features.context import next_rival
from projectl.bots.features.options import add_option, allows
from projectl.bots.features.plans import recipe_for_offer, work_of
from projectl.bots.features.prizes import hidden_prizes, prizes_seen
from projectl.bots.features.standing import VERSATILITY, points_of, reward_level, touch_profit
from projectl.bots.scratch import Family, Option, Scratch
from projectl.bots.simd import count_bits, named
from projectl.bots.tiling.areas import area_of
from projectl.bots.tiling.bags import cells_in, count_of, last_shape, tally
from projectl.bots.tiling.recipes import cheapest_recipe
from projectl.kernel.credits import event_credits
from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.refusals import Refusal, draw_refusal, recycle_refusal, take_refusal
from projectl.kernel.solo import opponent_target, unlock_after_take
from projectl.kernel.state import (
    AMBASSADOR_REWARD,
    BLACK,
    MAX_ROW,
    NO_REWARD,
    NONE,
    ONE_ARROW,
    UNKNOWN,
    WHITE,
    CompiledRules,
    State,
)
from projectl.kernel.steps import Step, step_of
from projectl.model.abilities.terms import Moment


@compiled
def list_takes(scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig) -> None:
    for colour in (WHITE, BLACK):
        scratch.rows[colour].rate = scratch.rows[colour].rival_rate = 0
    if table.players[table.seat].n_puzzles >= table.players[table.seat].slots:
        return
    for row in range(rules.n_rows):
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            if take_refusal(table, rules, position) == Refusal.LEGAL:
                colour = rules.cards[table.rows[position]].colour
                if allows(config, colour) and not scratch.barred >> position & 1:
                    _add_card(scratch, table, rules, position)
    for colour in (WHITE, BLACK):
        wanted = allows(config, colour) and allows(config, ActionClass.DRAW)
        if wanted and draw_refusal(table, rules, colour) == Refusal.LEGAL:
            option = _add_take(scratch, table, rules, Step.DRAW, colour, colour)
            named(option.features, TAKING).blind = 1
            named(option.features, TAKING).prize = hidden_prizes(scratch, table, colour, 1)[1]
            if rules.solo:
                named(option.features, TAKING).opponent_threat = opponent_threat(
                    scratch, table, rules
                )
    context, white, black = (
        named(scratch.context.inputs, CONTEXT),
        scratch.rows[WHITE],
        scratch.rows[BLACK],
    )
    context.best_white_rate, context.best_black_rate = white.rate, black.rate
    context.best_rival_rate = max(white.rival_rate, black.rival_rate)


@compiled
def _add_take(
    scratch: Scratch, table: State, rules: CompiledRules, kind: int, where: int, colour: int
) -> Option:
    option = add_option(scratch, Family.TAKING, colour, step_of(kind, where, 0))
    features = named(option.features, TAKING)
    features.black = colour == BLACK
    features.triggers_end = table.deck_size[BLACK] == 1 and (colour == BLACK or rules.solo)
    if rules.finesse:
        features.credits = event_credits(table, rules, Moment.TAKE, NONE)
    return option


@compiled
def _add_card(scratch: Scratch, table: State, rules: CompiledRules, position: int) -> None:
    card = table.rows[position]
    recipe = recipe_for_offer(scratch, table, rules, table.seat, position, scratch.owned)
    if not recipe:
        return
    colour, points = rules.cards[card].colour, rules.cards[card].points * scratch.deck.per_point
    option = _add_take(scratch, table, rules, Step.TAKE, position, colour)
    option.card = card
    features, row = named(option.features, TAKING), scratch.rows[colour]
    if scratch.sees_abilities:
        pieces = count_bits(recipe)
        points = describe_abilities(scratch, table, rules, card, pieces, features.ability)
    _describe_work(scratch, table, rules, option, recipe, points)
    _describe_reward(scratch, table, rules, option)
    features.prize = prizes_seen(scratch).surplus[card]
    if rules.solo:
        _describe_locks(scratch, table, rules, option, position)
    else:
        rival = next_rival(table, rules)
        recipe = recipe_for_offer(scratch, table, rules, rival, position, scratch.rival_owned)
        features.rival_work = work_of(recipe, scratch.rival_owned)
        features.rival_rate = (points + features.reward_level / 2) / features.rival_work
    row.rate = max(row.rate, features.rate + features.reward_rate)
    row.rival_rate = max(row.rival_rate, features.rival_rate)


@compiled
def _describe_work(
    scratch: Scratch, table: State, rules: CompiledRules, option: Option, recipe: int, points: float
) -> None:
    features, card, free = named(option.features, TAKING), option.card, scratch.free
    cells = count_bits(rules.cards[card].area)
    features.pieces_of_owned = count_bits(recipe)
    if recipe & ~free and cells <= cells_in(free):
        from_supply = cheapest_recipe(scratch.recipe_cache, area_of(rules, card), free)
        if from_supply and not from_supply & ~free:
            recipe = from_supply
    pieces, lacking = count_bits(recipe), recipe & ~scratch.owned
    contested, ready = count_bits(recipe & ~scratch.spare), not recipe & ~free
    scratch.row_wish, scratch.row_use = (
        tally(scratch.row_wish, lacking),
        tally(scratch.row_use, recipe),
    )
    per_action = 1 / work_of(recipe, scratch.owned)
    features.points = points
    features.cells = cells
    features.pieces = pieces
    features.one_piece = pieces == 1
    features.beyond_longest = max(0, pieces - scratch.longest)
    features.lacking_pieces = count_bits(lacking)
    features.lacking_cells = cells_in(lacking)
    features.one_trade_away = count_bits(lacking) == 1 and _is_one_trade_away(scratch, lacking)
    features.waiting_pieces = count_bits(recipe & ~free)
    features.contested_pieces = contested
    features.can_start = contested < pieces
    features.largest_spare_piece = (contested < pieces) * LEVEL[
        last_shape(recipe & scratch.spare | 1)
    ]
    features.uncontested_points = (contested == 0) * points
    features.points_this_turn = (ready & (pieces < table.actions_left)) * points
    features.rate = points * per_action
    features.reward_rate = reward_level(rules, card) / 2 * per_action
    touches = max(0, pieces + 1 - table.actions_left)
    features.touch_profit = ready * touch_profit(scratch, rules, card, touches)
    if ready and rules.cards[card].colour == WHITE:
        context = named(scratch.context.inputs, CONTEXT)
        context.quickest_white = max(context.quickest_white, 4 - pieces)


@compiled
def _is_one_trade_away(scratch: Scratch, piece: int) -> bool:
    """Whether a Gain, or an Exchange of a spare piece, could bring it."""
    largest = LEVEL[last_shape(scratch.spare)] if scratch.spare else 0
    return cells_in(piece) <= largest + 1


@compiled
def _describe_reward(scratch: Scratch, table: State, rules: CompiledRules, option: Option) -> None:
    features, reward = named(option.features, TAKING), rules.cards[option.card].reward
    features.reward_level = reward_level(rules, option.card)
    if reward < N_SHAPES:
        features.reward_owned = min(count_of(scratch.owned, reward), 2)
        features.reward_wanted = scratch.demand[reward] > table.players[table.seat].supply[reward]
        features.reward_versatility = VERSATILITY[reward]
    elif reward != NO_REWARD:
        features.gives_ambassador = reward == AMBASSADOR_REWARD
        features.arrows = max(0, reward + 1 - ONE_ARROW)


@compiled
def _describe_locks(
    scratch: Scratch, table: State, rules: CompiledRules, option: Option, position: int
) -> None:
    """What the solo opponent would take if the turn ended after this Take."""
    features = named(option.features, TAKING)
    card, locks, stock = table.rows[position], table.locks[position % MAX_ROW], table.lock_stock
    unlock_after_take(table, position)
    table.rows[position] = NONE
    features.opponent_threat = opponent_threat(scratch, table, rules)
    table.rows[position], table.locks[position % MAX_ROW], table.lock_stock = card, locks, stock
    features.locks = min(locks, 4)
    features.last_lock = locks == 1


@compiled
def opponent_threat(scratch: Scratch, table: State, rules: CompiledRules) -> float:
    target = opponent_target(table, rules)
    return (
        0.0 if target == NONE else rules.cards[table.rows[target]].points * scratch.deck.per_point
    )


@compiled
def list_recycles(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    for row in (WHITE, BLACK):
        best = total = reward = prize = 0.0
        known = True
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            card = table.rows[position]
            if card != NONE:
                known &= card != UNKNOWN and not scratch.barred >> position & 1
                points = points_of(scratch, table, rules, table.seat, card)
                best, total = max(best, points), total + points
                reward += reward_level(rules, card)
                prize = max(prize, prizes_seen(scratch).surplus[card])
        if not known or recycle_refusal(table, rules, row) != Refusal.LEGAL:
            continue
        step = step_of(Step.RECYCLE, row, 0)
        option = add_option(scratch, Family.OTHER, ActionClass.RECYCLE, step)
        features = named(option.features, OTHER)
        features.recycle = 1
        features.black_row = row == BLACK
        features.best_points = best
        features.mean_points = total / rules.row_size
        features.mean_reward = reward / rules.row_size
        features.recycle_credits = event_credits(table, rules, Moment.RECYCLE, NONE)
        features.best_rate = scratch.rows[row].rate
        features.best_rival_rate = scratch.rows[row].rival_rate
        features.prize_in_row = prize
        option.card, expected, certain = hidden_prizes(scratch, table, row, rules.row_size)
        features.prize_in_deck = prizes_seen(scratch).surplus[option.card]
        features.prize_expected, features.prize_shows_next = expected, certain
