"""Queries that viewers have pinned for the team."""

import io
import threading
import time
from typing import TYPE_CHECKING, Literal

import polars as pl
from pydantic import Field

from projectl.analysis.explore.filters import Filters
from projectl.analysis.explore.sql import MAX_ROWS, query
from projectl.model.errors import ProjectLError
from projectl.model.storage import write_whole
from projectl.workspace.documents import Document
from projectl.workspace.folder import Workspace
from projectl.workspace.shared_results import SharedResult

if TYPE_CHECKING:
    from projectl.runs import Run

MOST_PINS = 24
LONGEST_TITLE = 100
Look = Literal["table", "bars", "lines", "points"]

_one_at_a_time = threading.Lock()  # each query is a process with memory of its own


class Pin(Document):
    """It is answered for whichever run a viewer has selected."""

    title: str
    sql: str
    filters: dict[str, str] = Field(default_factory=dict)  # those behind `selection`
    look: Look = "table"
    author: str = ""
    created: float = Field(default_factory=time.time)


def add_pin(workspace: Workspace, pin: Pin) -> str:
    if not 0 < len(pin.title.strip()) <= LONGEST_TITLE:
        raise ProjectLError(f"Give the pin a title of up to {LONGEST_TITLE} characters.")
    if len(workspace.pins.names()) >= MOST_PINS:
        raise ProjectLError(f"A team may have up to {MOST_PINS} pins. Unpin one first.")
    workspace.require_writable()
    workspace.pins.folder.mkdir(exist_ok=True)
    return workspace.pins.add(pin.title, pin.to_text())


def change_look(workspace: Workspace, name: str, look: Look) -> None:
    with workspace.pins.editing(name) as path:
        write_whole(
            path, Pin.read(workspace.pins, name).model_copy(update={"look": look}).to_text()
        )


class PinAnswer:
    def __init__(self, workspace: Workspace, pin: Pin, run: "Run") -> None:
        self.inputs = ("pin", pin.sql, pin.filters, run.signature)
        self._pin, self._run, self._shared = pin, run, SharedResult(workspace, *self.inputs)

    def ready(self) -> pl.DataFrame | None:
        content = self._shared.read()
        return None if content is None else pl.read_parquet(content)

    def compute(self, progress: object, stop: threading.Event) -> pl.DataFrame:
        def ask() -> bytes:
            games, file = Filters.from_link(self._pin.filters).select(self._run), io.BytesIO()
            query(games, self._pin.sql, rows=MAX_ROWS + 1, stop=stop).write_parquet(file)
            return file.getvalue()

        with _one_at_a_time:
            return pl.read_parquet(self._shared.get(ask, stop))
