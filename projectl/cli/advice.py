"""`projectl advice`."""

from pathlib import Path
from typing import Annotated

import typer

from projectl.cli import common
from projectl.cli.common import out
from projectl.model.errors import ProjectLError
from projectl.text.numbers import estimate, number


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The folder of a run or study.")],
    players: common.PlayersOption = None,
    seat: Annotated[int, typer.Option(min=0, help="Whose opening, counting from 0.")] = 0,
    deals: Annotated[int, typer.Option(help="Deals to play each opening from.")] = 100,
    seed: common.SeedOption = 0,
    workers: common.WorkersOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Name the best openings, each played from the same deals, and the habits of strong play."""
    from projectl.analysis import advice

    with common.progress_bar("Playing") as progress, common.stop_on_interrupt() as stop:
        try:
            found = advice(
                run,
                players=players,
                seat=seat,
                deals=deals,
                seed=seed,
                workers=workers,
                progress=progress,
                stop=stop,
            )
        except ProjectLError:
            if stop.is_set():
                raise KeyboardInterrupt from None
            raise
    if as_json:
        common.print_json(found.to_dict())
        return
    rows = [
        (
            row["opening"],
            estimate(row["win"], row["low"], row["high"]),
            found.against_the_usual(row),
            number(row["casual_change"], "+.1%"),
            number(row["chosen"], ".0%"),
        )
        for row in found.openings.to_dicts()
    ]
    out.print("\n".join(found.opening_sentences), end="\n\n")
    common.print_table(
        ("Opening", "Wins", "Against the usual", "Casual", "Chosen in the run"), rows
    )
    out.print(found.opening_basis, end="\n\n")
    out.print("\n".join([*found.habit_sentences, found.habit_basis, *found.caveats]))
