"""Designs under edit, kept at every step. A draft's key is its content, so its link never moves."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from sqlite3 import Connection
from time import time

from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.workspace.contents import keep_content, kept_content
from projectl.workspace.database import connect
from projectl.workspace.folder import Workspace

KEPT_STEPS = 10_000
LISTED_DRAFTS = 10


@dataclass(frozen=True)
class Draft:
    key: str
    against: str  # a ref, as `DesignStore.open` takes
    label: str


class DraftStore:
    def __init__(self, workspace: Workspace, author: str = "") -> None:
        self._workspace, self._author = workspace, author

    def keep(self, design: Design, against: str, label: str, replaces: str = "") -> str:
        """Return its key. It takes the place in `listed` of the draft that it was edited from."""
        self._workspace.require_writable()
        with connect(self._workspace.database, write=True) as database:
            self._unlist(database, replaces)
            key = keep_content(database, design)
            step = database.execute(
                "INSERT OR REPLACE INTO drafts (key, author, parent, against, label, changed)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (key, self._author, design.parent, against, label, time()),
            ).lastrowid
            if step and step % 500 == 0:
                _drop_steps_before(database, step - KEPT_STEPS)
        return key

    def unlist(self, key: str) -> None:
        """For a draft that has been saved or undone. Its link still opens."""
        with connect(self._workspace.database, write=True) as database:
            self._unlist(database, key)

    def listed(self, also: Collection[str] = ()) -> list[Draft]:
        """Where each of the author's lines of edits stopped, newest first.

        `also` holds the keys of drafts that they made before giving their name.
        """
        with connect(self._workspace.database) as database:
            rows = database.execute(
                "SELECT key, against, label FROM drafts WHERE listed"
                " AND (author = ? OR key IN (SELECT value FROM json_each(?)))"
                " GROUP BY key ORDER BY max(id) DESC LIMIT ?",
                (self._author, json.dumps(list(also)), LISTED_DRAFTS),
            )
            return [Draft(*row) for row in rows]

    def open(self, key: str) -> Design:
        if not re.fullmatch(r"[0-9a-f]{8,32}", key):
            raise ProjectLError(f"In this link, {key[:40]!r} does not name a draft.")
        with connect(self._workspace.database) as database:
            parent = database.execute(
                "SELECT parent FROM drafts WHERE key = ? ORDER BY author = ? DESC, id DESC",
                (key, self._author),
            ).fetchone()
            if design := kept_content(database, key):
                return design.replace(parent=parent[0] if parent else "")
        file = self._workspace.private / "drafts" / f"{key}.json"  # of the first release
        if not file.exists():
            raise ProjectLError(f"This draft is gone: the last {KEPT_STEPS:,} edits are kept.")
        return Design.from_bytes(file.read_bytes(), "This draft")

    def _unlist(self, database: Connection, key: str) -> None:
        database.execute(
            "UPDATE drafts SET listed = 0 WHERE key = ? AND author = ?", (key, self._author)
        )


def _drop_steps_before(database: Connection, step: int) -> None:
    database.execute(
        "DELETE FROM contents WHERE key IN (SELECT key FROM drafts WHERE NOT listed AND id < ?1)"
        " AND key NOT IN (SELECT key FROM drafts WHERE listed OR id >= ?1)"
        " AND key NOT IN (SELECT substr(against, -16) FROM drafts)"
        " AND key NOT IN (SELECT content FROM versions)",
        (step,),
    )
    database.execute("DELETE FROM drafts WHERE NOT listed AND id < ?", (step,))
