"""Carrying out a step. The kernel trusts its caller: check with `legal.refusal` first."""

from projectl.kernel.abilities import begin_moment, fire, gain_chosen
from projectl.kernel.credits import INSERT_COST, earn_for_event
from projectl.kernel.decks import (
    cards_in_row,
    draw_card,
    put_under_deck,
    refill,
    refill_row,
    reshuffle_completed_white,
)
from projectl.kernel.geometry import N_SHAPES, SHAPE_OF, SPLIT_COUNTS, SPLIT_SHAPE
from projectl.kernel.jit import compiled
from projectl.kernel.puzzles import (
    complete_puzzle,
    is_full,
    place_piece,
    resolve_next_puzzle,
    start_puzzle,
)
from projectl.kernel.reserve import return_piece, take_piece
from projectl.kernel.scoring import penalty
from projectl.kernel.solo import opponent_turn, unlock_after_take
from projectl.kernel.state import (
    BLACK,
    MAX_TURN_ACTIONS,
    NONE,
    WHITE,
    CompiledRules,
    Event,
    Stage,
    State,
)
from projectl.kernel.steps import Step, note, parts_of
from projectl.kernel.turns import end_turn, next_turn, open_turn
from projectl.model.abilities.terms import Moment


@compiled
def apply(table: State, rules: CompiledRules, step: int) -> None:
    """Carry out one legal step. If the table then `is_automatic`, call `proceed`."""
    kind, first, second = parts_of(step)
    if between_actions(table):
        table.n_events = 0
    if kind == Step.TOUCH:
        _touch(table, rules, first, second)
    elif kind == Step.DONE:
        _say_done(table, rules)
    elif kind == Step.INSERT:
        _insert(table, rules)
    elif kind == Step.PASS:
        end_turn(table, rules)
    elif table.stage == Stage.ACTING:
        _begin_action(table, rules, kind, first, second)
    else:
        _continue_action(table, rules, kind, first, second)
    while table.stage == Stage.RESOLVING:
        if table.moment != NONE:
            fire(table, rules)
        elif table.n_resolved < table.n_touched:
            resolve_next_puzzle(table, rules)
        else:
            _end_action(table, rules)


@compiled
def between_actions(table: State) -> bool:
    return table.stage <= Stage.OVER or (table.stage == Stage.REWARD and table.choice_is_move)


@compiled
def play_goes_on(table: State) -> bool:
    """Between actions, whether the finishing touches are still to come."""
    return table.stage == Stage.ACTING or (
        table.stage == Stage.REWARD and table.moment != Moment.SCORING
    )


@compiled
def is_automatic(table: State) -> bool:
    return table.stage >= Stage.RESHUFFLE


@compiled
def proceed(table: State, rules: CompiledRules) -> None:
    """Play a stage in which nobody has a choice.

    These pause so that a record can supply the order of a reshuffle or note how a round ended, and
    a bot can judge its turn before the solo opponent answers.
    """
    if table.stage == Stage.NEW_TURN:
        open_turn(table, rules)
    elif table.stage == Stage.OPPONENT:
        opponent_turn(table, rules)
        next_turn(table, rules)
    else:
        for row in range(WHITE, rules.n_rows, 2):
            refill_row(table, rules, row)
        _await_next_action(table, rules)


@compiled
def advance(table: State, rules: CompiledRules, step: int) -> None:
    """Carry out a step and whatever follows by itself."""
    apply(table, rules, step)
    while is_automatic(table):
        proceed(table, rules)


@compiled
def _begin_action(table: State, rules: CompiledRules, kind: int, first: int, second: int) -> None:
    player = table.players[table.seat]
    table.actions_left -= 1
    table.actions_taken += 1
    table.action = kind
    table.n_touched = table.n_resolved = 0
    table.stage = Stage.RESOLVING
    if kind == Step.TAKE:
        _take_from_row(table, rules, first)
    elif kind == Step.DRAW:
        _count_take(table, rules, first)
        _receive_card(table, rules, draw_card(table, rules, first, NONE), NONE)
    elif kind == Step.GAIN:
        take_piece(table, player, first)
        earn_for_event(table, rules, Moment.UPGRADE, NONE)
    elif kind == Step.EXCHANGE:
        return_piece(table, player, first)
        take_piece(table, player, second)
        earn_for_event(table, rules, Moment.UPGRADE, NONE)
    elif kind == Step.PLACE:
        _place(table, rules, first, second)
    elif kind == Step.RECYCLE:
        table.recycled_row = first
        table.stage = Stage.RETURNING
        earn_for_event(table, rules, Moment.RECYCLE, NONE)
    else:
        table.stage = Stage.PLACING
        if kind == Step.MASTER:
            table.masters_used += 1
        elif kind == Step.AMBASSADOR:
            player.ambassadors -= 1
        else:
            _split_ghost(table, second)


