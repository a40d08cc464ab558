"""One viewer's place in the app: who they are, and the page, run and view that they see."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from projectl.model.errors import ProjectLError
from projectl.workspace.bin import Bin
from projectl.workspace.comments import CommentStore
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

if TYPE_CHECKING:
    from projectl.runs import Run


class Params(dict[str, str]):
    """A page's link parameters. Anyone can type a link, so read them as users' input."""

    def integer(self, name: str, default: int = 0) -> int:
        text = self.get(name, "").strip()
        try:
            return int(text[:19]) if text else default
        except ValueError:
            raise ProjectLError(
                f"In this link, {name} should be a whole number, not {text[:40]!r}."
            ) from None

    def changed(self, changes: Mapping[str, object]) -> "Params":
        """A copy with values set as text. None and empty values are left out."""
        texts = {name: "" if value is None else str(value) for name, value in changes.items()}
        return Params({name: text for name, text in {**self, **texts}.items() if text})


class Session:
    def __init__(self, workspace: Workspace, name: str = "") -> None:
        self.workspace = workspace
        self.comments = CommentStore(workspace)
        self.name = name
        self.page = "overview"
        self._run = self.run_id = ""
        self.params = Params()
        # The shell replaces these, to show a page and to keep the address bar in step.
        self.on_go: Callable[[], object] = lambda: None
        self.on_change: Callable[[], object] = lambda: None

    @property
    def read_only(self) -> bool:
        return self.workspace.read_only

    @property
    def jobs(self) -> JobQueue:
        return JobQueue(self.workspace, self.name)

    @property
    def bin(self) -> Bin:
        return Bin(self.workspace, self.name)

    @property
    def run_name(self) -> str:
        """What the selected run is called by now. If it is gone, what it was last called."""
        with suppress(ProjectLError):
            self._find_run()
        return self._run

    @run_name.setter
    def run_name(self, name: str) -> None:
        self._run, self.run_id = name, ""

    @property
    def run_is_gone(self) -> bool:
        try:
            return bool(self._run) and not self._find_run()
        except ProjectLError:
            return True

    def _find_run(self) -> str:
        """Follow a rename. Another run that has taken the name is an error."""
        if self._run:
            self._run = self.workspace.runs.resolve(self._run, self.run_id)
            self.run_id = self.run_id or self.workspace.runs.id_of(self._run)
        return self._run

    @property
    def run_path(self) -> Path:
        """The folder of the selected run or study."""
        return self.workspace.runs.find(self._find_run())

    def open_run(self) -> "Run":
        """The selected run as it is now, or the main run of the selected study."""
        return self.workspace.open_run(self._find_run())

    @property
    def link(self) -> dict[str, str]:
        """Everything that a link needs to restore this view; `follow` does so."""
        return Params().changed({"page": self.page, "run": self.run_name, **self.params})

    @property
    def address(self) -> dict[str, str]:
        """The link with the run's id, which still leads here after runs have been renamed."""
        return Params(self.link).changed({"run_id": self.run_id})

    def go(self, page: str, **params: object) -> None:
        """Show a page. `run=` selects another run; otherwise the selection stays."""
        self.follow({**params, "page": page})

    def follow(self, link: Mapping[str, object]) -> None:
        self.params = Params().changed(link)
        self.page = self.params.pop("page", "overview")
        run_id = self.params.pop("run_id", "")
        if "run" in self.params:
            self._run, self.run_id = self.params.pop("run"), run_id
        self.on_go()

    def remember(self, **params: object) -> None:
        """Put the page's state in the link without showing the page again. None removes one."""
        self.params = self.params.changed(params)
        self.on_change()

    def introduce(self, name: str) -> None:
        self.name = " ".join(name.split())[:40]
        self.on_change()
