"""Firing abilities: one reader for the phrases of cards and house rules.

It pauses when a player has a choice, so where it has got to is kept on the table.
"""

from projectl.kernel.counts import count_for, passes
from projectl.kernel.credits import earn_for_event
from projectl.kernel.decks import trigger_end
from projectl.kernel.geometry import GHOST_LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.reserve import in_stock, take_piece
from projectl.kernel.state import (
    HOUSE,
    MAX_SLOTS,
    MOST_FIRINGS_NOTED,
    NONE,
    TEST,
    CompiledRules,
    Event,
    Stage,
    State,
)
from projectl.kernel.steps import Step, note
from projectl.model.abilities.terms import Effect, Moment

MOST_AT_ONCE = 999  # an outcome gives or takes no more, so that no score can overflow


@compiled
def begin_moment(table: State, rules: CompiledRules, moment: int, card: int, pieces: int) -> None:
    """Get ready to `fire` for the mover, about a card that they just took or completed, or NONE."""
    if rules.moments >> moment & 1:
        table.moment, table.subject, table.pieces_used = moment, card, pieces
        table.source, table.n_sources = NONE, 0


@compiled
def fire(table: State, rules: CompiledRules) -> None:
    """Read phrases until the moment is over, or the player has something to choose."""
    while table.stage == Stage.RESOLVING and table.moment != NONE:
        if table.source == NONE or table.phrase == rules.cards[table.source].ability.end:
            _next_source(table, rules)
            continue
        number, phrase = table.phrase, rules.phrases[table.phrase]
        table.phrase = phrase.next_clause
        if phrase.moment == table.moment:
            count = count_for(table, rules, table.seat, phrase, table.subject, table.pieces_used)
            if phrase.effect != TEST or passes(phrase, count):
                table.phrase = number + 1
            if phrase.effect != TEST:
                amount = max(-MOST_AT_ONCE, min(int(phrase.amount) * count, MOST_AT_ONCE))
                _carry_out(table, rules, number, amount)


@compiled
def _next_source(table: State, rules: CompiledRules) -> None:
    """Cards act before house rules: the card in question, or else the pile in its order."""
    if table.source == HOUSE:
        _end_moment(table, rules)
        return
    source = HOUSE
    if table.subject != NONE:
        source = table.subject if table.source == NONE else HOUSE
    while table.subject == NONE and source == HOUSE and table.n_sources < table.n_lasting:
        if table.whereabouts[table.lasting[table.n_sources]] == table.seat:
            source = table.lasting[table.n_sources]
        table.n_sources += 1
    table.source, table.phrase = source, rules.cards[source].ability.first


@compiled
def _end_moment(table: State, rules: CompiledRules) -> None:
    moment, table.moment = table.moment, NONE
    if moment == Moment.TURN:
        table.actions_left, table.stage = max(1, table.actions_left), Stage.ACTING
    elif moment == Moment.SCORING and table.seat + 1 < rules.players:
        table.seat += 1
        begin_moment(table, rules, Moment.SCORING, NONE, 0)
    elif moment == Moment.SCORING:
        table.stage = Stage.OVER


@compiled
def _carry_out(table: State, rules: CompiledRules, number: int, amount: int) -> None:
    player, effect = table.players[table.seat], rules.phrases[number].effect
    if effect == Effect.POINTS and table.moment == Moment.SCORING:
        player.scoring_points += amount
    elif effect == Effect.POINTS:
        player.points += amount
    elif effect == Effect.GAIN:
        _offer_pieces(table, rules, number)
        return
    elif table.moment == Moment.SCORING:
        return  # play is over, so the rest can do nothing
    elif effect == Effect.ACTIONS:
        table.actions_left += amount
    elif effect == Effect.MASTERS:
        table.masters_used -= amount
    elif effect == Effect.SLOTS:
        amount = max(1, min(player.slots + amount, MAX_SLOTS)) - player.slots
        player.slots += amount
    elif effect == Effect.END:
        amount = int(not table.triggered)
        trigger_end(table, rules, number)
    elif effect == Effect.AMBASSADORS:
        player.new_ambassadors += amount
        return
    elif effect == Effect.ARROWS:
        for _ in range(amount):
            earn_for_event(table, rules, Moment.UPGRADE, NONE)
        table.arrows, table.stage = amount, Stage.LEVEL_UP
        return
    if amount:
        _note_firing(table, number, amount)


@compiled
def _offer_pieces(table: State, rules: CompiledRules, number: int) -> None:
    """A move names its choice even if one shape is left. With no such move, that needs none."""
    listed = rules.phrases[number].shapes
    offer = listed & in_stock(table, 1, GHOST_LEVEL)
    drawn_blind = table.moment == Moment.TAKE and table.action == Step.DRAW
    table.offer, table.choosing = offer, number
    table.choice_is_move = table.subject == NONE or drawn_blind
    choices = offer if table.choice_is_move else listed
    if offer and choices & choices - 1:
        table.stage = Stage.REWARD
        return
    gained = NONE
    for shape in range(N_SHAPES):
        if offer >> shape & 1:
            gained = shape
    gain_chosen(table, gained)


@compiled
def gain_chosen(table: State, shape: int) -> None:
    """Hand over the piece that an ability offered; NONE if it was out of stock."""
    if shape != NONE:
        take_piece(table, table.players[table.seat], shape)
    _note_firing(table, table.choosing, shape)


@compiled
def _note_firing(table: State, number: int, amount: int) -> None:
    if table.n_events < MOST_FIRINGS_NOTED:
        table.events[table.n_events].amount = amount
        note(table, Event.FIRED, NONE if table.source == HOUSE else table.source, number)
