"""Decks and rows: shuffling, drawing, refilling and recycling."""

from typing import Any

from projectl.kernel.chance import mix
from projectl.kernel.jit import compiled
from projectl.kernel.state import (
    BLACK,
    IN_PLAY,
    MAX_ROW,
    NONE,
    UNSEEN,
    WHITE,
    CompiledRules,
    Event,
    State,
)
from projectl.kernel.steps import note


@compiled
def insert_by_hash(pile: Any, size: int, number: int, faces: Any, key: int) -> None:
    """Add a card or tile to a pile that is ordered by a hash of `key` and each one's id.

    Two designs therefore deal the cards that they share in the same order.
    """
    rank = mix(key, faces[number].key)
    low, high = 0, size
    while low < high:
        middle = (low + high) >> 1
        if mix(key, faces[pile[middle]].key) < rank:
            low = middle + 1
        else:
            high = middle
    for place in range(size, low, -1):
        pile[place] = pile[place - 1]
    pile[low] = number


@compiled
def colour_for_row(table: State, rules: CompiledRules, row: int) -> int:
    """The deck that feeds a row. The solo deck is the white cards on top of the black."""
    if rules.solo:
        return WHITE if table.deck_size[WHITE] > 0 else BLACK
    return row % 2


@compiled
def draw_card(table: State, rules: CompiledRules, colour: int, position: int) -> int:
    """Turn up the top card of a deck. Emptying the black deck triggers the end."""
    table.deck_size[colour] -= 1
    left = table.deck_size[colour]
    card = table.decks[colour, left]
    table.known_below[colour] = min(table.known_below[colour], left)
    table.whereabouts[card] = IN_PLAY
    note(table, Event.REVEALED, card, position)
    if colour == BLACK and left == 0:
        trigger_end(table, rules, NONE)
    return card


@compiled
def trigger_end(table: State, rules: CompiledRules, phrase: int) -> None:
    if not table.triggered:
        table.triggered = True
        table.last_round = table.round_number + rules.final_rounds
        note(table, Event.TRIGGERED, NONE, phrase)


@compiled
def refill(table: State, rules: CompiledRules, position: int) -> None:
    """Fill a position if it is empty and its deck is not."""
    colour = colour_for_row(table, rules, position // MAX_ROW)
    if table.rows[position] == NONE and table.deck_size[colour] > 0:
        table.rows[position] = draw_card(table, rules, colour, position)


@compiled
def refill_row(table: State, rules: CompiledRules, row: int) -> None:
    for place in range(rules.row_size):
        refill(table, rules, row * MAX_ROW + place)


@compiled
def cards_in_row(table: State, rules: CompiledRules, row: int) -> int:
    count = 0
    for place in range(rules.row_size):
        count += table.rows[row * MAX_ROW + place] != NONE
    return count


@compiled
def put_under_deck(table: State, position: int) -> None:
    colour = position // MAX_ROW % 2
    for place in range(table.deck_size[colour], 0, -1):
        table.decks[colour, place] = table.decks[colour, place - 1]
    table.decks[colour, 0] = table.rows[position]
    table.deck_size[colour] += 1
    table.known_below[colour] += 1
    note(table, Event.RECYCLED, table.rows[position], position)
    table.rows[position] = NONE


@compiled
def reshuffle_completed_white(table: State, rules: CompiledRules) -> bool:
    """Endless White: make a new deck of every pile's white cards, if there are any."""
    table.shuffle_key = mix(table.shuffle_key, 0)
    size = 0
    for card in range(rules.n_cards):
        if table.whereabouts[card] >= 0 and rules.cards[card].colour == WHITE:
            insert_by_hash(table.decks[WHITE], size, card, rules.cards, table.shuffle_key)
            table.whereabouts[card] = UNSEEN
            size += 1
    table.deck_size[WHITE] = size
    for seat in range(rules.players):
        table.players[seat].in_pile[WHITE] = 0
    kept = 0
    for index in range(table.n_lasting):
        table.lasting[kept] = table.lasting[index]
        kept += rules.cards[table.lasting[index]].colour == BLACK
    table.n_lasting = kept
    if size:
        note(table, Event.RESHUFFLED, NONE, size)
    return size > 0
