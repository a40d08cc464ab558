import errno
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import polars as pl
import pytest

from projectl import Deck, ProjectLError, Rules, open_run, simulate
from projectl.model import expansions, setup
from projectl.runs import RunError
from projectl.runs.store import folder
from projectl.runs.store.folder import is_being_written

pytestmark = pytest.mark.usefixtures("small_shards")


def content_of(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def edit_manifest(root, **changes):
    path = root / "run.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


@pytest.fixture
def stored(tmp_path):
    simulate(60, out=tmp_path, seed=2)
    return tmp_path


@pytest.fixture
def after_first_shard(monkeypatch):
    """Have something happen as soon as a run's first shard is stored."""

    def arrange(happen):
        add = folder.Writer.add

        def add_first(*arguments):
            monkeypatch.setattr(folder.Writer, "add", add)
            add(*arguments)
            happen()

        monkeypatch.setattr(folder.Writer, "add", add_first)

    return arrange


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_twenty_kills_lose_nothing(tmp_path, assert_same_tables):
    script = Path(__file__).with_name("kill_and_resume.py")
    subprocess.run([sys.executable, script, tmp_path, "20"], check=True, timeout=600)
    survived = len(open_run(tmp_path))
    assert survived > 0
    resumed = simulate(survived + 7, out=tmp_path, resume=True)
    assert_same_tables(resumed, simulate(survived + 7))
    assert len(pl.read_parquet(tmp_path / "games")) == survived + 7
    assert not list(tmp_path.rglob("*.tmp"))


def test_ctrl_c_keeps_the_games_so_far(tmp_path, cli, after_first_shard, assert_same_tables):
    after_first_shard(lambda: signal.raise_signal(signal.SIGINT))
    stopped = cli("simulate", "--games", 200, "--seed", 2, "--workers", 1, "--out", tmp_path)
    assert stopped.code == 130
    assert "--resume" in stopped.out
    assert 20 <= len(open_run(tmp_path)) <= 40
    assert cli("simulate", "--resume", "--out", tmp_path).code == 0
    assert_same_tables(open_run(tmp_path), simulate(200, seed=2))


def test_a_stop_keeps_the_whole_deals_of_a_shard_under_way(tmp_path, assert_same_tables):
    stop, options = threading.Event(), {"rules": Rules(round_limit=1), "rotate": True}
    turns = []

    def passer(view):
        turns.append(view.seat)
        if len(turns) == 6:  # a Pass and a Done in each game
            stop.set()
        return "pass" if "pass" in map(str, view.legal_moves()) else "done"

    assert len(simulate(40, [passer, "quick"], out=tmp_path, stop=stop, **options)) == 2
    resumed = simulate(bots=[passer, "quick"], out=tmp_path, resume=True)
    assert_same_tables(resumed, simulate(40, [passer, "quick"], **options))


def test_a_full_disk_leaves_finished_shards(tmp_path, monkeypatch, assert_same_tables):
    write = Path.write_bytes
    full = threading.Event()

    def write_until_full(path, content):
        if path.parent.name == "actions" and any(path.parent.glob("*.parquet")):
            full.set()
        write(path, content[:10] if full.is_set() else content)
        if full.is_set():
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ProjectLError, match="No space left"):
        patch.setattr(folder, "SAVE_SPACING", 0)
        patch.setattr(Path, "write_bytes", write_until_full)
        simulate(60, out=tmp_path)
    assert len(open_run(tmp_path)) == len(pl.read_parquet(tmp_path / "games")) == 20
    assert_same_tables(simulate(out=tmp_path, resume=True), simulate(60))


