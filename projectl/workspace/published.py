"""Notebooks that are pages of the dashboard.

Only the command line publishes one. Nothing that a viewer can do writes to the `pages` shelf.
"""

import ast
import json
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from projectl.jobs.processes import run_isolated
from projectl.model.errors import ProjectLError
from projectl.model.storage import write_whole
from projectl.workspace.documents import Document
from projectl.workspace.folder import Workspace, safe_name
from projectl.workspace.notebook_runner import Output, run_cells
from projectl.workspace.shared_results import SharedResult

if TYPE_CHECKING:
    from projectl.runs import Run

MAX_NOTEBOOK_MB = 100
MAX_SECONDS = 15 * 60
MAX_MEGABYTES = 2_000


class Cell(BaseModel):
    kind: Literal["code", "markdown"]
    source: str


class PublishedPage(Document):
    """A copy of the cells, so that a notebook can be edited without changing its page."""

    cells: list[Cell]


def publish(workspace: Workspace, notebook: Path, title: str = "") -> str:
    """Add a page, or replace the one of that title, and return its name."""
    page = PublishedPage(cells=_read_cells(notebook))
    name = page_name(workspace, title or notebook.stem.replace("_", " "))
    with workspace.pages.editing(name) as path:
        path.parent.mkdir(exist_ok=True)
        write_whole(path, page.to_text())
    return name


def page_name(workspace: Workspace, title: str) -> str:
    """A title without what a file's name cannot hold, in the letter case of a page that has it."""
    name = safe_name(title)
    return next((old for old in workspace.pages.names() if old.casefold() == name.casefold()), name)


def _read_cells(path: Path) -> list[Cell]:
    if path.stat().st_size > MAX_NOTEBOOK_MB * 2**20:
        raise ProjectLError(f"{path} is over {MAX_NOTEBOOK_MB} MB. Clear its outputs first.")
    try:
        cells = [
            Cell(kind=cell["cell_type"], source="".join(cell["source"]))
            for cell in json.loads(path.read_bytes())["cells"]
            if cell["cell_type"] != "raw"
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ProjectLError(f"{path} is not a Jupyter notebook, or is damaged.") from None
    if not any(cell.source.strip() for cell in cells):
        raise ProjectLError(f"{path} is empty. Save the notebook first.")
    for number, source in enumerate((cell.source for cell in cells if cell.kind == "code"), 1):
        _check_syntax(source, f"{path}, code cell {number}")
    return cells


def _check_syntax(source: str, where: str) -> None:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    try:
        ast.parse(TransformerManager().transform_cell(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = f", line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
        raise ProjectLError(f"{where}{line}: {getattr(error, 'msg', error)}.") from None


class PageOutputs:
    """What a page shows for one run. Its code runs once for all viewers, in its own process."""

    def __init__(self, workspace: Workspace, name: str, run: "Run") -> None:
        cells: list[tuple[str, str]] = [
            (cell.kind, cell.source) for cell in PublishedPage.read(workspace.pages, name).cells
        ]
        self.shared = SharedResult(workspace, "page", cells, run.path, run.signature)
        self._work = partial(run_cells, cells, str(run.path), workspace.root / "notebooks")

    def ready(self) -> list[Output] | None:
        content = self.shared.read()
        return None if content is None else json.loads(content)

    def compute(self, progress: object, stop: threading.Event) -> list[Output]:
        def work() -> bytes:
            return run_isolated(
                self._work, "The notebook", seconds=MAX_SECONDS, megabytes=MAX_MEGABYTES, stop=stop
            )

        return json.loads(self.shared.get(work, stop))
