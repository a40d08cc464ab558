"""Long work on a page: a bar, a caption and a Stop button, with room for an error underneath."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from projectl.jobs.job import Executor, Job
from projectl.jobs.threads import ThreadExecutor
from projectl.widgets.kit.inputs import Ticker
from projectl.widgets.kit.layout import Stack, button, toolbar, visible
from projectl.widgets.kit.text import Notice, muted

OnResult = Callable[[Any], object]


class JobView(Stack):
    """Follows one job at a time, and is hidden while there is nothing to say.

    Without `jobs`, the work is done on a thread. Either way, callbacks take their turn with clicks.
    """

    def __init__(self, jobs: Executor | None = None) -> None:
        self._threads = ThreadExecutor()
        self.jobs = self._source = jobs or self._threads
        self.job: Job | None = None
        self._seen: Any = None
        self.bar, self.caption, self.notice = widgets.FloatProgress(max=1), muted(), Notice()
        self.stop_button = visible(button("Stop", self.stop), self.available)
        self._line = toolbar(self.bar, self.caption, self.stop_button)
        self._ticker = Ticker(0.3 if jobs else 0.1, self.refresh, running=False)
        super().__init__(self._line, self.notice, self._ticker, classes="pl-progress")
        self.finish()

    @property
    def available(self) -> bool:
        return not self.jobs.read_only

    def run(self, kind: str, title: str, arguments: dict[str, Any], show: OnResult) -> None:
        """Submit a job, and show each result as it comes."""
        self.follow(self.jobs.submit(kind, title, **arguments), show, show)

    def start(self, title: str, work: Callable[..., Any], on_done: OnResult | None = None) -> None:
        """Call `work(progress=…, stop=…)` on a thread. Work still running is stopped and dropped.

        After the Stop button, `on_done` gets whatever the work returns.
        """
        job = self._threads.start(title, lambda job: work(progress=job.progress, stop=job.stop))
        self._watch(self._threads, job, on_done, None)

    def follow(self, job: Job, on_done: OnResult, on_update: OnResult | None = None) -> None:
        """Call `on_update` with each partial result, and `on_done` with the result of success."""
        self._watch(self.jobs, job, on_done, on_update)
        self.refresh()

    def forget(self) -> None:
        """Stop following. The job itself goes on."""
        self.job = None
        self.finish()

    def stop(self) -> None:
        if self.job and self.job.active:
            self._source.cancel(self.job.id)

    def wait(self) -> None:
        """Wait for work on a thread, and take in its result."""
        self._threads.wait()
        self.refresh()

    def finish(self, error: str = "") -> None:
        self._ticker.running = False
        visible(self._line, False)
        visible(self, bool(error))
        self.notice.error(error)

    def refresh(self) -> None:
        if self.job is None or not self._ticker.running:
            return
        job = self.job = self._source.get(self.job.id)
        if job.active:
            self._draw(job)
        else:
            self.finish(job.error)
        if job.state == "done" and self._on_done:
            self._on_done(job.result)
        elif self._on_update and job.result != self._seen:
            self._seen = job.result
            self._on_update(job.result)

    def _watch(
        self, source: Executor, job: Job, on_done: OnResult | None, on_update: OnResult | None
    ) -> None:
        self._source, self.job, self._on_done, self._on_update = source, job, on_done, on_update
        self._seen = None
        self._ticker.running = True
        self._draw(job)

    def _draw(self, job: Job) -> None:
        self.bar.value = job.done / max(job.total, 1)
        uncounted = self._source is self._threads and job.state == "running" and not job.total
        self.caption.text = f"{job.title}…" if uncounted else f"{job.title}: {job.status}"
        self.layout.display = self._line.layout.display = None
        self.notice.clear()
