"""`.bot` files, and the runs that carry them."""

import json
import shutil
import threading
from pathlib import Path

import pytest

from projectl import Game, ProjectLError, Rules, bot, simulate
from projectl.bots import adapt
from projectl.model.setup import set_up

SAMPLES = Path(__file__).parents[1] / "samples"
RULES = Rules(actions_per_turn=4)


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "Mine.bot"
    adapt("search:4/adapted/no-draw", set_up(2, RULES), seed=3).save(path, {"by": "Ada"})
    return path


def test_a_saved_bot_is_the_same_bot(saved):
    first, again = adapt("search:4/adapted/no-draw", set_up(2, RULES), seed=3), bot(str(saved))
    assert (again.name, again.notes, again.fingerprint) == (
        "Mine.bot",
        {"by": "Ada"},
        first.fingerprint,
    )
    assert again.has_learnt(set_up(2, RULES))


def test_a_bot_of_format_1_still_plays():
    player, game = bot(SAMPLES / "learnt-1.bot", seed=1), Game(2, seed=1)
    while not game.over:
        game.play(player.choose(game))
    assert min(game.scores) >= 10


def changed(stored, **networks):
    return json.dumps({**stored, "networks": {**stored["networks"], **networks}})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda stored: "", "line 1: not a saved bot"),
        (lambda stored: "[" * 100_000, "limit of 30 levels"),
        (lambda stored: " " * 9_000_000, "limit of 8 MB"),
        (lambda stored: json.dumps({**stored, "format": 2}), "newer projectl"),
        (lambda stored: json.dumps({**stored, "bot": "os:getcwd"}), "no bot 'os:getcwd'"),
        (lambda stored: json.dumps({"format": 1}), "damaged: bot"),
        (lambda stored: changed(stored, weights={"luck": ""}), "no input called 'luck'"),
        (lambda stored: changed(stored, weights={"heads": "AAAA"}), "'heads' should be 160"),
        (lambda stored: changed(stored, cards={"W1": "////" * 256}), "'W1' should be 192 ordinary"),
    ],
)
def test_a_spoilt_file_is_explained(saved, spoil, message):
    saved.write_text(spoil(json.loads(saved.read_text())))
    with pytest.raises(ProjectLError, match=f"Mine.bot.*{message}"):
        bot(saved)


def test_what_cannot_be_saved_or_found_is_explained(tmp_path):
    with pytest.raises(ProjectLError, match="Python code"):
        bot(lambda view: "pass").save(tmp_path / "a.bot")
    with pytest.raises(ProjectLError, match=r"ends in \.bot"):
        bot("quick").save(tmp_path / "a.json")
    with pytest.raises(ProjectLError, match=r"Cannot read the bot .*gone\.bot"):
        bot(tmp_path / "gone.bot")


def codes(run):
    return run.actions.select("game", "codes").collect().rows()


def test_a_run_carries_its_bots(saved, tmp_path, monkeypatch):
    options = {"bots": ["adapted", str(saved)], "rules": RULES, "seed": 2}
    whole = codes(simulate(6, **options))
    simulate(3, out=tmp_path / "run", **options)
    saved.unlink()
    monkeypatch.setenv("PROJECTL_LEARNING_GAMES", "8")  # learning again would give another bot
    resumed = simulate(6, out=tmp_path / "run", resume=True)
    assert (resumed.bots, codes(resumed)) == (("adapted", "Mine.bot"), whole)


def test_a_run_takes_no_other_bot_of_the_same_name(tmp_path, monkeypatch):
    folder = tmp_path / "run"
    simulate(2, "adapted", RULES, out=folder)
    shutil.rmtree(folder / "bots")
    assert len(simulate(3, "adapted", out=folder, resume=True)) == 3  # learnt again, the same
    with pytest.raises(ProjectLError, match="other bots of the same names"):
        simulate(4, adapt("adapted", set_up(2, RULES), seed=9), out=folder, resume=True)


def test_a_run_stopped_while_learning_can_be_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr("projectl.bots.training.adapting.cache_folder", lambda: tmp_path)
    stop, name = threading.Event(), "adapted/games=70"
    stop.set()
    assert len(simulate(4, name, RULES, out=tmp_path / "run", stop=stop)) == 0
    assert codes(simulate(out=tmp_path / "run", resume=True)) == codes(simulate(4, name, RULES))
