"""`projectl import`."""

from pathlib import Path
from typing import Annotated

import typer

from projectl.cli import common
from projectl.formats.play_logs.reading import row_numbers_in
from projectl.formats.play_logs.roles import ROLES
from projectl.model.caveats import UNOFFICIAL
from projectl.runs import preview_import
from projectl.text.words import count

CORRECTING = "To correct any of this, add --column HEADING=ROLE, --order, --skip, --keep or --tab."


def command(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="Folders of .plg files, or one play log."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The new run's folder. Without it, nothing is written."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADING=ROLE",
            help=f"Read a column as one of: {', '.join(ROLES)}. May be repeated.",
        ),
    ] = None,
    order: Annotated[
        str | None,
        typer.Option(metavar="listed|unknown", help="Whether players are listed in turn order."),
    ] = None,
    skip: Annotated[str, typer.Option(metavar="ROWS", help="Leave out rows, such as 4,7-9.")] = "",
    keep: Annotated[
        str, typer.Option(metavar="ROWS", help="Keep rows taken for totals or other games.")
    ] = "",
    tab: Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's tab.")] = None,
    rules: common.RulesOption = "",
    settings: common.SetOption = None,
    deck: common.DeckOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Turn recorded playtests or a play log into a run, and show how they were understood.

    A play log is a .csv or .xlsx score sheet, a BG Stats .json export, or BoardGameGeek's .xml.
    Game files carry their own rules. For a log, --rules, --set and --deck say what was played.
    """
    played_rules = common.rules_from(rules or "classic", settings) if rules or settings else None
    played_deck = common.deck_from(deck) if deck else None
    with common.progress_bar("Reading") as progress:
        preview = preview_import(
            sources,
            columns=common.pairs_from(column, "--column"),
            order=order,
            skip=row_numbers_in(skip),
            keep=row_numbers_in(keep),
            tab=tab,
            progress=progress,
        )
    if not as_json:
        common.out.print(common.printable(preview.summary()))
        common.out.print(f"\n{CORRECTING}" * bool(preview.columns))
    run = preview.save(out, rules=played_rules, deck=played_deck)
    if as_json:
        facts = {name: getattr(run, name) for name in ("source", "players", "notes", "unofficial")}
        columns = [found._asdict() for found in preview.columns]
        common.print_json(
            {"out": out, "games": len(run), "people": run.bots, **facts, "columns": columns}
        )
    elif out is None:
        common.out.print("Nothing was written. To make the run, add --out DIR.")
    else:
        common.out.print(f"{out} holds {count(len(run), 'game')} by {', '.join(run.bots)}.")
        if preview.columns and played_rules is None:
            common.out.print("They count as games of the classic rules, as no --rules was given.")
        common.out.print(f"{UNOFFICIAL}\n" * run.unofficial + f"Next: projectl report {out}")
