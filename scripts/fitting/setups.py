"""The games that bots learn from: mostly the printed one, and enough others to adapt."""

import random

from projectl import Card, Deck, Rules
from projectl.model.rules import PRESETS, SOLO_LOCKS
from projectl.model.setup import Setup, set_up
from projectl.model.shapes import BASE_SHAPES, SIDE, drawing_of, mask_of_points

ROUND_LIMIT = 30  # an unfitted bot would wander for much longer
SWITCHES = {
    "actions_per_turn": [2, 4, 5],
    "puzzle_slots": [2, 3, 5],
    "row_size": [2, 3, 5],
    "masters_per_turn": [0, 2],
    "final_rounds": [0, 2],
    "touch_cost": [0, 2, 3],
    "touch_reuse": [True],
    "pieces_per_shape": [5, 8, 10],
    "start_pieces": ["1", "1,1,2", "2,3L"],
    "black_cards": [8, 10, 18],
    "unfinished_penalty": [True, False],
    "may_pass": [True, False],
    "seat_bonus": ["0,1", "0,2,3", "2,0"],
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


def draw_setup(rng: random.Random, solo: bool, decks: list[Deck]) -> Setup:
    switches: dict[str, object] = {"round_limit": ROUND_LIMIT}
    players, deck = rng.choices([2, 3, 4, 5], [12, 4, 3, 1])[0], None
    preset = rng.choice(list(PRESETS))
    kind = rng.choices(["printed", "expansions", "switches", "deck"], [58, 18, 13, 11])[0]
    if kind == "expansions":
        chances = {"ghost": 0.5, "ambassador": 0.4, "phoenix": 0.2, "finesse": 0.5}
        switches |= {name: rng.random() < chance for name, chance in chances.items()}
        switches["finesse_pack"] = switches["finesse"] and rng.random() < 0.5
        switches["endless_white"] = not solo and rng.random() < 0.2
    elif kind == "switches":
        switches |= {name: rng.choice(SWITCHES[name]) for name in rng.sample(list(SWITCHES), 2)}
        if switches.get("start_pieces") == "1,1,2" and "pieces_per_shape" in switches:
            switches["pieces_per_shape"] = 10
    elif kind == "deck":
        deck = rng.choice(decks)
    if solo:
        players, switches["solo"] = 1, rng.choices(list(SOLO_LOCKS), [1, 1, 2])[0]
        preset = rng.choice([preset, "revised"])
    elif players == 5 and kind != "switches":
        switches["line_clear"] = rng.random() < 0.5
    return set_up(players, Rules.preset(preset, **switches), deck)
