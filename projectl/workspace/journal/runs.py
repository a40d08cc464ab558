"""Runs in the journal. A run holds its own rules and cards, so its design is found by content."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import monotonic

from projectl.model.deck import Deck
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules
from projectl.text.words import count
from projectl.workspace import versions
from projectl.workspace.database import connect
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue
from projectl.workspace.journal import records
from projectl.workspace.journal.records import Basis, Figure, Reading, Record

KINDS = ("run", "study")


def follow_runs(workspace: Workspace, seconds: float | None = None) -> bool:
    """File the runs that have come, gone or changed. Says whether `seconds` were enough."""
    began, queue = monotonic(), JobQueue(workspace)
    with connect(workspace.database) as database:
        known = {one.id: one for one in records.select_records(database, "id GLOB 'run-*'")}
    present = {f"run-{workspace.runs.id_of(name)}": name for name in workspace.run_names()}
    if gone := known.keys() - present.keys():
        with connect(workspace.database, write=True) as database:
            for record_id in gone:
                records.drop_record(database, record_id)
    busy = {job.arguments["run"] for job in queue.active() if job.writes_run}
    authors = queue.run_authors()
    for record_id, name in present.items():
        folder, record = workspace.runs.folder / name, known.get(record_id)
        try:
            if name in busy or (
                record and record.question == {"run": name, "stamp": _stamp(folder)}
            ):
                continue
            if seconds is not None and monotonic() - began > seconds:
                return False
            file_run(workspace, folder, record.author if record else authors.get(name, ""))
        except (ProjectLError, OSError):
            continue  # the Runs page says what is wrong with it
    return True


def file_run(workspace: Workspace, folder: Path, author: str) -> None:
    """A run or study, in the workspace or anywhere else."""
    from projectl.workspace.run_summary import summarise  # most openings need no engine

    folder = folder.resolve()
    if folder.parent == workspace.runs.folder:
        record_id = f"run-{workspace.runs.id_of(folder.name)}"
        place = {"run": folder.name, "stamp": _stamp(folder)}
    else:
        record_id, place = sha256(bytes(folder)).hexdigest()[:12], {"folder": str(folder)}
    summary = summarise(folder.name, folder)
    if summary.problem:
        raise ProjectLError(summary.problem)
    readings = list(_readings(folder, summary.design, workspace))
    kind = "study" if summary.kind == "study" else "run"
    about = f"{count(summary.games, 'game')} · {summary.about}"
    with connect(workspace.database, write=True) as database:
        content, at_count = summary.design, f"{summary.design}@{summary.players[0]}"
        if not versions.select_versions(database, "instr(by_count, ?)", at_count):
            versions.note_tried(database, _design_in(folder), author, summary.created)
        facts = (f"{kind.title()} {folder.name}", about, author, summary.created, summary.finished)
        records.put_record(
            database, Record(record_id, kind, content, at_count, *facts, 0, place), None, readings
        )


def _design_in(folder: Path) -> Design:
    from projectl.analysis.studies.study import is_study, open_study
    from projectl.runs import open_run

    if is_study(folder):
        plan = open_study(folder).plan
        return Design(Rules(**plan.rules), Deck.from_dict(plan.deck))
    run = open_run(folder)
    return Design(run.rules, run.deck)


def _readings(folder: Path, content: str, workspace: Workspace) -> Iterator[Reading]:
    import polars as pl

    from projectl.analysis.measures.measure import means
    from projectl.analysis.studies.study import is_study, open_main_run, open_study
    from projectl.analysis.topics.catalogue import measures_for
    from projectl.analysis.topics.topic import Scope
    from projectl.workspace.measures import saved_measures

    others = open_study(folder).runs("players").values() if is_study(folder) else []
    for run in (open_main_run(folder), *others):
        who = ", ".join(dict.fromkeys(run.bots)) if run.source == "simulated" else "people"
        for players, games in run.games.group_by("players").len().collect().sort("players").rows():
            measures = measures_for(Scope([players], [run.rules]))
            plain = [one for one in measures if isinstance(one.table, str)]
            quick_means = pl.collect_all(
                run.table(str(one.table)).filter(players=players).select(one.values.mean())
                for one in plain
            )
            figures = {
                one.name: Figure(one.label, one.share, mean.item())
                for one, mean in zip(plain, quick_means, strict=True)
                if mean.item() is not None
            }
            with suppress(ProjectLError):  # the report says what is wrong with a measure
                measures += saved_measures(workspace.root)
            for one in (one for one in measures if one not in plain):
                with suppress(ProjectLError):
                    for mean in means(run, [one]).filter(players=players)["mean"]:
                        figures[one.name] = Figure(one.label, one.share, mean)
            yield Reading(content, Basis(players, who), games, figures)


def _stamp(folder: Path) -> str:
    manifests = (
        [folder / "run.json"] if (folder / "run.json").exists() else folder.glob("*/run.json")
    )
    measures = sorted((folder.parents[1] / "measures").glob("*.json"))  # a new one needs figures
    own = "".join(map(versions.stamp_of, measures))
    return max(map(versions.stamp_of, manifests), default="") + own
