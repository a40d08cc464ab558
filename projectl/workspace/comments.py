"""What teammates have said about moves, cards and findings."""

import json
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from projectl.model.errors import ProjectLError
from projectl.workspace.database import connect
from projectl.workspace.folder import Workspace

MAX_COMMENT_LENGTH = 10_000


@dataclass(frozen=True)
class Comment:
    id: int
    run: str
    target: str
    label: str
    link: dict[str, str]
    author: str
    text: str
    created: float


class CommentStore:
    """A target is any text, such as `finding:seats:2`. With a `run`, it follows renames."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def add(
        self,
        target: str,
        author: str,
        text: str,
        *,
        run: str = "",
        label: str = "",
        link: Mapping[str, str] | None = None,
    ) -> None:
        self._workspace.require_writable()
        if not author.strip():
            raise ProjectLError("Give your name first, so that others know who wrote this.")
        if not text.strip():
            raise ProjectLError("The comment is empty.")
        if len(text) > MAX_COMMENT_LENGTH:
            raise ProjectLError(f"A comment may be up to {MAX_COMMENT_LENGTH:,} characters long.")
        where = json.dumps(dict(link or {}))
        with connect(self._workspace.database, write=True) as database:
            database.execute(
                "INSERT INTO comments (run, target, label, link, author, text, created)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (run, target, label or target, where, author.strip(), text.strip(), time.time()),
            )

    def about(self, target: str | Sequence[str], run: str = "", last: int = -1) -> list[Comment]:
        """The comments on a target or on several, oldest first; or only the `last` so many."""
        condition, values = _about(target, run)
        return self._select(f"WHERE {condition} ORDER BY id DESC LIMIT ?", *values, last)[::-1]

    def ids(self, target: str | Sequence[str], run: str = "", since: int = 0) -> tuple[int, int]:
        """How many comments there are from the id `since` on, and the sum of their ids.

        It changes whenever one comes or goes, and only the index is read for it.
        """
        condition, values = _about(target, run)
        with connect(self._workspace.database) as database:
            asked = f"SELECT count(*), total(id) FROM comments WHERE {condition} AND id >= ?"
            return tuple(database.execute(asked, (*values, since)).fetchone())

    def get(self, comment_id: int) -> Comment | None:
        return next(iter(self._select("WHERE id = ?", comment_id)), None)

    def recent(self, limit: int = 30) -> list[Comment]:
        return self._select("ORDER BY id DESC LIMIT ?", limit)

    def counts(self, prefix: str, run: str = "") -> dict[str, int]:
        """How many comments each target that starts with `prefix` has."""
        with connect(self._workspace.database) as database:
            rows = database.execute(
                "SELECT target, count(*) FROM comments"
                " WHERE target >= ? AND target < ? AND run = ? GROUP BY target",
                (prefix, prefix + chr(sys.maxunicode), run),
            )
            return dict(map(tuple, rows))

    def set_targets(self, targets: Mapping[int, str]) -> None:
        """Give some comments, by their ids, a more exact target."""
        with connect(self._workspace.database, write=True) as database:
            database.executemany("UPDATE comments SET target = ?2 WHERE id = ?1", targets.items())

    def retarget(self, targets: Mapping[str, str]) -> None:
        """Keep comments with things that have new keys, such as the moves of a corrected game."""
        with connect(self._workspace.database, write=True) as database:
            for row in database.execute("SELECT id, target FROM comments").fetchall():
                if (new := targets.get(row["target"], row["target"])) != row["target"]:
                    database.execute(
                        "UPDATE comments SET target = ? WHERE id = ?", (new, row["id"])
                    )

    def follow_rename(self, run: str, new_name: str) -> None:
        """Keep comments, and the links back to them, with a run or study that was renamed."""
        with connect(self._workspace.database, write=True) as database:
            for row in database.execute("SELECT id, run, link FROM comments").fetchall():
                link = json.loads(row["link"])
                if "run" in link:
                    link["run"] = _renamed(link["run"], run, new_name)
                database.execute(
                    "UPDATE comments SET run = ?, link = ? WHERE id = ?",
                    (_renamed(row["run"], run, new_name), json.dumps(link), row["id"]),
                )

    def _select(self, clauses: str, *values: object) -> list[Comment]:
        with connect(self._workspace.database) as database:
            rows = database.execute(f"SELECT * FROM comments {clauses}", values).fetchall()
        return [Comment(**{**dict(row), "link": json.loads(row["link"])}) for row in rows]


def _about(target: str | Sequence[str], run: str) -> tuple[str, list[str]]:
    targets = [target] if isinstance(target, str) else list(target)
    return f"target IN ({', '.join('?' * len(targets))}) AND run = ?", [*targets, run]


def _renamed(name: str, old: str, new: str) -> str:
    top, slash, member = name.partition("/")
    return f"{new}{slash}{member}" if top == old else name
