"""A worked example of everything that a sentence can say."""

import pytest

from projectl import Deck, Game, Rules
from projectl.game import Position, narrate, outcome
from projectl.kernel import compiled_rules
from projectl.kernel.play import apply
from projectl.model.setup import set_up
from tests.positions import card, game_with, idle_to_the_touches, legal, play, refused, supply

FILL = "place X 2 a1 b1"


def holding(ability, pieces="2", house="", shape="##", deck="white", others=(), **more):
    """The first seat is to move, with the empty card X, which has no points or reward."""
    mine = card("X", shape, reward=more.pop("reward", "none"), deck=deck).replace(ability=ability)
    switches = {"house_rules": house, **more.pop("switches", {})}
    return game_with("classic", pieces, [mine, *others], switches=switches, **more)


def offered(ability, house="", **switches):
    """W1 has the ability. It is face up, and W2, with the same one, is on top of the deck."""
    deck = Deck.base().edit("W1", ability=ability).edit("W2", ability=ability)
    rules = Rules(house_rules=house, blind_take=True, **switches)
    return Game(2, rules, deck, seed=1, white=["W1", "W3", "W4", "W5", "W2", "W6", "W7"])


def under(house, players=2, **switches):
    return Game(players, Rules(house_rules=house, **switches), seed=1)


def to_the_end(game):
    idle_to_the_touches(game)
    return play(game, *["done"] * game.players)


def actions(game):
    return game.snapshot().actions_left


def told(game):
    return narrate(game.history[-1], game)


def test_an_extra_action_keeps_a_turn_going_even_from_its_last_action():
    game = play(holding("on complete: +1 action"), "gain 1", "gain 1", FILL)
    assert (game.seat, actions(game)) == (0, 1)
    assert told(game).endswith("X (“on complete: +1 action”) gives 1st seat 1 action.")


def test_on_take_fires_for_a_row_and_a_blind_draw_and_may_end_the_turn():
    assert actions(play(offered("on take: -1 action"), "take W1")) == 1
    assert play(offered("on take: +2 points"), "draw white").scores == [2, 0]
    game = play(offered("on take: -2 actions"), "gain 1", "take W1")
    assert (game.seat, actions(game)) == (1, 3)
    assert play(offered("", "on take if white: -1 point"), "take W3", "draw black").scores == [
        -1,
        0,
    ]


def test_on_complete_follows_the_reward_and_is_not_earned_by_a_touch():
    ability = "on complete: +1 point per piece"
    assert play(holding(ability, reward="4T"), FILL).scores[0] == 2
    for reuse in (False, True):
        late = {"position": {"touching": True}, "switches": {"touch_reuse": reuse}}
        game = holding(f"{ability}; at scoring: +5 points", house="on complete: +9 points", **late)
        assert play(game, "touch X 2 a1 b1", "done", "done").scores == [5 - 1, 0]


def test_each_turn_starts_once_the_card_is_in_the_pile():
    game = holding("each turn if round >= 5: +1 point", position={"round": 3})
    scores = [play(game, FILL).scores[0]]
    for _ in range(3):
        scores.append(play(game, "pass", "pass").scores[0])
    assert (scores, game.round, game.scores[1]) == ([0, 0, 1, 2], 6, 0)
    assert play(holding("each turn: +1 point"), "pass", "pass").scores == [0, 0]


def test_at_scoring_counts_the_whole_pile_once_and_only_for_a_completed_card():
    done = [card("A"), card("B"), card("C", deck="black")]
    options = {"done": done, "switches": {"round_limit": 2}}
    game = play(holding("at scoring: +1 point per white card", **options), FILL)
    assert game.scores == [0, 0]
    assert to_the_end(game).scores == [3, 0]
    game = holding(
        "at scoring: +9 points", house="at scoring: -1 point per unfinished card", **options
    )
    assert to_the_end(game).scores == [-1, 0]


def test_points_leave_out_those_at_scoring():
    game = under("each turn: +1 point; at scoring: +5 points, +1 point per point", round_limit=2)
    assert to_the_end(game).scores == [2 + 5 + 2] * 2


def test_cards_act_in_the_order_completed_then_house_rules_and_each_sees_the_last():
    double = card("Y", reward="none").replace(ability="each turn: +1 point per point")
    for moves, points in [((FILL, "place Y 2 a1 b1"), 2 + 10), (("place Y 2 a1 b1", FILL), 1)]:
        game = holding(
            "each turn: +1 point", house="each turn if points = 2: +10 points", others=[double]
        )
        assert play(game, *moves, "pass", "pass").scores[0] == points
    ability = "on complete: +1 point; on complete if points = 1: +2 points, +1 point per point"
    assert play(holding(ability), FILL).scores[0] == 6


def test_a_turn_starts_with_at_least_one_action():
    assert actions(under("each turn: -9 actions")) == 1
    assert actions(under("each turn: -4 actions; each turn: +3 actions")) == 2


