import random

import pytest

from projectl import Game, ProjectLError, Rules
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
