"""Runs keep their identity through renames, and whatever is deleted can be brought back."""

import shutil
from pathlib import Path

import pytest

from projectl import Design, ProjectLError, simulate
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Session
from projectl.workspace import bin as bin_module
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import Workspace

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def session(tmp_path):
    workspace = Workspace(tmp_path)
    shutil.copytree(SAMPLES / "run-1", workspace.runs.path("a"))
    shutil.copytree(SAMPLES / "study-1", workspace.runs.path("study"))
    return Session(workspace, "Ada")


def test_a_link_follows_its_run_and_never_opens_another_of_that_name(session):
    runs, keeper = session.workspace.runs, RunKeeper(session)
    run_id, study_id = runs.id_of("a"), runs.id_of("study/main")
    keeper.rename("a", "b")
    keeper.rename("b", "c")
    keeper.rename("study", "big")
    assert runs.resolve("a") == runs.resolve("a", run_id) == "c"
    assert runs.resolve("study/main", study_id) == "big/main"

    simulate(1, out=runs.path("a"))
    assert (runs.resolve("a"), runs.resolve("a", run_id)) == ("a", "c")
    binned = keeper.delete("c")
    with pytest.raises(ProjectLError, match="in the bin"):
        runs.resolve("a", run_id)
    session.bin.purge(binned.id)
    with pytest.raises(ProjectLError, match="another now has its name"):
        runs.resolve("a", run_id)
    assert not list((session.workspace.private / "bin").iterdir())


def test_a_run_comes_back_with_its_comments_even_if_its_name_was_taken(session):
    runs, comments = session.workspace.runs, session.comments
    comments.add("finding:x", "Ben", "Odd", run="a", link={"page": "overview", "run": "a"})
    run_id, binned = runs.id_of("a"), RunKeeper(session).delete("a")
    simulate(1, out=runs.path("a"))
    assert comments.about("finding:x", "a") == []

    assert session.bin.restore(binned.id) == runs.resolve("a", run_id) == "a-2"
    (comment,) = comments.about("finding:x", "a-2")
    assert (comment.text, comment.link["run"]) == ("Odd", "a-2")
    with pytest.raises(ProjectLError, match="no longer in the bin"):
        session.bin.restore(binned.id)


def test_a_deleted_comment_returns_to_its_run_under_that_runs_new_name(session):
    keeper = RunKeeper(session)
    session.comments.add("finding:x", "Ada", "Odd", run="study/main")
    comment = session.bin.put_comment(1)
    keeper.rename("study", "big")
    run = keeper.delete("big")
    with pytest.raises(ProjectLError, match="Restore it first"):
        session.bin.restore(comment.id)
    session.bin.restore(run.id)
    session.bin.restore(comment.id)
    assert [one.id for one in session.comments.about("finding:x", "big/main")] == [1]


def test_games_and_copies_of_them_come_back_until_they_are_old(session, monkeypatch):
    games = session.workspace.games
    games.add("final", "whole")
    copy = session.bin.put_copy(games, "final", "before the cut", "A line was deleted.")
    assert games.find(session.bin.restore(copy.id)).read_text() == "before the cut"
    session.bin.put(games, "final")
    session.bin.purge_old()
    assert [(item.kind, item.name, item.author) for item in session.bin.items()] == [
        ("game", "final", "Ada")
    ]
    monkeypatch.setattr(bin_module, "KEPT_DAYS", -1)
    session.bin.purge_old()
    assert (session.bin.items(), games.names()) == ([], ["final-2"])


def test_a_designs_ref_outlasts_revising_deleting_and_reusing_its_name(session):
    store = DesignStore(session.workspace)

    def worth(points):
        return Design.preset().changed({"W1.points": points}, "w")

    first = store.ref(store.save(worth(8)))
    second = store.ref(store.save(store.open("w").changed({"W1.points": 5}, "w"), revise=True))
    binned = store.delete("w")
    third = store.ref(store.save(worth(3)))
    opened = [store.open(ref) for ref in (first, second, third)]
    assert [(one.name, one.deck["W1"].points) for one in opened] == [
        ("w:v1", 8),
        ("w:v2", 5),
        ("w", 3),
    ]
    assert store.version(second).changes == ["W1: points 8 → 5"]
    assert store.open(session.bin.restore(binned.id)).deck["W1"].points == 5


def test_a_read_only_dashboard_can_neither_delete_nor_restore(session):
    binned = RunKeeper(session).delete("a")
    viewer = Session(Workspace(session.workspace.root, read_only=True))
    for change in (viewer.bin.restore, viewer.bin.purge):
        with pytest.raises(ProjectLError, match="read-only"):
            change(binned.id)
    with pytest.raises(ProjectLError, match="read-only"):
        viewer.bin.put(viewer.workspace.runs, "study")
    assert session.bin.items() == [binned]
