"""On Windows, a file cannot be replaced, renamed or deleted while another program has it open."""

import os
from collections import Counter
from pathlib import Path

import pytest

from projectl import ProjectLError, open_run, simulate
from projectl.model import storage
from projectl.workspace.folder import Workspace

pytestmark = pytest.mark.usefixtures("small_shards")


@pytest.fixture
def hold(monkeypatch):
    """Makes operations fail as there, whenever `is_held(path, tries_so_far)` says so."""

    def hold(is_held):
        tries = Counter()

        def refusing(operation, path_at):
            def attempt(*arguments, **options):
                path = Path(arguments[path_at])
                tries[operation, path] += 1
                if is_held(path, tries[operation, path]):
                    raise PermissionError(13, "The file is being used by another process")
                return operation(*arguments, **options)

            return attempt

        for name, path_at in [("replace", 1), ("rename", 1), ("unlink", 0)]:
            monkeypatch.setattr(os, name, refusing(getattr(os, name), path_at))
        plain, reading = Path.open, refusing(Path.open, 0)

        def open_file(path, mode="r", *more, **options):
            return (reading if mode == "rb" else plain)(path, mode, *more, **options)

        monkeypatch.setattr(Path, "open", open_file)

    return hold


def test_a_run_and_a_workspace_outlast_every_brief_hold(tmp_path, hold):
    workspace = Workspace(tmp_path)
    hold(lambda path, tries: path.suffix in ("", ".json", ".parquet", ".plg") and tries % 3)
    simulate(40, out=workspace.runs.path("a"))
    workspace.runs.rename("a", "b")
    assert len(workspace.open_run("b")) == 40
    assert workspace.runs.resolve("a") == "b"
    workspace.runs.delete("b")
    assert workspace.games.read(workspace.games.add("game", "text")) == b"text"
    workspace.games.delete("game")
    assert workspace.runs.names() == workspace.games.names() == []


def test_a_simulation_goes_on_while_its_manifest_is_held_for_long(tmp_path, hold, monkeypatch):
    monkeypatch.setattr(storage, "PATIENCE_SECONDS", 0)
    hold(lambda path, tries: path.name == "run.json" and tries == 2)
    monkeypatch.setattr("projectl.runs.store.folder.SAVE_SPACING", 0)
    simulate(60, out=tmp_path)
    monkeypatch.undo()
    assert len(open_run(tmp_path)) == 60


def test_a_file_that_stays_held_is_named_and_left_whole(tmp_path, hold, monkeypatch):
    monkeypatch.setattr(storage, "PATIENCE_SECONDS", 0.01)
    path = tmp_path / "deck.csv"
    path.write_text("before")
    hold(lambda held, _: held == path)
    with pytest.raises(ProjectLError, match=r"deck\.csv.*another program"):
        storage.write_whole(path, "after")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "before")
