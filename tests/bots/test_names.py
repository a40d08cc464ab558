"""Naming bots, and bringing your own."""

import pickle
import sys

import pytest

from projectl import Game, ProjectLError, bot
from projectl.bots import BotError


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Quick ", "quick"),
        ("search:256", "search"),
        ("quick/no-draw/Adapted", "adapted/no-draw"),
        ("adapted/games=0500/rusher/blind", "rusher/adapted/games=500/blind"),
        ("SEARCH:064 / Error=.10 / no_level_up / rusher", "search:64/rusher/no-level-up/error=0.1"),
        ("quick/farmer/no-gain/no-master", "farmer/no-master/no-gain"),
    ],
)
def test_a_name_has_one_spelling(typed, name):
    assert bot(typed).name == name == bot(name).name == pickle.loads(pickle.dumps(bot(name))).name


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("quik", "Did you mean quick"),
        ("", "Bots: random, quick, search"),
        ("search:0", "from 1 to 100000"),
        ("search:many", "from 1 to 100000"),
        ("quick:5", "Only search takes a budget"),
        ("quick/no-mastr", "Did you mean no-master"),
        ("quick/games=5", "Only a bot that learns"),
        ("adapted/games=0", "1 to 10000000"),
        ("random/adapted", "random bot cannot"),
        ("quick/error=2", "from 0 to 1"),
        ("random/error=0.1", "random bot cannot"),
        ("no_such_module:play", "Cannot load the bot 'no_such_module:play'"),
        ("math:pi", "not a function"),
        (7, "A bot is a name"),
    ],
)
def test_a_bad_name_is_explained(name, message):
    with pytest.raises(ProjectLError, match=message):
        bot(name)


def test_a_function_in_the_current_folder_is_a_bot(tmp_path, monkeypatch):
    (tmp_path / "miser.py").write_text("def play(view):\n    return 'GAIN 1'\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [*sys.path])
    assert str(bot("miser:play").choose(Game(2))) == "gain 1"
    monkeypatch.setenv("PROJECTL_BUILTIN_BOTS_ONLY", "1")
    with pytest.raises(ProjectLError, match="Only built-in bots"):
        bot("miser:play")


def test_a_function_gets_a_view_without_the_unseen_cards():
    seen = []
    bot(lambda view: seen.append(view.to_dict()) or "gain 1").choose(Game(2, seed=1))
    assert seen[0]["black"][4:] == [None] * 8


def cheat(view):
    return "take B99"


def crash(view):
    return 1 / 0


def quitter(view):
    sys.exit()


@pytest.mark.parametrize(
    ("function", "cause"),
    [(cheat, "illegal move"), (crash, "ZeroDivision"), (quitter, "SystemExit")],
)
def test_a_failing_bot_is_named_and_the_game_is_kept(function, cause):
    game = Game(2, seed=1)
    game.play("gain 1")
    with pytest.raises(
        BotError, match=f"The bot {function.__name__}, at seat 0.*{cause}"
    ) as caught:
        bot(function).choose(game)
    assert caught.value.game.to_dict() == game.to_dict()


def test_a_viewer_can_name_only_the_saved_bots_of_the_workspace(tmp_path, monkeypatch):
    (tmp_path / "bots").mkdir()
    for file in (tmp_path / "bots" / "club.bot", tmp_path / "private.bot"):
        bot("casual").save(file)
    monkeypatch.setenv("PROJECTL_BUILTIN_BOTS_ONLY", "1")
    monkeypatch.setenv("PROJECTL_WORKSPACE", str(tmp_path))
    assert bot("club.bot").name == "club.bot"
    for name in ("../private.bot", str(tmp_path / "private.bot"), "missing.bot"):
        with pytest.raises(ProjectLError, match="has no saved bot"):
            bot(name)
