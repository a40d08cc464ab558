"""One viewer's place in the app: who they are, and the page, run and view that they see."""

from collections.abc import Callable, Mapping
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
        self.run_name = ""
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
    def run_path(self) -> Path:
        """The folder of the selected run or study."""
        return self.workspace.runs.find(self.run_name)

    def open_run(self) -> "Run":
        """The selected run as it is now, or the main run of the selected study."""
        return self.workspace.open_run(self.run_name)

    @property
    def link(self) -> dict[str, str]:
        """Everything that a link needs to restore this view; `follow` does so."""
        return Params().changed({"page": self.page, "run": self.run_name, **self.params})

    def go(self, page: str, **params: object) -> None:
        """Show a page. `run=` selects another run; otherwise the selection stays."""
        self.follow({**params, "page": page})

    def follow(self, link: Mapping[str, object]) -> None:
        self.params = Params().changed(link)
        self.page = self.params.pop("page", "overview")
        self.run_name = self.params.pop("run", self.run_name)
        self.on_go()

    def remember(self, **params: object) -> None:
        """Put the page's state in the link without showing the page again. None removes one."""
        self.params = self.params.changed(params)
        self.on_change()

    def introduce(self, name: str) -> None:
        self.name = " ".join(name.split())[:40]
        self.on_change()
