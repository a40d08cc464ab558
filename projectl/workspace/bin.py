"""Where deleted runs, designs, games and comments wait, so that deleting can be undone."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from time import time
from typing import Any

from projectl.model import storage
from projectl.model.errors import ProjectLError
from projectl.workspace.database import connect
from projectl.workspace.folder import Shelf, Workspace
from projectl.workspace.job_queue import JobQueue

KEPT_DAYS = 30
_OF_RUN = "substr(run || '/', 1, length(?1) + 1) = ?1 || '/'"


@dataclass(frozen=True)
class Binned:
    id: int
    kind: str  # a shelf's noun, or "comment"
    name: str
    note: str
    author: str  # who deleted it
    deleted: float
    run_id: str  # of the run that it is, or is about


class Bin:
    def __init__(self, workspace: Workspace, author: str = "") -> None:
        self._workspace, self._author = workspace, author
        self._folder = workspace.private / "bin"

    def items(self) -> list[Binned]:
        """Newest first."""
        return self._select("1")

    def put(self, shelf: Shelf, name: str) -> Binned:
        """Take something off its shelf. A run takes its comments along."""
        runs = self._workspace.runs
        with shelf.editing(name):
            path = shelf.find(name)
            run_id, comments = (
                (runs.id_of(name), (_OF_RUN, name)) if shelf.noun == "run" else ("", None)
            )
            return self._add(shelf.noun, name, "", run_id, comments, partial(storage.move, path))

    def put_copy(self, shelf: Shelf, name: str, content: str | bytes, note: str) -> Binned:
        """Keep a file as it was before part of it is deleted. It is restored beside the other."""
        return self._add(
            shelf.noun, name, note, "", None, lambda to: storage.write_whole(to, content)
        )

    def put_comment(self, comment_id: int) -> Binned:
        with connect(self._workspace.database) as database:
            row = database.execute("SELECT * FROM comments WHERE id = ?", (comment_id,)).fetchone()
        if row is None:
            raise ProjectLError("That comment has already been deleted.")
        run_id = row["run"] and self._workspace.runs.id_of(row["run"])
        return self._add("comment", row["label"], row["text"][:200], run_id, ("id = ?", comment_id))

    def restore(self, item_id: int) -> str:
        """Put something back, and return its name: a new one if the old has been taken since."""
        workspace = self._workspace
        with workspace.lock("run names"):  # which also keeps two from restoring one thing
            item = self._get(item_id)
            if item.kind == "comment":
                run = workspace.runs.named(item.run_id)
                if item.run_id and run is None:
                    raise ProjectLError("That comment's run has been deleted. Restore it first.")
                self._take_out(item, run, lambda _: None)
                return item.name
            shelf = next(shelf for shelf in workspace.shelves if shelf.noun == item.kind)
            jobs = JobQueue(workspace).active() if shelf is workspace.runs else []
            awaited = [job.arguments["run"] for job in jobs if job.writes_run]
            with workspace.lock(shelf.noun):
                taken = item.name.casefold() in map(str.casefold, [*shelf.names(), *awaited])
                name = shelf.free_name(item.name, awaited) if taken else item.name
                shelf.folder.mkdir(exist_ok=True)
                self._take_out(item, name, lambda kept: storage.move(kept, shelf.path(name)))
            return name

    def purge(self, item_id: int) -> None:
        """Delete something for good."""
        with self._workspace.lock("run names"):
            with connect(self._workspace.database, write=True) as database:
                database.execute("DELETE FROM bin WHERE id = ?", (item_id,))
            with suppress(OSError):
                storage.remove(self._folder / str(item_id))

    def purge_old(self) -> None:
        for item in self._select("deleted < ?", time() - KEPT_DAYS * 24 * 3600):
            self.purge(item.id)

    def _add(
        self,
        kind: str,
        name: str,
        note: str,
        run_id: str,
        comments: tuple[str, object] | None,
        move: Callable[[Path], object] = lambda to: None,
    ) -> Binned:
        """`comments` is a condition and its value. If the move fails, nothing has changed."""
        self._workspace.require_writable()
        self._folder.mkdir(exist_ok=True)
        with connect(self._workspace.database, write=True) as database:
            rows = _take_comments(database, *comments) if comments else []
            item_id = database.execute(
                "INSERT INTO bin (kind, name, note, author, deleted, run_id, comments)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (kind, name, note, self._author, time(), run_id, json.dumps(rows)),
            ).lastrowid
            _moving(name, move, self._folder / str(item_id))
        return self._get(item_id or 0)

    def _take_out(self, item: Binned, run: str | None, move: Callable[[Path], object]) -> None:
        with connect(self._workspace.database, write=True) as database:
            [stored] = database.execute(
                "SELECT comments FROM bin WHERE id = ?", (item.id,)
            ).fetchone()
            for row in json.loads(stored):
                _put_back(database, row, run)
            database.execute("DELETE FROM bin WHERE id = ?", (item.id,))
            _moving(item.name, move, self._folder / str(item.id))

    def _get(self, item_id: int) -> Binned:
        for item in self._select("id = ?", item_id):
            return item
        raise ProjectLError("That is no longer in the bin. It was restored, or deleted for good.")

    def _select(self, condition: str, *values: object) -> list[Binned]:
        columns = ", ".join(Binned.__dataclass_fields__)
        with connect(self._workspace.database) as database:
            query = f"SELECT {columns} FROM bin WHERE {condition} ORDER BY id DESC"
            return [Binned(*row) for row in database.execute(query, values)]


def _moving(name: str, move: Callable[[Path], object], kept: Path) -> None:
    try:
        move(kept)
    except OSError as error:
        raise ProjectLError(f"Cannot move {name}: {error.strerror}.") from None


def _take_comments(database: Connection, condition: str, value: object) -> list[dict[str, Any]]:
    rows = database.execute(f"SELECT * FROM comments WHERE {condition}", (value,)).fetchall()
    database.execute(f"DELETE FROM comments WHERE {condition}", (value,))
    return list(map(dict, rows))


def _put_back(database: Connection, comment: dict[str, Any], run: str | None) -> None:
    """`run` is what the comment's run is called by now."""
    if run and comment["run"]:
        old, link = comment["run"].partition("/")[0], json.loads(comment["link"])
        comment["run"] = run + comment["run"].removeprefix(old)
        if link.get("run", "").partition("/")[0] == old:
            comment["link"] = json.dumps({**link, "run": run + link["run"].removeprefix(old)})
    marks = ", ".join("?" * len(comment))
    database.execute(
        f"INSERT INTO comments ({', '.join(comment)}) VALUES ({marks})", list(comment.values())
    )
