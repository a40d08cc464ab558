"""What an ability is likely to give a seat in the rest of a game, read from its phrases.

The rates and prices are rules of thumb, from printed games. Learning corrects them.
"""

from typing import Any

import numpy as np

from projectl.bots.scratch import AT_ONCE, Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.bags import lowest_bit
from projectl.kernel.counts import count_for
from projectl.kernel.geometry import GHOST_LEVEL, LEVEL, N_BASE_SHAPES, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.reserve import in_stock
from projectl.kernel.state import BLACK, NONE, TEST, WHITE, CompiledRules, State
from projectl.kernel.turns import place_in_round
from projectl.model.abilities.terms import Count, Effect, Moment

# The least and the most that each count is likely to grow in a round. Pieces are of all shapes.
_GROWTH = {
    Count.CARDS: (0.8, 1.3),
    Count.WHITE_CARDS: (0.3, 0.7),
    Count.BLACK_CARDS: (0.4, 0.8),
    Count.UNFINISHED: (-0.7, 0.3),
    Count.PIECES: (0.6, 1.2),
    Count.DIFFERENT: (0.3, 0.7),
    Count.POINTS: (2.0, 3.5),
    Count.BEHIND: (-1.2, 0.8),
    Count.ROUND: (1.0, 1.0),
}
GROWTH = np.array([_GROWTH.get(count, (0, 0)) for count in Count])

# Prices in points, near those with which `quick` does best against `quick/blind`.
ACTION, ACTION_EACH_TURN = 1.0, 0.5
FIRST_MASTER, FURTHER_MASTER = 0.8, 0.08
# These are for each round that is left. Slots are worth less and less, and little from the fifth.
PIECE_LEVEL, FOURTH_SLOT, FIFTH_SLOT = 0.05, 0.17, 0.01
MOST_USED = 8  # more actions, Masters or slots at once are of no further use
DECIDED = 6.0  # the most that ending the game can be worth
POINTS_A_TURN = 2.0
PENDING = (0.2, 0.5)  # of unfinished puzzles' points will be scored, without a final round or with


@compiled
def forecast(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    seat: int,
    source: int,
    moments: int,
    card: int,
    pieces: int,
    wait: float,
) -> float:
    """The points that `source`'s clauses for these moments are worth; adds to `scratch.gives`.

    `card` is to be completed with `pieces`, in `wait` rounds. For a pile it is NONE, and what one
    more card or piece would add is noted in the seat's outlook.
    """
    ability, rounds = rules.cards[source].ability, scratch.rounds_to_come
    worth, chance = 0.0, 1.0
    for number in range(ability.first, ability.end):
        phrase = rules.phrases[number]
        moment, effect = phrase.moment, phrase.effect
        if chance > 0 and moments >> moment & 1:
            first = 0.0 if moment == Moment.TAKE else rounds if moment == Moment.SCORING else wait
            last = rounds if moment == Moment.TURN else first
            low, high = _likely_count(table, rules, seat, phrase, card, pieces, first, last)
            if effect == TEST:
                passing = min(high, phrase.highest) - max(low, phrase.lowest) + 1
                chance *= max(0.0, passing) / (high - low + 1)
            elif effect == Effect.POINTS or (effect <= Effect.END and moment != Moment.SCORING):
                times = chance * (last - first if moment == Moment.TURN else 1.0)
                when = (first + last) / 2
                amount, price = _priced(scratch, table, rules, seat, phrase, card, when)
                each = amount * (low + high) / 2
                if effect != Effect.POINTS:
                    each = max(-MOST_USED, min(each, MOST_USED))
                given = min(times, 1.0) * each if effect == Effect.END else times * each
                scratch.gives[effect] += given
                scratch.gives[AT_ONCE] += given * price * (moment == lowest_bit(moments))
                # Told as points, an ending makes `quick` play worse: see `urge_to_end`.
                worth += given * price * (effect != Effect.END)
                if card == NONE:
                    _note_margin(scratch.outlooks[seat], phrase, times * amount * price)
        if number + 1 == phrase.next_clause:
            chance = 1.0
    return worth