def test_an_extra_master_lasts_for_that_turn():
    game = holding("on complete: +1 master", "1 1 1 2", others=[card("Y", "#####")])
    play(game, "master X 2 a1 b1", "master Y 1 a1")
    refused(game, "master Y 1 b1", "Master")
    play(game, "pass", "pass", "master Y 1 b1")
    refused(game, "master Y 1 c1", "Master")


def test_an_extra_slot_lasts_for_the_game_and_stops_at_eight():
    game = play(holding("on complete: +1 slot", switches={"puzzle_slots": 1}), FILL, "pass", "pass")
    play(game, *(f"take {card}" for card in game.snapshot().face_up("white")[:2]))
    refused(game, f"take {game.snapshot().face_up('white')[0]}", "already have 2")
    assert [seat.slots for seat in game.snapshot().seats] == [2, 1]
    assert under("each turn: +9 slots").snapshot().seats[0].slots == 8


def test_a_gain_that_is_out_of_stock_is_lost_with_no_substitute():
    assert supply(play(holding("on complete: gain 3L"), FILL)) == "2 3L"
    game = play(holding("on complete: gain 3L", left={"3L": 0}), FILL)
    assert supply(game) == "2"
    assert told(game).endswith("finds no such piece in stock.")


def test_a_choice_is_written_as_a_substitute_is():
    game = holding("on complete: gain 3L or 4T")
    assert legal(game, FILL) == ["> 3L", "> 4T"]
    refused(game, FILL, "X says “gain 3L or 4T”. Choose one of 3L, 4T.*> 3L")
    refused(game, f"{FILL} > 4O", "On offer: 3L, 4T")
    assert supply(play(game, f"{FILL} > 4T")) == "2 4T"
    assert str(holding("on complete: gain 3L or 4T", left={"3L": 0}).play(FILL)) == f"{FILL} > 4T"
    game = offered("on take: gain 3L or 4T")
    assert legal(game, "take W1") == ["> 3L", "> 4T"]
    assert supply(play(game, "take W1 > 3L")) == "1 2 3L"


def test_several_choices_are_listed_in_the_order_that_they_come():
    game = holding(
        "on complete: gain 1 or 2", house="on complete: gain 3I or 4O", reward="4T", left={"4T": 0}
    )
    assert len(legal(game, FILL)) == 4 * 2 * 2
    assert supply(play(game, f"{FILL} > 4S 1 4O")) == "1 2 4O 4S"


def test_a_choice_that_no_move_could_name_is_a_free_move_by_itself():
    game = under("each turn if later seat: gain 3L or 4T")
    assert legal(play(game, "pass")) == ["gain 3L", "gain 4T"]
    assert outcome(game) == "2nd seat chooses a 3L or 4T, as a house rule says “gain 3L or 4T”."
    refused(game, "pass", "That comes first")
    assert (supply(play(game, "gain 4T"), 1), game.seat, actions(game)) == ("1 2 4T", 1, 3)
    game = offered("on take: gain 3L or 4T")
    assert legal(game, "draw white") == [""]  # a choice here would give the hidden card away
    assert (supply(play(game, "draw white", "gain 3L")), actions(game)) == ("1 2 3L", 2)
    game = to_the_end(under("at scoring: gain 1 or 4T, +1 point per 4T", round_limit=1))
    assert play(game, "gain 1", "gain 4T").winners == [1]


def test_a_race_ends_as_the_empty_black_deck_does():
    game = under("each turn if later seat: +5 points; each turn if points >= 15: end the game")
    turns = idle_to_the_touches(game)
    assert (turns[-1], game.snapshot().cut_short) == ((3 + 1, 1), False)
    assert "triggers the end" in narrate(game.history[4], game)


@pytest.mark.parametrize(
    ("counted", "points"),
    [
        ("card", 4), ("white card", 3), ("black card", 1), ("unfinished card", 1), ("piece", 6),
        ("level 4 piece", 3), ("4T", 2), ("different shape", 4), ("piece used", 2), ("point", 7),
        ("point behind", 0), ("round", 3),
    ],
)  # fmt: skip
def test_each_count(counted, points):
    done = [card("A", points=3), card("B"), card("C", points=4, deck="black")]
    puzzles = [card("X", reward="none"), card("Y", "####/#")]
    puzzles[0] = puzzles[0].replace(ability=f"on complete: +1 point per {counted}")
    start = {"pieces": {"Y": ["4I a1 b1 c1 d1"]}, "done": done, "position": {"round": 3}}
    game = game_with("classic", "1 1 2 4T 4T", puzzles, **start)
    assert play(game, "place X 1 a1", "place X 1 b1").scores[0] == 7 + points


def test_catch_up_counts_from_the_best_rival():
    for lead, given in [(4, 3), (5, 4)]:
        game = game_with(
            "classic", done=[card("A", points=lead)], players=3,
            switches={"house_rules": "each turn if points behind >= 5: +1 action"},
        )  # fmt: skip
        assert [actions(game), actions(play(game, "pass"))] == [3, given]


