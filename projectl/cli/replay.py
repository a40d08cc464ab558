"""`projectl replay`: check a game file and tell the game."""

from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer
from rich.text import Text

from projectl.cli.common import JsonOption, check_page, err, out, print_json, print_table, printable
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.narration import narrate, outcome
from projectl.game.stepping import round_title
from projectl.game.tree import Node
from projectl.model.storage import write_whole


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .plg game file.")],
    step: Annotated[
        int | None, typer.Option("--step", min=0, help="Stop after this many moves.")
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE", help="Write a page that steps through the game."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Check every move of a game file against the rules, and show the game."""
    check_page(html)
    annotated = AnnotatedGame.read(file)
    for caveat in annotated.caveats:
        err.print(f"Note: {printable(caveat)}")
    game = annotated.game() if step is None else annotated.game().at(step)
    if html:
        _write_page(annotated, html)
    if json:
        print_json(game.to_dict())
    elif not html:
        _print_game(annotated, game, annotated.title or file.name)


def _write_page(annotated: AnnotatedGame, page: Path) -> None:
    from projectl.widgets.replay.export import game_html  # the widgets are slow to import

    write_whole(page, game_html(annotated))
    err.print(f"Wrote {page}")


def _print_game(annotated: AnnotatedGame, game: Game, title: str) -> None:
    preset, settings = game.rules.as_settings()
    unofficial = ["with unofficial cards or tiles"] if game.setup.unofficial else []
    out.print(Text(printable(title), style="bold"))
    out.print(", ".join([f"Rules: {preset}", *settings, *unofficial]))
    for caveat in game.setup.caveats:
        out.print(f"Note: {printable(caveat)}")
    _print_notes(annotated.root)
    _print_moves(annotated, len(game.history))
    out.print()
    _print_seats(game)
    out.print(Text(printable(outcome(game)), style="bold"))


def _print_moves(annotated: AnnotatedGame, count: int) -> None:
    shown = ""
    for node in annotated.main_line()[1 : count + 1]:
        assert node.played
        if (heading := round_title(node.played)) != shown:
            out.print(Text(f"\n{heading}", style="bold"))
            shown = heading
        move = f"{node.step:>4}. {node.move}{node.mark}"
        out.print(f"{move:<36}  {printable(narrate(node.played, annotated))}")
        _print_notes(node)


def _print_notes(node: Node) -> None:
    notes = [node.comment]
    if node.review and node.review.label:
        notes.append(f"{node.review.label.capitalize()}. {node.review.sentence}")
    if node.parent:
        notes += [f"Variation: {other.move}{other.mark}" for other in node.parent.children[1:]]
    for note in filter(None, notes):
        out.print(Text(indent(printable(note), " " * 8), style="italic"))


def _print_seats(game: Game) -> None:
    now = game.snapshot()
    rows: list[list[object]] = [
        [
            printable(seat.name),
            seat.score,
            seat.completed,
            " ".join(puzzle.card.id if puzzle.card else "?" for puzzle in seat.puzzles) or "none",
            ", ".join(f"{count}×{shape}" for shape, count in seat.supply.items() if count),
        ]
        for seat in now.seats
    ]
    if now.opponent:
        rows.append(["The opponent", now.opponent.score, len(now.opponent.pile), "", ""])
    print_table(["Player", "Score", "Completed", "Unfinished", "Supply"], rows)
