"""`projectl dashboard`"""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from projectl.app.server.options import Options
from projectl.cli.common import err, out

DEFAULT_WORKSPACE = Path("workspace")
WorkspaceOption = Annotated[
    Path, typer.Option(metavar="DIR", help="The folder of runs, games, designs and comments.")
]
BrowserOption = Annotated[bool, typer.Option(help="Open the link in a browser.")]


def command(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: the first free one from 8866.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 serves your network, and requires a token.")
    ] = "localhost",
    browser: BrowserOption = True,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="PROJECTL_TOKEN", help="A password of your own, instead of a made-up token."
        ),
    ] = None,
    prefix: Annotated[
        str, typer.Option(metavar="PATH", help="Serve under this path, behind a reverse proxy.")
    ] = "/",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Viewers may look, but not save or start anything.")
    ] = False,
    max_viewers: Annotated[int, typer.Option(min=1, help="Most tabs open at once.")] = 20,
    preheat: Annotated[
        int, typer.Option(min=0, max=20, help="Kernels kept ready for new viewers.")
    ] = 2,
    starter: Annotated[bool, typer.Option(help="Simulate a run if the workspace has none.")] = True,
) -> None:
    """Serve the app and print its link."""
    options = Options(workspace, host, port, prefix, token, read_only, max_viewers, preheat)

    # jsonschema would spend a second building this optional grammar, which nothing here uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from projectl.app.server.serve import serve
    from projectl.workspace.folder import Workspace
    from projectl.workspace.lessons import stock_library
    from projectl.workspace.starter import queue_starter_run

    def announce(bound_port: int, secret: str) -> None:
        if starter and not read_only:
            stock_library(Workspace(workspace))
        if starter and not read_only and queue_starter_run(Workspace(workspace)):
            err.print(
                "The workspace has no runs, so a starter run is being simulated. The first time,\n"
                "the engine is compiled too, which takes a minute or two. The page shows progress."
            )
        # A password that the user chose is theirs to pass on, and stays out of the terminal.
        query = f"?{urlencode({'token': secret})}" if secret and not token else ""
        link = options.address(bound_port) + query
        out.print(f"{'Share this link' if options.shared else 'The dashboard is at'}: {link}")
        err.print(f"Workspace: {workspace.resolve()}. Press Ctrl-C to stop.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    serve(options, announce)
