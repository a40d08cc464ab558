import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from projectl import ProjectLError
from projectl.app.parts.comment_thread import CommentThread
from projectl.app.session import Session
from projectl.widgets.kit.feedback import toasts
from projectl.workspace import database
from projectl.workspace.comments import MAX_COMMENT_LENGTH, CommentStore
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

SAMPLES = Path(__file__).parent.parent / "samples"
WRITER = """
import sys
from projectl.workspace.comments import CommentStore
from projectl.workspace.folder import Workspace
store = CommentStore(Workspace(sys.argv[1]))
print(flush=True)
sys.stdin.read()
for number in range(25):
    store.add("card:W1", sys.argv[2], str(number))
"""


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def store(workspace):
    return CommentStore(workspace)


def test_processes_writing_at_once_to_a_new_database_lose_nothing(workspace, store):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, workspace.root, name], **pipes)
        for name in "ABCD"
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.wait() == 0
    comments = store.about("card:W1")
    for name in "ABCD":
        assert [int(each.text) for each in comments if each.author == name] == list(range(25))


@pytest.mark.parametrize("version", range(1, len(database.MIGRATIONS) + 1))
def test_a_stored_database_of_each_version_opens(workspace, store, version):
    shutil.copy(SAMPLES / f"comments-{version}.sqlite", workspace.database)
    (comment,) = store.about("card:W12", "starter")
    assert (comment.author, comment.text) == ("Ada", "Too cheap for 2 points? 🤔")
    assert comment.link == {"page": "cards", "run": "starter", "card": "W12"}
    store.add("card:W12", "Ben", "Agreed.", run="starter")
    assert store.counts("card:", "starter") == {"card:W12": 2}
    assert JobQueue(workspace).submit("report", "Report", run="starter").state == "queued"


def test_a_migration_that_fails_changes_nothing(workspace, store, monkeypatch):
    store.add("card:W1", "Ada", "kept")
    with monkeypatch.context() as patch:
        failing = ("DELETE FROM comments", "not SQL")
        patch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, failing))
        with pytest.raises(ProjectLError):
            store.recent()
    assert [comment.text for comment in store.recent()] == ["kept"]


def test_a_newer_or_damaged_database_says_so(workspace, store):
    with closing(sqlite3.connect(workspace.database)) as newer:
        newer.execute("PRAGMA user_version = 99")
    with pytest.raises(ProjectLError, match="newer projectl"):
        store.recent()
    workspace.database.write_text("not a database " * 20)
    with pytest.raises(ProjectLError, match=r"projectl\.sqlite"):
        store.recent()


@pytest.mark.parametrize(
    ("author", "text", "message"),
    [(" ", "x", "name"), ("Ada", "\n", "empty"), ("Ada", "x" * (MAX_COMMENT_LENGTH + 1), "up to")],
    ids=["nameless", "empty", "long"],
)
def test_unusable_comments_are_refused(store, author, text, message):
    with pytest.raises(ProjectLError, match=message):
        store.add("card:W1", author, text)
    assert store.recent() == []


def test_only_its_author_deletes_a_comment_and_that_can_be_undone(workspace, store):
    store.add("move", "Ada", "mine")
    (comment,) = store.recent()
    for name, left in (("Ben", [comment]), ("Ada", [])):
        thread = CommentThread(Session(workspace, name))
        thread.show("move", "A move")
        thread._list._on_click({"delete": str(comment.id)})
        assert store.recent() == left
    toasts().undo()
    assert store.recent() == [comment] and "mine" in thread._list.html


def test_a_draft_stays_under_its_own_subject(workspace, store):
    thread = CommentThread(Session(workspace, "Ada"))
    thread.show("first", "First")
    thread._draft.type("About the first")
    thread.show("second", "Second")
    assert thread._draft.value == ""
    thread.show("first", "First")
    thread._post()
    assert [(one.target, one.text) for one in store.recent()] == [("first", "About the first")]
    assert not thread._draft.drafts


def test_a_long_thread_shows_its_end_and_reads_nothing_while_idle(workspace, store, monkeypatch):
    with database.connect(workspace.database, write=True) as rows:
        rows.executemany(
            "INSERT INTO comments (run, target, label, link, author, text, created)"
            " VALUES ('', 'move', '', '{}', 'Ben', ?, 0)",
            [(f"Number {number}.",) for number in range(1, 10_001)],
        )
    monkeypatch.setattr("time.time", lambda: 1e9)
    session = Session(workspace, "Ada")
    thread = CommentThread(session)
    thread.show("move", "A move")
    assert "Number 9981." in thread._list.html and "earlier comments (9,980)" in thread._list.html
    with monkeypatch.context() as idle:
        idle.setattr(CommentStore, "_select", None)
        thread.refresh()
    thread._list._on_click({"earlier": "1"})
    assert "Number 9881." in thread._list.html
    session.remember(comment=9500)
    thread.show("move", "A move")
    assert re.search(r"pl-linked-comment.*?Number (\d+)", thread._list.html)[1] == "9500"


def test_comments_follow_their_run_and_no_other(store):
    for run in ("a", "a/main", "ab"):
        store.add("game:1", "Ada", run, run=run, link={"run": run})
    store.follow_rename("a", "b")
    assert [(each.run, each.link["run"]) for each in store.recent()] == [
        ("ab", "ab"),
        ("b/main", "b/main"),
        ("b", "b"),
    ]


def test_a_thread_shows_markup_in_names_and_comments_as_text(workspace, store):
    store.add("card:W1", "<i>Ada</i>", "**bold** <script>x</script> [a](javascript:x) ![i](a.png)")
    thread = CommentThread(Session(workspace, "Ben"))
    thread.show("card:W1", "W1")
    html = thread.children[0].html
    assert "<strong>bold</strong> &lt;script&gt;" in html
    assert not any(markup in html for markup in ("<i>", "<script", 'href="javascript', "<img"))
