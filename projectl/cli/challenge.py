"""`projectl challenge`"""

from pathlib import Path
from typing import Annotated

import typer

from projectl.analysis.challenges.challenge import challenge
from projectl.analysis.challenges.result import Challenge
from projectl.analysis.learning import USUAL_BOT
from projectl.cli import common
from projectl.cli.chosen_design import takes_design
from projectl.cli.playing import exit_if_stopped, watching
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.storage import write_whole


@takes_design
def command(
    design: Design,
    against: Annotated[str, typer.Option(metavar="BOT", help="The bot to beat.")] = USUAL_BOT,
    games: Annotated[int, typer.Option(min=1, help="Fresh games that confirm its wins.")] = 5_000,
    practice: Annotated[
        int | None,
        typer.Option(min=1, help="Games to learn from. Default: four times those of adapted."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.bot", help="Save the challenger.")
    ] = None,
    examples: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save games that show its habits.")
    ] = None,
    run: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the fresh games as a run.")
    ] = None,
    players: common.PlayersOption = None,
    seed: common.SeedOption = 0,
    workers: common.WorkersOption = None,
    json: common.JsonOption = False,
) -> None:
    """Try to break a design: train a challenger, and say what it does differently."""
    if examples and examples.is_file():
        raise ProjectLError(f"--examples takes a folder, and {examples} is a file.")
    with watching("Challenging") as (progress, stop):
        found = challenge(
            design,
            against,
            games,
            players=players,
            seed=seed,
            practice=practice,
            out=out,
            run=run,
            workers=workers,
            progress=progress,
            stop=stop,
        )
    if json:
        common.print_json(found.to_dict())
    else:
        common.out.print(common.printable(repr(found)))
    if out and found.challenger:
        common.err.print(f"Wrote {out}")
    if examples:
        _write_examples(found, examples)
    exit_if_stopped(stop)


def _write_examples(found: Challenge, folder: Path) -> None:
    named = [(f"challenger-{one.habit}", one) for one in found.examples]
    if found.learnt:
        named += [(f"learnt-{one.habit}", one) for one in found.learnt.examples]
    for name, example in named:
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / f"{name}.plg", example.record)
        common.err.print(f"Wrote {folder / name}.plg; see move {example.step}.")
    if not named:
        common.err.print("No plan was found, so there are no games to show one.")
