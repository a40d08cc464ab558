"""`projectl calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from projectl.analysis.calibration.fitting import GAMES, calibrate
from projectl.analysis.studies.study import open_main_run
from projectl.cli import common, playing
from projectl.cli.chosen_design import takes_design
from projectl.model.designs import Design


@takes_design
def command(
    design: Design,
    context: typer.Context,
    run: Annotated[Path, typer.Argument(metavar="RUN", help="People's games, from `import`.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.bot", help="Save the fitted bot here.")
    ] = None,
    only: common.OnlyOption = None,
    games: Annotated[
        int, typer.Option(help="The bot's games at each player count, in each of two rounds.")
    ] = GAMES,
    seed: common.SeedOption = 0,
    workers: common.WorkersOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Fit the casual bot's dials to people's games, and show the two side by side.

    The bot plays the run's own rules and cards, unless a design option says otherwise.
    """
    common.check_writable(out)
    people = open_main_run(run)
    if only:
        people = people.only(**common.pairs_from(only, "--only"))
    options = playing.typed_options(context, design)
    options.update(games=games, seed=seed, workers=workers)
    with playing.watching("Trying dials") as (progress, stop):
        found = calibrate(people, out, progress=progress, stop=stop, **options)
    if as_json:
        common.print_json({**found.to_dict(), "out": out})
        return
    for title, table in ((found.headline, found.dial_table()), ("", found.trait_table())):
        common.print_table(table.columns, table.rows(), title)
        common.out.print()
    for warning in found.warnings:
        common.out.print(warning)
    common.out.print(f"Use it as: --bots {out or found.bot}")
