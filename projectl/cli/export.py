"""`projectl export`."""

from pathlib import Path
from typing import Annotated

import typer

from projectl.analysis.studies.study import open_main_run
from projectl.cli.common import JsonOption, print_json


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run, or a study for its main run.")],
    game: Annotated[int, typer.Option(metavar="N", help="The game's number, from 0.")],
    as_json: JsonOption = False,
) -> None:
    """Print one game of a run as a game file, which `projectl replay` and `review` read."""
    played = open_main_run(run).game(game)
    if as_json:
        print_json(played.to_dict())
    else:
        print(played.to_text(), end="")
