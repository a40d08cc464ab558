"""The bundled notebooks in JupyterLab, as copies that are the user's to change."""

import hashlib
import json
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from projectl.app.server.bundled import bundled
from projectl.app.server.system import fix_file_types
from projectl.model.storage import write_whole
from projectl.workspace.folder import Workspace

FOLDER = "notebooks"


def copy_notebooks(workspace: Workspace, source: Path | None = None) -> list[str]:
    """Add missing notebooks and update untouched ones.

    Returns the names of those that have a newer version, but were left alone as they are edited.
    """
    folder, ledger = workspace.root / FOLDER, workspace.private / "notebooks.json"
    folder.mkdir(exist_ok=True)
    try:
        copied = json.loads(ledger.read_bytes())
    except (OSError, ValueError):
        copied = {}  # without the record, every file that is there counts as edited
    held_back = []
    for original in sorted((source or bundled("notebooks")).glob("*.ipynb")):
        copy, newest = folder / original.name, _digest(original)
        if not copy.exists() or _digest(copy) in (copied.get(copy.name), newest):
            if not copy.exists() or _digest(copy) != newest:
                write_whole(copy, original.read_bytes())
            copied[copy.name] = newest
        elif copied.get(copy.name) != newest:
            held_back.append(copy.name)
    write_whole(ledger, json.dumps(copied, indent=2))
    return held_back


def serve_lab(
    workspace: Workspace, port: int | None, browser: bool, on_ready: Callable[[str], object]
) -> None:
    """Run JupyterLab on localhost until interrupted. `on_ready` gets its link."""
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # so that "Python 3" is the one with projectl
    workspace.stand_in_for_home()
    fix_file_types()

    from jupyterlab.labapp import LabApp

    first = min((path.name for path in (workspace.root / FOLDER).glob("*.ipynb")), default="")
    settings = {
        "ServerApp.root_dir": workspace.root,
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.answer_yes": True,  # one Ctrl-C stops it
        "ServerApp.use_redirect_file": False,  # sandboxed browsers cannot read that file
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "LabApp.default_url": quote(f"/lab/tree/{FOLDER}/{first}"),
        # These three would otherwise go to the network.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        **({} if port is None else {"ServerApp.port": port, "ServerApp.port_retries": 0}),
    }
    warnings.filterwarnings("ignore", "ServerApp.token config")  # Jupyter's own use of it
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    server.log.addFilter(lambda record: "To access the server" not in str(record.msg))
    address = server.connection_url.rstrip("/") + str(settings["LabApp.default_url"])
    server.io_loop.add_callback(on_ready, f"{address}?token={server.identity_provider.token}")
    server.start()


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
