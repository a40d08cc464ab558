"""Jobs on threads of this process, for notebooks and for work that one viewer waits for."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from projectl.jobs.job import Job, JobContext, State
from projectl.jobs.kinds import kind_named


class ThreadExecutor:
    """Does one job at a time: starting another stops the last, and forgets it."""

    read_only = False

    def __init__(self) -> None:
        self._job = Job(0, "", "")
        self._context = JobContext(self._job)
        self._thread: threading.Thread | None = None

    def submit(
        self,
        kind: str,
        title: str,
        /,
        *,
        link: Mapping[str, object] | None = None,
        **arguments: Any,
    ) -> Job:
        described = kind_named(kind)
        job = self.start(title, lambda context: described.load()(context, None, **arguments))
        self._job = replace(job, kind=kind, arguments=arguments)
        return self._job

    def start(self, title: str, work: Callable[[JobContext], object]) -> Job:
        """Unlike another process, a thread can be given any function."""
        self._context.stop.set()
        self._job = Job(self._job.id + 1, "", title)
        self._context = JobContext(self._job)
        self._thread = threading.Thread(target=self._context.perform, args=[work], daemon=True)
        self._thread.start()
        return self._job

    def get(self, job_id: int) -> Job:
        """A job that was stopped is done when its work returns, with whatever that gave."""
        context = self._context
        if self._thread and self._thread.is_alive():
            state: State = "stopping" if context.stop.is_set() else "running"
        else:
            state = "failed" if context.error else "done"
        done, total, left = context.progress.reading
        now = replace(self._job, done=done, total=total, seconds_left=left)
        return replace(now, state=state, result=context.result, error=context.error)

    def cancel(self, job_id: int) -> None:
        self._context.stop.set()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()
