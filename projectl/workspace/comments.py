"""What teammates have said about moves, cards and findings."""

import json
import time
from collections.abc import Mapping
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
    """A target is any text, such as `card:W12`. With a `run`, it follows that run's renames."""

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

    def about(self, target: str, run: str = "") -> list[Comment]:
        """Oldest first."""
        return self._select("WHERE target = ? AND run = ? ORDER BY id", target, run)

    def get(self, comment_id: int) -> Comment | None:
        return next(iter(self._select("WHERE id = ?", comment_id)), None)

    def recent(self, limit: int = 30) -> list[Comment]:
        return self._select("ORDER BY id DESC LIMIT ?", limit)

    def counts(self, prefix: str, run: str = "") -> dict[str, int]:
        """How many comments each target that starts with `prefix` has."""
        with connect(self._workspace.database) as database:
            rows = database.execute(
                "SELECT target, count(*) FROM comments"
                " WHERE substr(target, 1, ?) = ? AND run = ? GROUP BY target",
                (len(prefix), prefix, run),
            )
            return dict(map(tuple, rows))

    def delete(self, comment_id: int, author: str) -> None:
        """Remove one of the author's own comments."""
        self._workspace.require_writable()
        with connect(self._workspace.database, write=True) as database:
            database.execute(
                "DELETE FROM comments WHERE id = ? AND author = ?", (comment_id, author)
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

    def forget_run(self, run: str) -> None:
        """Drop a deleted run's comments, so that a new run of that name does not inherit them."""
        with connect(self._workspace.database, write=True) as database:
            database.execute(
                "DELETE FROM comments WHERE substr(run || '/', 1, ?) = ?", (len(run) + 1, f"{run}/")
            )

    def _select(self, clauses: str, *values: object) -> list[Comment]:
        with connect(self._workspace.database) as database:
            rows = database.execute(f"SELECT * FROM comments {clauses}", values).fetchall()
        return [Comment(**{**dict(row), "link": json.loads(row["link"])}) for row in rows]


def _renamed(name: str, old: str, new: str) -> str:
    top, slash, member = name.partition("/")
    return f"{new}{slash}{member}" if top == old else name
