"""`projectl study`."""

from pathlib import Path
from typing import Annotated

import typer

from projectl.analysis.learning import CASUAL_BOT, USUAL_BOT
from projectl.analysis.studies.plan import SIZES, STRONGER_BOT
from projectl.analysis.studies.study import prepare_study
from projectl.cli import common, playing
from projectl.cli.chosen_design import takes_design
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design


@takes_design
def command(
    design: Design,
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The study's folder.")],
    size: Annotated[
        str, typer.Option(help=f"{', '.join(SIZES)}, or a multiple of normal such as 0.5.")
    ] = "normal",
    players: common.PlayersOption = None,
    seed: common.SeedOption = 0,
    stronger: Annotated[
        str, typer.Option(metavar="BOT", help="The bot that checks each finding.")
    ] = STRONGER_BOT,
    bots: Annotated[str, typer.Option(metavar="BOT", help="Plays the study.")] = USUAL_BOT,
    casual: Annotated[
        str, typer.Option(metavar="BOT", help="Checks each finding too, or none.")
    ] = CASUAL_BOT,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on with, or repair, the study in --out.")
    ] = False,
    workers: common.WorkersOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play the set of runs that a full report needs. Ctrl-C keeps the games played so far.

    Seats and length are measured at every player count; cards and matches at --players.
    """
    names = ("size", "players", "seed", "stronger", "bots", "casual")
    options = playing.typed_options(context, design, *names)
    study = prepare_study(out, resume=resume, **options)
    plan = study.plan
    minutes = max(round(plan.seconds(workers) / 60), 1)
    common.err.print(f"{len(plan.runs)} runs, {plan.games:,} games in all: roughly {minutes} min.")
    with playing.watching("Studying") as (progress, stop):
        study.play(workers, progress, stop)
    finished, played = not study.unfinished, sum(map(study.played, plan.runs))
    unofficial = any(run.unofficial for run in study.runs("main").values())
    if as_json:
        runs = [{**dict(part), "played": study.played(part)} for part in plan.runs]
        summary = {"out": out, "games": played, "planned": plan.games, "finished": finished}
        common.print_json({**summary, "unofficial": unofficial, "runs": runs})
    else:
        common.out.print(f"{out} holds {played:,} of the study's {plan.games:,} games.")
        if unofficial:
            common.out.print(UNOFFICIAL)
        carry_on = f"Carry on: projectl study --resume --out {out}"
        common.out.print(f"Next: projectl report {out}" if finished else carry_on)
    if not finished:
        raise typer.Exit(playing.INTERRUPTED)
