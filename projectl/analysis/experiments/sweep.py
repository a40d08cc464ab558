"""Measuring a design along one setting, or over a grid of two."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product
from typing import NamedTuple

import polars as pl

from projectl.analysis.experiments.endings import ending_warning
from projectl.analysis.experiments.lineup import Counts, Lineup, player_counts
from projectl.analysis.experiments.playing import (
    MAX_HELD_GAMES,
    Stopped,
    Workbench,
    share_cut_short,
)
from projectl.analysis.experiments.sweep_result import POINTS, Sweep
from projectl.analysis.learning import FIRST_BOT, MAX_TRAININGS, USUAL_BOT
from projectl.analysis.measures.measure import Measure, means, tables_for
from projectl.analysis.stats.trainings import pooled
from projectl.analysis.topics.catalogue import measures_for
from projectl.analysis.topics.topic import Scope
from projectl.jobs.filing import filed
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.designs import Design, check_design
from projectl.model.errors import ProjectLError, suggestion
from projectl.model.knobs import knob_of
from projectl.model.rules import switch_text
from projectl.runs.simulation.plan import Bots, whole_number

MAX_POINTS = 150
TRAININGS = 2  # enough, as the points share their estimate of the spread
FIRST_GAMES = 2_000


class Point(NamedTuple):
    values: tuple[str, ...]
    lineup: Lineup


@filed("sweep")
def sweep(
    design: Design,
    vary: str | Sequence[str],
    games: int = 5_000,
    bots: Bots = USUAL_BOT,
    *,
    players: Counts = None,
    seed: int = 0,
    metrics: Sequence[str] | None = None,
    measures: Sequence[Measure] = (),
    trainings: int = TRAININGS,
    workers: int | None = None,
    on_update: Callable[[Sweep], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Sweep:
    """Play the same `games` deals at every value of one or two settings, and count of `players`.

    `vary` is such as `"W9.points=0..4"` or `["actions_per_turn=2..4", "recycle"]`. Values that
    make no playable game are skipped with a warning. `measures` are your own, and `metrics` names
    the only ones to take. Bots that learn do so `trainings` times at each value; meanwhile
    `on_update` gets a provisional sweep.
    """
    check_design(design)
    knobs = [knob_of(design, text) for text in ([vary] if isinstance(vary, str) else vary)]
    names = [knob.name for knob in knobs]
    if len(set(names)) != len(names) or len(names) not in (1, 2):
        raise ProjectLError("A sweep varies one setting, or two different ones.")
    if (count := math.prod(len(knob.values) for knob in knobs)) > MAX_POINTS:
        raise ProjectLError(f"A sweep has at most {MAX_POINTS} points; this one has {count}.")
    whole_number("games", games, 1, MAX_HELD_GAMES)
    whole_number("trainings", trainings, 2, MAX_TRAININGS)
    grid = [dict(zip(names, at, strict=True)) for at in product(*(k.values for k in knobs))]
    counts = player_counts(players)
    points, warnings = _points(
        design, grid, counts, lambda d, n: Lineup.of(d, bots, games, n, seed)
    )
    taken = _measures(design, names, points, measures, metrics)
    latest = start = Sweep(
        names,
        [list(knob.values) for knob in knobs],
        [switch_text(design.setting(name)[1]) for name in names],
        "",
        pl.DataFrame(schema=POINTS),
        any(point.lineup.setup.unofficial for point in points),
        warnings=warnings,
        design=design,
        players=[count for count in counts if count],
    )
    passes = [points]
    if points[0].lineup.learns:
        few = min(games, FIRST_GAMES)
        passes.insert(0, [Point(values, lineup.by(FIRST_BOT, few)) for values, lineup in points])
    with reporting(progress) as report, suppress(Stopped):
        bench = Workbench(workers, stop, report)
        bench.expect(part for some in passes for _, one in some for part in one.split(trainings))
        bench.advance()
        for some in passes:
            for so_far in _play(start, some, taken, trainings, bench):
                if some is passes[0]:
                    latest = replace(so_far, provisional=some is not points)
                    if on_update:
                        on_update(latest)
        return replace(so_far, complete=True)
    return latest


def _play(
    start: Sweep,
    points: list[Point],
    measures: dict[int, list[Measure]],
    trainings: int,
    bench: Workbench,
) -> Iterator[Sweep]:
    """The sweep so far, after each point; with bots that learn, only at the end."""
    parts = len(points[0].lineup.split(trainings))
    rows: list[list[pl.DataFrame]] = [[] for _ in range(parts)]
    warnings, example = list(start.warnings), ""
    for point in points:
        title = _text(dict(zip(start.settings, point.values, strict=True)))
        title += f" with {point.lineup.players} players" * bool(start.players[1:])
        taken, stalled, played = measures[point.lineup.players], 0.0, 0
        place = dict(zip("xy", (*point.values, None), strict=False))
        for own, lineup in zip(rows, point.lineup.split(trainings), strict=True):
            lineup = bench.trained(lineup)
            run = bench.play(lineup, tables_for(taken))
            found = means(run, taken).with_columns(**{k: pl.lit(v) for k, v in place.items()})
            own.append(found.select(POINTS.names()).cast(POINTS))
            stalled, played = stalled + share_cut_short(run) * len(run), played + len(run)
            if not example or (list(point.values) == start.present and own is rows[0]):
                example = bench.example(lineup)
        warnings.append(ending_warning(title, stalled / played, played, run.rules.round_limit))
        if parts == 1 or point is points[-1]:
            caveats = (one.warnings("each value") for _, one in points)
            yield replace(
                start,
                bots=", ".join(dict.fromkeys(point.lineup.names)),
                points=pooled(list(map(pl.concat, rows)), ("x", "y", "name", "players"), "name"),
                warnings=[*filter(None, warnings), *dict.fromkeys(chain(*caveats))],
                trainings=parts * (parts > 1),
                example=example,
            )


def _points(
    design: Design,
    grid: list[dict[str, str]],
    counts: list[int | None],
    lineup_of: Callable[[Design, int | None], Lineup],
) -> tuple[list[Point], list[str]]:
    points, refusals = [], {}
    for settings, count in product(grid, counts):
        try:
            lineup = lineup_of(design.changed(settings), count)
            points.append(Point(tuple(settings.values()), lineup))
        except ProjectLError as error:
            refusals[_text(settings) + f" with {count} players" * bool(counts[1:])] = error
    if not points:
        raise next(iter(refusals.values()))
    warnings = [f"{title} is skipped. {why}" for title, why in refusals.items()]
    played = sorted({point.lineup.players for point in points})
    if counts == [None] and played[1:]:
        # A variant with its own usual player count would otherwise pass that off as its effect.
        shared, _ = _points(design, grid, [played[-1]], lineup_of)
        if len(shared) == len(points):
            return shared, [*warnings, f"Every value is played with {played[-1]} players."]
        warnings.append(
            f"The player count varies too ({', '.join(map(str, played))}), so seats do not compare."
        )
    return points, warnings


def _measures(
    design: Design,
    settings: list[str],
    points: list[Point],
    own: Sequence[Measure],
    wanted: Sequence[str] | None,
) -> dict[int, list[Measure]]:
    """Those to take at each player count."""
    cards = [c for c in dict.fromkeys(name.split(".")[0] for name in settings) if c in design.deck]
    rules = [point.lineup.setup.rules for point in points]
    counts = {point.lineup.players for point in points}
    measures = {count: measures_for(Scope([count], rules, cards), own) for count in counts}
    known = list(dict.fromkeys(one.name for some in measures.values() for one in some))
    wanted = [wanted] if isinstance(wanted, str) else wanted or known
    for name in wanted:
        if name not in known:
            hint = suggestion(name, known) or f" Measures: {', '.join(known)}."
            raise ProjectLError(f"There is no measure {name!r}.{hint}")
    return {count: [m for m in some if m.name in wanted] for count, some in measures.items()}


def _text(settings: dict[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items())
