"""The results that the journal holds. Each belongs to a design's content, and not to its name."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from sqlite3 import Connection
from typing import Any, NamedTuple

from projectl.model.errors import ProjectLError

Json = dict[str, Any]


@dataclass(frozen=True)
class Record:
    """A comparison, sweep, tuning, challenge or run, as it is listed under its design."""

    id: str
    kind: str
    content: str
    other: str  # of the design that it was compared with or tuned to; for a run, `KEY@players`
    title: str
    summary: str
    author: str
    created: float
    complete: bool
    job: int
    question: Json  # the arguments that it was asked with; for a run, where it is


class Figure(NamedTuple):
    label: str
    share: bool
    value: float


class Basis(NamedTuple):
    """Figures compare only if the same players made them."""

    players: int
    bots: str


class Reading(NamedTuple):
    """What one result says of one design."""

    content: str
    basis: Basis
    games: int
    figures: dict[str, Figure]


_COLUMNS = ", ".join(Record.__dataclass_fields__)


def put_record(
    database: Connection, record: Record, result: Json | None, readings: Iterable[Reading]
) -> None:
    """It replaces the answer to the same question, unless only that one was played to the end."""
    earlier = select_records(database, "id = ?", record.id)
    if result and earlier and earlier[0].complete and not record.complete:
        return
    drop_record(database, record.id)
    row = [*astuple(record)[:-1], json.dumps(record.question)]
    row.append(zlib.compress(json.dumps(result).encode()))
    database.execute(
        f"INSERT INTO records ({_COLUMNS}, result) VALUES ({', '.join('?' * len(row))})", row
    )
    database.executemany(
        "INSERT INTO readings VALUES (?, ?, ?, ?, ?, ?)",
        [
            (record.id, one.content, *one.basis, one.games, json.dumps(one.figures))
            for one in readings
        ],
    )


def drop_record(database: Connection, record_id: str) -> None:
    database.execute("DELETE FROM records WHERE id = ?", (record_id,))
    database.execute("DELETE FROM readings WHERE record = ?", (record_id,))


def select_records(database: Connection, condition: str = "1", *values: object) -> list[Record]:
    """Newest first."""
    rows = database.execute(
        f"SELECT {_COLUMNS} FROM records WHERE {condition} ORDER BY created DESC", values
    )
    return [Record(**{**dict(row), "question": json.loads(row["question"])}) for row in rows]


def stored_result(database: Connection, record_id: str) -> Json:
    row = database.execute("SELECT result FROM records WHERE id = ?", (record_id,)).fetchone()
    if row is None:
        raise ProjectLError(f"There is no result {record_id[:40]!r} in this workspace's journal.")
    return json.loads(zlib.decompress(row[0]))


def bases(database: Connection) -> list[Basis]:
    """Those that cover the most designs come first, and among those the smaller table."""
    rows = database.execute(
        "SELECT players, bots FROM readings GROUP BY players, bots"
        " ORDER BY count(DISTINCT content) DESC, players, max(rowid) DESC"
    )
    return [Basis(*row) for row in rows]


def best_readings(database: Connection, basis: Basis) -> dict[str, Reading]:
    """For each design, every figure from the result with the most games that has it."""
    rows = database.execute(
        "SELECT content, games, figures FROM readings WHERE players = ? AND bots = ?"
        " ORDER BY games DESC, rowid DESC",
        basis,
    )
    found: dict[str, Reading] = {}
    for content, games, figures in rows:
        reading = found.setdefault(content, Reading(content, basis, games, {}))
        for name, figure in json.loads(figures).items():
            reading.figures.setdefault(name, Figure(*figure))
    return found
