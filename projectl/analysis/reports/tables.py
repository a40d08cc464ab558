"""Computing the tables of a report."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import NamedTuple

import polars as pl
import polars.selectors as cs

from projectl.analysis.findings.evidence import About, Evidence
from projectl.analysis.learning import learns, unlearnt_warning
from projectl.analysis.reports.spread import Trainings, with_trainings
from projectl.analysis.stats.intervals import holm
from projectl.analysis.studies.study import Study
from projectl.analysis.topics.catalogue import TABLES
from projectl.analysis.topics.topic import Table
from projectl.jobs.progress import Progress
from projectl.model.caveats import UNOFFICIAL
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError
from projectl.runs import Run

Runs = dict[str, Run]  # by name within a study; the main run comes first and is named ""


def runs_of(source: Run | Study) -> Runs:
    if not isinstance(source, Study):
        return {"": source}
    others = {part.name: run for part, run in source.runs().items()}
    if source.plan.main not in others:
        raise ProjectLError(f"The study {source.path.name} has no games in its main run yet.")
    return {"": others.pop(source.plan.main), **others}


def signature_of(runs: Runs) -> str:
    parts = " ".join(f"{name}={run.signature}" for name, run in runs.items())
    return hashlib.sha256(parts.encode()).hexdigest()[:16]


def measure(
    source: Run | Study,
    runs: Runs,
    progress: Progress | None,
    stop: threading.Event | None,
    kinds: list[Table] = TABLES,
) -> Evidence:
    tasks = [task for table in kinds for task in _tasks(table, source, runs)]

    def unless_stopped(task: Measuring) -> pl.DataFrame:
        if stop and stop.is_set():
            raise ProjectLError("The report was stopped before it was ready.")
        return _plain(task.compute())

    done, total = 0, sum(task.work for task in tasks)
    # A second measure keeps the cores busy while the first is in Python or NumPy.
    with ThreadPoolExecutor(2) as pool:
        longest_first = sorted(tasks, key=lambda task: -task.work)
        started = {task: pool.submit(unless_stopped, task) for task in longest_first}
        work = {result: task.work for task, result in started.items()}
        for result in as_completed(work):
            done += work[result]
            if progress and not result.exception():
                progress(100 * done // total, 100)
    found = defaultdict(list)
    for task in tasks:
        found[task.table, task.training].append(started[task].result())
    tables = {name: pl.concat(parts) for (name, training), parts in found.items() if not training}
    others: Trainings = defaultdict(list)
    for (name, training), parts in found.items():
        if training:
            others[name].append(pl.concat(parts))
    tables = with_trainings(tables, others, kinds)
    for name in (table.name for table in kinds if "players" in table.also):
        tables[name] = tables[name].sort("players", maintain_order=True)
    return Evidence(about(source, runs), _with_holm(tables))


class Measuring(NamedTuple):
    table: str
    compute: Callable[[], pl.DataFrame]
    work: int
    training: int = 0


def _tasks(table: Table, source: Run | Study, runs: Runs) -> Iterator[Measuring]:
    def of_run(name: str, run: str) -> Measuring:
        work = table.work * (len(runs[run]) + 1)
        return Measuring(name, lambda: table.compute(runs[run]).with_columns(run=pl.lit(run)), work)

    if not table.whole_study:
        yield of_run(table.name, "")
    if not isinstance(source, Study):
        return
    if table.whole_study:
        yield Measuring(table.name, partial(table.compute, source), 1)
        if table.checked:
            yield Measuring(
                f"stronger_{table.name}", partial(table.compute, source, strong=True), 1
            )
        return
    for part in source.plan.runs:
        wanted = part.role in ("main", *table.also) and (table.checked or not part.prefix)
        if wanted and (table.keys or not part.training) and part.name in runs:
            yield of_run(part.prefix + table.name, part.name)._replace(training=part.training)


def _plain(table: pl.DataFrame) -> pl.DataFrame:
    """With the few types that the cache keeps."""
    return table.cast({cs.integer(): pl.Int64, cs.float() | cs.by_dtype(pl.Null): pl.Float64})


def _with_holm(tables: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """Beside each test `p`, add `p_holm`: its value once adjusted for all the others."""
    tests = [(table.name, p) for table in TABLES if table.name in tables for p in table.tests]
    raw = [value for name, p in tests for value in tables[name][p] if value is not None]
    adjusted = iter(holm(raw))
    for name, p in tests:
        values = [None if value is None else next(adjusted) for value in tables[name][p]]
        tables[name] = tables[name].with_columns(pl.Series(f"{p}_holm", values, pl.Float64))
    return tables


def about(source: Run | Study, runs: Runs) -> About:
    main = runs[""]
    preset, settings = main.rules.as_settings()
    study = source if isinstance(source, Study) else None
    simulated = main.source == "simulated"
    mixed = simulated and len(set(main.bots)) > 1 and not main.rotate
    caveats = []
    if study and (left := study.unfinished):
        names = ", ".join(part.name for part in left[:3]) + (", …" if len(left) > 3 else "")
        caveats.append(
            f"This study is unfinished: {len(left)} of its {len(study.plan.runs)} runs "
            f"still have games to play ({names})."
        )
    elif not main.finished:
        caveats.append(f"This run is unfinished: {len(main):,} of {main.planned:,} games so far.")
    if main.unofficial:
        caveats.append(UNOFFICIAL)
    if mixed:
        caveats.append(
            "Different bots sat in fixed seats, so a seat's wins say nothing about turn order. "
            "Rotate the seats to judge that."
        )
    if main.source == "scores":
        caveats.append("A score sheet has no moves, so cards, pieces and leads cannot be measured.")
    caveats += main.setup.caveats
    if simulated and (
        unlearnt := unlearnt_warning(main.bots, main.rules, main.deck, "this design")
    ):
        caveats.append(unlearnt)
    parts = study.plan.runs if study else ()
    further = {part.training for part in parts if part.training and part.name in runs}
    if simulated and not further and any(map(learns, main.bots)):
        caveats.append(
            "One training of the bots played these games, and another would give slightly "
            "different figures. A finished study allows for that."
        )
    return About(
        name=source.path.resolve().name if source.path else "",
        signature=signature_of(runs),
        games=len(main),
        total_games=sum(map(len, runs.values())),
        players=list(main.players),
        bots=list(main.bots),
        source=main.source,
        rules=", ".join([f"{preset} rules", *settings]),
        deck="the printed deck"
        if main.deck == Deck.base()
        else f"a deck of {len(main.deck)} cards",
        unofficial=main.unofficial,
        mixed_seats=mixed,
        study=study is not None,
        finished=not study.unfinished if study else main.finished,
        stronger=study.plan.stronger if study else None,
        caveats=caveats,
        casual=(study.plan.casual or None) if study else None,
        trainings=len(further) + bool(further),
    )
