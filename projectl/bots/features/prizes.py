"""Prizes: cards that pay so far above their size that it may be worth digging for them."""

from typing import Any

from projectl.bots.features.abilities import look_ahead
from projectl.bots.features.standing import points_of, reward_level
from projectl.bots.scratch import MAX_PRIZES, Scratch
from projectl.bots.simd import count_bits
from projectl.kernel.jit import compiled
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import UNKNOWN, UNSEEN, CompiledRules, State

# No printed card pays more than this line, in points and half the reward's level.
PAY_PER_CELL, BASE_PAY = 0.3, 2.5
HUNTING_ROUND = 3  # abilities are priced as they would be then


@compiled
def prizes_seen(scratch: Scratch) -> Any:
    return scratch.deck.prizes[int(scratch.sees_abilities)]


@compiled
def find_prizes(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Note each card's surplus early in a game, and the largest of each colour."""
    seen = prizes_seen(scratch)
    shuffle(table, rules, 0, 0)
    lay_out(table, rules)
    table.round_number = HUNTING_ROUND
    look_ahead(scratch, table, rules)
    for card in range(rules.n_cards):
        pay = points_of(scratch, table, rules, 0, card) + reward_level(rules, card) / 2
        usual = BASE_PAY + PAY_PER_CELL * count_bits(rules.cards[card].area)
        seen.surplus[card] = max(0.0, pay - usual)
        colour = rules.cards[card].colour
        prizes, place = seen.best[colour], seen.n_best[colour]
        if pay > usual:
            seen.n_best[colour] = min(place + 1, MAX_PRIZES)
            while place and seen.surplus[prizes[place - 1]] < seen.surplus[card]:
                if place < MAX_PRIZES:
                    prizes[place] = prizes[place - 1]
                place -= 1
            if place < MAX_PRIZES:
                prizes[place] = card


@compiled
def hidden_prizes(
    scratch: Scratch, table: State, colour: int, dealt: int
) -> tuple[int, float, float]:
    """For dealing some cards from a deck: the best prize in it, or UNKNOWN, and two surpluses.

    One is to be expected from each such deal, and the other is certain to show in the next.
    """
    seen, size, known = prizes_seen(scratch), table.deck_size[colour], table.known_below[colour]
    best, expected, certain = UNKNOWN, 0.0, 0.0
    for rank in range(seen.n_best[colour] - 1, -1, -1):
        card = seen.best[colour, rank]
        if table.whereabouts[card] == UNSEEN and size > known:
            unseen = size - known + scratch.deck.left_out[colour]
            best, expected = card, expected + seen.surplus[card] * min(dealt, size - known) / unseen
        for place in range(known):
            if table.decks[colour, place] == card:
                deals = (size - 1 - place) // dealt + 1
                best, expected = card, expected + seen.surplus[card] / deals
                certain += seen.surplus[card] * (deals == 1)
    return best, expected, certain
