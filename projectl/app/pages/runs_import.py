"""The Runs page's form for uploading playtests or a play log."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Session
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.storage import move
from projectl.text.words import count
from projectl.widgets.import_review import ImportReview
from projectl.widgets.kit.files import MAX_UPLOAD_MB, Upload
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import (
    Stack,
    button,
    columns,
    field,
    offer,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.text import Notice, muted
from projectl.workspace import library
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import safe_name

if TYPE_CHECKING:
    from projectl.runs import ImportPreview

MAX_TOTAL_MB = 50
ADVICE = (
    "Choose one play log: a .csv or .xlsx score sheet, a BG Stats export or BoardGameGeek's plays. "
    "Or choose .plg game files, which name their own rules. You will see how it was read first."
)


class ImportForm(Stack):
    """Its `review` is wide, and so has a place of its own on the page."""

    def __init__(self, session: Session, on_import: Callable[[], object]) -> None:
        self._session, self._on_import = session, on_import
        self._designs = DesignStore(session.workspace)
        self._files: list[tuple[str, bytes]] = []
        self._size = 0
        self._chosen: list[tuple[str, bytes]] = []
        self._preview: ImportPreview | None = None
        self.review = ImportReview(self._read, self._accept, self._close)
        self.name = field("Name", text_box(placeholder="optional"))
        self.design = field("A log's design", widgets.Dropdown())
        self.upload = Upload(
            "Choose files, or drop them here",
            self._receive,
            accept=".plg,.csv,.tsv,.txt,.xlsx,.json,.bgsplay,.xml",
            multiple=True,
            on_done=self._start,
        )
        self.from_library = button("Import the library's playtests", self._from_library)
        self.task, self.outcome = JobView(), Notice()
        super().__init__(
            muted(ADVICE),
            columns(self.name, self.design, widths="1fr 1fr"),
            toolbar(self.upload, self.from_library),
            self.task,
            self.outcome,
            classes="pl-run-form",
        )

    def show(self) -> None:
        offer(self.design, self._designs.names())

    def _receive(self, name: str, content: bytes) -> None:
        self._size += len(content)
        if self._size <= MAX_TOTAL_MB * 2**20:
            self._files.append((name, content))

    def _from_library(self) -> None:
        workspace = self._session.workspace
        names = [entry.name for entry in library.entries(workspace) if "playtest" in entry.tags]
        if not names:
            raise ProjectLError("No game in the library is tagged playtest. Record one on Play.")
        for name in names:
            self._receive(f"{name}.plg", workspace.games.read(name))
        self._start()

    def _start(self) -> None:
        files, size, self._files, self._size = self._files, self._size, [], 0
        self._session.workspace.require_writable()
        if size > MAX_TOTAL_MB * 2**20 or not self.upload.whole:
            self.outcome.error(
                f"Nothing was imported. The limit is {MAX_UPLOAD_MB} MB for a file "
                f"and {MAX_TOTAL_MB} MB in all."
            )
            return
        self._close()
        self._chosen = files
        self._read()

    def _read(self) -> None:
        files, corrections = self._chosen, dict(self.review.corrections)
        self.outcome.clear()
        self._preview, self.review.accept.disabled = None, True
        self.task.start(
            "Reading",
            lambda **control: self._previewed(files, **corrections, **control),
            self._show,
        )

    def _previewed(self, files: list[tuple[str, bytes]], **options: Any) -> "ImportPreview":
        from projectl.runs import preview_import  # the page opens without the engine

        with TemporaryDirectory(dir=self._session.workspace.private, prefix="import-") as scratch:
            try:
                preview = preview_import(_stored(files, Path(scratch)), **options)
            except ProjectLError as error:
                raise ProjectLError(str(error).replace(f"{scratch}{os.sep}", "")) from None
        preview.problems[:] = [text.replace(f"{scratch}{os.sep}", "") for text in preview.problems]
        return preview

    def _show(self, preview: "ImportPreview") -> None:
        self._preview, files = preview, self._chosen
        self.review.show(files[0][0] if len(files) == 1 else f"each of {len(files)} files", preview)

    def _accept(self) -> None:
        if preview := self._preview:
            name, design = self.name.value, self._designs.open(self.design.value)
            self.review.accept.disabled = True
            self.task.start("Importing", lambda **_: self._save(preview, name, design), self._done)

    def _save(self, preview: "ImportPreview", name: str, design: Design) -> str:
        """The run is made out of sight, and moved among the others once it is whole."""
        workspace, is_log = self._session.workspace, bool(preview.columns)
        played: dict[str, Any] = {"rules": design.rules, "deck": design.deck} if is_log else {}
        suggested = safe_name(Path(self._chosen[0][0]).stem) if is_log else "playtests"
        try:
            with TemporaryDirectory(dir=workspace.private, prefix="import-") as scratch:
                preview.save(Path(scratch, "run"), **played)
                with RunKeeper(self._session).claiming(name, suggested) as name:
                    move(Path(scratch, "run"), workspace.runs.path(name))
        finally:
            self.review.accept.disabled = False  # to try again, under another name
        under = f", played under {design.name}" * is_log
        return f"Imported {count(preview.games, 'game')} as {name}{under}."

    def _done(self, outcome: str) -> None:
        self._close()
        self.name.value = ""
        self.outcome.show(outcome, "success")
        self._on_import()

    def _close(self) -> None:
        self._preview, self._chosen = None, []
        self.review.corrections.clear()
        self.task.forget()
        visible(self.review, False)


def _stored(files: list[tuple[str, bytes]], folder: Path) -> list[Path]:
    paths = []
    for name, content in files:
        stem, _, suffix = name.rpartition(".")
        path = folder / f"{safe_name(stem or name)}.{safe_name(suffix[:5])}"
        if path.exists():
            raise ProjectLError(f"Two of the files are named {path.name}. Rename one.")
        path.write_bytes(content)
        paths.append(path)
    return paths
