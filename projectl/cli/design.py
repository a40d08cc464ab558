"""`projectl design`: named designs, shared with the dashboard through its workspace."""

from pathlib import Path
from typing import Annotated, Any

import typer

from projectl.cli.common import DeckOption, JsonOption, SetOption, out, print_json, print_table
from projectl.cli.design_options import (
    DESIGN_HELP,
    WORKSPACE,
    CardOption,
    DesignOption,
    PresetOption,
    WorkspaceOption,
    altered,
    design_named,
)
from projectl.cli.playing import typed
from projectl.jobs.filing import usual_author
from projectl.model.designs import Design
from projectl.model.rules import PRESETS
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import Workspace

command = typer.Typer(help="Save, list and tell apart named designs.")


@command.command()
def save(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    design: DesignOption = "classic",
    rules: PresetOption = None,
    settings: SetOption = None,
    deck: DeckOption = None,
    card: CardOption = None,
    note: Annotated[str, typer.Option(help="What the design is meant to do.")] = "",
    revise: Annotated[
        bool, typer.Option("--revise", help="Make it the next version of NAME, starting from that.")
    ] = False,
    workspace: WorkspaceOption = WORKSPACE,
) -> None:
    """Save rules and a deck under a new name, or as a saved design's next version."""
    parent = design_named(name if revise and not typed(context, "design") else design, workspace)
    child = altered(parent, rules, settings, deck, card)
    store = DesignStore(Workspace(workspace), usual_author())
    origin = parent.name if store.version_of(parent) else parent.parent
    saved = store.save(
        child.replace(name=name, parent=origin, note=note or child.note), revise=revise
    )
    _print_changes(saved, store.parent_of(saved))


@command.command("list")
def list_designs(workspace: WorkspaceOption = WORKSPACE, json: JsonOption = False) -> None:
    """List the presets and the saved designs."""
    rows = [_about(design_named(name, workspace)) for name in _names(workspace)]
    if json:
        print_json({"designs": rows})
    else:
        print_table(list(rows[0]), [list(row.values()) for row in rows])


@command.command()
def diff(
    design: Annotated[str, typer.Argument(metavar="DESIGN", help=f"{DESIGN_HELP.capitalize()}.")],
    against: Annotated[
        str | None, typer.Option(metavar="DESIGN", help="Default: its parent.")
    ] = None,
    workspace: WorkspaceOption = WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Say how a design differs from its parent, or from another."""
    new = design_named(design, workspace)
    if not against and (workspace / "designs").is_dir():
        old = DesignStore(Workspace(workspace)).parent_of(new)
    else:
        preset = new.parent if new.parent in PRESETS else new.rules.as_settings()[0]
        old = design_named(against or preset, workspace)
    if json:
        print_json({**_about(new), "against": old.name, "changes": new.changes_from(old)})
    else:
        _print_changes(new, old)


def _names(workspace: Path) -> list[str]:
    """Only saving may create a workspace."""
    saved = (workspace / "designs").is_dir()
    return DesignStore(Workspace(workspace)).names() if saved else list(PRESETS)


def _about(design: Design) -> dict[str, Any]:
    return {name: getattr(design, name) for name in ("name", "parent", "author", "note")}


def _print_changes(new: Design, old: Design) -> None:
    changes = new.changes_from(old)
    out.print(f"{new.name} is {old.name}{' with:' if changes else ', unchanged.'}")
    for change in changes:
        out.print(f"  {change}")
