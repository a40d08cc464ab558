"""The kernel and the naive reference must agree on every position of random games."""

import random
from collections import Counter
from dataclasses import replace

import numba
import pytest

from projectl import Game, IllegalMove, Move, Rules
from projectl.game.moves import KINDS, Placement
from projectl.kernel.state import Event
from projectl.model.shapes import SHAPES, placements
from projectl.runs.store.schema import EFFECTS, MOMENTS
from tests.random_games import COMBINATIONS, REPEATS, random_game, random_move
from tests.random_sentences import random_game_with_abilities
from tests.reference import Reference, named

# With the compiler off a game takes five times as long, so that run plays a sample of these.
SAMPLED = bool(numba.config.DISABLE_JIT)


def reference_for(game):
    tiles = {tile.id: tile for tile in game.setup.tiles}
    deal = game.deal
    laid = [tiles[tile] for tile in deal.tiles]
    return Reference(game.players, game.rules, game.setup.cards, deal.white, deal.black, laid)


def assert_same_position(now, naive):
    spots = [spot.card and spot.card.id for row in now.rows for spot in row.spots]
    rows = sorted(naive.rows, key=lambda row: row[1])
    assert spots == [card for row in rows for card in naive.rows[row]]
    in_decks = Counter(naive.cards[card].deck for deck in naive.decks.values() for card in deck)
    assert Counter(now.deck_sizes) == in_decks
    assert (now.phase, now.round, now.seat) == (naive.phase, naive.round, naive.seat)
    assert (now.actions_left, now.cut_short) == (max(0, naive.actions_left), naive.cut_short)
    assert set(now.choice) == set(naive.offer)
    assert now.triggered == bool(naive.triggered_in)
    assert Counter(now.reserve) == naive.reserve
    assert list(now.winners) == naive.winners()
    for number, (seat, player) in enumerate(zip(now.seats, naive.players, strict=True)):
        assert Counter(seat.supply) == player.supply
        assert [
            (p.card.id, [(q.shape, " ".join(q.cells)) for q in p.pieces]) for p in seat.puzzles
        ] == [
            (card, [(shape, named(cells)) for shape, cells in pieces])
            for card, pieces in player.puzzles.items()
        ]
        assert sorted(card.id for card in seat.done) == sorted(player.pile + player.noted)
        assert (seat.score, seat.touches) == (naive.score(number), player.touches)
        assert (seat.credits, seat.new_credits) == (player.credits, player.inactive_credits)
        assert seat.slots == player.slots
        assert seat.ambassadors == player.ambassadors
        assert seat.new_ambassadors == player.waiting_ambassadors
    if now.opponent:
        assert (list(now.opponent.locks), now.opponent.stock) == (naive.locks, naive.stock)
        assert [card.id for card in now.opponent.pile] == naive.taken
        assert now.opponent.score == naive.points(naive.taken)


def assert_conserved(game, now):
    pieces = Counter(now.reserve)
    for seat in now.seats:
        assert min(seat.supply.values()) >= 0
        pieces.update(seat.supply)
        pieces.update(piece.shape for puzzle in seat.puzzles for piece in puzzle.pieces)
    assert min(now.reserve.values()) >= 0
    assert pieces == Counter({shape: game.rules.stock_of(shape) for shape in SHAPES})
    credits = sum(seat.credits + seat.new_credits for seat in now.seats)
    assert credits + now.bank == 35 * game.rules.finesse

    table, cards = game._table, game.setup.cards
    found = Counter(spot.card.id for row in now.rows for spot in row.spots if spot.card)
    found.update(puzzle.card.id for seat in now.seats for puzzle in seat.puzzles)
    found.update(card.id for seat in now.seats for card in seat.done)
    found.update(card.id for card in (now.opponent.pile if now.opponent else ()))
    for deck, size in zip(table.decks, table.deck_size, strict=True):
        found.update(cards[card].id for card in deck[:size])
    found.subtract(card for order in game.deal.reshuffles for card in order)
    assert found == Counter([*game.deal.white, *game.deal.black])


def without_choices(move):
    pieces = tuple(replace(piece.choosing(), level_ups=()) for piece in move.placements)
    return str(replace(move, placements=pieces, choices=()))


