"""Worked examples and edge cases of the base game. Several are the rulebook's own."""

import pytest

from projectl import Game, ProjectLError, Rules
from tests.positions import (
    LEVEL_4,
    both_presets,
    card,
    game_with,
    idle_to_the_touches,
    legal,
    none_of,
    play,
    refused,
    supply,
    take_first,
)

X_FILLED = ["touch X 2 c4 c5", "touch X 3L d4 e4 d5"]
Y_FILLED = ["touch Y 1 d4"]


def last_round_over(preset):
    """The rulebook's example of finishing touches."""
    pile = [card(f"P{n}", points=points) for n, points in enumerate([4, 3, 3, 1, 1, 1, 2, 1, 0])]
    puzzles = [
        card("X", "...../####./.####/.####/####.", 5, "1"),
        card("Y", "...../.#.../.##../.###./.###.", 3, "3I"),
    ]
    pieces = {
        "X": ["4T a2 b2 c2 b3", "4T d2 c3 d3 e3", "3L b4 a5 b5"],
        "Y": ["4I b2 b3 b4 b5", "4L c3 c4 c5 d5"],
    }
    return game_with(
        preset, "1 2 3L 4S", puzzles, pieces=pieces, done=pile, position={"touching": True}
    )


@both_presets
@pytest.mark.parametrize(("players", "black"), [(2, 8), (3, 10), (4, 12), (5, 16)])
def test_set_up(preset, players, black):
    now = Game(players, Rules.preset(preset), seed=1).snapshot()
    assert now.deck_sizes == {"white": 28, "black": black}
    assert list(now.reserve.values()) == [15 - players] * 2 + [15] * 7


@both_presets
def test_six_players_need_more_black_cards(preset):
    with pytest.raises(ProjectLError, match="needs 24 black cards"):
        Game(6, Rules.preset(preset))
    assert Game(6, Rules.preset(preset, phoenix=True)).snapshot().deck_sizes["black"] == 20


@both_presets
def test_touched_puzzles_score_but_give_no_reward(preset):
    game = last_round_over(preset)
    reserve = game.snapshot().reserve
    now = play(game, *X_FILLED, *Y_FILLED, "done").snapshot()
    seat = now.seats[0]
    assert (seat.completed, sum(done.points for done in seat.done)) == (11, 24)
    assert (seat.touches, seat.score, sum(seat.supply.values())) == (3, 21, 9)
    assert now.reserve == reserve


@pytest.mark.parametrize(
    ("touches", "classic", "revised"),
    [([], 16, 8), (Y_FILLED, 18, 13), (X_FILLED, 19, 16), (X_FILLED[:1], 15, 7)],
)
def test_unfinished_puzzles_cost_their_full_value_only_in_revised(touches, classic, revised):
    for preset, score in (("classic", classic), ("revised", revised)):
        assert play(last_round_over(preset), *touches, "done").scores[0] == score


@pytest.mark.parametrize(("preset", "score"), [("classic", 1), ("revised", -1)])
def test_a_touched_piece_is_not_used_again_without_touch_reuse(preset, score):
    things = ("2", [card("X", points=2), card("Y", points=2)])
    game = play(game_with(preset, *things, position={"touching": True}), "touch X 2 a1 b1")
    assert legal(game) == ["done"]
    assert play(game, "done").scores[0] == score
    game = game_with(preset, *things, position={"touching": True}, switches={"touch_reuse": True})
    assert play(game, "touch X 2 a1 b1", "touch Y 2 a1 b1", "done").scores[0] == 2


@pytest.mark.parametrize(("gone", "offer"), [(["1"], ["2"]), (["1", "2"], ["3I", "3L"])])
def test_gain_in_a_shortage(gone, offer):
    assert legal(game_with("revised", left=none_of(*gone)), "gain") == offer
    refused(game_with("classic", left=none_of(*gone)), f"gain {offer[0]}", "no piece that Gain")


@pytest.mark.parametrize(
    ("given", "gone", "classic", "revised"),
    [
        ("4T", "1", "3I 3L 4I 4O 4L 4S", "2 3I 3L 4I 4O 4L 4S 4T"),
        ("4T", "4T", "3I 3L 4I 4O 4L 4S", "1 2 3I 3L 4I 4O 4L 4S 4T"),
        ("1", "2", "3I 3L", "1 3I 3L"),
        ("1", "2 3I 3L", "", "1 4I 4O 4L 4S 4T"),
        ("2", "3I", "1 3L", "1 2 3L"),
    ],
)
def test_exchange(given, gone, classic, revised):
    for preset, offer in (("classic", classic), ("revised", revised)):
        game = game_with(preset, given, left=none_of(*gone.split()))
        assert legal(game, f"exchange {given}") == offer.split()


@both_presets
def test_a_reward_and_its_substitutes(preset):
    def about_to_finish(*gone, **switches):
        left = dict.fromkeys(gone, 0)
        return game_with(preset, "2", [card("X", reward="3L")], left=left, switches=switches)

    assert supply(play(about_to_finish(), "place X 2 a1 b1")) == "2 3L"
    assert str(about_to_finish("3L").play("place X 2 a1 b1")) == "place X 2 a1 b1 > 3I"
    assert supply(play(about_to_finish("3L", reward_substitute=False), "place X 2 a1 b1")) == "2"
    game = about_to_finish("3L", "3I")
    assert legal(game, "place X 2 a1 b1 >") == ["1", "2", *LEVEL_4]
    refused(game, "place X 2 a1 b1", "out of stock. Choose one of 1, 2, 4I")
    assert supply(play(game, "place X 2 a1 b1 > 4T")) == "2 4T"


