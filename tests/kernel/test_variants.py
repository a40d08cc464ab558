"""Worked examples and edge cases of the variants. Several are the rulebook's own."""

import pytest

from projectl import Deck, Game, Rules
from projectl.game import Position, SeatPosition
from projectl.model.expansions import bundled_tiles
from tests.positions import (
    both_presets,
    card,
    game_with,
    idle_to_the_touches,
    idle_turn,
    legal,
    play,
    refused,
    supply,
    take_first,
)

GHOST = {"ghost": True}
LARGE = "#####/#####/#####"


def solo_grid(preset, points, locks, stock=3, **switches):
    """Cards G1 to G9 lie on the grid, and G10 and G11 come next."""
    cards = [card(f"G{n}", points=worth) for n, worth in enumerate(points, start=1)]
    black = 5 if len(cards) > 9 else 0
    position = Position(locks=locks, lock_stock=stock, white_left=len(cards), black_left=black)
    rules = Rules.preset(preset, solo="normal", **switches)
    order = [face.id for face in cards]
    return Game(1, rules, Deck.base().add(*cards), seed=1, white=order, position=position)


def opponent_after_a_turn(game):
    idle_turn(game)
    return game.to_dict()["opponent"]


@both_presets
@pytest.mark.parametrize(
    ("finesse", "taken", "column"),
    [(False, ["G6"], ["G3", "G10", "G9"]), (True, ["G6", "G3"], ["G10", "G11", "G9"])],
)
def test_the_solo_opponents_turn(preset, finesse, taken, column):
    game = solo_grid(preset, [5, 4, 1, 3, 2, 2, 1, 1, 2, 0, 0], (1, 2, 0), finesse=finesse)
    opponent = opponent_after_a_turn(game)
    assert (opponent["done"], opponent["locks"], opponent["stock"]) == (taken, [0, 1, 5], 0)
    assert [row[2] for row in game.to_dict()["grid"]] == column


@both_presets
def test_the_solo_opening(preset):
    game = Game(1, Rules.preset(preset, solo="normal"), seed=1)
    assert game.snapshot().deck_sizes == {"white": 6, "black": 10}
    idle = opponent_after_a_turn(game.copy())
    assert (idle["done"], idle["locks"], idle["stock"]) == ([], [0, 1, 0], 6)
    game.play(f"take {game.to_dict()['grid'][0][0]}")
    assert game.to_dict()["opponent"] == {"locks": [0, 2, 1], "stock": 7, "done": [], "score": 0}
    left_column = [row[0] for row in game.to_dict()["grid"]]
    opponent = opponent_after_a_turn(game)
    assert opponent["locks"] == [9, 1, 0]
    assert opponent["done"][0] in left_column


@both_presets
def test_the_solo_opponent_needs_a_card_but_not_points(preset):
    nothing = opponent_after_a_turn(solo_grid(preset, [1, 1], (1, 2, 0)))
    assert (nothing["done"], nothing["locks"], nothing["stock"]) == ([], [1, 2, 0], 3)
    assert opponent_after_a_turn(solo_grid(preset, [1, 1, 0], (1, 2, 0)))["done"] == ["G3"]


@pytest.mark.parametrize(("points", "winners"), [(3, []), (4, [0])])
def test_the_solo_opponent_wins_a_tie(points, winners):
    position = {"touching": True, "opponent_points": 3}
    game = game_with(
        "revised", done=[card("X", points=points)], switches={"solo": "hard"}, position=position
    )
    assert play(game, "done").winners == winners


def test_solo_draws_only_the_top_card_and_never_recycles():
    game = Game(1, Rules.preset("revised", solo="hard"), seed=1)
    assert (legal(game, "draw"), legal(game, "recycle")) == (["white"], [])
    assert play(game, "draw white").snapshot().opponent.locks == (1, 2, 1)


def test_the_solo_opponent_can_trigger_the_end():
    position = Position(locks=(0, 0, 0), white_left=9, black_left=1)
    game = Game(1, Rules(solo="normal"), seed=1, position=position)
    assert idle_to_the_touches(game) == [(1, 0), (2, 0)]


@both_presets
def test_line_clear_ends_when_both_markers_have_come_home(preset):
    position = {"seat": 1, "black_left": 7}
    game = game_with(preset, players=5, switches={"line_clear": True}, position=position)
    take_first(game, "black")
    assert [seat for _, seat in idle_to_the_touches(game)] == [1, 3, 2, 4, 3, 0, 4, 1]


def test_line_clear_keeps_each_marker_to_its_side():
    game = Game(6, Rules.preset("revised", line_clear=True, phoenix=True), seed=1)
    left, right = (game.snapshot().rows[row].spots[0].card.id for row in (0, 2))
    refused(game, f"take {right}", "your marker's side")
    idle_turn(game)
    assert game.seat == 3
    refused(game, f"take {left}", "your marker's side")
    refused(game, "draw white", "white marker")
    assert not legal(game, "recycle")


@both_presets
def test_endless_white_brings_a_card_back_to_score_again(preset):
    switches = {"endless_white": True}
    game = game_with(
        preset, "2", [card("X", points=2)], switches=switches, position={"white_left": 3}
    )
    play(game, "place X 2 a1 b1")
    assert game.to_dict()["white_row"][3] == "X"
    seat = play(game, "take X", "place X 2 a1 b1").snapshot().seats[0]
    assert (seat.score, seat.completed) == (4, 2)


