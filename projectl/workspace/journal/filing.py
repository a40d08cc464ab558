"""Entering an experiment under its design, which joins the family tree if it was never saved."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, is_dataclass
from hashlib import sha256
from sqlite3 import Connection
from time import time
from typing import Any

from projectl.jobs.filing import Filing
from projectl.model.deck import Deck
from projectl.model.designs import Design
from projectl.model.rules import Rules
from projectl.text.numbers import number
from projectl.text.words import listed
from projectl.workspace import versions
from projectl.workspace.contents import content_key, keep_content
from projectl.workspace.database import connect
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import Workspace
from projectl.workspace.journal.records import Basis, Figure, Json, Reading, Record, put_record
from projectl.workspace.journal.runs import file_run

TITLES = {
    "compare": "Comparison",
    "sweep": "Sweep",
    "tune": "Tuning",
    "challenge": "Challenge",
    "price": "Prices",
}
# These say which design it is, who watches or where the work is done. None is part of the question.
_NOT_ASKED = {"a", "b", "design", "rules", "deck", "reuse", "baseline", "journal"}
_NOT_ASKED |= {"out", "run", "workers", "scheduler", "progress", "stop", "on_update"}


def file_result(filing: Filing, kind: str, arguments: Mapping[str, Any], result: Any) -> None:
    """What `jobs.filing.filed` calls."""
    assert filing.workspace
    workspace = Workspace(filing.workspace)
    DesignStore(workspace).take_stock()
    if kind == "run":
        file_run(workspace, result.path, filing.author)
        return
    design = arguments.get("design") or Design(
        arguments.get("rules") or Rules(), arguments.get("deck") or Deck.base()
    )
    asked = {name: value for name, value in arguments.items() if name not in _NOT_ASKED}
    if runs := [
        side for name in "ab" if not isinstance(side := arguments.get(name), Design | None)
    ]:
        asked["runs"] = [str(getattr(run, "path", run)) for run in runs]
    question = json.loads(json.dumps(asked, default=_in_json))
    stored = json.loads(json.dumps(result.to_dict(), default=_in_json))
    stopped = bool(arguments.get("stop") and arguments["stop"].is_set())
    with connect(workspace.database, write=True) as database:
        _enter(database, kind, design, question, stored, filing, time(), complete=not stopped)


def catch_up(workspace: Workspace) -> list[str]:
    """Take in design files, and jobs from before the journal. Returns what cannot be read."""
    problems = DesignStore(workspace).take_stock()
    with connect(workspace.database) as database:
        old_jobs = database.execute("SELECT 1 FROM unfiled").fetchone()
    if old_jobs:
        with connect(workspace.database, write=True) as database:
            _file_old_jobs(database)
    return problems


def _file_old_jobs(database: Connection) -> None:
    for row in database.execute("SELECT * FROM unfiled ORDER BY id").fetchall():
        asked, filing = json.loads(row["arguments"]), Filing(None, row["author"], row["id"])
        design, stored = Design.from_dict(asked["design"]), json.loads(row["result"])
        question = {name: asked[name] for name in asked.keys() - _NOT_ASKED - {"against"}}
        complete = row["state"] == "done"
        _enter(database, row["kind"], design, question, stored, filing, row["created"], complete)
    database.execute("DELETE FROM unfiled")


def _enter(
    database: Connection,
    kind: str,
    design: Design,
    question: Json,
    stored: Json,
    filing: Filing,
    created: float,
    complete: bool,
) -> None:
    other, readings = "", []
    if kind == "compare":
        baseline, design = map(Design.from_dict, stored["designs"])
        other = versions.note_tried(database, baseline, filing.author, created)
        readings = list(_readings(stored, [other, content_key(design)]))
    elif kind == "tune":
        other = keep_content(database, Design.from_dict(stored["design"]))
    content = versions.note_tried(database, design, filing.author, created)
    asked = json.dumps([kind, content, other * (kind == "compare"), question], sort_keys=True)
    title = TITLES[kind] + f" of {listed(stored.get('settings', ()))}" * (kind == "sweep")
    about = (title, _summary(kind, stored), filing.author, created, complete, filing.job, question)
    record = Record(sha256(asked.encode()).hexdigest()[:12], kind, content, other, *about)
    put_record(database, record, stored, readings)


def _readings(comparison: Json, contents: list[str]) -> Iterator[Reading]:
    if comparison.get("provisional"):
        return
    for side, content, games, bots in zip(
        "ab", contents, comparison["games"], comparison["bots"], strict=True
    ):
        # A result of format 1 has its player count only in "2 × quick" or "quick, rusher".
        same = re.fullmatch(r"(\d+) × (.*)", bots)
        seats, who = (int(same[1]), same[2]) if same else (bots.count(",") + 1, bots)
        seats *= "players" not in comparison
        by_count: dict[int, dict[str, Figure]] = {}
        for row in comparison["metrics"]:
            if (players := row.get("players") or seats) and row[side] is not None:
                figure = Figure(row["label"], row["share"], row[side])
                by_count.setdefault(players, {})[row["name"]] = figure
        for players, figures in by_count.items():
            yield Reading(content, Basis(players, who), games // len(by_count), figures)


def _summary(kind: str, stored: Json) -> str:
    if kind == "sweep":
        values = "; ".join(", ".join(some) for some in stored["values"])
        return f"At {values}, by {stored['bots']}."
    changed = [row for row in stored.get("metrics", ()) if row["changed"]]
    several = len({row.get("players") for row in stored.get("metrics", ())}) > 1
    moves = [
        row["label"]
        + (f" with {row['players']} players: " if several else ": ")
        + " → ".join(number(row[side], ".1%" if row["share"] else ".2f") for side in "ab")
        + "."
        for row in changed[:3]
    ]
    return " ".join([*moves, stored.get("verdict") or stored.get("headline", "")]).strip()


def _in_json(value: Any) -> object:
    """Targets as their fields, and bots, measures and functions by their names."""
    if name := getattr(value, "name", None) or getattr(value, "__name__", None):
        return name
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return list(value) if isinstance(value, range | set) else str(value)
