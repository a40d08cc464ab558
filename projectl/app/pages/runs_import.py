"""The Runs page's form for uploading playtests or a score sheet."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Session
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.storage import move
from projectl.text.words import count
from projectl.widgets.kit.files import MAX_UPLOAD_MB, Upload
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, field, offer, text_box, toolbar
from projectl.widgets.kit.text import Notice, muted
from projectl.workspace import library
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import safe_name

MAX_TOTAL_MB = 50
ADVICE = (
    "Choose several .plg game files, or one .csv or .xlsx score sheet with the columns game, "
    "seat, score and, if you timed them, minutes. Game files name their own rules."
)


class ImportForm(Stack):
    def __init__(self, session: Session, on_import: Callable[[], object]) -> None:
        self._session, self._on_import = session, on_import
        self._designs = DesignStore(session.workspace)
        self._files: list[tuple[str, bytes]] = []
        self._size = 0
        self.name = field("Name", text_box(placeholder="optional"))
        self.design = field("A sheet's design", widgets.Dropdown())
        self.upload = Upload(
            "Choose files, or drop them here",
            self._receive,
            accept=".plg,.csv,.tsv,.txt,.xlsx",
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
            self._receive(f"{name}.plg", workspace.games.find(name).read_bytes())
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
        name, design = self.name.value, self._designs.open(self.design.value)
        self.outcome.clear()
        self.task.start(
            "Importing", lambda **control: self._import(files, name, design, **control), self._done
        )

    def _import(
        self, files: list[tuple[str, bytes]], name: str, design: Design, **control: Any
    ) -> str:
        """The run is made out of sight, and moved among the others once it is whole."""
        from projectl.runs.importing import import_run

        workspace = self._session.workspace
        with TemporaryDirectory(dir=workspace.private, prefix="import-") as scratch:
            uploads, made = Path(scratch, "uploads"), Path(scratch, "run")
            paths = _stored(files, uploads)
            is_sheet = len(paths) == 1 and paths[0].suffix.lower() != ".plg"
            sheet: dict[str, Any] = {"rules": design.rules, "deck": design.deck} if is_sheet else {}
            try:
                run = import_run(paths, made, **sheet, **control)
            except ProjectLError as error:
                raise ProjectLError(str(error).replace(f"{uploads}{os.sep}", "")) from None
            suggested = paths[0].stem if is_sheet else "playtests"
            with RunKeeper(self._session).claiming(name, suggested) as name:
                move(made, workspace.runs.path(name))
        return "\n".join([f"Imported {count(len(run), 'game')} as {name}.", *run.notes])

    def _done(self, outcome: str) -> None:
        self.name.value = ""
        self.outcome.show(outcome, "warning" if "\n" in outcome else "success")
        self._on_import()


def _stored(files: list[tuple[str, bytes]], folder: Path) -> list[Path]:
    folder.mkdir()
    paths = []
    for name, content in files:
        stem, _, suffix = name.rpartition(".")
        path = folder / f"{safe_name(stem or name)}.{safe_name(suffix[:5])}"
        if path.exists():
            raise ProjectLError(f"Two of the files are named {path.name}. Rename one.")
        path.write_bytes(content)
        paths.append(path)
    return paths
