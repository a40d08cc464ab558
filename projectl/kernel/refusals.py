"""Why a step is not allowed. Each function returns `Refusal.LEGAL` or the rule that it breaks."""

from enum import IntEnum

from projectl.kernel.credits import INSERT_COST
from projectl.kernel.decks import cards_in_row, colour_for_row
from projectl.kernel.geometry import (
    CELLS_OF,
    GHOST_LEVEL,
    N_SHAPES,
    SHAPE_OF,
    SPLIT_COUNTS,
    SPLIT_SHAPE,
    TOP_LEVEL,
)
from projectl.kernel.jit import compiled
from projectl.kernel.reserve import exchange_offer, gain_offer
from projectl.kernel.state import (
    BLACK,
    MAX_ROW,
    NONE,
    UNKNOWN,
    WHITE,
    CompiledRules,
    Puzzle,
    Stage,
    State,
)
from projectl.kernel.steps import Step, parts_of


class Refusal(IntEnum):
    LEGAL = 0
    GAME_OVER = 1
    WRONG_STAGE = 2
    NO_ACTIONS_LEFT = 3
    NO_CARD_THERE = 4
    SLOTS_FULL = 5
    BLACK_LIMIT = 6
    OTHER_SIDE = 7
    WHITE_MARKER_ONLY = 8
    NO_BLIND_TAKE = 9
    DECK_EMPTY = 10
    NOT_ON_TOP = 11
    NO_RECYCLE = 12
    NOT_ON_OFFER = 13
    NOT_IN_SUPPLY = 14
    NOT_YOUR_PUZZLE = 15
    DOES_NOT_FIT = 16
    ONE_PIECE_PER_PUZZLE = 17
    NOT_FROM_SPLIT = 18
    MASTER_USED = 19
    NO_AMBASSADOR = 20
    NOTHING_PLACED = 21
    SPLIT_OUT_OF_STOCK = 22
    NO_CREDITS = 23
    MUST_ACT = 24
    BARRED_SHAPE = 25
    TOO_MANY_PIECES = 26
    SHAPE_USED = 27


@compiled
def step_refusal(table: State, rules: CompiledRules, step: int) -> Refusal:
    """Every rule but the one on passing, which needs the list of other actions: see `legal`."""
    kind, first, second = parts_of(step)
    stage = table.stage
    if stage == Stage.OVER:
        return Refusal.GAME_OVER
    if stage == Stage.ACTING:
        return _action_refusal(table, rules, kind, first, second)
    if stage == Stage.TOUCHING and kind == Step.TOUCH:
        return _placement_refusal(table, rules, first, second)
    if stage == Stage.TOUCHING and kind == Step.DONE:
        return Refusal.LEGAL
    if stage == Stage.PLACING and kind == Step.ADD:
        return _addition_refusal(table, rules, first, second)
    if stage == Stage.PLACING and kind == Step.FINISH:
        placed_enough = table.n_touched > 0 or table.action == Step.GHOST
        return Refusal.LEGAL if placed_enough else Refusal.NOTHING_PLACED
    if stage == Stage.RETURNING and kind == Step.RETURN:
        in_row = first // MAX_ROW == table.recycled_row and table.rows[first] != NONE
        return Refusal.LEGAL if in_row else Refusal.NO_CARD_THERE
    if stage == Stage.REWARD and kind == Step.REWARD:
        return _offer_refusal(table.offer, first)
    if stage == Stage.LEVEL_UP and kind == Step.LEVEL_UP:
        return _exchange_refusal(table, rules, first, second, GHOST_LEVEL)
    if stage == Stage.LEVEL_UP and kind == Step.FINISH:
        return Refusal.LEGAL
    return Refusal.WRONG_STAGE


@compiled
def _action_refusal(
    table: State, rules: CompiledRules, kind: int, first: int, second: int
) -> Refusal:
    player = table.players[table.seat]
    if kind == Step.TOUCH or kind == Step.DONE or kind >= Step.ADD:
        return Refusal.WRONG_STAGE
    if kind == Step.PASS:
        return Refusal.LEGAL
    if kind == Step.INSERT:
        return Refusal.LEGAL if player.credits >= INSERT_COST else Refusal.NO_CREDITS
    if table.actions_left == 0:
        return Refusal.NO_ACTIONS_LEFT
    if kind == Step.TAKE:
        return take_refusal(table, rules, first)
    if kind == Step.DRAW:
        return draw_refusal(table, rules, first)
    if kind == Step.GAIN:
        return _offer_refusal(gain_offer(table, rules), first)
    if kind == Step.EXCHANGE:
        return _exchange_refusal(table, rules, first, second, TOP_LEVEL)
    if kind == Step.PLACE:
        return _placement_refusal(table, rules, first, second)
    if kind == Step.MASTER:
        return Refusal.LEGAL if may_master(table, rules) else Refusal.MASTER_USED
    if kind == Step.AMBASSADOR:
        return Refusal.LEGAL if player.ambassadors > 0 else Refusal.NO_AMBASSADOR
    if kind == Step.RECYCLE:
        return recycle_refusal(table, rules, first)
    return ghost_refusal(table, second)


