"""Naming a design on the command line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from projectl.cli.common import check_writable, deck_from
from projectl.jobs.filing import filing_in, usual_author
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import PRESETS, Rules

DESIGN_HELP = "a preset, a saved design's name, a design file (.json) or a deck file"

DesignOption = Annotated[
    str, typer.Option("--design", metavar="DESIGN", help=f"Start from {DESIGN_HELP}.")
]
PresetOption = Annotated[
    str | None,
    typer.Option("--rules", metavar="PRESET", help=f"Rules preset: {' or '.join(PRESETS)}."),
]
CardOption = Annotated[
    list[str] | None,
    typer.Option("--card", metavar="ID.FIELD=VALUE", help="Change a card, as in W9.points=0."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
WORKSPACE = Path("workspace")


def _file_results_in(context: typer.Context, workspace: Path) -> Path:
    if workspace != WORKSPACE:  # otherwise only a workspace that exists is written to
        context.with_resource(filing_in(workspace, usual_author()))
    return workspace


WorkspaceOption = Annotated[
    Path,
    typer.Option(
        "--workspace",
        metavar="DIR",
        help="The folder that holds saved designs and their journal.",
        callback=_file_results_in,
    ),
]


def design_named(text: str, workspace: Path) -> Design:
    path = Path(text)
    if text.lower() in PRESETS:
        return Design.preset(text)
    if path.suffix.lower() == ".json":
        design = Design.read(path)
        return design.replace(name=design.name or path.stem)
    if path.suffix.lower() in (".csv", ".xlsx") or path.is_file():
        return Design(deck=deck_from(path), name=path.name, parent="classic")
    if not (workspace / "designs").is_dir():
        raise ProjectLError(
            f"There is no {text!r}. Give {DESIGN_HELP}. No designs are saved in {workspace}."
        )
    from projectl.workspace.designs import DesignStore
    from projectl.workspace.folder import Workspace

    return DesignStore(Workspace(workspace)).open(text)


def altered(
    design: Design,
    preset: str | None,
    settings: Sequence[str] | None,
    deck: Path | None,
    cards: Sequence[str] | None,
) -> Design:
    """`design` after `--rules`, `--set`, `--deck` and `--card`, or itself if none was given."""
    if not (preset or settings or deck or cards):
        return design
    rules = (Rules.preset(preset) if preset else design.rules).with_settings(settings or ())
    edits = {}
    for card in cards or ():
        name, equals, value = card.partition("=")
        if not equals:
            raise ProjectLError(f"Write a change to a card as W9.points=0, not {card[:40]!r}.")
        edits[name] = value
    return design.replace(rules=rules, deck=deck_from(deck) if deck else design.deck).changed(edits)


def refuse_to_overwrite(path: Path | None, force: bool) -> None:
    check_writable(path)
    if path and path.exists() and not force:
        raise ProjectLError(f"{path} already exists. Choose another name, or add --force.")