def test_a_run_is_extended_and_old_snapshots_stand(stored, assert_same_tables):
    before = open_run(stored)
    after = simulate(75, out=stored, resume=True)
    assert_same_tables(after, simulate(75, seed=2))
    assert len(before.games.collect()) == 60
    assert before.signature != after.signature == open_run(stored).signature


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 70}, "already holds a run"),
        ({"resume": True, "games": 59}, "already has 60 games"),
        ({"resume": True, "seed": 3}, "started with seed 2, not 3"),
        ({"resume": True, "bots": "rusher"}, "bots quick,quick, not rusher,rusher"),
        ({"resume": True, "bots": "quick,quick,quick"}, "players 2, not 3"),
        ({"resume": True, "players": 3}, "players 2, not 3"),
        ({"resume": True, "rules": Rules(recycle=True)}, "recycle off, not on"),
        ({"resume": True, "deck": Deck.base().edit("W9", points=5)}, "another deck"),
    ],
)
def test_a_run_is_never_overwritten_or_mixed(stored, options, message):
    before = content_of(stored)
    with pytest.raises(RunError, match=message):
        simulate(out=stored, **options)
    assert content_of(stored) == before


def test_another_releases_bots_do_not_resume(stored):
    edit_manifest(stored, bots_fingerprint="earlier")
    with pytest.raises(RunError, match="another release's bots"):
        simulate(70, out=stored, resume=True)
    assert open_run(stored).game(59).over


def test_a_run_keeps_its_stand_ins(tmp_path, monkeypatch):
    simulate(2, rules=Rules(phoenix=True), out=tmp_path)
    game = open_run(tmp_path).game(1)
    stand_ins = json.loads((tmp_path / "run.json").read_text())["stand_ins"]
    assert game.deck == Deck.base()
    later = [card.replace(shape="#") for card in expansions.stand_in_cards()]
    monkeypatch.setattr(expansions, "stand_in_cards", lambda: later)
    monkeypatch.setattr(setup, "_checked_setup", setup._checked_setup.__wrapped__)
    reopened = open_run(tmp_path)
    assert len(reopened.deck) == len(Deck.base()) + len(stand_ins["cards"])
    assert reopened.game(1).to_dict() == game.to_dict()


def test_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(RunError, match="holds other files"):
        simulate(5, out=tmp_path, resume=True)
    with pytest.raises(RunError, match="is a file"):
        simulate(5, out=tmp_path / "notes.txt")
    assert content_of(tmp_path) == {tmp_path / "notes.txt": b"mine"}


def test_a_second_writer_is_refused(tmp_path, monkeypatch, after_first_shard):
    monkeypatch.setattr(folder, "LOCK_WAIT_SECONDS", 0)
    seen = []

    def intrude():
        with pytest.raises(RunError, match="being written by another"):
            simulate(out=tmp_path, resume=True)
        seen.append(is_being_written(tmp_path))

    after_first_shard(intrude)
    assert simulate(40, out=tmp_path).finished
    assert (seen, is_being_written(tmp_path)) == ([True], False)


def test_missing_and_damaged_shards_are_named_and_repaired(stored, assert_same_tables):
    (stored / "seats/0000000020.parquet").unlink()
    (stored / "games/0000000000.parquet").write_bytes(b"PAR1")
    named = r"games/0000000000\.parquet is damaged; seats/0000000020\.parquet is missing"
    with pytest.raises(RunError, match=named):
        open_run(stored)
    assert_same_tables(simulate(out=stored, resume=True), simulate(60, seed=2))


def test_one_changed_byte_is_found(stored):
    path = stored / "actions/0000000040.parquet"
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    named = r"actions/0000000040\.parquet is damaged"
    os.utime(stored / "run.json", (1000, 1000))
    with pytest.raises(RunError, match=named):
        open_run(stored)
    os.utime(path, (0, 0))  # as decay leaves it
    for read in (open_run(stored).verify, lambda: open_run(stored).game(41)):
        with pytest.raises(RunError, match=named):
            read()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 99, "shards": "new"}, "format 99, from a newer projectl"),
        ({"shards": []}, "do not add up to 60 games"),
        ({"seed": "x"}, "damaged: seed"),
        ({"deck": {}}, "damaged"),
        ({"rules": {"row_size": 0}}, "damaged: row_size"),
    ],
)
def test_a_bad_manifest_is_explained(stored, changes, message):
    edit_manifest(stored, **changes)
    for use in (open_run, lambda path: simulate(out=path, resume=True)):
        with pytest.raises(RunError, match=message):
            use(stored)