@compiled
def _continue_action(
    table: State, rules: CompiledRules, kind: int, first: int, second: int
) -> None:
    player = table.players[table.seat]
    if kind == Step.ADD:
        _place(table, rules, first, second)
        if table.action == Step.GHOST:
            table.split_pieces[SHAPE_OF[second]] -= 1
        else:
            earn_for_event(table, rules, Moment.MASTER, NONE)
        return
    if kind == Step.RETURN:
        put_under_deck(table, first)
        if cards_in_row(table, rules, table.recycled_row) > 0:
            return
        refill_row(table, rules, table.recycled_row)
    elif kind == Step.REWARD and table.choosing != NONE:
        gain_chosen(table, first)
    elif kind == Step.REWARD:
        take_piece(table, player, first)
        note(table, Event.REWARDED, table.rewarding, first)
    elif kind == Step.LEVEL_UP:
        return_piece(table, player, first)
        take_piece(table, player, second)
        table.arrows -= 1
        if table.arrows > 0:
            return
    table.stage = Stage.RESOLVING


@compiled
def _end_action(table: State, rules: CompiledRules) -> None:
    white_is_due = rules.endless_white and table.deck_size[WHITE] == 0
    if white_is_due and reshuffle_completed_white(table, rules):
        table.stage = Stage.RESHUFFLE
    else:
        _await_next_action(table, rules)


@compiled
def _await_next_action(table: State, rules: CompiledRules) -> None:
    table.stage, table.actions_left = Stage.ACTING, max(0, table.actions_left)
    if table.actions_taken >= MAX_TURN_ACTIONS:
        if table.actions_left:
            note(table, Event.STOPPED, NONE, NONE)
        end_turn(table, rules)
    elif table.actions_left == 0 and table.players[table.seat].credits < INSERT_COST:
        end_turn(table, rules)


@compiled
def _take_from_row(table: State, rules: CompiledRules, position: int) -> None:
    card = table.rows[position]
    _count_take(table, rules, rules.cards[card].colour)
    _receive_card(table, rules, card, position)
    table.rows[position] = NONE
    if rules.solo:
        unlock_after_take(table, position)
    refill(table, rules, position)


@compiled
def _count_take(table: State, rules: CompiledRules, colour: int) -> None:
    """Called before any card is drawn, so the triggering Take is not held against the limit."""
    if colour == BLACK and table.triggered:
        table.black_takes += 1
    earn_for_event(table, rules, Moment.TAKE, NONE)


@compiled
def _receive_card(table: State, rules: CompiledRules, card: int, position: int) -> None:
    start_puzzle(table.players[table.seat], rules, card)
    note(table, Event.TAKEN, card, position)
    begin_moment(table, rules, Moment.TAKE, card, 0)


@compiled
def _place(table: State, rules: CompiledRules, slot: int, placement: int) -> None:
    place_piece(table, slot, placement)
    table.touched[table.n_touched] = slot
    table.n_touched += 1
    earn_for_event(table, rules, Moment.PLACE, SHAPE_OF[placement])


@compiled
def _split_ghost(table: State, split: int) -> None:
    player = table.players[table.seat]
    return_piece(table, player, SPLIT_SHAPE[split])
    for shape in range(N_SHAPES):
        table.split_pieces[shape] = SPLIT_COUNTS[split, shape]
        for _ in range(SPLIT_COUNTS[split, shape]):
            take_piece(table, player, shape)


@compiled
def _insert(table: State, rules: CompiledRules) -> None:
    table.players[table.seat].credits -= INSERT_COST
    table.bank += INSERT_COST
    table.actions_left += 1
    earn_for_event(table, rules, Moment.INSERT, NONE)


@compiled
def _touch(table: State, rules: CompiledRules, slot: int, placement: int) -> None:
    player = table.players[table.seat]
    place_piece(table, slot, placement)
    player.touches += 1
    if rules.touch_cost > 0 and player.credits > 0:
        player.credits -= 1
        table.bank += 1
        note(table, Event.SPENT, NONE, NONE)
    else:
        player.touch_points += rules.touch_cost
    if rules.touch_reuse and is_full(player, slot):
        complete_puzzle(table, rules, slot)


@compiled
def _say_done(table: State, rules: CompiledRules) -> None:
    player = table.players[table.seat]
    for slot in range(rules.puzzle_slots):
        if is_full(player, slot):
            complete_puzzle(table, rules, slot)
        elif penalty(player, rules, slot):
            note(table, Event.PENALISED, player.puzzles[slot].card, penalty(player, rules, slot))
    player.finished = True
    if table.seat + 1 < rules.players:
        table.seat += 1
    elif rules.moments >> Moment.SCORING & 1:
        table.seat, table.stage = 0, Stage.RESOLVING
        begin_moment(table, rules, Moment.SCORING, NONE, 0)
    else:
        table.stage = Stage.OVER
