"""Options that take a card, or put a row back."""

from projectl.bots.features.options import add_option, allows
from projectl.bots.features.turn import points_of, reward_level
from projectl.bots.scratch import ActionClass, BotConfig, Family, Option, Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_of
from projectl.bots.tiling.bags import ONE_OF_EACH, cells_in, count_of, first_shape
from projectl.bots.tiling.recipes import cheapest_recipe
from projectl.kernel.credits import event_credits
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.refusals import Refusal, draw_refusal, recycle_refusal, take_refusal
from projectl.kernel.solo import opponent_target, unlock_after_take
from projectl.kernel.state import (
    AMBASSADOR_REWARD,
    BLACK,
    MAX_ROW,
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
    if table.players[table.seat].n_puzzles >= rules.puzzle_slots:
        return
    for row in range(rules.n_rows):
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            if take_refusal(table, rules, position) == Refusal.LEGAL:
                colour = rules.cards[table.rows[position]].colour
                if allows(config, colour) and not scratch.barred >> position & 1:
                    option = _add_take(scratch, table, rules, Step.TAKE, position, colour)
                    _describe_card(scratch, table, rules, option, table.rows[position])
                    if rules.solo:
                        _describe_locks(scratch, table, rules, option, position)
    for colour in (WHITE, BLACK):
        wanted = allows(config, colour) and allows(config, ActionClass.DRAW)
        if wanted and draw_refusal(table, rules, colour) == Refusal.LEGAL:
            option = _add_take(scratch, table, rules, Step.DRAW, colour, colour)
            option.features[3] = 1
            if rules.solo:
                _describe_locks(scratch, table, rules, option, NONE)


@compiled
def _add_take(
    scratch: Scratch, table: State, rules: CompiledRules, kind: int, where: int, colour: int
) -> Option:
    option = add_option(scratch, Family.TAKING, colour, step_of(kind, where, 0))
    option.features[0] = colour == BLACK
    option.features[1] = table.deck_size[BLACK] == 1 and (colour == BLACK or rules.solo)
    option.features[2] = event_credits(table, rules, Moment.TAKE, NONE)
    return option


@compiled
def _describe_card(
    scratch: Scratch, table: State, rules: CompiledRules, option: Option, card: int
) -> None:
    player, face = table.players[table.seat], rules.cards[card]
    cells = count_bits(face.area)
    recipe = cheapest_recipe(scratch.recipe_cache, area_of(rules, card), scratch.owned)
    pieces_owned = count_bits(recipe)
    if recipe & ~scratch.free and cells <= cells_in(scratch.free):
        from_supply = cheapest_recipe(scratch.recipe_cache, area_of(rules, card), scratch.free)
        if not from_supply & ~scratch.free:
            recipe = from_supply
    pieces, lacking = count_bits(recipe), recipe & ~scratch.owned
    contested, unwished = count_bits(recipe & ~scratch.spare), lacking & ONE_OF_EACH
    while unwished:
        scratch.row_wish[first_shape(unwished)] += 1
        unwished &= unwished - 1
    points = points_of(scratch, rules, card)
    features = option.features
    features[4] = points / 3
    features[5] = cells / 8
    features[6] = pieces / 2
    features[7] = pieces_owned / 2
    features[8] = pieces == 1
    features[9] = count_bits(lacking) / 2
    features[10] = cells_in(lacking) / 4
    features[11] = count_bits(recipe & ~scratch.free) / 2
    features[12] = contested / 2
    features[13] = contested < pieces
    features[14] = (contested == 0) * points / 3
    features[15] = points / (pieces + 1 + cells_in(lacking) / 2)
    features[16] = reward_level(rules, card) / 2
    if face.reward < N_SHAPES:
        features[17] = min(count_of(scratch.owned, face.reward), 2)
        features[18] = scratch.demand[face.reward] > player.supply[face.reward]
    else:
        features[19] = face.reward == AMBASSADOR_REWARD
        features[20] = max(0, face.reward + 1 - ONE_ARROW)


@compiled
def _describe_locks(
    scratch: Scratch, table: State, rules: CompiledRules, option: Option, position: int
) -> None:
    """What the solo opponent would take if the turn ended after this Take."""
    features = option.features
    if position == NONE:
        features[21] = opponent_threat(scratch, table, rules) / 3
        return
    card, locks, stock = table.rows[position], table.locks[position % MAX_ROW], table.lock_stock
    unlock_after_take(table, position)
    table.rows[position] = NONE
    features[21] = opponent_threat(scratch, table, rules) / 3
    table.rows[position], table.locks[position % MAX_ROW], table.lock_stock = card, locks, stock
    features[22] = min(locks, 4) / 2
    features[23] = locks == 1


@compiled
def opponent_threat(scratch: Scratch, table: State, rules: CompiledRules) -> float:
    target = opponent_target(table, rules)
    return 0.0 if target == NONE else points_of(scratch, rules, table.rows[target])


@compiled
def list_recycles(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    for row in (WHITE, BLACK):
        best = points = reward = 0.0
        known = True
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            card = table.rows[position]
            if card != NONE:
                known &= card != UNKNOWN and not scratch.barred >> position & 1
                best = max(best, points_of(scratch, rules, card))
                points += points_of(scratch, rules, card) / rules.row_size
                reward += reward_level(rules, card) / rules.row_size
        if not known or recycle_refusal(table, rules, row) != Refusal.LEGAL:
            continue
        features = add_option(
            scratch, Family.OTHER, ActionClass.RECYCLE, step_of(Step.RECYCLE, row, 0)
        ).features
        features[6] = 1
        features[7] = row == BLACK
        features[8] = best / 3
        features[9] = points / 3
        features[10] = reward / 2
        features[11] = event_credits(table, rules, Moment.RECYCLE, NONE)
