"""Hidden information: blanking out what a player cannot see, and guessing it afresh."""

from typing import Any

import numpy as np

from projectl.kernel.chance import mix
from projectl.kernel.credits import FACE_DOWN_TILES
from projectl.kernel.decks import colour_for_row
from projectl.kernel.jit import compiled
from projectl.kernel.state import (
    BLACK,
    CARD_NUMBERS,
    IN_PLAY,
    MAX_ROW,
    NONE,
    UNKNOWN,
    UNSEEN,
    WHITE,
    CompiledRules,
    State,
)


@compiled
def conceal(table: State, rules: CompiledRules) -> None:
    """Leave only what everyone at the table has seen."""
    table.shuffle_key = 0
    for round_index in range(FACE_DOWN_TILES):
        table.tiles[round_index] = NONE
    for colour in (WHITE, BLACK):
        # Past the top of the deck lie stale entries, among them the left-out cards.
        for place in range(table.known_below[colour], rules.n_cards):
            table.decks[colour, place] = UNKNOWN


@compiled
def deal_unknown(table: State, rules: CompiledRules, key: int) -> None:
    """Replace each UNKNOWN card in the decks and rows with a random unseen one."""
    table.shuffle_key = mix(key, 0)
    unseen = np.empty(CARD_NUMBERS, np.int16)
    for colour in (WHITE, BLACK):
        count = 0
        for card in range(rules.n_cards):
            if table.whereabouts[card] == UNSEEN and rules.cards[card].colour == colour:
                # Fisher-Yates, inside out.
                key = mix(key, card)
                swap = key % (count + 1)
                unseen[count] = unseen[swap]
                unseen[swap] = card
                count += 1
        if rules.has_certain:
            _include_certain(table, rules, colour, unseen[:count], key)
        for place in range(table.deck_size[colour] - 1, -1, -1):
            if table.decks[colour, place] == UNKNOWN and count > 0:
                count -= 1
                table.decks[colour, place] = unseen[count]
        for position in range(rules.n_rows * MAX_ROW):
            fed = colour_for_row(table, rules, position // MAX_ROW) == colour
            if table.rows[position] == UNKNOWN and fed and count > 0:
                count -= 1
                table.rows[position] = unseen[count]
                table.whereabouts[unseen[count]] = IN_PLAY


@compiled
def _include_certain(
    table: State, rules: CompiledRules, colour: int, unseen: Any, key: int
) -> None:
    """Cards are dealt from the end of `unseen`, so move those that are in every game there."""
    dealt = 0
    for place in range(table.deck_size[colour]):
        dealt += table.decks[colour, place] == UNKNOWN
    for position in range(rules.n_rows * MAX_ROW):
        fed = colour_for_row(table, rules, position // MAX_ROW) == colour
        dealt += fed and table.rows[position] == UNKNOWN
    left_out = len(unseen) - int(dealt)
    for place in range(left_out):
        start = mix(key, -1 - place) % max(int(dealt), 1)
        for tried in range(dealt if rules.cards[unseen[place]].certain else 0):
            other = left_out + (start + tried) % dealt
            if not rules.cards[unseen[other]].certain:
                unseen[place], unseen[other] = unseen[other], unseen[place]
                break
