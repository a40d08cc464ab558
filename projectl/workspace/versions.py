"""Every version that a design has had. The files in `designs/` hold only the current ones."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

from projectl.model.designs import Design
from projectl.model.rules import MAX_PLAYERS, PRESETS
from projectl.workspace.contents import content_key, keep_content, kept_content

MAX_REMARK = 2_000  # characters in an intent or a reason

Standing = Literal["current", "earlier", "deleted", "unsaved"]
Decision = Literal["", "kept", "rejected"]


@dataclass(frozen=True)
class Version:
    """A design as it was saved once, or as it was tried without being saved."""

    id: int
    name: str
    number: int  # among the versions of that name
    standing: Standing
    content: str
    by_count: str  # if rules differ by player count, what its runs hold: `KEY@2 KEY@3 …`
    stamp: str  # of its file, so that an edit made by other means is noticed
    parent: int | None
    changes: list[str]  # from its parent
    author: str
    created: float
    intent: str
    decision: Decision
    reason: str
    decided_by: str

    @property
    def ref(self) -> str:
        """Means this version for good. No name holds a colon, so it is never mistaken for one."""
        if self.name in PRESETS:
            return self.name
        return f"{self.name}:v{self.number}" if self.name else f"unsaved:{self.number}"

    @property
    def label(self) -> str:
        return self.name if self.standing == "current" else self.ref


def select_versions(database: Connection, condition: str = "1", *values: object) -> list[Version]:
    """Oldest first."""
    rows = database.execute(f"SELECT * FROM versions WHERE {condition} ORDER BY id", values)
    return [Version(**{**dict(row), "changes": json.loads(row["changes"])}) for row in rows]


def design_of(database: Connection, version: Version) -> Design:
    design = kept_content(database, version.content)
    assert design
    parent = next((one.label for one in select_versions(database, "id = ?", version.parent)), "")
    texts = {"name": version.label, "note": version.intent, "author": version.author}
    return design.replace(parent=parent, **texts)


def version_with(database: Connection, name: str, content: str) -> Version | None:
    """The latest version under a name or ref that has this content."""
    found = select_versions(database, "content = ?", content)
    return next((one for one in reversed(found) if name in (one.name, one.ref)), None)


def version_named(database: Connection, name: str) -> Version | None:
    """By its ref, or the current one of a name."""
    stem, _, number = name.partition(":")
    if stem == "unsaved" and number.isdecimal():  # it may have been saved since
        return next(iter(select_versions(database, "id = ?", number)), None)
    found = select_versions(database, "name = ?", stem)
    return next((one for one in found if name in (one.label, one.ref)), None)


def enter(database: Connection, design: Design, created: float, stamp: str = "") -> int:
    """Add a version with no parent yet, and return its id. A design with no name is unsaved.

    What was tried unsaved becomes this version, and so keeps its decision.
    """
    name, content = design.name, keep_content(database, design)
    database.execute(
        "UPDATE versions SET standing = 'earlier' WHERE name = ? AND standing = 'current'", (name,)
    )
    if tried := select_versions(database, "content = ? AND standing = 'unsaved'", content):
        version = tried[0].id
    else:
        version = (
            database.execute("INSERT INTO versions (content) VALUES (?)", (content,)).lastrowid or 0
        )
    # An unsaved one is numbered by its id, which is never given to another.
    earlier = database.execute("SELECT count(*) FROM versions WHERE name = ?", (name,)).fetchone()
    number, standing = (earlier[0] + 1, "current") if name else (version, "unsaved")
    database.execute(
        "UPDATE versions SET name = ?, number = ?, standing = ?, stamp = ?, author = ?,"
        " created = ?, intent = ?, by_count = ? WHERE id = ?",
        (
            name,
            number,
            standing,
            stamp,
            design.author,
            created,
            design.note,
            _by_count(design),
            version,
        ),
    )
    return version


def _by_count(design: Design) -> str:
    counts = range(1, MAX_PLAYERS + 1) if design.rules.by_players else ()
    return " ".join(
        f"{content_key(Design(design.rules.for_players(n), design.deck))}@{n}" for n in counts
    )


def played_by(
    by_content: dict[str, Version], content: str, players: Sequence[int]
) -> Version | None:
    """The version that a run was played with. `by_content` is that of the design store."""
    found = filter(None, map(by_content.get, [content, *(f"{content}@{n}" for n in players)]))
    return min(found, key=lambda version: not version.name, default=None)


def note_tried(database: Connection, design: Design, author: str, moment: float) -> str:
    """Make sure that some version has this content, and return its key."""
    content = content_key(design)
    if not select_versions(database, "content = ?", content):
        parent = version_named(database, design.parent) or version_named(database, design.name)
        called = (
            ""
            if design.name in ("", "draft", "A", "B") or "(changed)" in design.name
            else design.name
        )
        intent = design.note or (called and f"Tried as {called}.")
        unsaved = design.replace(name="", author=author, note=intent)
        give_parent(database, enter(database, unsaved, moment), design, parent, {})
    return content


def give_parent(
    database: Connection,
    child: int,
    design: Design,
    parent: Version | None,
    known: dict[str, Design],
) -> None:
    """Without a `parent`, or where it would close a circle, the nearest preset is the parent.

    `known` holds designs by content, and saves reading them again.
    """
    ancestor = parent and parent.id
    while ancestor and ancestor != child:
        [ancestor] = database.execute(
            "SELECT parent FROM versions WHERE id = ?", (ancestor,)
        ).fetchone()
    if parent is None or ancestor:
        parent = version_named(database, design.rules.as_settings()[0])
    assert parent
    if parent.content not in known:
        known[parent.content] = design_of(database, parent)
    changes = json.dumps(design.changes_from(known[parent.content]))
    database.execute(
        "UPDATE versions SET parent = ?, changes = ? WHERE id = ?", (parent.id, changes, child)
    )


def follow_files(database: Connection, changed: dict[Path, Design], gone: list[str]) -> None:
    """Take in design files that were added, edited, put back or removed by any means."""
    for name in PRESETS:
        if not version_named(database, name):
            enter(database, Design.preset(name), created=0)
    database.executemany(
        "UPDATE versions SET standing = 'deleted' WHERE name = ? AND standing = 'current'",
        [(name,) for name in gone],
    )
    entered, known = [], {}
    for path, design in changed.items():
        content, stamp = content_key(design), stamp_of(path)
        known[content] = design
        last = next(reversed(select_versions(database, "name = ?", design.name)), None)
        if last and last.content == content:
            database.execute(
                "UPDATE versions SET standing = 'current', stamp = ?, intent = ? WHERE id = ?",
                (stamp, design.note, last.id),
            )
        else:
            before = last if last and last.standing == "current" else None
            entered.append((enter(database, design, path.stat().st_mtime, stamp), design, before))
    for child, design, before in entered:  # only now, as a copied folder loses the files' order
        give_parent(
            database, child, design, before or version_named(database, design.parent), known
        )


def stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_mtime_ns} {status.st_size}"
