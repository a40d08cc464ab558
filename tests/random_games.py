"""Seeded random rules, decks and moves. The cards are small, so that random play gets somewhere."""

import os
from itertools import product

from projectl import Card, Deck, Game, IllegalMove, Rules
from projectl.model.cards import TILE_KINDS, Tile
from projectl.model.shapes import BASE_SHAPES, GHOST_SHAPES, drawing_of, placements

# For a deeper search than the usual quick one: PROJECTL_TEST_REPEATS=50 pytest tests/kernel
REPEATS = int(os.environ.get("PROJECTL_TEST_REPEATS", "1"))

COMBINATIONS = [
    (*table, *filter(None, expansions), *finesse)
    for table in [
        (),
        ("solo",),
        ("endless_white",),
        ("line_clear",),
        ("line_clear", "endless_white"),
    ]
    for expansions in product(("", "ghost"), ("", "ambassador"), ("", "phoenix"))
    for finesse in [(), ("finesse",), ("finesse", "finesse_pack")]
]
FLAGS = [
    "blind_take", "recycle", "exchange_same_shape", "gain_substitute", "may_pass",
    "unfinished_penalty", "reward_substitute", "touch_reuse", "tie_break", "open_piles",
]  # fmt: skip
WEIGHTS = {"take": 8, "place": 4, "master": 6, "ambassador": 20, "ghost": 20, "insert": 6}


def random_game(rng, variants=()):
    solo, line_clear = "solo" in variants, "line_clear" in variants
    players = 1 if solo else rng.choice((5, 6) if line_clear else (2, 2, 2, 3, 3, 4, 5, 6))
    hands = [
        rng.sample(BASE_SHAPES[: rng.choice((3, 9))], rng.randint(0, 3)) for _ in range(players)
    ]
    needed = [sum(shape in hand for hand in hands) for shape in BASE_SHAPES]
    spare = rng.choice((0, 1, 3, 15))
    row_size = rng.choice((1, 2, 3, 4, 8))
    face_up = 0 if solo else row_size * (1 + line_clear)
    rules = Rules(
        **{flag: rng.random() < 0.6 for flag in FLAGS},
        **dict.fromkeys(variants, True)
        | {"solo": rng.choice(("normal", "hard", "unbeatable")) if solo else None},
        exchange_down=rng.randint(0, 4),
        exchange_skip=rng.randint(0, 2),
        endgame_black_limit=rng.choice((None, 0, 1, 2)),
        pieces_per_shape=[max(1, count + rng.randint(0, spare)) for count in needed],
        black_cards=face_up + rng.randint(1, 10),
        round_limit=rng.choice((3, 4) if line_clear else (4, 7, 10, 12)),
        actions_per_turn=rng.choice((1, 1, 2) if players > 3 else (1, 2, 3, 3, 5)),
        puzzle_slots=rng.choice((1, 2, 4, 4, 8)),
        row_size=row_size,
        masters_per_turn=rng.choice((0, 1, 1, 2)),
        final_rounds=rng.randint(0, 2),
        touch_cost=rng.choice((0, 1, 1, 2)),
        start_pieces=hands,
        seat_bonus=[rng.choice((0, 0, 0, -1, 0.5)) for _ in range(players)],
    )
    white = 20 if solo else rng.choice((2, 5, 8) if rules.endless_white else (0, 5, 20))
    deck = random_deck(rng, white, rules.black_cards + 2)
    return Game(players, rules, deck, seed=rng.randrange(10**6))


def random_deck(rng, white, black):
    def card(name, colour, rewards, **more):
        area = 0
        for _ in range(rng.choice((1, 1, 2))):
            area |= rng.choice(placements(rng.choice(("1", "1", "2", "2", *BASE_SHAPES, "5P"))))
        face = {"points": rng.randint(0, 3), "reward": rng.choice(rewards)}
        return Card(id=name, deck=colour, shape=drawing_of(area), **face, **more)

    plain = (*BASE_SHAPES, "none")
    cards = [card(f"W{number}", "white", plain) for number in range(1, white + 1)]
    cards += [card(f"B{number}", "black", plain) for number in range(1, black - 1)]
    cards.append(card("TWIN", "black", plain, copies=2))
    for expansion, rewards, count in [
        ("ghost", (*GHOST_SHAPES, "up1", "up2"), 12),
        ("ambassador", ("ambassador",), 6),
        ("phoenix", plain, 2),
    ]:
        for number in range(count):
            colour = ("white", "black")[number % 2]
            cards.append(card(f"{expansion}-{number}", colour, rewards, expansion=expansion))
    return Deck(cards, [random_tile(rng, number) for number in range(rng.choice((0, 9)))])


def random_tile(rng, number):
    kind = rng.choice([kind for kind in TILE_KINDS if kind != "recycle"])
    shapes = rng.sample(BASE_SHAPES, 4) if "{}" in TILE_KINDS[kind] else ()
    return Tile(id=f"T{number}", group="C", kind=kind, shapes=shapes, pays=rng.choice((1, 2, 10)))


def random_move(rng, game, legal=None):
    """Any legal move can come up, with any number of pieces and any choice of reward."""
    legal = legal or game.legal_moves()
    kinds = sorted({move.kind for move in legal})
    (kind,) = rng.choices(kinds, [WEIGHTS.get(kind, 1) for kind in kinds])
    moves = [move for move in legal if move.kind == kind]
    move = max(rng.choices(moves, k=3), key=lambda m: sum(len(p.cells) for p in m.placements))
    if kind == "recycle":
        return type(move)(kind, cards=tuple(rng.sample(move.cards, len(move.cards))))
    while rng.random() < 0.8 and (pieces := game.extensions(move)):
        move = move.plus(rng.choice(pieces))
    while (choices := game.reward_choices(move)) and (
        rng.random() < 0.8 or not is_legal(game, move)
    ):
        move = rng.choice(choices)
    return move


def is_legal(game, move):
    try:
        game.copy().play(move)
    except IllegalMove:
        return False
    return True


def play_randomly(rng, game, moves=10_000):
    while not game.over and len(game.history) < moves:
        game.play(random_move(rng, game))
    return game
