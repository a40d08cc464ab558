"""Copies of the workspace's database, and putting the newest in the place of a damaged one."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from projectl.model.errors import log
from projectl.model.storage import move, remove, replacing
from projectl.workspace.database import DatabaseDamaged, connect, explained
from projectl.workspace.folder import Workspace

KEPT_BACKUPS = 7
INTERRUPTED = "The workspace's database was damaged while this job was under way."


def look_after(workspace: Workspace) -> None:
    """Back the database up if it is sound, and restore it if it is not."""
    with FileLock(workspace.private / "locks" / "backups", timeout=60):
        try:
            _back_up(workspace)
        except DatabaseDamaged:
            _restore(workspace)


def backups_of(workspace: Workspace) -> list[Path]:
    """Oldest first."""
    return sorted((workspace.private / "backups").glob("*.sqlite"))


def _back_up(workspace: Workspace) -> None:
    earlier = backups_of(workspace)
    if earlier and workspace.database.exists() and not workspace.database.stat().st_size:
        raise DatabaseDamaged("It is empty.")  # SQLite would take it for a new one
    newest = workspace.private / "backups" / f"{_now()}.sqlite"
    newest.parent.mkdir(exist_ok=True)
    with connect(workspace.database) as database, replacing(newest) as draft:
        database.execute("BEGIN")
        database.execute("SELECT count(*) FROM sqlite_master").fetchall()  # waits for any writer
        with closing(sqlite3.connect(draft)) as copy:
            database.backup(copy)
            database.execute("ROLLBACK")
            if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise DatabaseDamaged("It fails its check.")
    # One a day is enough, unless the database has been swapped for one that knows less.
    same_day = earlier and earlier[-1].name[:10] == newest.name[:10]
    if same_day and _ids_given(earlier[-1]) <= _ids_given(newest):
        remove(earlier[-1])
    for old in backups_of(workspace)[:-KEPT_BACKUPS]:
        remove(old)


def _ids_given(backup: Path) -> float:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(backup)) as database:
        return database.execute("SELECT total(seq) FROM sqlite_sequence").fetchone()[0]
    return 0


def _restore(workspace: Workspace) -> None:
    damaged = workspace.private / f"damaged {_now()}.sqlite"
    shutil.copyfile(workspace.database, damaged)
    source = next(filter(_is_sound, reversed(backups_of(workspace))), None)
    with replacing(workspace.database) as draft:
        if source:
            shutil.copyfile(source, draft)
        with connect(draft, write=True) as restored:
            _salvage(damaged, restored)
            restored.execute(
                "UPDATE jobs SET state = 'failed', error = ?"
                " WHERE state IN ('queued', 'running', 'stopping')",
                (INTERRUPTED,),
            )
        with suppress(FileNotFoundError):  # SQLite would play it back into the restored file
            move(Path(f"{workspace.database}-journal"), Path(f"{damaged}-journal"))
    log.warning(
        "%s was damaged. It now holds %s, and what could still be read of the damaged file, "
        "which is kept as %s.",
        workspace.database,
        f"the backup of {source.stem[:16]}" if source else "no backup (there was none)",
        damaged,
    )


def _is_sound(backup: Path) -> bool:
    with suppress(DatabaseDamaged), explained(backup), closing(sqlite3.connect(backup)) as database:
        return database.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",) and bool(
            backup.stat().st_size
        )
    return False


def _salvage(damaged: Path, restored: sqlite3.Connection) -> None:
    """Add the rows that the backup lacks, reading each table from both ends up to the damage."""
    tables = restored.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    ).fetchall()
    with closing(sqlite3.connect(damaged)) as remains:
        for (table,) in tables:
            for order in ("ASC", "DESC"):
                with suppress(sqlite3.DatabaseError):
                    rows = remains.execute(f"SELECT * FROM {table} ORDER BY rowid {order}")
                    names = [column[0] for column in rows.description]
                    restored.executemany(
                        f"INSERT OR IGNORE INTO {table} ({', '.join(names)})"
                        f" VALUES ({', '.join('?' * len(names))})",
                        rows,
                    )


def _now() -> str:
    return f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}"
