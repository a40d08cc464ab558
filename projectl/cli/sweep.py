"""`projectl sweep`"""

from typing import Annotated

import polars as pl
import typer

from projectl.analysis.experiments.sweep import TRAININGS, sweep
from projectl.analysis.experiments.sweep_result import Sweep
from projectl.analysis.learning import USUAL_BOT
from projectl.analysis.measures.measure import style_of
from projectl.cli import experiment_options as shared
from projectl.cli.chosen_design import takes_design
from projectl.cli.common import (
    JsonOption,
    SeedOption,
    WorkersOption,
    err,
    out,
    print_json,
    print_table,
)
from projectl.cli.design_options import WORKSPACE, WorkspaceOption
from projectl.cli.playing import exit_if_stopped, watching
from projectl.model.designs import Design
from projectl.text.numbers import estimate
from projectl.text.words import with_players
from projectl.workspace.measures import saved_measures

SHOWN = 4


@takes_design
def command(
    design: Design,
    vary: Annotated[
        list[str],
        typer.Argument(
            metavar="SETTING[=VALUES]...",
            help="One or two, such as W9.points=0..4, actions_per_turn=2,3,4 or recycle.",
        ),
    ],
    games: Annotated[int, typer.Option(min=1, help="At each value.")] = 5_000,
    bots: Annotated[
        str, typer.Option(metavar="A,B", help="One for all seats, or one each.")
    ] = USUAL_BOT,
    players: shared.CountsOption = None,
    trainings: shared.TrainingsOption = TRAININGS,
    html: shared.MemoOption = None,
    recommend: shared.AdviceOption = "",
    workspace: WorkspaceOption = WORKSPACE,
    seed: SeedOption = 0,
    metric: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this measure. May be repeated.")
    ] = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Measure a design at each value of one or two settings, on the same deals."""
    shared.check_memo(html, recommend)
    with watching("Sweeping") as (progress, stop):
        result = sweep(
            design,
            vary,
            games,
            bots,
            players=shared.counts_from(players),
            trainings=trainings,
            measures=saved_measures(workspace),
            seed=seed,
            metrics=metric,
            workers=workers,
            on_update=_first_answer,
            progress=progress,
            stop=stop,
        )
    shared.write_memo(html, result, recommend)
    if json:
        print_json(result.to_dict())
    else:
        _print(result, everything=bool(metric))
    exit_if_stopped(stop)


def _first_answer(so_far: Sweep) -> None:
    """A line for each value as it comes in, while the bots have yet to learn."""
    if so_far.provisional and len(so_far.points):
        last = so_far.points.row(-1, named=True)
        here = (pl.col(name).eq_missing(last[name]) for name in ("x", "y", "players"))
        row = so_far.points.filter(*here).row(0, named=True)
        values = zip(so_far.settings, (row["x"], row["y"]), strict=False)
        figure = estimate(row["mean"], row["low"], row["high"], style_of(row["share"]))
        err.print(
            f"Provisional, by {so_far.bots}: {', '.join(map('='.join, values))}, "
            f"{with_players(row['players']).lower()}: {row['label']} {figure}"
        )


def _print(result: Sweep, everything: bool) -> None:
    labels = result.labels
    shown = list(labels)[: None if everything else SHOWN]
    for name in shown:
        points = result.points.filter(name=name)
        rows: dict[tuple[str, ...], list[str]] = {}
        counts = points["players"].unique().sort().to_list() if result.players[1:] else []
        for row in points.to_dicts():
            place = tuple(row[axis] for axis in "xy"[: len(result.settings)])
            figure = estimate(row["mean"], row["low"], row["high"], style_of(row["share"]))
            cells = rows.setdefault(place, [""] * max(len(counts), 1))
            cells[counts.index(row["players"]) if counts else 0] = figure
        header = [f"{count} players" for count in counts] or ["estimate (95% interval)"]
        table = [[*place, *cells] for place, cells in rows.items()]
        print_table([*result.settings, *header], table, labels[name])
        out.print()
    for warning in result.warnings:
        out.print(warning)
    out.print(result.basis + " Stopped before the last value." * (not result.complete))
    if others := list(labels)[len(shown) :]:
        out.print(f"Also measured, for --metric: {', '.join(others)}.")