@both_presets
def test_ghost_splits(preset):
    game = game_with(preset, "1 5U", [card("X"), card("Y", LARGE)], switches=GHOST)
    assert {"2 3L", "1 2 2", "1 4L"} < set(legal(game, "ghost 5U"))
    refused(game, "ghost 5U 3I 2", "tile its shape")
    refused(game, "ghost 5U 4O 1", "tile its shape")
    refused(game, "ghost 5U 2 3L, Y 1 a1", "just taken")
    play(game, "ghost 5U 2 3L, X 2 a1 b1, Y 3L a1 b1 a2")
    assert supply(game) == "1 1 2"
    assert legal(game, "master")


@both_presets
def test_only_level_up_reaches_level_5(preset):
    game = game_with(preset, "3I 4T", [card("X", "###", reward="up2")], switches=GHOST)
    assert not [taken for taken in legal(game, "exchange 4T") if taken.startswith("5")]
    refused(game, "place X 3I a1 b1 c1 > 3I:4L 4L:5P 4T:5U", "2 Level Up arrows")
    assert supply(play(game.copy(), "place X 3I a1 b1 c1")) == "3I 4T"
    assert supply(play(game, "place X 3I a1 b1 c1 > 3I:4L 4L:5P")) == "4T 5P"


@both_presets
def test_an_ambassador_waits_a_turn_and_needs_no_master_allowance(preset):
    puzzles = [card("X", reward="ambassador"), card("Y", LARGE)]
    game = play(game_with(preset, "1 2", puzzles), "place X 2 a1 b1")
    refused(game, "ambassador Y 1 a1", "from your next turn")
    idle_turn(game), idle_turn(game)
    play(game, "master Y 2 a1 b1", "ambassador Y 1 c1")
    assert (game.snapshot().actions_left, game.snapshot().seats[0].ambassadors) == (1, 0)


@both_presets
@pytest.mark.parametrize("reward", ["ambassador", "up2"])
def test_a_touch_earns_only_the_points_of_an_expansion_card(preset, reward):
    puzzles = [card("X", points=3, reward=reward)]
    game = game_with(preset, "2", puzzles, switches=GHOST, position={"touching": True})
    refused(game, "touch X 2 a1 b1 > 2:3L", "0 Level Up arrows")
    seat = play(game, "touch X 2 a1 b1", "done").to_dict()["seats"][0]
    assert (seat["score"], seat["ambassadors"], supply(game)) == (2, 0, "2")


def finesse(preset, kind, shapes="", *things, position=None, **more):
    """Round 3, whose tile is of this kind."""
    tiles = bundled_tiles()
    tile = next(t for t in tiles if t.kind == kind and set(t.shapes) == set(shapes.split()))
    others = [other.id for other in tiles if other != tile][:9]
    switches = {
        "finesse": True,
        "finesse_pack": True,
        "ghost": True,
        "may_pass": True,
        "recycle": True,
    }
    laid = [*others[:2], tile.id, *others[2:]]
    return game_with(
        preset, *things, switches=switches, position=position or {"round": 3}, tiles=laid, **more
    )


@both_presets
@pytest.mark.parametrize(
    ("kind", "shapes", "pieces", "move", "credits"),
    [
        ("place", "4I 4L 4O", "4L 4I", "master X 4L a1 b1 c1 a2, Y 4I a1 b1 c1 d1", 2),
        ("own", "4L 4S", "4S 4S 4L", "place X 4L a1 b1 c1 a2", 3),
        ("puzzles", "", "", "gain 1", 4),
        ("master", "", "1 1 1", "master X 1 a1, Y 1 a1, Z 1 a1", 3),
        ("own_different", "4I 4O 4L 4S 4T", "4S 4S 4S 4T 4T", "gain 1", 2),
        ("place", "1 2 3I 3L", "3L", "place X 3L a1 b1 a2", 1),
        ("upgrade", "", "2", "place UP 2 a1 b1", 2),
        ("all_levels", "", "2 3L 4T", "gain 1", 4),
        ("no_twins", "", "1", "gain 1", 0),
        ("own_none", "1 2", "2", "exchange 2 3L", 3),
    ],
)
def test_what_a_finesse_tile_pays(preset, kind, shapes, pieces, move, credits):
    puzzles = [*(card(name, LARGE) for name in "XYZ"), card("UP", reward="up2")]
    game = play(finesse(preset, kind, shapes, pieces, puzzles), move)
    assert game.snapshot().seats[0].credits == 0
    assert play(game, "pass").snapshot().seats[0].credits == credits


def test_credits_buy_actions_and_touches():
    game = game_with("revised", credits=3, switches={"finesse": True})
    assert legal(play(game, "gain 1", "gain 1", "gain 1")) == ["pass", "insert"]
    assert play(game, "insert", "gain 1").seat == 1
    position = {"touching": True}
    game = game_with(
        "revised",
        "1 1",
        [card("X", points=5)],
        credits=1,
        switches={"finesse": True},
        position=position,
    )
    assert play(game, "touch X 1 a1", "touch X 1 b1", "done").scores[0] == 4


def test_an_empty_bank_takes_from_the_richest_and_new_credits_first():
    game = finesse("revised", "upgrade", credits=35)
    for _ in range(2):
        seat = play(game, "gain 1").snapshot().seats[0]
        assert (seat.credits, seat.new_credits) == (34, 1)


def test_credits_break_a_tie_before_puzzles_do():
    seats = [SeatPosition(done=["W24"]), SeatPosition(credits=1)]
    game = Game(2, Rules(finesse=True), seed=1, position=Position(seats=seats, touching=True))
    assert (play(game, "done", "done").scores, game.winners) == ([0, 0], [1])


@both_presets
def test_finesse_has_no_round_11(preset):
    game = finesse(preset, "take", position={"round": 10, "black_left": 5})
    take_first(game, "black")
    assert idle_to_the_touches(game) == [(10, 0), (10, 1)]
    assert not game.snapshot().cut_short
