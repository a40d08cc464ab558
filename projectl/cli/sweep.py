"""`projectl sweep`"""

from typing import Annotated

import typer

from projectl.analysis.experiments.sweep import Sweep, sweep
from projectl.analysis.measures.measure import style_of
from projectl.cli.common import (
    DeckOption,
    JsonOption,
    PlayersOption,
    SeedOption,
    SetOption,
    WorkersOption,
    out,
    print_json,
    print_table,
)
from projectl.cli.design_options import (
    WORKSPACE,
    CardOption,
    DesignOption,
    PresetOption,
    WorkspaceOption,
    altered,
    design_named,
)
from projectl.cli.playing import exit_if_stopped, watching
from projectl.text.numbers import interval, number

SHOWN = 4


def command(
    vary: Annotated[
        list[str],
        typer.Argument(
            metavar="SETTING[=VALUES]...",
            help="One or two, such as W9.points=0..4, actions_per_turn=2,3,4 or recycle.",
        ),
    ],
    design: DesignOption = "classic",
    rules: PresetOption = None,
    settings: SetOption = None,
    deck: DeckOption = None,
    card: CardOption = None,
    games: Annotated[int, typer.Option(min=1, help="At each value.")] = 5_000,
    bots: Annotated[
        str, typer.Option(metavar="A,B", help="One for all seats, or one each.")
    ] = "quick",
    players: PlayersOption = None,
    seed: SeedOption = 0,
    metric: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this measure. May be repeated.")
    ] = None,
    workspace: WorkspaceOption = WORKSPACE,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Measure a design at each value of one or two settings, on the same deals."""
    start = altered(design_named(design, workspace), rules, settings, deck, card)
    with watching("Sweeping") as (progress, stop):
        result = sweep(
            start,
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