@both_presets
def test_master_needs_all_its_pieces_at_the_start(preset):
    game = game_with(preset, "2", [card("X", points=1), card("Y", points=1), card("Z")])
    refused(game, "master X 2 a1 b1, Y 2 a1 b1", "when the action starts")
    refused(game, "master X 2 a1 b1, Y 1 a1", "when the action starts")
    refused(game, "master", "at least one piece")
    play(game, "master X 2 a1 b1", "place Y 2 a1 b1")
    assert (game.scores[0], supply(game), game.snapshot().actions_left) == (2, "1 1 2", 1)
    refused(game, "master Z 1 a1", "masters_per_turn")


@both_presets
@pytest.mark.parametrize(("first", "second"), ["XY", "YX"])
def test_the_first_listed_puzzle_gets_the_last_copy_of_a_reward(preset, first, second):
    puzzles = [card("X", reward="3L"), card("Y", reward="3L")]
    game = game_with(preset, "2 2", puzzles, left={"3L": 1})
    move = f"master {first} 2 a1 b1, {second} 2 a1 b1"
    assert str(game.play(move)) == f"{move} > 3I"
    assert supply(game) == "2 2 3I 3L"


@pytest.mark.parametrize(("preset", "more"), [("classic", 2), ("revised", 1)])
def test_the_trigger_and_the_turns_that_remain(preset, more):
    game = game_with(preset, players=3, position={"round": 5, "seat": 1, "black_left": 5})
    take_first(game, "black")
    assert game.snapshot().triggered
    greedy = game.copy()
    for _ in range(more):
        take_first(greedy, "black")
    if preset == "revised":
        refused(greedy, f"take {greedy.snapshot().face_up('black')[0]}", "endgame_black_limit")
        take_first(greedy, "white")
    assert idle_to_the_touches(game) == [(5, 1), (5, 2), (6, 0), (6, 1), (6, 2)]


@both_presets
def test_the_last_seat_triggers_the_end(preset):
    game = game_with(preset, position={"round": 5, "seat": 1, "black_left": 5})
    take_first(game, "black")
    assert idle_to_the_touches(game) == [(5, 1), (6, 0), (6, 1)]


def test_a_blind_take_of_the_last_black_card():
    refused(game_with("classic"), "draw black", "blind_take")
    game = play(game_with("revised", position={"black_left": 5}), "draw black")
    assert game.snapshot().triggered
    assert len(game.snapshot().face_up("black")) == 4
    take_first(game, "black")
    assert not legal(game, "take B")


@pytest.mark.parametrize(("preset", "exchanges"), [("classic", []), ("revised", ["2 2"])])
def test_an_empty_reserve(preset, exchanges):
    game = game_with(preset, "2", [card("X")], left=none_of())
    assert (legal(game, "gain"), legal(game, "exchange")) == ([], exchanges)
    assert supply(play(game, "place X 2 a1 b1")) == "2"


@both_presets
def test_an_empty_white_deck_leaves_gaps(preset):
    game = game_with(preset, position={"white_left": 4})
    take_first(game, "white")
    assert [bool(spot.card) for spot in game.snapshot().rows[0].spots] == [False, True, True, True]
    assert not legal(game, "draw white")
    assert not game.snapshot().triggered


@both_presets
def test_with_no_legal_action_the_player_passes(preset):
    switches = {"puzzle_slots": 1, "recycle": False}
    assert legal(game_with(preset, "", [card("X")], left=none_of(), switches=switches)) == ["pass"]


def test_only_classic_may_pass_at_will():
    assert play(game_with("classic"), "pass").seat == 1
    refused(game_with("revised"), "pass", "may_pass")


def test_recycled_cards_come_back_in_the_chosen_order():
    dealt = {"white": ["W1", "W2", "W3", "W4", "W5"], "position": {"white_left": 5}}
    refused(game_with("classic", **dealt), "recycle W1 W2 W3 W4", "no Recycle")
    game = play(game_with("revised", **dealt), "recycle W3 W1 W4 W2")
    assert game.to_dict()["white_row"] == ["W5", "W3", "W1", "W4"]
    assert play(game, "draw white").to_dict()["seats"][0]["puzzles"] == ["W2"]


@pytest.mark.parametrize(("left", "triggered"), [(5, False), (4, True)])
def test_recycling_the_black_row_is_no_take_and_leaves_the_trigger_alone(left, triggered):
    game = game_with("revised", position={"black_left": left})
    game.play(f"recycle {' '.join(game.to_dict()['black_row'])}")
    assert game.snapshot().triggered == triggered
    assert len(legal(game, "take B")) == 4


@both_presets
def test_ties(preset):
    def winners(*moves, **things):
        game = game_with(preset, position={"touching": True}, left={"4T": 14}, **things)
        return play(game, *moves, "done", "done").winners

    assert winners(done=[card("X")]) == [0]  # a puzzle worth nothing beats seat 1's one piece
    assert winners(supply="1 1") == [0]
    assert winners(supply="1") == [0, 1]
    assert winners(puzzles=[card("X", "###")], pieces={"X": ["1 a1", "1 b1"]}) == [1]
    assert winners(supply="1 1", switches={"tie_break": False}) == [0, 1]
    assert winners(supply="1 1", switches={"seat_bonus": "0,0.5"}) == [1]


@both_presets
@pytest.mark.parametrize(("triggered_in", "cut_short"), [(None, True), (3, True), (2, False)])
def test_a_game_is_cut_short_only_if_a_round_was_still_due(preset, triggered_in, cut_short):
    position = {"round": triggered_in or 1, "black_left": 5}
    game = game_with(preset, position=position, switches={"round_limit": 3})
    if triggered_in:
        take_first(game, "black")
    assert idle_to_the_touches(game)[-1] == (3, 1)
    assert play(game, "done", "done").to_dict()["cut_short"] == cut_short
