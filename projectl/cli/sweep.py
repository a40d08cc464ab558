"""`projectl sweep`"""

from typing import Annotated

import typer

from projectl.analysis.experiments.sweep import Sweep, sweep
from projectl.analysis.measures.measure import style_of
from projectl.cli.chosen_design import takes_design
from projectl.cli.common import (
    JsonOption,
    PlayersOption,
    SeedOption,
    WorkersOption,
    out,
    print_json,
    print_table,
)
from projectl.cli.playing import exit_if_stopped, watching
from projectl.model.designs import Design
from projectl.text.numbers import interval, number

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
    ] = "quick",
    players: PlayersOption = None,
    seed: SeedOption = 0,
    metric: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this measure. May be repeated.")
    ] = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Measure a design at each value of one or two settings, on the same deals."""
    with watching("Sweeping") as (progress, stop):
        result = sweep(
            design,
            vary,
            games,
            bots,
            players=players,
            seed=seed,
            metrics=metric,
            workers=workers,
            progress=progress,
            stop=stop,
        )
    if json:
        print_json(result.to_dict())
    else:
        _print(result, games, everything=bool(metric))
    exit_if_stopped(stop)


def _print(result: Sweep, games: int, everything: bool) -> None:
    labels = result.labels
    shown = list(labels)[: None if everything else SHOWN]
    for name in shown:
        rows = [
            [
                *(row[axis] for axis in "xy"[: len(result.settings)]),
                number(row["mean"], style_of(row["share"])),
                interval(row["low"], row["high"], style_of(row["share"])),
            ]
            for row in result.points.filter(name=name).to_dicts()
        ]
        print_table([*result.settings, "estimate", "95% interval"], rows, labels[name])
        out.print()
    for warning in result.warnings:
        out.print(warning)
    stopped = " Stopped before the last value." * (not result.complete)
    unofficial = " Unofficial stand-ins take part." * result.unofficial
    out.print(f"{games:,} games by {result.bots} at each value.{stopped}{unofficial}")
    if others := list(labels)[len(shown) :]:
        out.print(f"Also measured, for --metric: {', '.join(others)}.")
