"""Prizes: cards that pay so far above their size that it may be worth digging for them."""

from projectl.bots.features.standing import points_of, reward_level
from projectl.bots.scratch import MAX_PRIZES, Scratch
from projectl.bots.simd import count_bits
from projectl.kernel.jit import compiled
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import UNKNOWN, UNSEEN, CompiledRules, State

# No printed card pays more than this line, in points and half the reward's level.
PAY_PER_CELL, BASE_PAY = 0.3, 2.5


@compiled
def find_prizes(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Note each card's surplus at the start of a game, and the largest of each colour."""
    deck = scratch.deck
    shuffle(table, rules, 0, 0)
    lay_out(table, rules)
    for card in range(rules.n_cards):
        pay = points_of(scratch, table, rules, 0, card) + reward_level(rules, card) / 2
        usual = BASE_PAY + PAY_PER_CELL * count_bits(rules.cards[card].area)
        deck.surplus[card] = max(0.0, pay - usual)
        colour = rules.cards[card].colour
        prizes, place = deck.prizes[colour], deck.n_prizes[colour]
        if pay > usual:
            deck.n_prizes[colour] = min(place + 1, MAX_PRIZES)
            while place and deck.surplus[prizes[place - 1]] < deck.surplus[card]:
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
    deck, size, known = scratch.deck, table.deck_size[colour], table.known_below[colour]
    best, expected, certain = UNKNOWN, 0.0, 0.0
    for rank in range(deck.n_prizes[colour] - 1, -1, -1):
        card = deck.prizes[colour, rank]
        if table.whereabouts[card] == UNSEEN and size > known:
            unseen = size - known + deck.left_out[colour]
            best, expected = card, expected + deck.surplus[card] * min(dealt, size - known) / unseen
        for place in range(known):
            if table.decks[colour, place] == card:
                deals = (size - 1 - place) // dealt + 1
                best, expected = card, expected + deck.surplus[card] / deals
                certain += deck.surplus[card] * (deals == 1)
    return best, expected, certain