@compiled
def may_master(table: State, rules: CompiledRules) -> bool:
    return table.masters_used < rules.masters_per_turn


@compiled
def take_refusal(table: State, rules: CompiledRules, position: int) -> Refusal:
    card = table.rows[position]
    if card in (NONE, UNKNOWN):
        return Refusal.NO_CARD_THERE
    if rules.line_clear and position // MAX_ROW // 2 != table.side:
        return Refusal.OTHER_SIDE
    return _room_refusal(table, rules, rules.cards[card].colour)


@compiled
def draw_refusal(table: State, rules: CompiledRules, colour: int) -> Refusal:
    if not rules.blind_take:
        return Refusal.NO_BLIND_TAKE
    if table.side != WHITE:
        return Refusal.WHITE_MARKER_ONLY
    if table.deck_size[colour] == 0:
        return Refusal.DECK_EMPTY
    if rules.solo and colour != colour_for_row(table, rules, 0):
        return Refusal.NOT_ON_TOP
    return _room_refusal(table, rules, colour)


@compiled
def _room_refusal(table: State, rules: CompiledRules, colour: int) -> Refusal:
    if table.players[table.seat].n_puzzles >= table.players[table.seat].slots:
        return Refusal.SLOTS_FULL
    limited = table.triggered and rules.endgame_black_limit != NONE
    if colour == BLACK and limited and table.black_takes >= rules.endgame_black_limit:
        return Refusal.BLACK_LIMIT
    return Refusal.LEGAL


@compiled
def recycle_refusal(table: State, rules: CompiledRules, row: int) -> Refusal:
    if not rules.recycle:
        return Refusal.NO_RECYCLE
    if table.side != WHITE or row > BLACK:
        return Refusal.WHITE_MARKER_ONLY
    return Refusal.LEGAL if cards_in_row(table, rules, row) else Refusal.NO_CARD_THERE


@compiled
def ghost_refusal(table: State, split: int) -> Refusal:
    if table.players[table.seat].supply[SPLIT_SHAPE[split]] == 0:
        return Refusal.NOT_IN_SUPPLY
    for shape in range(N_SHAPES):
        if table.reserve[shape] < SPLIT_COUNTS[split, shape]:
            return Refusal.SPLIT_OUT_OF_STOCK
    return Refusal.LEGAL


@compiled
def _offer_refusal(offer: int, shape: int) -> Refusal:
    return Refusal.LEGAL if offer >> shape & 1 else Refusal.NOT_ON_OFFER


@compiled
def _exchange_refusal(
    table: State, rules: CompiledRules, given: int, taken: int, top: int
) -> Refusal:
    if table.players[table.seat].supply[given] == 0:
        return Refusal.NOT_IN_SUPPLY
    return _offer_refusal(exchange_offer(table, rules, given, top), taken)


@compiled
def _placement_refusal(table: State, rules: CompiledRules, slot: int, placement: int) -> Refusal:
    player = table.players[table.seat]
    if player.puzzles[slot].card == NONE:
        return Refusal.NOT_YOUR_PUZZLE
    if player.supply[SHAPE_OF[placement]] == 0:
        return Refusal.NOT_IN_SUPPLY
    if CELLS_OF[placement] & ~player.puzzles[slot].open:
        return Refusal.DOES_NOT_FIT
    if rules.cards[player.puzzles[slot].card].limited:
        return limit_refusal(rules, player.puzzles[slot], placement)
    return Refusal.LEGAL


@compiled
def limit_refusal(rules: CompiledRules, puzzle: Puzzle, placement: int) -> Refusal:
    limits, shape = rules.limits[puzzle.card], SHAPE_OF[placement]
    if puzzle.n_pieces >= limits.most_pieces:
        return Refusal.TOO_MANY_PIECES
    if CELLS_OF[placement] & limits.barred[shape]:
        return Refusal.BARRED_SHAPE
    for earlier in range(puzzle.n_pieces if limits.all_different else 0):
        if SHAPE_OF[puzzle.pieces[earlier]] == shape:
            return Refusal.SHAPE_USED
    return Refusal.LEGAL


@compiled
def _addition_refusal(table: State, rules: CompiledRules, slot: int, placement: int) -> Refusal:
    for earlier in range(table.n_touched):
        if table.touched[earlier] == slot:
            return Refusal.ONE_PIECE_PER_PUZZLE
    if table.action == Step.GHOST and table.split_pieces[SHAPE_OF[placement]] == 0:
        return Refusal.NOT_FROM_SPLIT
    return _placement_refusal(table, rules, slot, placement)
