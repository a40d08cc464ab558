"""`projectl publish`"""

from pathlib import Path
from typing import Annotated

import typer

from projectl.app.server.lab import FOLDER
from projectl.cli.common import out
from projectl.cli.dashboard import DEFAULT_WORKSPACE, WorkspaceOption
from projectl.workspace.folder import Workspace
from projectl.workspace.published import page_name, publish


def command(
    notebook: Annotated[
        Path | None, typer.Argument(help="A path, or a file in the workspace's notebooks folder.")
    ] = None,
    title: Annotated[str, typer.Option(help="Default: the file's name.")] = "",
    remove: Annotated[str, typer.Option(metavar="TITLE", help="Take this page down.")] = "",
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Make a notebook a page of the dashboard, under Team. With no notebook, list the pages.

    Its code will run on this computer, for the run that each viewer selects.
    """
    opened = Workspace(workspace)
    if remove:
        opened.pages.delete(page_name(opened, remove))
        out.print(f"Took down {remove}.")
    if notebook:
        inside = opened.root / FOLDER / notebook
        name = publish(
            opened, inside if inside.exists() and not notebook.exists() else notebook, title
        )
        out.print(f"Published {name}. It is on the dashboard's Team page.")
    elif not remove:
        out.print("\n".join(sorted(opened.pages.names())) or "No notebook is published.")
