"""`projectl review`: judge every move of a game file."""

from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from projectl.cli.common import (
    JsonOption,
    SeedOption,
    WorkersOption,
    check_writable,
    err,
    out,
    print_json,
    print_table,
    printable,
    progress_bar,
    stop_on_interrupt,
)
from projectl.model.errors import ProjectLError
from projectl.text.numbers import number

if TYPE_CHECKING:
    from projectl.analysis import GameReview


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .plg game file.")],
    target: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="FILE",
            help="Write the reviewed game to a new file, or to FILE itself.",
        ),
    ] = None,
    effort: Annotated[
        float, typer.Option("--effort", help="Multiply the playouts, for less noise.")
    ] = 1.0,
    judge: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Whose networks judge. By default, it learns the design."),
    ] = None,
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Find a game's inaccuracies, mistakes and blunders, its luck and its turning points."""
    from projectl.analysis.reviewing.main_line import copy_review, review
    from projectl.game.annotated import AnnotatedGame

    check_writable(target)
    game = AnnotatedGame.read(file)
    if target and target.exists() and not target.samefile(file):
        raise ProjectLError(f"{target} already exists. Choose another name, or remove it first.")
    with progress_bar("Reviewing") as progress, stop_on_interrupt() as stop:
        found = review(
            game,
            effort=effort,
            judge=judge,
            seed=seed,
            workers=workers,
            progress=progress,
            stop=stop,
        )
    if stop.is_set():
        raise KeyboardInterrupt
    if target:
        newest = AnnotatedGame.read(file)  # its author may have gone on writing meanwhile
        copy_review(found.annotated, newest)
        newest.write(target)
        err.print(f"Wrote {target}")
    if json:
        print_json(
            {
                "moves": found.moves,
                "players": found.players,
                "turning_points": [asdict(point) for point in found.turning_points],
                "unofficial": game.setup.unofficial,
                "warnings": game.setup.caveats,
            }
        )
    else:
        _print_review(found, game.title or file.name)


def _print_review(found: "GameReview", title: str) -> None:
    from projectl.game.narration import outcome

    game = found.annotated
    names = [printable(name) for name in game.names]
    unofficial = " (with unofficial cards or tiles)" if game.setup.unofficial else ""
    out.print(Text(printable(title) + unofficial, style="bold"))
    for caveat in game.setup.caveats:
        out.print(f"Note: {printable(caveat)}")
    out.print(printable(outcome(game.game())), end="\n\n")
    rows = [
        [names[seat], number(accuracy, ".0%"), number(luck, "+.0%"), *counts]
        for seat, _, accuracy, _, luck, *counts in found.players.rows()
    ]
    print_table(["Player", "Accuracy", "Luck", "Inaccuracies", "Mistakes", "Blunders"], rows)
    out.print("Luck and losses are in points of win chance.\n")
    labelled = found.moves.drop_nulls("label").to_dicts()
    for row in labelled:
        verdict = f"{row['label']}, {number(-row['loss'], '+.0%')}"
        out.print(f"{row['step'] + 1:>4}. {names[row['seat']]}: {row['move']} ({verdict})")
        out.print(Text(indent(printable(row["sentence"]), " " * 6), style="italic"))
    if not labelled:
        out.print("No move clearly lost 5 points or more.")
    if found.turning_points:
        out.print()
        points = [
            [point.step + 1, names[point.seat], point.cause, number(point.change, "+.0%")]
            for point in found.turning_points
        ]
        print_table(["Move", "Player", "Cause", "Change"], points, "Turning points")