@pytest.mark.parametrize(
    ("test", "scores"),
    [
        ("first seat", [2, 0, 0]), ("later seat", [0, 2, 2]), ("last seat", [0, 0, 2]),
        ("round = 2", [1, 1, 1]), ("round <= 0", [0, 0, 0]),
        ("round >= 2 and last seat", [0, 0, 1]),
    ],
)  # fmt: skip
def test_each_kind_of_test(test, scores):
    assert to_the_end(under(f"each turn if {test}: +1 point", 3, round_limit=2)).scores == scores


def test_a_shorter_first_turn():
    game = under("each turn if round = 1 and first seat: -1 action")
    assert "costs 1st seat 1 action" in outcome(game)
    assert [actions(game), actions(play(game, "pass")), actions(play(game, "pass"))] == [2, 3, 3]


@pytest.mark.parametrize(
    ("deck", "pieces", "bonus"), [("black", 3, 1), ("black", 4, 0), ("white", 3, 0)]
)
def test_a_bonus_for_neat_work(deck, pieces, bonus):
    house, switches = "on complete if black and piece used <= 3: +1 point", {"actions_per_turn": 4}
    game = holding("", "1 1 1 1", house, "#" * pieces, deck, switches=switches)
    assert play(game, *(f"place X 1 {column}1" for column in "abcd"[:pieces])).scores[0] == bonus


@pytest.mark.parametrize("kind", ["place", "master", "touch"])
@pytest.mark.parametrize(
    ("limit", "allowed", "barred"),
    [
        ("no level 1", "2 a2 b2", "1 a2"),
        ("at most 1 piece", None, "2 a2 b2"),
        ("all different", "1 a2", "2 a2 b2"),
        ("c3 needs 4T", "4T a3 b3 c3 b2", "2 b3 c3"),
    ],
)
def test_limits_bind_every_way_of_placing(kind, limit, allowed, barred):
    mine = card("X", "###/###/###").replace(ability=limit)
    start = {"pieces": {"X": ["2 a1 b1"]}, "position": {"touching": kind == "touch"}}
    game = game_with("classic", "1 2 4T", [mine], **start)
    refused(game, f"{kind} X {barred}", f"X says “{limit}”.*that fit")
    assert barred not in legal(game, f"{kind} X")
    assert game.play(f"{kind} X {allowed}") if allowed else not legal(game, kind)


def test_a_limit_and_a_clause_together():
    game = holding("no level 1; on complete: +1 point per piece used", "2 2", shape="####")
    assert play(game, "place X 2 a1 b1", "place X 2 c1 d1").scores[0] == 2


def test_a_position_may_start_after_an_ability_has_triggered_the_end():
    rules, start = Rules(house_rules="on take: end the game"), Position(round=3, last_round=4)
    assert Game(2, rules, seed=1, position=start).snapshot().triggered


def test_an_endless_turn_is_stopped():
    game = holding("on complete: +99 actions")
    play(game, FILL, *["exchange 2 1", "exchange 1 2"] * 19)
    assert (game.seat, play(game, "gain 1").seat, actions(game)) == (0, 1, 3)
    assert "stopped after 40 actions" in told(game)


def test_a_rotating_first_player_gives_everyone_as_many_turns():
    rules = {"rotate_first_player": True}
    late = {"round": 2, "seat": 2, "black_left": 5}
    game = game_with("classic", players=3, switches=rules, position=late)
    game.play(f"take {game.snapshot().face_up('black')[0]}")
    assert idle_to_the_touches(game) == [(2, 2), (2, 0), (3, 2), (3, 0), (3, 1)]
    assert game.seat == 0


def test_negative_points_cost_when_completed_and_never_pay_when_unfinished():
    cards = [card("X", points=-3), card("Y", points=-2)]
    game = play(game_with("revised", "2", cards, switches={"round_limit": 1}), FILL)
    assert to_the_end(game).scores == [-3, 0]


def test_a_card_that_is_in_every_game_lies_anywhere_and_is_never_guessed_away():
    deck = Deck.base().edit("B7", every_game=True)
    games = [Game(2, deck=deck, seed=seed) for seed in range(120)]
    assert {game.deal.black.index("B7") for game in games} == set(range(12))
    for seed, game in enumerate(games[:20]):
        others = [card for card in Game(2, seed=seed).deal.black if card != "B7"]
        assert [card for card in game.deal.black if card != "B7"] == others[:11]
        assert "B7" in game.view().sample(seed).deal.black


def test_a_new_sentence_compiles_nothing():
    play(holding(""), FILL)
    before = list(getattr(apply, "signatures", ()))
    play(holding("on complete: +7 points per round", house="on take: gain 1"), FILL)
    assert list(getattr(apply, "signatures", ())) == before


def test_a_switch_that_the_kernel_would_ignore_is_an_error():
    class WithMore(Rules):
        sudden_death: bool = True

    with pytest.raises(NotImplementedError, match="lacks sudden_death"):
        compiled_rules.compile_rules(set_up(2, WithMore()))
