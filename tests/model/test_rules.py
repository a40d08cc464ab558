import random

import pytest

from projectl import Design, Game, ProjectLError, Rules
from tests.random_games import COMBINATIONS, random_game


def test_the_presets_differ_in_nine_switches():
    assert Rules.preset("Classic") == Rules()
    assert Rules.preset("revised").changes_from(Rules()) == {
        "blind_take": True,
        "recycle": True,
        "exchange_down": 4,
        "exchange_skip": 2,
        "exchange_same_shape": True,
        "gain_substitute": True,
        "may_pass": False,
        "endgame_black_limit": 1,
        "unfinished_penalty": True,
    }


@pytest.mark.parametrize(
    ("setting", "name", "value"),
    [
        ("Blind-Take = ON", "blind_take", True),
        ("endgame_black_limit=None", "endgame_black_limit", None),
        ("touch_cost= 2", "touch_cost", 2),
        ("seat_bonus=0, 1.5", "seat_bonus", (0, 1.5)),
        ("start_pieces=1,3l", "start_pieces", ("1", "3L")),
        ("start_pieces=1/none", "start_pieces", (("1",), ())),
        ("pieces_per_shape=1,2,3,4,5,6,7,8,9", "pieces_per_shape", tuple(range(1, 10))),
        ("solo=Hard", "solo", "hard"),
        ("line_clear=on", "row_size", 3),
    ],
)
def test_switches_read_as_typed(setting, name, value):
    assert getattr(Rules().with_settings([setting]), name) == value


@pytest.mark.parametrize(
    ("settings", "because"),
    [
        ("blind_tkae=on", "Did you mean blind_take"),
        ("recycle", "NAME=VALUE"),
        ("recycle=maybe", "takes on or off"),
        ("row_size=9", "from 1 to 8"),
        ("row_size=2.5", "a whole number"),
        ("pieces_per_shape=0", "from 1 to 99"),
        ("pieces_per_shape=5,5", "or nine of them"),
        ("seat_bonus=0.3", "in halves"),
        ("seat_bonus=nan", "in halves"),
        ("start_pieces=5P", "base shapes"),
        ("solo=normal line_clear=on", "Solo does not combine with Line Clear"),
        ("solo=normal endless_white=on", "Solo does not combine with Endless White"),
        ("finesse_pack=on", "needs finesse=on"),
        ("line_clear=on", "Line Clear is for 5 or 6 players"),
        ("solo=normal", "Solo is for one player"),
        ("pieces_per_shape=1", "start_pieces needs 2 of shape 1"),
        ("row_size@7=3", "player counts from 1 to 6"),
        ("row_size@3=9", "from 1 to 8"),
        ("row_sise@3=2", "Did you mean row_size"),
        ("by_players=row_size=3", "settings such as"),
        ("expansions=ghost", "Write ghost=on"),
        ("rotate_first_player=on line_clear=on", "does not combine"),
        ("black_cards=21", "the deck has 20"),
        ("black_cards=4", "Use at least 5"),
    ],
)
def test_impossible_rules_are_refused_with_the_reason(settings, because):
    with pytest.raises(ProjectLError, match=because):
        Game(2, Rules().with_settings(settings.split()))


def test_any_rules_survive_both_stored_forms():
    for variants in COMBINATIONS[::3]:
        rules = random_game(random.Random(str(variants)), variants).rules
        preset, settings = rules.as_settings()
        assert Rules.preset(preset).with_settings(settings) == rules
        assert Rules(**rules.to_dict()) == rules


def test_any_switch_may_differ_by_player_count():
    settings = [
        "seat_bonus@2=0, .5",
        "Start-Pieces@3-4,6=2,2",
        "line_clear@5..6=on",
        "row_size@6=4",
    ]
    rules = Rules.preset("revised").with_settings([*settings, "touch_cost@3=1"])
    plain = Rules.preset("revised")
    assert Game(2, rules).rules == plain.replace(seat_bonus=[0, 0.5])
    assert Game(4, rules).rules == plain.replace(start_pieces="2,2")
    assert [rules.for_players(n).row_size for n in (4, 5, 6)] == [4, 3, 4]
    preset, written = rules.as_settings()
    assert written == [
        "line_clear@5-6=on",
        "row_size@6=4",
        "seat_bonus@2=0,0.5",
        "start_pieces@3-4,6=2,2",
    ]
    assert Rules.preset(preset).with_settings(written) == Rules(**rules.to_dict()) == rules
    assert rules.replace(by_players="none") == plain
    changed = Design(plain).changed({"seat_bonus.1@2-3": 1, "final_rounds": 2})
    assert changed.changes_from(Design(plain)) == [
        "final_rounds: 1 → 2",
        "seat_bonus@2: none → 0,1",
        "seat_bonus@3: none → 0,1,0",
    ]


def test_a_seat_bonus_that_is_too_short_still_plays_but_says_so():
    rules = Rules(seat_bonus="0,0.5")
    assert Game(2, rules).setup.caveats == ()
    (caveat,) = Game(4, rules).setup.caveats
    assert "lists 2 seats, but 4 play, so the 3rd seat and 4th seat get nothing" in caveat
