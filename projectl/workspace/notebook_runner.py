"""Running a notebook's cells, in a process that does nothing else, and keeping what they show."""

import base64
import io
import json
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import polars as pl

from projectl.model.errors import ProjectLError
from projectl.runs.selected import VARIABLE

Output = tuple[str, str]  # a media type and its content

FIGURE = "application/vnd.plotly.v1+json"
WIDGET = "application/vnd.jupyter.widget-view+json"
ERROR = "error"
RICHEST_FIRST = (
    FIGURE,
    "text/html",
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "text/markdown",
    WIDGET,
    "text/plain",
)
MAX_OUTPUT_MB = 20
MAX_OUTPUTS = 300


class _Page(io.TextIOBase):
    """Takes the place of standard output and of IPython's display."""

    def __init__(self) -> None:
        self.outputs: dict[object, Output] = {}
        self._printed: list[str] = []

    def write(self, text: str) -> int:
        self._printed.append(text)
        return len(text)

    def end_text(self) -> None:
        if text := "".join(self._printed).rstrip():
            self.outputs[object()] = ("text/plain", text)
        self._printed.clear()

    def publish(
        self, data: dict[str, Any], *_: object, transient: Any = None, **__: object
    ) -> None:
        self.end_text()
        kind = next((kind for kind in (*RICHEST_FIRST, ERROR) if kind in data), None)
        if kind:
            self.outputs[(transient or {}).get("display_id") or object()] = kind, _text(data[kind])


def _text(content: object) -> str:
    if isinstance(content, bytes):
        return base64.b64encode(content).decode()
    return content if isinstance(content, str) else json.dumps(content)


def run_cells(cells: list[tuple[str, str]], run_folder: str, folder: Path) -> bytes:
    """The outputs as JSON, up to and including the first error."""
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    os.environ.pop("PROJECTL_BUILTIN_BOTS_ONLY", None)  # this is the owner's code, not a viewer's
    os.environ.update({VARIABLE: run_folder, "PLOTLY_RENDERER": "plotly_mimetype"})
    pl.Config(tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True, tbl_rows=60)
    page, number = _Page(), 0
    shell = _shell(page)
    for kind, source in cells:
        if kind == "markdown":
            page.publish({"text/markdown": source})
            continue
        number += 1
        with redirect_stdout(page), redirect_stderr(io.StringIO()):
            outcome = shell.run_cell(source, store_history=True)
        if error := outcome.error_before_exec or outcome.error_in_exec:
            # Only our own messages are written for viewers. Others may quote the server's files.
            cause = (
                f": {error}"
                if isinstance(error, ProjectLError)
                else f" with {type(error).__name__}."
            )
            page.publish({ERROR: f"Code cell {number} of this notebook failed{cause}"})
            break
    page.end_text()
    inside = f"{folder.parent}{os.sep}"  # a run's display would tell where the workspace is
    content = json.dumps(
        [(kind, text.replace(inside, "")) for kind, text in page.outputs.values()]
    ).encode()
    if len(content) > MAX_OUTPUT_MB * 2**20 or len(page.outputs) > MAX_OUTPUTS:
        raise ProjectLError(f"A page may show up to {MAX_OUTPUTS} outputs and {MAX_OUTPUT_MB} MB.")
    return content


def _shell(page: _Page) -> Any:
    from IPython.core.interactiveshell import InteractiveShell  # slow to import
    from traitlets.config import Config

    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_pub.publish = shell.displayhook.write_format_data = page.publish
    shell.display_pub.clear_output = shell.showtraceback = lambda *_, **__: None
    shell.displayhook.write_output_prompt = lambda: None
    return shell
