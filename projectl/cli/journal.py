"""`projectl journal`"""

from pathlib import Path
from typing import Annotated

import typer

from projectl.cli.common import JsonOption, err, out, print_json, print_table
from projectl.jobs.filing import nearest_workspace, usual_author
from projectl.model.errors import ProjectLError
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import Workspace
from projectl.workspace.journal import markup
from projectl.workspace.journal.journal import Journal, Snapshot, basis_text, chosen_measures
from projectl.workspace.journal.tree import Entry

WHY = "WHY"


def command(
    version: Annotated[
        str | None, typer.Argument(metavar="[DESIGN]", help="One version: wide, or wide:v1.")
    ] = None,
    keep: Annotated[str | None, typer.Option(metavar=WHY, help="Record that it is kept.")] = None,
    reject: Annotated[
        str | None, typer.Option(metavar=WHY, help="Record that it is rejected.")
    ] = None,
    result: Annotated[
        str | None, typer.Option("--open", metavar="ID", help="Print a filed result again.")
    ] = None,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A column to show. May be repeated.")
    ] = None,
    players: Annotated[int | None, typer.Option(min=1, help="Figures for this count.")] = None,
    bots: Annotated[str | None, typer.Option(metavar="BOT", help="Figures by this bot.")] = None,
    workspace: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: ./workspace.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """List the designs tried, with their results and what was decided."""
    folder = workspace or nearest_workspace() or Path("workspace")
    if not folder.is_dir():
        raise ProjectLError(
            f"There is no workspace {folder}. `projectl design save NAME` starts one, and from "
            "then on every comparison, sweep, tuning and run is filed in its journal."
        )
    opened = Workspace(folder)
    journal = Journal(opened, usual_author())
    if keep is not None or reject is not None:
        if version is None or None not in (keep, reject):
            raise ProjectLError("Name one design, and give it either --keep or --reject.")
        (journal.reject if keep is None else journal.keep)(version, keep or reject or "")
    if result:
        _print_result(journal.open(result), json)
        return
    chosen = DesignStore(opened).version(version) if version else None
    if json:
        whole = journal.to_dict(measure, players, bots)
        rows = [row for row in whole["designs"] if not chosen or row["ref"] == chosen.ref]
        print_json({**whole, "designs": rows})
        return
    snapshot = Snapshot(opened)
    if chosen:
        _print_version(snapshot.entry(chosen))
    else:
        _print_tree(snapshot, measure, players, bots)
    for problem in snapshot.problems:
        err.print(problem)


def _print_tree(
    snapshot: Snapshot, measures: list[str] | None, players: int | None, bots: str | None
) -> None:
    readings = snapshot.readings(basis := snapshot.basis(players, bots))
    labels = chosen_measures(readings, measures)
    rows = [
        [
            "  " * min(entry.depth, markup.DEEPEST_INDENT) + entry.version.label,
            markup.change_text(entry),
            f"{markup.date_text(entry.version.created)} {entry.version.author}",
            *(markup.figure_text(readings.get(entry.version.content), name) for name in labels),
            len(entry.results) or "",
            ": ".join(filter(None, [entry.version.decision, entry.version.reason[:60]])),
        ]
        for entry in snapshot.entries
    ]
    print_table(["Design", "Change", "Made", *labels.values(), "Results", "Decision"], rows)
    if basis:
        out.print(f"The figures are for {basis_text(basis)}.")


def _print_version(entry: Entry) -> None:
    version = entry.version
    made = " ".join(filter(None, [markup.date_text(version.created), version.author]))
    origin = f"from {entry.parent.label}" if entry.parent else ""
    out.print(", ".join(filter(None, [version.label, origin, made])))
    for change in version.changes:
        out.print(f"  {change}")
    if version.intent:
        out.print(f"Intent: {version.intent}")
    if version.decision:
        out.print(": ".join(filter(None, [version.decision.title(), version.reason])))
    for record in entry.results:
        stopped = " (stopped early)" * (not record.complete)
        out.print(f"\n{record.title}{stopped}, {markup.date_text(record.created)}, id {record.id}")
        out.print(f"  {record.summary}")


def _print_result(result: object, as_json: bool) -> None:
    if as_json:
        whole = getattr(result, "to_dict", lambda: result)()
        print_json(whole if isinstance(whole, dict) else {"out": getattr(result, "path", None)})
    else:
        out.print(repr(result))
