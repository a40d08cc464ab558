"""The one folder that a dashboard reads and writes."""

import hashlib
import json
import os
import re
import unicodedata
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from projectl.model.errors import ProjectLError, suggestion
from projectl.model.storage import move, open_to_read, read_bytes, remove, write_whole
from projectl.workspace.database import connect

if TYPE_CHECKING:
    from projectl.runs import Run

MAX_NAME_BYTES = 120
# What Windows refuses in a file name is refused everywhere, so that a workspace can be copied.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MADE = re.compile(rb'"created":\s*"([^"]+)"')


def check_name(name: str) -> str:
    """Refuse a name that is not a plain, visible file name."""
    if not name.strip():
        raise ProjectLError("A name is needed.")
    if _UNSAFE.search(name):
        cause = 'it may not contain any of / \\ : * ? " < > |'
    elif name != name.strip(". "):
        cause = "it may not start or end with a dot or a space"
    elif len(name.encode()) > MAX_NAME_BYTES:
        cause = "it is too long"
    elif _DEVICE.fullmatch(name):
        cause = "Windows reserves it"
    else:
        return name
    raise ProjectLError(f"{name[:60]!r} cannot be a name: {cause}.")


def safe_name(text: str) -> str:
    """The nearest acceptable name to a title, or to the name of an uploaded file."""
    name = " ".join(_UNSAFE.sub(" ", unicodedata.normalize("NFC", text)).split()).strip(". ")
    name = name.encode()[: MAX_NAME_BYTES - 10].decode(errors="ignore").strip(". ") or "untitled"
    return f"_{name}" if _DEVICE.fullmatch(name) else name


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Shelf:
    """The things of one kind in a workspace, by name. No name leads outside its folder."""

    def __init__(
        self, workspace: "Workspace", noun: str, suffix: str = "", depth: int = 1, folder: str = ""
    ) -> None:
        self.folder = workspace.root / (folder or f"{noun}s")
        self._workspace, self.noun, self._suffix, self._depth = workspace, noun, suffix, depth

    def names(self) -> list[str]:
        """Most recently changed first."""
        changed, linked = {}, self.folder.resolve() != self.folder
        for entry in self.folder.glob(f"*{self._suffix}"):
            name = entry.name.removesuffix(self._suffix)
            try:
                check_name(name)
                if linked or entry.is_symlink():  # only then, as following links is slow
                    self.path(name)
                changed[name] = entry.stat().st_mtime
            except (ProjectLError, OSError):
                continue  # hidden, linked elsewhere, or deleted just now
        return sorted(changed, key=lambda name: (-changed[name], name))

    def path(self, name: str) -> Path:
        """Where a thing is or would be. To change it, use `add` or `editing`."""
        parts = [check_name(part) for part in name.split("/", self._depth - 1)]
        path = self.folder.joinpath(*parts[:-1], parts[-1] + self._suffix)
        if not path.resolve().is_relative_to(self._workspace.root):
            raise ProjectLError(f"The {self.noun} {name!r} is a link that leaves the workspace.")
        return path

    def find(self, name: str) -> Path:
        """The path of a thing that must exist."""
        path = self.path(name)
        if not path.exists():
            raise ProjectLError(
                f"There is no {self.noun} {name!r} in this workspace."
                f"{suggestion(name, self.names()) or ' It may have been renamed or deleted.'}"
            )
        return path

    def read(self, name: str) -> bytes:
        try:
            return read_bytes(self.find(name))
        except OSError as error:
            cause = error.strerror or type(error).__name__
            raise ProjectLError(f"The {self.noun} {name!r} cannot be read: {cause}.") from None

    def free_name(self, wanted: str, also_taken: Iterable[str] = ()) -> str:
        """A safe name like `wanted` that nothing has yet, in any letter case."""
        name = safe_name(wanted)
        name = name[: -len(self._suffix)] if self._suffix and name.endswith(self._suffix) else name
        taken = {taken.casefold() for taken in (*self.names(), *also_taken)}
        tries = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return next(name for name in tries if name.casefold() not in taken)

    def add(self, wanted: str, content: str | bytes) -> str:
        """Store a new file without replacing another, and return the name that it got."""
        with self._workspace.lock(self.noun):
            name = self.free_name(wanted)
            write_whole(self.path(name), content)
        return name

    @contextmanager
    def editing(self, name: str) -> Iterator[Path]:
        """Yield a path while nobody else may edit it. Read, change and write it in the block."""
        path = self.path(name)
        with self._workspace.lock(f"{self.noun}/{name.casefold()}"):
            yield path

    def rename(self, name: str, new_name: str) -> None:
        with self._workspace.lock(self.noun), self.editing(name):
            old, new = self.find(name), self.path(check_name(new_name))
            if new_name.casefold() in {other.casefold() for other in self.names() if other != name}:
                raise ProjectLError(f"There is already a {self.noun} named {new_name!r}.")
            move(old, new)

    def delete(self, name: str) -> None:
        """For good. What a person deletes goes to the bin instead."""
        with self.editing(name):
            # Renamed first, so that nobody sees it half deleted.
            hidden = move(self.find(name), self.folder / f".deleted-{uuid.uuid4().hex}")
        remove(hidden)


