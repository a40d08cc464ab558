"""`projectl lab`"""

from typing import Annotated

import typer

from projectl.app.server.lab import FOLDER, copy_notebooks, serve_lab
from projectl.cli.common import err, out
from projectl.cli.dashboard import DEFAULT_WORKSPACE, BrowserOption, WorkspaceOption
from projectl.workspace.folder import Workspace


def command(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: the first free one from 8888.")
    ] = None,
    browser: BrowserOption = True,
) -> None:
    """Copy the notebooks into the workspace and open them in JupyterLab. Your edits are kept."""
    opened = Workspace(workspace)
    for name in copy_notebooks(opened):
        err.print(f"{name} has your edits, so it was kept. Rename it to get the newer version too.")

    def announce(link: str) -> None:
        out.print(f"The notebooks are at: {link}")
        err.print(f"They are saved in {opened.root / FOLDER}. Press Ctrl-C to stop.")

    serve_lab(opened, port, browser, announce)
