"""Results that one viewer computes and all the others read. They can always be made again."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock, Timeout

from projectl.model.errors import ProjectLError
from projectl.model.storage import remove, write_whole
from projectl.workspace.folder import Workspace

MOST_KEPT = 200


class SharedResult:
    """`inputs` is all that the result depends on, by content."""

    def __init__(self, workspace: Workspace, *inputs: object) -> None:
        key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]
        self.path = workspace.private / "shared" / key
        self._lock = workspace.private / "locks" / f"shared-{key}"

    def read(self) -> bytes | None:
        with suppress(OSError):
            return self.path.read_bytes()
        return None

    def made(self) -> float | None:
        """When it was computed."""
        with suppress(OSError):
            return self.path.stat().st_mtime
        return None

    def forget(self) -> None:
        remove(self.path)

    def get(self, compute: Callable[[], bytes], stop: threading.Event) -> bytes:
        """Compute it, or wait for whoever is doing so."""
        while not stop.is_set():
            with suppress(Timeout), FileLock(self._lock, timeout=0.2):
                if (content := self.read()) is None:
                    content = compute()
                    self._keep(content)
                return content
        raise ProjectLError("It was stopped.")

    def _keep(self, content: bytes) -> None:
        with suppress(OSError, ProjectLError):  # a full disk only means computing it again
            self.path.parent.mkdir(exist_ok=True)
            write_whole(self.path, content)
            kept = sorted(self.path.parent.iterdir(), key=lambda path: -path.stat().st_mtime)
            for old in kept[MOST_KEPT:]:
                old.unlink()