def near_miss(rng, game, move, legal):
    """A move that differs a little from a legal one, and so may or may not be legal."""
    card, shape = rng.choice(game.setup.cards).id, rng.choice(SHAPES)
    if not move.placements:
        text = rng.choice([
            f"take {card}", f"gain {shape}", f"exchange {rng.choice(SHAPES[:4])} {shape}",
            "draw white", "draw black", "pass", "done", "insert", "ghost 5P 2 3L", f"{move}",
            f"take {(*move.cards, card)[0]} > {shape}", f"take {(*move.cards, card)[0]}",
            f"recycle {' '.join([*move.cards[1:], rng.choice([card, *move.cards])])}",
        ])  # fmt: skip
        return Move.parse(text)
    *others, piece = move.placements
    arrows = tuple((rng.choice((piece.shape, shape)), rng.choice(SHAPES)) for _ in range(3))
    extra = [piece for other in legal for piece in other.placements]
    pieces = rng.choice([
        (*others, replace(piece, substitute=shape, level_ups=())),
        (*others, piece.choosing(*piece.choices[1:])),
        (*others, piece.choosing(*piece.choices, shape)),
        (*others, replace(piece.choosing(), level_ups=arrows[: rng.randint(1, 3)])),
        (*others, Placement(piece.card, shape, rng.choice(placements(shape)))),
        (*others, piece, rng.choice([piece, *extra])),
        (piece, *others),
    ])  # fmt: skip
    kinds = ["master", "ambassador"] + ["place", "touch"] * (len(pieces) == 1)
    keep = move.kind == "ghost" or (move.kind in kinds and rng.random() < 0.8)
    return replace(move, kind=move.kind if keep else rng.choice(kinds), placements=pieces)


def assert_same_verdict(game, naive, move):
    before, trial = game._table.tobytes(), game.copy()
    try:
        trial.play(move)
    except IllegalMove:
        assert naive.after(move) is None, f"only the kernel refuses {move}"
        assert (trial._table.tobytes(), trial.history) == (before, game.history)
    else:
        assert naive.after(move), f"only the kernel allows {move}"


def compare(rng, game, limit):
    """Play a game in both, and return the kinds of move and event that came up."""
    naive, seen = reference_for(game), Counter()
    while True:
        now, legal = game.snapshot(), game.legal_moves()
        assert_same_position(now, naive)
        assert_conserved(game, now)
        assert set(map(without_choices, legal)) == naive.legal()
        if game.over or len(game.history) == limit:
            return seen + Counter(["cut short"] * now.cut_short + ["over"] * game.over)
        move = random_move(rng, game, legal)
        if rng.random() < 0.3:
            assert_same_verdict(game, naive, near_miss(rng, game, move, legal))
        reshuffles = len(game.deal.reshuffles)
        recorded = game.play(move)
        assert without_choices(recorded) == without_choices(move)
        naive.reshuffles = list(game.deal.reshuffles[reshuffles:])
        naive.play(move)
        seen.update([move.kind, *(event.kind for event in game.history[-1].events)])
        seen.update(event.effect for event in game.history[-1].events if event.effect)
        seen.update(event.moment for event in game.history[-1].events if event.moment)
        seen.update(["choice by itself"] * bool(now.choice) + ["take choice"] * bool(move.choices))
        seen.update("two choices" for piece in move.placements if piece.further)
        seen.update("substitute" for piece in move.placements if piece.substitute)
        seen.update("level up" for piece in move.placements if piece.level_ups)


def compare_all(make_game, combinations, repeat):
    seen = Counter()
    for variants in combinations[:: 7 if SAMPLED else 1]:
        seed = f"{repeat} {' '.join(variants)}"
        rng = random.Random(seed)
        game = make_game(rng, variants)
        try:
            seen += compare(rng, game, limit=150)
        except Exception as failure:
            failure.add_note(f"Seed {seed!r}, after:\n{game.to_text()}")
            raise
    return set(seen)


@pytest.mark.parametrize("repeat", range(REPEATS))
def test_every_allowed_combination_under_random_switches_and_decks(repeat):
    events = {event.name.lower() for event in Event} - {"fired", "stopped"}
    seen = compare_all(random_game, COMBINATIONS, repeat)
    everything = {*KINDS, *events, "substitute", "level up", "cut short", "over"}
    assert {"place"} < seen <= everything if SAMPLED else seen == everything


@pytest.mark.parametrize("repeat", range(REPEATS))
def test_random_sentences_under_random_switches_and_variants(repeat):
    seen = compare_all(random_game_with_abilities, COMBINATIONS[repeat % 2 :: 2], repeat)
    everything = {*EFFECTS, *MOMENTS, "choice by itself", "take choice", "two choices", "over"}
    assert seen & set(EFFECTS) if SAMPLED else seen >= everything


@pytest.mark.parametrize("repeat", range(REPEATS))
@pytest.mark.parametrize("preset", ["classic", "revised"])
def test_the_printed_deck(preset, repeat):
    rules = Rules.preset(preset, round_limit=15)
    assert compare(random.Random(repeat), Game(2, rules, seed=repeat), limit=200)["over"]
