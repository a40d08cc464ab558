"""`projectl export`."""

from pathlib import Path
from typing import Annotated

import typer

from projectl.cli.common import JsonOption, print_json
from projectl.runs import open_run


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    game: Annotated[int, typer.Option(metavar="N", help="The game's number, from 0.")],
    as_json: JsonOption = False,
) -> None:
    """Print one game of a run as a game file, which `projectl replay` and `review` read."""
    played = open_run(run).game(game)
    if as_json:
        print_json(played.to_dict())
    else:
        print(played.to_text(), end="")
