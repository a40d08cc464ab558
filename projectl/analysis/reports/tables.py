"""Computing the tables of a report."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
import polars.selectors as cs

from projectl.analysis.measures import cards, matches, pace, pieces, seats
from projectl.analysis.reports.report import About, Report
from projectl.analysis.stats.intervals import holm
from projectl.analysis.studies.study import Study
from projectl.jobs.progress import Progress
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError

if TYPE_CHECKING:
    from projectl.runs import Run

Runs = dict[str, "Run"]  # by name within a study; the main run comes first and is named ""


def _distributions(run: "Run") -> pl.DataFrame:
    return pl.concat(pace.distribution(run, name) for name in pace.COUNTED)


# Each measure, and its rough share of the time, for the progress bar.
MEASURES: dict[str, tuple[Callable[["Run"], pl.DataFrame], int]] = {
    "seats": (seats.seat_balance, 1),
    "length": (pace.game_length, 1),
    "tension": (pace.tension, 1),
    "distributions": (_distributions, 1),
    "leaders": (pace.leader_wins, 4),
    "deal_share": (seats.deal_share, 1),
    "snowball": (pace.snowball, 8),
    "pieces": (pieces.piece_use, 2),
    "exchanges": (pieces.exchange_flows, 2),
    "cards": (cards.card_table, 25),
    "timing": (cards.card_timing, 3),
    "tilings": (cards.card_tilings, 3),
}
MATCHES: dict[str, Callable[[Study], pl.DataFrame]] = {
    "ladder": matches.skill_ladder,
    "restricted": matches.restricted_play,
    "styles": matches.style_matrix,
    "stronger_restricted": partial(matches.restricted_play, strong=True),
    "stronger_styles": partial(matches.style_matrix, strong=True),
    "ratings": matches.style_ratings,
}
_BY_PLAYERS = ("seats", "length", "tension", "distributions", "leaders")
_OF_OTHER_RUNS = {
    ("players", False): _BY_PLAYERS,
    ("repeats", False): ("deal_share",),
    ("main", True): ("seats", "length", "leaders", "cards"),
    ("players", True): ("seats", "length", "leaders"),
}
# Every test that can raise a finding by differing from "no effect". They are one family.
TESTS = {
    "seats": ("p",),
    "cards": ("p", "opening_effect_p", "length_effect_p", "seat_effect_p"),
    "ladder": ("p",),
    "restricted": ("p",),
    "styles": ("p",),
}


def runs_of(source: "Run | Study") -> Runs:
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
    source: "Run | Study", runs: Runs, progress: Progress | None, stop: threading.Event | None
) -> Report:
    steps = [_step(name, name, "", runs[""]) for name in MEASURES]
    if isinstance(source, Study):
        steps += _study_steps(source, runs)

    def unless_stopped(step: Step) -> pl.DataFrame:
        if stop and stop.is_set():
            raise ProjectLError("The report was stopped before it was ready.")
        return _plain(step.compute())

    done, total = 0, sum(step.work for step in steps)
    # A second measure keeps the cores busy while the first is in Python or NumPy.
    with ThreadPoolExecutor(2) as pool:
        longest_first = sorted(steps, key=lambda step: -step.work)
        started = {step: pool.submit(unless_stopped, step) for step in longest_first}
        work = {result: step.work for step, result in started.items()}
        for result in as_completed(work):
            done += work[result]
            if progress and not result.exception():
                progress(100 * done // total, 100)
    found = defaultdict(list)
    for step in steps:
        found[step.table].append(started[step].result())
    tables = {name: pl.concat(parts) for name, parts in found.items()}
    for name in _BY_PLAYERS:
        tables[name] = tables[name].sort("players", maintain_order=True)
    return Report(about(source, runs), _with_holm(tables))


class Step(NamedTuple):
    table: str
    compute: Callable[[], pl.DataFrame]
    work: int


def _step(table: str, name: str, run_name: str, run: "Run") -> Step:
    compute, weight = MEASURES[name]
    work = weight * (len(run) + 1)
    return Step(table, lambda: compute(run).with_columns(run=pl.lit(run_name)), work)


def _study_steps(study: Study, runs: Runs) -> list[Step]:
    steps = [Step(name, partial(table, study), 1) for name, table in MATCHES.items()]
    for part in study.plan.runs:
        if (run := runs.get(part.name)) is None:
            continue
        names = _OF_OTHER_RUNS.get((part.role, part.strong), ())
        steps += [_step("stronger_" * part.strong + name, name, part.name, run) for name in names]
    return steps


def _plain(table: pl.DataFrame) -> pl.DataFrame:
    """With the few types that the cache keeps."""
    return table.cast({cs.integer(): pl.Int64, cs.float() | cs.by_dtype(pl.Null): pl.Float64})


def _with_holm(tables: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """Beside each test `p`, add `p_holm`: its value once adjusted for all the others."""
    tests = [(name, p) for name, columns in TESTS.items() if name in tables for p in columns]
    raw = [value for name, p in tests for value in tables[name][p] if value is not None]
    adjusted = iter(holm(raw))
    for name, p in tests:
        values = [None if value is None else next(adjusted) for value in tables[name][p]]
        tables[name] = tables[name].with_columns(pl.Series(f"{p}_holm", values, pl.Float64))
    return tables


def about(source: "Run | Study", runs: Runs) -> About:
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
        caveats.append("Unofficial: these games use stand-in cards or tiles, not printed ones.")
    if mixed:
        caveats.append(
            "Different bots sat in fixed seats, so a seat's wins say nothing about turn order. "
            "Rotate the seats to judge that."
        )
    if main.source == "scores":
        caveats.append("A score sheet has no moves, so cards, pieces and leads cannot be measured.")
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
    )
