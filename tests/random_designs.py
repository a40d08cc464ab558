"""Decks and rules drawn at random: for tests, for benchmarks, and for fitting the shipped bots."""

import random
from contextlib import suppress

from projectl import Card, Deck, ProjectLError, Rules
from projectl.model.rules import PRESETS
from projectl.model.setup import Setup, set_up
from projectl.model.shapes import BASE_SHAPES, SIDE, drawing_of, mask_of_points

WHOLE_RANGES = {
    "blind_take": [False, True],
    "recycle": [False, True],
    "exchange_down": range(5),
    "exchange_skip": range(3),
    "gain_substitute": [False, True],
    "may_pass": [False, True],
    "endgame_black_limit": [None, *range(11)],
    "unfinished_penalty": [False, True],
    "pieces_per_shape": range(1, 100),
    "black_cards": range(2, 25),
    "reward_substitute": [False, True],
    "touch_reuse": [False, True],
    "tie_break": [False, True],
    "actions_per_turn": range(1, 11),
    "puzzle_slots": range(1, 9),
    "row_size": range(1, 9),
    "masters_per_turn": range(11),
    "final_rounds": range(6),
    "touch_cost": range(11),
}


def grown_area(size: int, rng: random.Random) -> int:
    """Grow from the centre, favouring snug cells so that areas look like printed ones."""
    area = {(2, 2)}
    while len(area) < size:
        touching = {
            (row, column): sum(abs(row - r) + abs(column - c) == 1 for r, c in area)
            for row in range(SIDE)
            for column in range(SIDE)
            if (row, column) not in area
        }
        area |= set(rng.choices(list(touching), [n**3 for n in touching.values()]))
    return mask_of_points(area)


def random_deck(rng: random.Random) -> Deck:
    """Cards that loosely follow the printed curve, with a few bargains and duds."""

    def card(colour: str, number: int, size: int) -> Card:
        points = max(0, round(size / 3.2 - 0.5 * (colour == "white") + rng.gauss(0, 0.7)))
        if rng.random() < 0.08:
            points = rng.choice([0, 0, 5, 6, 9])
        return Card.model_validate(
            {
                "id": f"{colour[0]}{number}",
                "deck": colour,
                "points": points,
                "reward": rng.choice(BASE_SHAPES),
                "shape": drawing_of(grown_area(size, rng)),
            }
        )

    sizes = [rng.randint(2, 8) for _ in range(31)] + [rng.randint(9, 16)]
    white = [card("white", number, size) for number, size in enumerate(sizes, 1)]
    return Deck([*white, *(card("black", number, rng.randint(8, 16)) for number in range(1, 25))])


def random_setup(
    rng: random.Random, deck: Deck | None, changes: int, players: int = 2, **fixed: object
) -> Setup:
    """A preset with some of its switches drawn from their whole ranges."""
    while True:
        names = rng.sample(list(WHOLE_RANGES), changes)
        switches: dict[str, object] = {name: rng.choice(WHOLE_RANGES[name]) for name in names}
        if rng.random() < changes / len(WHOLE_RANGES):
            switches["start_pieces"] = rng.choices(BASE_SHAPES, k=rng.randint(0, 6))
        with suppress(ProjectLError):
            rules = Rules.preset(rng.choice(list(PRESETS)), **switches | fixed)
            return set_up(players, rules, deck)


# The kinds that designers write; `random_sentences` has the wild ones. {} is a small number.
CARD_ABILITIES = [
    *("on complete: +{} actions", "on take: -1 action", "on take: +1 action", "on take: gain 2"),
    *("on complete: gain 3L or 4T", "on complete: -{} points", "on take: +{} points"),
    *("on complete: +1 master", "each turn: +1 master", "each turn: -1 master"),
    *("on complete: +1 slot", "on complete: -1 slot", "on complete: end the game"),
    *("each turn: +1 action", "each turn: gain 1", "each turn if round >= 5: +1 point"),
    *("at scoring: +1 point per white card", "at scoring: +{} points per 4T"),
    *("at scoring: +1 point per different shape", "at scoring if black card >= 4: +{} points"),
    *("no level 1; on complete: +1 point per piece used", "all different", "at most 4 pieces"),
]
HOUSE_RULES = [
    "each turn if round = 1 and first seat: -1 action",
    "each turn if points behind >= 5: +1 action",
    "each turn if points >= 15: end the game",
    "on complete if black and piece used <= 3: +1 point",
    "at scoring: +1 point per level 4 piece",
    "at scoring: -{} points per unfinished card",
]


def random_abilities(rng: random.Random, deck: Deck | None = None) -> tuple[Deck, str]:
    """A deck in which some cards have an ability, and up to two house rules."""
    share, few = rng.uniform(0.08, 0.3), rng.sample(CARD_ABILITIES, rng.randint(2, 10))
    cards = [
        card.replace(ability=rng.choice(few).format(rng.randint(1, 3)) * (rng.random() < share))
        for card in deck or Deck.base()
    ]
    house_rules = "; ".join(rng.sample(HOUSE_RULES, rng.choice((0, 0, 1, 2))))
    return Deck(cards), house_rules.format(rng.randint(1, 2))