class RunShelf(Shelf):
    """Runs and studies. Each has an id, which stays the same when its folder is renamed."""

    def id_of(self, name: str) -> str:
        """A study's runs share its id. It is empty for what is not, or is not yet, a run.

        It is a hash of when the run was made, or of a study's plan, so nothing has to store it.
        """
        with suppress(ProjectLError, OSError):
            folder = self.path(name.partition("/")[0])
            if (folder / "study.json").exists():
                return _digest(read_bytes(folder / "study.json"))[:10]
            with open_to_read(folder / "run.json") as manifest:
                if made := _MADE.search(manifest.read(4096)):
                    return _digest(made[1])[:10]
        return ""

    def named(self, run_id: str) -> str | None:
        return next((name for name in self.names() if run_id and self.id_of(name) == run_id), None)

    def resolve(self, name: str, run_id: str = "") -> str:
        """Today's name for a link's run. With its id, that is never another run of that name."""
        top, slash, member = name.partition("/")
        if self.path(top).exists() and (not run_id or self.id_of(top) in (run_id, "")):
            return name
        with connect(self._workspace.database) as database:
            former = database.execute("SELECT run_id FROM former_names WHERE name = ?", (top,))
            run_id = run_id or next((row[0] for row in former), "")
            binned = database.execute(
                "SELECT 1 FROM bin WHERE kind = 'run'"
                " AND CASE ?1 WHEN '' THEN name = ?2 ELSE run_id = ?1 END",
                (run_id, top),
            ).fetchone()
        if found := self.named(run_id):
            return found + slash + member
        if binned:
            raise ProjectLError(f"The run {top!r} is in the bin. Restore it on the Runs page.")
        self.find(top)  # which may suggest a name
        raise ProjectLError(f"The run {top!r} has been deleted, and another now has its name.")

    def rename(self, name: str, new_name: str) -> None:
        super().rename(name, new_name)
        with connect(self._workspace.database, write=True) as database:
            database.execute(
                "INSERT OR REPLACE INTO former_names VALUES (?, ?)", (name, self.id_of(new_name))
            )


class Workspace:
    """Runs, games, designs and jobs' results, and a database of comments and jobs.

    With `read_only`, every way of changing a shelf is refused.
    """

    def __init__(self, root: str | PathLike[str], *, read_only: bool = False) -> None:
        self.root = Path(root).expanduser().resolve()
        self.read_only = read_only
        self.private = self.root / ".projectl"
        self.database = self.root / "projectl.sqlite"
        self.runs = RunShelf(self, "run", depth=2)  # a study's runs are named "study/run"
        self.games = Shelf(self, "game", ".plg")
        self.designs = Shelf(self, "design", ".json")
        self.results = Shelf(self, "result")
        self.unfinished = Shelf(self, "unfinished game", ".plg", folder="unfinished")
        self.pins = Shelf(self, "pin", ".json")
        self.measures = Shelf(self, "measure", ".json")
        # It holds code, so it is not among the shelves that viewers can restore to from the bin.
        self.pages = Shelf(self, "page", ".json")
        self.shelves = (
            self.runs,
            self.games,
            self.designs,
            self.results,
            self.unfinished,
            self.pins,
            self.measures,
        )
        for shelf in (self.runs, self.games, self.designs, self.results):
            shelf.folder.mkdir(parents=True, exist_ok=True)
        (self.private / "locks").mkdir(parents=True, exist_ok=True)

    def stand_in_for_home(self) -> None:
        """For an account without a writable home, keep caches and Jupyter's files here."""
        if not os.access(Path.home(), os.W_OK):
            for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR", "PROJECTL_CACHE"):
                os.environ.setdefault(name, str(self.private / name.lower()))

    def require_writable(self) -> None:
        if self.read_only:
            raise ProjectLError("This dashboard is read-only, so nothing can be saved or started.")

    @contextmanager
    def lock(self, subject: str) -> Iterator[None]:
        """Exclude other writers of `subject`, in any process."""
        self.require_writable()
        digest = _digest(subject.encode())[:16]
        try:
            with FileLock(self.private / "locks" / digest, timeout=20):
                yield
        except Timeout:
            raise ProjectLError("Somebody else is changing this. Try again in a moment.") from None

    def run_names(self) -> list[str]:
        """Runs and studies, most recently changed first."""
        return [
            name
            for name in self.runs.names()
            if self.is_study(name) or (self.runs.path(name) / "run.json").exists()
        ]

    def is_study(self, name: str) -> bool:
        return (self.runs.path(name) / "study.json").exists()

    def open_run(self, name: str) -> "Run":
        """A run, or the main run of a study."""
        from projectl.runs import open_run  # the server itself never loads the engine

        if self.is_study(name):
            study = json.loads(read_bytes(self.runs.path(name) / "study.json"))
            name = f"{name}/{study['main']}"
        return open_run(self.runs.find(name))
