"""`projectl deck`: check, export and print decks."""

from pathlib import Path
from typing import Annotated, Any

import typer

from projectl.analysis.cards.facts import deck_warnings
from projectl.cli.common import DeckOption, JsonOption, out, print_json, print_table, printable
from projectl.cli.design_options import (
    DESIGN_HELP,
    WORKSPACE,
    CardOption,
    DesignOption,
    ForceOption,
    WorkspaceOption,
    altered,
    design_named,
    refuse_to_overwrite,
)
from projectl.formats.deck_files import deck_summary, open_deck_file
from projectl.model.abilities.meaning import meaning_of
from projectl.model.cards import Card
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError
from projectl.model.expansions import cards_of, deck_in_play, with_example
from projectl.model.rules import Rules
from projectl.model.setup import set_up
from projectl.model.storage import write_whole
from projectl.model.tilings import tilings_within

command = typer.Typer(help="Check, export and print decks.")

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A .csv or .xlsx file.")]


@command.command()
def check(file: FileArgument, json: JsonOption = False) -> None:
    """Read a deck file, and list its cards or every problem in it."""
    opened = open_deck_file(file)
    deck = opened.deck
    warnings = [*opened.caveats, *deck_warnings(deck)]
    try:
        set_up(deck=deck)
    except ProjectLError as error:
        warnings.append(f"With the usual two-player rules: {error}")
    if json:
        print_json({**_document(deck), "columns": opened.roles, "warnings": warnings})
        return
    print_table(
        ["id", "deck", "points", "reward", "copies", "cells", "fewest pieces", "tilings"],
        [_table_row(card) for card in deck],
    )
    for card in (card for card in deck if card.sentence):
        out.print(f"{card.id}: {' '.join(meaning_of(card.sentence))}")
    for tile in deck.tiles:
        out.print(f"{tile.id}: set {tile.group} tile, pays {tile.text}")
    out.print(f"Columns: {', '.join(f'{name} as {role}' for name, role in opened.roles.items())}.")
    for warning in warnings:
        out.print(f"Note: {printable(warning)}")
    out.print(f"{file} holds {deck_summary(deck)}.")


@command.command()
def export(
    file: FileArgument,
    deck: DeckOption = None,
    design: DesignOption = "classic",
    card: CardOption = None,
    stand_ins: Annotated[
        bool,
        typer.Option("--stand-ins", help="Add the unofficial expansion cards and tiles, to edit."),
    ] = False,
    example: Annotated[
        bool, typer.Option("--example", help="Add Tides, the unofficial example expansion.")
    ] = False,
    workspace: WorkspaceOption = WORKSPACE,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Write the printed deck, or another, as a spreadsheet."""
    refuse_to_overwrite(file, force)
    chosen = altered(design_named(design, workspace), None, None, deck, card).deck
    if example:
        chosen = with_example(chosen)
    if stand_ins:
        chosen = _with_stand_ins(chosen)
    chosen.write(file)
    if json:
        print_json(_document(chosen))
    else:
        out.print(f"Wrote {deck_summary(chosen)} to {file}.")


@command.command("print")
def print_cards(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The .html file to write.")],
    deck: DeckOption = None,
    design: DesignOption = "classic",
    card: CardOption = None,
    against: Annotated[
        str, typer.Option(metavar="DESIGN", help=f"The cards that you have: {DESIGN_HELP}.")
    ] = "classic",
    everything: Annotated[bool, typer.Option("--all", help="Unchanged cards too.")] = False,
    expansion: Annotated[str, typer.Option(metavar="NAME", help="Just the cards of one set.")] = "",
    cell_mm: Annotated[float, typer.Option(help="The side of your 1 piece, in mm.")] = 10.0,
    workspace: WorkspaceOption = WORKSPACE,
    force: ForceOption = False,
) -> None:
    """Write a page of the changed cards at true size, to print from a browser."""
    from projectl.draw.printing import print_sheet  # only this command needs Numba

    if file.suffix.lower() not in (".html", ".htm"):
        raise ProjectLError(f"The sheet is a web page, so {file} should end in .html.")
    refuse_to_overwrite(file, force)
    new = altered(design_named(design, workspace), None, None, deck, card)
    old = design_named(against, workspace)
    cards = list(new.deck) if everything else new.cards_changed_from(old)
    changes = new.changes_from(old)
    if expansion:
        cards, changes = cards_of(new.deck, expansion), []
    write_whole(file, print_sheet(cards, expansion or new.name, changes, cell_mm))
    out.print(
        f"Wrote {deck_summary(Deck(cards))} to {file}. Open it in a browser and print at 100%."
    )


def _table_row(card: Card) -> list[object]:
    tilings = tilings_within(card.mask, card.sentence)
    face = [card.id, card.deck, card.points, card.reward, card.copies, card.size]
    return [*face, tilings.fewest_pieces, f"{tilings.count:,}"]


def _with_stand_ins(deck: Deck) -> Deck:
    expansions = dict.fromkeys(("ghost", "ambassador", "phoenix", "finesse", "finesse_pack"), True)
    return deck_in_play(deck, Rules.preset("revised", **expansions))


def _document(deck: Deck) -> dict[str, Any]:
    return {
        "cards": [card.model_dump(mode="json", exclude={"notes"}) for card in deck],
        "tiles": [tile.model_dump(mode="json", exclude={"notes"}) for tile in deck.tiles],
    }
