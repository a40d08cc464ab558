"""A challenger practises against one bot, and finds what that bot does not know."""

import pytest

from projectl import ProjectLError, Rules, bot
from projectl.bots import train_challenger
from projectl.model.setup import set_up
from tests.bots.matches import Match

FREE_TOUCHES = {"touch_cost": 0, "touch_reuse": True}


def test_it_beats_a_bot_that_does_not_know_the_design_and_can_be_saved(tmp_path):
    setup = set_up(2, Rules(**FREE_TOUCHES))
    challenger = train_challenger(setup, "quick", games=2500, progress=False)
    challenger.save(tmp_path / "found.bot")
    saved = bot(tmp_path / "found.bot")
    assert saved.fingerprint == challenger.fingerprint and saved.has_learnt(setup)
    assert Match([saved, "quick"], 400, **FREE_TOUCHES).win > 0.6


def test_what_cannot_be_challenged_is_explained():
    with pytest.raises(ProjectLError, match="Python code"):
        train_challenger(set_up(2), lambda view: "pass")
    with pytest.raises(ProjectLError, match="solo game has none"):
        train_challenger(set_up(1, Rules(solo="hard")), "quick")
    with pytest.raises(ProjectLError, match="number of games"):
        train_challenger(set_up(2), "quick", games=0)
