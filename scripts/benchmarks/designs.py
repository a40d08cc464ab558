"""The designs that learning is measured on."""

import random

from projectl import Card, Deck, Rules
from projectl.model.setup import Setup, set_up
from tests.random_designs import WHOLE_RANGES, random_deck, random_setup

HELD_OUT = 2028  # no setting of the trainer was chosen on this seed's designs


def changed_rules() -> dict[str, Setup]:
    richer = Deck(
        [card.replace(points=card.points + 3 * (card.deck == "white")) for card in Deck.base()]
    )
    return {
        "no change": set_up(2),
        "free touches": set_up(2, Rules(touch_cost=0, touch_reuse=True)),
        "long end": set_up(2, Rules().replace(final_rounds=5, start_pieces="4L,4T,3L,2,1")),
        "one action": set_up(2, Rules(actions_per_turn=1)),
        "white +3": set_up(2, deck=richer),
        "six slots": set_up(2, Rules(puzzle_slots=6, masters_per_turn=3)),
    }


def drawn_at_random(seed: int = HELD_OUT, count: int = 10) -> dict[str, Setup]:
    """Each has a random deck, and from three switches to all of them drawn afresh."""
    rng = random.Random(seed)
    return {
        f"random {number}": random_setup(rng, random_deck(rng), rng.randint(3, len(WHOLE_RANGES)))
        for number in range(1, count + 1)
    }


def with_card(name: str, points: int, reward: str, shape: str, colour: str = "white") -> Setup:
    card = Card(id=name, deck=colour, points=points, reward=reward, shape=shape)
    return set_up(2, Rules.preset("revised"), Deck.base().add(card))
