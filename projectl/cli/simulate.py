"""`projectl simulate`."""

import time
from pathlib import Path
from typing import Annotated, Any

import polars as pl
import typer

from projectl.cli import common, playing
from projectl.cli.chosen_design import takes_design
from projectl.cli.common import out as console
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.runs import simulate
from projectl.text.words import count

DEFAULT_GAMES = 10_000


@takes_design
def command(
    design: Design,
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run's folder.")],
    games: Annotated[
        int, typer.Option(min=1, help="Games in all. With --resume, more extends the run.")
    ] = DEFAULT_GAMES,
    bots: Annotated[
        str, typer.Option(metavar="A,B", help="A bot for each seat, or one for all.")
    ] = "quick",
    players: common.PlayersOption = None,
    seed: common.SeedOption = 0,
    bot_seed: Annotated[
        int | None, typer.Option(min=0, help="Other play on the same deals. Default: the seed.")
    ] = None,
    first_deal: Annotated[int, typer.Option(min=0, help="Start at this deal of the seed.")] = 0,
    repeats: Annotated[int, typer.Option(min=1, help="Play each deal this many times.")] = 1,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Play each deal with every bot in every seat.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on, extend or repair the run in --out.")
    ] = False,
    workers: common.WorkersOption = None,
    scheduler: playing.SchedulerOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play games into a run folder. Ctrl-C keeps the games played so far."""
    # What was not typed comes from the run when resuming, and from `simulate` otherwise.
    names = ("bots", "players", "seed", "bot_seed", "first_deal", "repeats", "rotate")
    options = playing.typed_options(context, design, *names)
    if playing.typed(context, "games") or not resume:
        options["games"] = games
    began = time.monotonic()
    with playing.watching("Playing") as (progress, stop):
        run = simulate(
            out=out,
            resume=resume,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            stop=stop,
            **options,
        )
    playing.print_caveats(run.setup)
    summary = {
        "out": out,
        "games": len(run),
        "planned": run.planned,
        "finished": run.finished,
        "players": run.players[0],
        "bots": run.bots,
        "seed": run.seed,
        "cut_short": run.games.select(pl.col("cut_short").sum()).collect().item(),
        "unofficial": run.unofficial,
        "warnings": run.setup.caveats,
        "seconds": round(time.monotonic() - began, 2),
    }
    if as_json:
        common.print_json(summary)
    else:
        _print(summary)
    if stop.is_set() and not run.finished:
        raise typer.Exit(playing.INTERRUPTED)


def _print(summary: dict[str, Any]) -> None:
    out, games = summary["out"], summary["games"]
    console.print(
        f"{out} holds {count(games, 'game')} of {', '.join(summary['bots'])}; "
        f"{summary['cut_short']:,} cut short. That took {summary['seconds']:.1f} s."
    )
    if summary["unofficial"]:
        console.print(UNOFFICIAL)
    if summary["finished"]:
        console.print(f"Next: projectl report {out}")
    else:
        left = summary["planned"] - games
        console.print(
            f"Stopped with {left:,} to go. Carry on: projectl simulate --resume --out {out}"
        )
