"""What a job is, and what its work is given."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from projectl.jobs.kinds import KINDS
from projectl.jobs.progress import ProgressMeter, progress_text
from projectl.model.errors import explain

State = Literal["queued", "running", "stopping", "done", "failed", "cancelled"]

# How long work has to finish what it is writing, once asked to stop.
GRACE_SECONDS = 15


@dataclass(frozen=True)
class Job:
    """A job as it was when read. `result` is the latest published, or at the end the returned."""

    id: int
    kind: str
    title: str
    arguments: dict[str, Any] = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)
    author: str = ""
    created: float = 0
    state: State = "running"
    attempts: int = 1
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    result: Any = None
    error: str = ""

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running", "stopping")

    @property
    def writes_run(self) -> bool:
        return self.kind in KINDS and KINDS[self.kind].writes_run

    @property
    def status(self) -> str:
        if self.state == "running":
            return progress_text(self.done, self.total, self.seconds_left)
        return {"queued": "waiting its turn", "stopping": "stopping…"}.get(self.state, self.state)


class JobContext:
    """What a job's work is given. It passes `progress` and `stop` on to the library.

    `resumed` is true when an earlier attempt may have left something to carry on from.
    """

    def __init__(self, job: Job) -> None:
        self.id, self.author, self.resumed = job.id, job.author, job.attempts > 1
        self.progress, self.stop = ProgressMeter(), threading.Event()
        self.result: Any = None
        self.error = ""

    def publish(self, so_far: object) -> None:
        """Let viewers see a result before the end."""
        self.result = so_far

    def perform(self, work: Callable[["JobContext"], object]) -> None:
        """Do the work, and keep what it returns or what a viewer may read of its failure."""
        try:
            if (result := work(self)) is not None:
                self.publish(result)
        except Exception as failure:
            self.error = explain(failure)


class Executor(Protocol):
    """Somewhere to do jobs: `ThreadExecutor`, or a workspace's `JobQueue` of processes."""

    @property
    def read_only(self) -> bool: ...

    def submit(
        self, kind: str, title: str, /, *, link: Mapping[str, object] | None = ..., **arguments: Any
    ) -> Job: ...

    def get(self, job_id: int) -> Job: ...

    def cancel(self, job_id: int) -> None: ...
