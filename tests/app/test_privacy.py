"""Whatever is wrong with the workspace, no page tells a viewer where the server keeps it."""

import shutil
from pathlib import Path

import pytest
from ipywidgets import Widget

from projectl import open_run
from projectl.app.pages import TITLES
from projectl.app.session import Session
from projectl.app.shell import Shell
from projectl.app.worker import drain
from projectl.workspace.folder import Workspace

SAMPLE = Path(__file__).parents[1] / "samples" / "run-1"


@pytest.fixture
def told(monkeypatch):
    """Everything that widgets have sent to the browser, or hold for it."""
    sent, widgets = [], []
    monkeypatch.setattr(Widget, "_send", lambda _, message, buffers=None: sent.append(message))
    monkeypatch.setattr(Widget, "_widget_construction_callback", widgets.append)
    return lambda: repr([sent, [widget.get_state() for widget in widgets if widget.comm]])


def damage_other_files(workspace):
    for shelf in (workspace.designs, workspace.games, workspace.pins, workspace.pages):
        shelf.folder.mkdir(exist_ok=True)
        shelf.path("damaged").write_bytes(b"{\xff")
        shelf.path("folder").mkdir()


def damage_tables(workspace):
    for path in workspace.runs.path("a").rglob("*.parquet"):
        path.write_bytes(bytes(path.stat().st_size))


HARMS = {
    "damaged.json": damage_other_files,
    "run.json": lambda workspace: (workspace.runs.path("a") / "run.json").write_text("{"),
    ".parquet": damage_tables,
    "no run": lambda workspace: workspace.runs.path("a").rename(workspace.root / "elsewhere"),
}


@pytest.mark.parametrize("named", HARMS)
def test_no_page_shows_a_path_or_a_traceback(tmp_path, told, named):
    workspace = Workspace(tmp_path)
    shutil.copytree(SAMPLE, workspace.runs.path("a"))
    assert len(open_run(workspace.runs.path("a")))
    session = Shell(Session(workspace)).session
    session.follow({"page": "overview", "run": "a"})  # leaves a job waiting, which may now fail
    HARMS[named](workspace)
    drain(workspace)
    for page in TITLES:
        session.follow({"page": page})
    for name in ("damaged", "folder") if named == "damaged.json" else ():
        for page, part in [("design", "design"), ("replay", "saved"), ("team", "notebook")]:
            session.follow({"page": page, part: name})
    everything = told()
    assert named in everything
    assert "Traceback" not in everything
    assert tmp_path.parent.name not in everything
