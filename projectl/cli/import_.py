"""`projectl import`."""

from pathlib import Path
from typing import Annotated

import typer

from projectl.cli import common
from projectl.cli.playing import UNOFFICIAL
from projectl.runs import import_run
from projectl.text.words import count


def command(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="Folders of .plg files, or one score sheet."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new run's folder.")],
    rules: common.RulesOption = "",
    settings: common.SetOption = None,
    deck: common.DeckOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Turn recorded playtests, or a .csv or .xlsx score sheet, into a run.

    Game files carry their own rules. For a sheet, --rules, --set and --deck say what was played.
    """
    with common.progress_bar("Reading") as progress:
        run = import_run(
            sources,
            out,
            rules=common.rules_from(rules or "classic", settings) if rules or settings else None,
            deck=common.deck_from(deck) if deck else None,
            progress=progress,
        )
    if as_json:
        facts = {name: getattr(run, name) for name in ("source", "players", "notes", "unofficial")}
        common.print_json({"out": out, "games": len(run), "people": run.bots, **facts})
        return
    common.out.print(f"{out} holds {count(len(run), 'game')} by {', '.join(run.bots)}.")
    for note in (*run.notes, *[UNOFFICIAL] * run.unofficial):
        common.out.print(note)
    common.out.print(f"Next: projectl report {out}")
