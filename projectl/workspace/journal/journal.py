"""The journal as one object, which the page, the command and notebooks all use."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import polars as pl

from projectl.jobs.filing import nearest_workspace, usual_author
from projectl.model.designs import Design, check_design
from projectl.model.errors import ProjectLError, suggestion
from projectl.text.markup import concat, tag
from projectl.text.words import count
from projectl.workspace import versions
from projectl.workspace.database import connect
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import Workspace
from projectl.workspace.journal import markup, records
from projectl.workspace.journal.filing import catch_up
from projectl.workspace.journal.records import Basis, Reading, Record
from projectl.workspace.journal.runs import follow_runs
from projectl.workspace.journal.tree import Entry, family_tree
from projectl.workspace.versions import MAX_REMARK, Decision

KEY_MEASURES = ("seat_0_win", "rounds", "margin")
_OPENERS = {
    "run": "projectl.runs:open_run",
    "study": "projectl.analysis:open_study",
    "compare": "projectl.analysis:Comparison.from_dict",
    "sweep": "projectl.analysis:Sweep.from_dict",
    "challenge": "projectl.analysis:Challenge.from_dict",
    "tune": "projectl.analysis:Tuning.from_dict",
    "price": "projectl.analysis:Prices.from_dict",
}


class Snapshot:
    """The journal as it stood at one moment.

    Runs that are new to it are measured for up to `seconds`; `whole` says if that was enough.
    """

    def __init__(self, workspace: Workspace, seconds: float | None = None) -> None:
        self._database = workspace.database
        self.problems = catch_up(workspace)
        self.whole = follow_runs(workspace, seconds)
        with connect(workspace.database) as database:
            known = versions.select_versions(database)
            self.entries = family_tree(known, records.select_records(database))
            self.bases = records.bases(database)

    def entry(self, version: versions.Version) -> Entry:
        found = (entry for entry in self.entries if entry.version.id == version.id)
        return next(found, Entry(version, None, 0, []))

    def basis(self, players: int | None = None, bots: str | None = None) -> Basis | None:
        """The one that covers the most designs, among those with these players."""
        for basis in self.bases:
            if players in (None, basis.players) and bots in (None, basis.bots):
                return basis
        if players or bots:
            others = "; ".join(map(basis_text, self.bases)) or "none yet"
            raise ProjectLError(f"No result in the journal has those players. It has: {others}.")
        return None

    def readings(self, basis: Basis | None) -> dict[str, Reading]:
        with connect(self._database) as database:
            found = records.best_readings(database, basis) if basis else {}
        for entry in self.entries:
            for key, _, players in (one.partition("@") for one in entry.version.by_count.split()):
                if key in found and int(players) == found[key].basis.players:
                    found.setdefault(entry.version.content, found[key])
        return found


class Journal:
    """A workspace's designs as a family tree, each with its results and what was decided.

    A version is named as the journal shows it: `wide`, an earlier `wide:v1`, or `unsaved:7`.
    """

    def __init__(self, workspace: Workspace, author: str = "") -> None:
        self._workspace, self._author = workspace, author
        self._store = DesignStore(workspace, author)

    def table(
        self,
        measures: Sequence[str] | None = None,
        players: int | None = None,
        bots: str | None = None,
    ) -> pl.DataFrame:
        """A row for each version, parents first, with a column for each measure.

        All the figures are for one player count and one kind of bot: by default, those that most
        versions were played with. Each comes from the version's result with the most games.
        """
        rows = self.to_dict(measures, players, bots)["designs"]
        flat = [{**row, "results": len(row["results"]), **row["measures"]} for row in rows]
        return pl.DataFrame(flat, infer_schema_length=None).drop("measures")

    def design(self, version: str) -> Design:
        """The rules and cards of a version, even one that was revised, deleted or never saved."""
        return self._store.open(self._store.version(version).ref)

    def results(self, version: str) -> list[Record]:
        """What is filed under a version. Each has a `kind`, `title` and `summary`."""
        return Snapshot(self._workspace).entry(self._store.version(version)).results

    def open(self, result: Record | str) -> Any:
        """One of `results`, or its `id`, as the object that was returned when it was made."""
        result_id = result if isinstance(result, str) else result.id
        with connect(self._workspace.database) as database:
            stored = records.stored_result(database, result_id)
            [record] = records.select_records(database, "id = ?", result_id)
        place = record.question
        source = stored or place.get("folder") or self._workspace.runs.find(place["run"])
        return resolve_name(_OPENERS[record.kind])(source) if record.kind in _OPENERS else stored

    def save(self, design: Design, intent: str = "", *, revise: bool = False) -> Design:
        """Save a design under its name. With `revise`, it is that name's next version."""
        check_design(design)
        signed = design.replace(note=intent or design.note, author=self._author)
        return self._store.save(signed, revise=revise)

    def keep(self, version: str, why: str = "") -> None:
        """Record that a version is kept, and why."""
        self._decide(version, "kept", why)

    def reject(self, version: str, why: str = "") -> None:
        """Record that a version is rejected, and why. It stays in the journal."""
        self._decide(version, "rejected", why)

    def undecide(self, version: str) -> None:
        """Take a decision back."""
        self._decide(version, "", "")

    def to_dict(
        self,
        measures: Sequence[str] | None = None,
        players: int | None = None,
        bots: str | None = None,
    ) -> dict[str, Any]:
        """What `projectl journal --json` prints. The arguments are those of `table`."""
        snapshot = Snapshot(self._workspace)
        basis = snapshot.basis(players, bots)
        readings = snapshot.readings(basis)
        labels = chosen_measures(readings, measures)
        return {
            "players": basis and basis.players,
            "bots": basis and basis.bots,
            "measures": labels,
            "designs": [
                _row(one, readings.get(one.version.content), labels) for one in snapshot.entries
            ],
            "problems": snapshot.problems,
        }

    def _decide(self, name: str, decision: Decision, why: str) -> None:
        self._workspace.require_writable()
        if len(why) > MAX_REMARK:
            raise ProjectLError(f"A reason may be up to {MAX_REMARK:,} characters long.")
        version = self._store.version(name)
        with connect(self._workspace.database, write=True) as database:
            database.execute(
                "UPDATE versions SET decision = ?, reason = ?, decided_by = ? WHERE id = ?",
                (decision, why.strip(), self._author * bool(decision), version.id),
            )

    def __repr__(self) -> str:
        return "\n".join(
            f"{'  ' * min(entry.depth, markup.DEEPEST_INDENT)}{entry.version.label}: "
            f"{markup.change_text(entry)}"
            + f" ({entry.version.decision})"
            * bool(entry.version.decision)
            for entry in Snapshot(self._workspace).entries
        )

    def _repr_html_(self) -> str:
        snapshot = Snapshot(self._workspace)
        readings = snapshot.readings(basis := snapshot.basis())
        table = markup.table_html(snapshot.entries, readings, chosen_measures(readings))
        return str(concat(table, basis and tag("p", f"The figures are for {basis_text(basis)}.")))


