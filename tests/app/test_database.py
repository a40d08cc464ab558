"""The workspace's database when it is locked, damaged or old."""

import re
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

import projectl
from projectl.app.server.dispatcher import Dispatcher
from projectl.app.worker import drain
from projectl.jobs.kinds import Kind
from projectl.workspace import backups, database
from projectl.workspace.comments import CommentStore
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

PAGE = 4096


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    return Workspace(tmp_path)


def comment(workspace, *texts):
    for text in texts:
        CommentStore(workspace).add("card:W1", "Ada", text)


def texts(workspace):
    return [each.text for each in CommentStore(workspace).about("card:W1")]


def spoil_table(path, table):
    with closing(sqlite3.connect(path)) as opened:
        query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (page,) = opened.execute(query, [table]).fetchone()
    with path.open("rb+") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)


@pytest.mark.parametrize(
    ("damage", "left"),
    [
        (lambda path: path.write_bytes(b"not a database" * 500), ["old"]),
        (lambda path: path.write_bytes(path.read_bytes()[: PAGE + 100]), ["old"]),
        (lambda path: path.write_bytes(b""), ["old"]),
        (lambda path: spoil_table(path, "comments"), ["old"]),
        (lambda path: spoil_table(path, "jobs"), ["old", "new"]),
    ],
)
def test_a_damaged_database_is_restored_with_one_message(workspace, caplog, damage, left):
    comment(workspace, "old")
    backups.look_after(workspace)
    comment(workspace, "new")
    damage(workspace.database)
    damaged = workspace.database.read_bytes()
    with closing(Dispatcher(workspace)) as dispatcher:
        for _ in range(3):
            dispatcher.tick()
    assert texts(workspace) == left
    assert ["backup of" in record.getMessage() for record in caplog.records] == [True]
    assert [path.read_bytes() for path in workspace.private.glob("damaged*")] == [damaged]


def test_damage_before_any_backup_names_its_remedy_and_keeps_what_can_be_read(workspace):
    comment(workspace, "only")
    spoil_table(workspace.database, "jobs")
    with pytest.raises(database.DatabaseDamaged, match="restores it"):
        JobQueue(workspace).recent()
    backups.look_after(workspace)
    assert (texts(workspace), JobQueue(workspace).recent()) == (["only"], [])


def test_one_backup_a_day_is_kept_but_never_given_up_for_an_emptier_one(workspace):
    for text in ("first", "second"):
        comment(workspace, text)
        backups.look_after(workspace)
    full = backups.backups_of(workspace)[-1]
    workspace.database.unlink()
    for _ in range(3):
        backups.look_after(workspace)
    kept = backups.backups_of(workspace)
    assert full in kept
    assert len(kept) <= len({path.name[:10] for path in kept}) + 1


def test_a_locked_database_is_reported_once(workspace, caplog):
    comment(workspace, "kept")
    with closing(sqlite3.connect(workspace.database)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with closing(Dispatcher(workspace)) as dispatcher:
            for _ in range(3):
                dispatcher.tick()
    assert ["is locked. Close" in record.getMessage() for record in caplog.records] == [True]
    assert texts(workspace) == ["kept"]


def test_a_result_waits_for_a_locked_database(workspace, monkeypatch):
    other = sqlite3.connect(workspace.database, timeout=60, check_same_thread=False)

    def work(job, workspace):
        other.execute("BEGIN EXCLUSIVE")
        threading.Timer(0.3, other.close).start()
        return 42

    monkeypatch.setattr(Kind, "load", lambda kind: work)
    job = JobQueue(workspace).submit("tune", "Work")
    drain(workspace)
    job = JobQueue(workspace).get(job.id)
    assert (job.state, job.result) == ("done", 42)


def test_no_sql_needs_a_recent_sqlite():
    recent = r"""["' ]RETURNING |\b(iif|unixepoch|concat_ws)\(.*["']|->>|\) STRICT|DROP COLUMN"""
    recent += r"|NULLS (FIRST|LAST)|FILTER \(WHERE|(RIGHT|FULL) JOIN|sqlite_schema|VACUUM INTO"
    for path in Path(projectl.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if re.search(r"sqlite3|workspace\.database", source):
            assert not re.findall(recent, source), path
