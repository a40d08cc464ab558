"""Designs that put abilities to the test, for tests and benchmarks."""

from projectl import Card, Deck, Design, Rules


def on_some_cards(ability: str, **switches: object) -> Design:
    """Four white and three black cards have the ability."""
    cards = [card.replace(ability=ability * (n % 8 == 0)) for n, card in enumerate(Deck.base())]
    return Design(Rules(**switches), Deck(cards))


# Nobody wants this card but to end the game.
STOP = Card(
    id="STOP",
    deck="white",
    points=0,
    reward="1",
    shape="####/####",
    copies=6,
    ability="on take: end the game",
)

# A second Master or a fifth slot is of little use, so those two are tried where they are scarce.
OUTCOMES = {
    "points": on_some_cards("at scoring: +1 point per white card"),
    "action": on_some_cards("on complete: +2 actions"),
    "master": on_some_cards("each turn: +1 master", masters_per_turn=0),
    "slot": on_some_cards("on complete: +2 slots", puzzle_slots=1),
    "gain": on_some_cards("on complete: gain 4L or 4T"),
    "end": on_some_cards("on complete: end the game", final_rounds=0),
}
SUDDEN_END = Design(Rules(final_rounds=0), Deck.base().add(STOP))

# Without its ability, W12 is a modest card.
OVERPOWERED = Design().changed({"W12.ability": "each turn: +1 action"})

TEN_CARDS_AND_TWO_RULES = Design(deck=Deck.example()).changed(
    {
        "EBB.ability": "on complete: +1 slot",
        "house_rules": "each turn if points behind >= 5: +1 action; "
        "on complete if black and piece used <= 3: +1 point",
    }
)