def journal(workspace: str | PathLike[str] | None = None, author: str | None = None) -> Journal:
    """The design journal of a workspace: by default the one nearest, or a new `./workspace`.

    Comparisons, sweeps, tunings and runs are filed in the nearest workspace by themselves.
    """
    folder = Path(workspace or nearest_workspace() or "workspace")
    return Journal(Workspace(folder), usual_author() if author is None else author)


def chosen_measures(
    readings: dict[str, Reading], wanted: Sequence[str] | None = None
) -> dict[str, str]:
    """The label of each measure that is wanted; by default, of the key ones."""
    known = measure_labels(readings)
    wanted = [wanted] if isinstance(wanted, str) else wanted
    for name in wanted or ():
        if name not in known:
            hint = suggestion(name, known) or f" It has: {', '.join(known) or 'none yet'}."
            raise ProjectLError(f"The journal has no measure {name!r} for those players.{hint}")
    return {name: known[name] for name in wanted or KEY_MEASURES if name in known}


def measure_labels(readings: dict[str, Reading]) -> dict[str, str]:
    return {
        name: one.label for reading in readings.values() for name, one in reading.figures.items()
    }


def basis_text(basis: Basis) -> str:
    return f"{count(basis.players, 'player')}, {basis.bots}"


def _row(entry: Entry, reading: Reading | None, measures: dict[str, str]) -> dict[str, Any]:
    version, figures = entry.version, reading.figures if reading else {}
    listed = ("id", "kind", "title", "summary", "author")
    return {
        "name": version.label,
        "ref": version.ref,
        "parent": entry.parent and entry.parent.label,
        "depth": entry.depth,
        "date": markup.date_text(version.created) or None,
        **{
            name: getattr(version, name)
            for name in ("author", "changes", "intent", "decision", "reason")
        },
        "results": [
            {**{name: getattr(one, name) for name in listed}, "date": markup.date_text(one.created)}
            for one in entry.results
        ],
        "games": reading and reading.games,
        "measures": {name: figures[name].value if name in figures else None for name in measures},
    }
