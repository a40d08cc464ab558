"""The workspace's SQLite file, shared by every viewer and job."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from projectl.model.errors import ProjectLError
from projectl.model.storage import check_format

WAIT_SECONDS = 10

# All SQL keeps to what SQLite 3.26 knows, which long-lived Linux servers still have.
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
    (
        "CREATE TABLE former_names (name TEXT PRIMARY KEY, run_id TEXT NOT NULL)",
        """CREATE TABLE bin (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            note TEXT NOT NULL,
            author TEXT NOT NULL,
            deleted REAL NOT NULL,
            run_id TEXT NOT NULL,
            comments TEXT NOT NULL
        )""",
        "CREATE TABLE contents (key TEXT PRIMARY KEY, design BLOB NOT NULL)",
        """CREATE TABLE drafts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL,
            author TEXT NOT NULL,
            parent TEXT NOT NULL,
            against TEXT NOT NULL,
            label TEXT NOT NULL,
            changed REAL NOT NULL,
            listed INTEGER NOT NULL DEFAULT 1,
            UNIQUE (key, author)
        )""",
        """CREATE TABLE versions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL DEFAULT '',
            number INTEGER NOT NULL DEFAULT 0,
            standing TEXT NOT NULL DEFAULT 'unsaved',
            content TEXT NOT NULL,
            by_count TEXT NOT NULL DEFAULT '',
            stamp TEXT NOT NULL DEFAULT '',
            parent INTEGER,
            changes TEXT NOT NULL DEFAULT '[]',
            author TEXT NOT NULL DEFAULT '',
            created REAL NOT NULL DEFAULT 0,
            intent TEXT NOT NULL DEFAULT '',
            decision TEXT NOT NULL DEFAULT '',
            reason TEXT NOT NULL DEFAULT '',
            decided_by TEXT NOT NULL DEFAULT ''
        )""",
        "CREATE INDEX versions_by_name ON versions (name)",
        "CREATE INDEX versions_by_content ON versions (content)",
        """CREATE TABLE records (
            id TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            content TEXT NOT NULL,
            other TEXT NOT NULL,
            title TEXT NOT NULL,
            summary TEXT NOT NULL,
            author TEXT NOT NULL,
            created REAL NOT NULL,
            complete INTEGER NOT NULL,
            job INTEGER NOT NULL,
            question TEXT NOT NULL,
            result BLOB NOT NULL
        )""",
        """CREATE TABLE readings (
            record TEXT NOT NULL,
            content TEXT NOT NULL,
            players INTEGER NOT NULL,
            bots TEXT NOT NULL,
            games INTEGER NOT NULL,
            figures TEXT NOT NULL
        )""",
        "CREATE INDEX readings_by_record ON readings (record)",
        # Old jobs drop off their list, so their results wait here until the journal is opened.
        """CREATE TABLE unfiled AS
            SELECT id, kind, arguments, author, created, state, result FROM jobs
            WHERE kind IN ('compare', 'sweep', 'tune') AND result != 'null'""",
    ),
)


class DatabaseBusy(ProjectLError):
    """Another program holds the database. Trying again later may work."""


class DatabaseDamaged(ProjectLError):
    """`backups.look_after` mends it."""


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection to an up-to-date database. With `write`, the block is one transaction."""
    with (
        explained(path),
        closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as database,
    ):
        database.row_factory = sqlite3.Row
        if _version(database) != len(MIGRATIONS):
            _migrate(database, path)
        if write:
            database.execute("BEGIN IMMEDIATE")
        with database:
            yield database


@contextmanager
def explained(path: Path) -> Iterator[None]:
    subject = f"{path.name}, the workspace's database,"
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise DatabaseBusy(
                f"{subject} is locked. Close any other program that has it open, and try again."
            ) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DatabaseDamaged(
                f"{subject} is damaged. The dashboard restores it from its backup, at its start "
                "or within a minute. Try again then."
            ) from error
        raise ProjectLError(f"{subject} cannot be used: {error}.") from error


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