@compiled
def _likely_count(
    table: State,
    rules: CompiledRules,
    seat: int,
    phrase: Any,
    card: int,
    pieces: int,
    first: float,
    last: float,
) -> tuple[float, float]:
    """The range of a phrase's count, from `first` to `last` rounds from now."""
    counted, completes = phrase.counted, phrase.moment == Moment.COMPLETE
    subject = card if phrase.moment <= Moment.COMPLETE else NONE
    now = count_for(table, rules, seat, phrase, subject, pieces * completes)
    if card != NONE and phrase.moment != Moment.TAKE:
        face = rules.cards[card]
        now += counted == Count.CARDS or counted == Count.WHITE_CARDS + face.colour
        now += face.points * (counted == Count.POINTS)
    share = min(1.0, count_bits(phrase.shapes) / N_BASE_SHAPES) if phrase.shapes else 1.0
    least, most = GROWTH[counted, 0] * share, GROWTH[counted, 1] * share
    return max(min(now, 0), now + min(least * first, least * last)), now + most * last


@compiled
def _priced(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    seat: int,
    phrase: Any,
    card: int,
    when: float,
) -> tuple[float, float]:
    """How much an outcome gives, and what each is worth in the deck's own points."""
    effect, amount, left = phrase.effect, float(phrase.amount), scratch.rounds_to_come - when
    price = ACTION_EACH_TURN if phrase.moment == Moment.TURN else ACTION
    if effect == Effect.POINTS:
        return amount, 1.0
    if effect == Effect.MASTERS:
        price = FIRST_MASTER if rules.masters_per_turn + min(amount, 0) < 1 else FURTHER_MASTER
    elif effect == Effect.SLOTS:
        middle_slot = table.players[seat].slots + (amount + 1) / 2
        price = left * max(FIFTH_SLOT, FOURTH_SLOT * min(5 - middle_slot, 3))
    elif effect == Effect.GAIN:
        amount, price = 0.0, PIECE_LEVEL * left
        offer = phrase.shapes & in_stock(table, 1, GHOST_LEVEL)
        for shape in range(N_SHAPES):
            amount = max(amount, LEVEL[shape] * (offer >> shape & 1))
    elif effect == Effect.END:
        # An end that is on its way whatever the seat does is no gain or loss to it.
        amount = 0.0 if card == NONE or table.triggered else 1.0
        price = _worth_of_ending(scratch, table, rules, seat, left) if amount else 0.0
    return amount, price / scratch.deck.per_point


@compiled
def _worth_of_ending(
    scratch: Scratch, table: State, rules: CompiledRules, seat: int, left: float
) -> float:
    """A lead counts for more, for better or worse, the less time there is to overturn it."""
    own, best = 0.0, table.opponent_points * scratch.deck.per_point if rules.solo else -1e9
    mover, pending = place_in_round(table, rules, table.seat), PENDING[int(rules.final_rounds > 0)]
    for other in range(rules.players):
        player, place = table.players[other], place_in_round(table, rules, other)
        points = float(player.points)
        for slot in range(rules.puzzle_slots):
            card = player.puzzles[slot].card
            points += pending * rules.cards[card].points if card != NONE else 0.0
        # As things will stand when everyone has played this round.
        turn = (table.actions_left - 1) / rules.actions_per_turn if place == mover else 1.0
        pace = min(table.round_number / 3, POINTS_A_TURN) * (place >= mover)
        points = points * scratch.deck.per_point + pace * turn
        own, best = (points, best) if other == seat else (own, max(best, points))
    haste = np.sqrt((max(left, rules.final_rounds) + 0.5) / (rules.final_rounds + 0.5)) - 1
    return max(-DECIDED, min((own - best) * haste, DECIDED))


@compiled
def _note_margin(outlook: Any, phrase: Any, worth: float) -> None:
    counted = phrase.counted
    for colour in (WHITE, BLACK):
        if counted == Count.CARDS or counted == Count.WHITE_CARDS + colour:
            outlook.per_card[colour] += worth
    if counted == Count.PIECES or counted == Count.DIFFERENT:
        for shape in range(N_SHAPES):
            if phrase.shapes >> shape & 1:
                outlook.per_piece[shape] += worth * (counted == Count.PIECES)
                outlook.per_shape[shape] += worth * (counted == Count.DIFFERENT)
