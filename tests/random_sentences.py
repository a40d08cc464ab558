"""Seeded random abilities and house rules, as text. Their numbers are small, so that tests pass."""

from projectl import Deck, Game
from projectl.model.shapes import SHAPES, cell_names
from tests.random_games import random_game

MOMENTS = ["on take", "on complete", "on complete", "each turn", "at scoring"]
COUNTS = [
    "card", "white card", "black card", "unfinished card", "piece", "different shape",
    "piece used", "points", "points behind", "round", "level 1 piece", "level 4 piece", "2", "4T",
]  # fmt: skip
FACTS = ["first seat", "later seat", "last seat", "white", "black"]


def random_test(rng):
    if rng.random() < 0.3:
        return rng.choice(FACTS)
    return f"{rng.choice(COUNTS)} {rng.choice(['=', '>=', '>=', '<=', '<='])} {rng.randint(-1, 3)}"


def random_outcome(rng):
    kind = rng.choices(["point", "action", "master", "slot", "gain", "end"], [8, 5, 2, 2, 8, 1])[0]
    if kind == "gain":
        return "gain " + " or ".join(rng.sample(SHAPES[:10], rng.choice((1, 2, 2, 3))))
    if kind == "end":
        return "end the game"
    number = rng.choice((-2, -1, 0, 1, 1, 1, 2))
    per = f" per {rng.choice(COUNTS).replace('points', 'point')}" * (rng.random() < 0.35)
    return f"{number:+} {kind}{'s' * (abs(number) != 1)}{per}"


def random_clause(rng):
    tests = " and ".join(random_test(rng) for _ in range(rng.choice((0, 0, 1, 1, 2))))
    outcomes = ", ".join(random_outcome(rng) for _ in range(rng.choice((1, 1, 2, 3))))
    return f"{rng.choice(MOMENTS)}{' if ' * bool(tests)}{tests}: {outcomes}"


def random_limit(rng, area):
    shapes = " or ".join(rng.sample(SHAPES[:6], rng.randint(1, 2)))
    return rng.choice([
        f"no level {rng.randint(1, 4)}", f"no {rng.choice(SHAPES[:4])}", "all different",
        f"at most {rng.randint(2, 4)} pieces", f"{rng.choice(cell_names(area))} needs {shapes}",
    ])  # fmt: skip


def random_sentence(rng, area=0, limits=0.25):
    """With the `area` of a card, it may hold limits."""
    return "; ".join(
        random_limit(rng, area) if area and rng.random() < limits else random_clause(rng)
        for _ in range(rng.choice((1, 1, 2, 3)))
    )


def random_game_with_abilities(rng, variants=()):
    plain = random_game(rng, variants)
    cards = [
        card.replace(
            ability=random_sentence(rng, card.mask) * (rng.random() < 0.6),
            points=card.points - rng.choice((0, 0, 3)),
            every_game=card.id == "B1",
        )
        for card in plain.deck
    ]
    rules = plain.rules.replace(
        house_rules=random_sentence(rng) * (rng.random() < 0.7),
        rotate_first_player="line_clear" not in variants and rng.random() < 0.4,
    )
    return Game(plain.players, rules, Deck(cards, plain.deck.tiles), seed=rng.randrange(10**6))
