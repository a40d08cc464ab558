"""The workspace's SQLite file, shared by every viewer and job."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from projectl.model.errors import ProjectLError
from projectl.model.storage import check_format

# Entry N takes a database from version N to N + 1. Add entries; never edit one.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE comments (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            run TEXT NOT NULL,
            target TEXT NOT NULL,
            label TEXT NOT NULL,
            link TEXT NOT NULL,
            author TEXT NOT NULL,
            text TEXT NOT NULL,
            created REAL NOT NULL
        )""",
        "CREATE INDEX comments_by_target ON comments (target, run)",
    ),
    (
        """CREATE TABLE jobs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            title TEXT NOT NULL,
            arguments TEXT NOT NULL,
            link TEXT NOT NULL,
            author TEXT NOT NULL,
            created REAL NOT NULL,
            state TEXT NOT NULL DEFAULT 'queued',
            attempts INTEGER NOT NULL DEFAULT 0,
            done INTEGER NOT NULL DEFAULT 0,
            total INTEGER NOT NULL DEFAULT 0,
            seconds_left REAL,
            result TEXT NOT NULL DEFAULT 'null',
            error TEXT NOT NULL DEFAULT ''
        )""",
        "CREATE INDEX jobs_by_state ON jobs (state)",
    ),
)


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection to an up-to-date database. With `write`, the block is one transaction."""
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            if _version(database) != len(MIGRATIONS):
                _migrate(database, path)
            if write:
                database.execute("BEGIN IMMEDIATE")
            with database:
                yield database
    except sqlite3.DatabaseError as error:
        raise ProjectLError(
            f"Cannot use {path.name}, the workspace's database: {error}."
        ) from error


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    database.execute("BEGIN IMMEDIATE")
    with database:
        version = _version(database)  # another process may have just migrated
        check_format(path.name, version or 1, len(MIGRATIONS))
        for statements in MIGRATIONS[version:]:
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
