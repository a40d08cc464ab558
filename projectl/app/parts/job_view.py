"""Following a job from a page."""

from collections.abc import Callable
from typing import Any

from projectl.app.session import Session
from projectl.widgets.kit.inputs import Ticker
from projectl.widgets.kit.layout import visible
from projectl.widgets.kit.task import ProgressLine, progress_text
from projectl.workspace.job_queue import Job

OnResult = Callable[[Any], object]


def job_status(job: Job) -> str:
    if job.state == "running":
        return progress_text(job.done, job.total, job.seconds_left)
    return {"queued": "waiting its turn", "stopping": "stopping…"}.get(job.state, job.state)


class JobView(ProgressLine):
    """A job's progress, Stop button and error. It is hidden while there is nothing to say."""

    def __init__(self, session: Session) -> None:
        super().__init__(on_stop=self._cancel)
        self._session = session
        self._ticker = Ticker(0.3, self.refresh, running=False)
        self.children: tuple[Any, ...] = (*self.children, self._ticker)
        visible(self.stop_button, not session.read_only)
        self.job: Job | None = None

    def follow(self, job: Job, on_done: OnResult, on_update: OnResult | None = None) -> None:
        """Call `on_update` with each partial result, and `on_done` with the result of success."""
        self.job, self._on_done, self._on_update = job, on_done, on_update
        self._seen: Any = None
        self._ticker.running = True
        self.refresh()

    def forget(self) -> None:
        """Stop following. The job itself goes on."""
        self.job, self._ticker.running = None, False
        self.finish()

    def refresh(self) -> None:
        if self.job is None or not self._ticker.running:
            return
        job = self.job = self._session.jobs.get(self.job.id)
        if job.active:
            self.advance(job.done / max(job.total, 1), f"{job.title}: {job_status(job)}")
        else:
            self._ticker.running = False
            self.finish(job.error)
        if job.state == "done":
            self._on_done(job.result)
        elif job.result != self._seen and self._on_update:
            self._seen = job.result
            self._on_update(job.result)

    def _cancel(self) -> None:
        if self.job:
            self._session.jobs.cancel(self.job.id)
            self.refresh()
