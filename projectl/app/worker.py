"""Doing one job. `python -m projectl.app.worker WORKSPACE` reads its id from standard input."""

import os
import sys
import threading
import time
from importlib import import_module

from projectl.app.warmup import warm_worker
from projectl.model.errors import ProjectLError
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import Job, JobQueue

HEARTBEAT_SECONDS = 0.25


class JobContext:
    """What a job's `work` function is given.

    Pass `progress` and `stop` on to the library. `resumed` is true when an earlier attempt
    may have left something to carry on from.
    """

    def __init__(self, workspace: Workspace, job: Job) -> None:
        self.workspace = workspace
        self.id, self.author, self.resumed = job.id, job.author, job.attempts > 1
        self.stop = threading.Event()
        self.queue = JobQueue(workspace, job.author)
        self._first: tuple[float, int, int] | None = None
        self._latest: tuple[int, int, float | None] | None = None
        self._recorded: object = None

    def progress(self, done: int, total: int) -> None:
        now = time.monotonic()
        # The pace is taken from the first report on, which leaves out start-up and resumed work.
        if self._first is None or self._first[2] != total or not 0 < self._first[1] <= done:
            self._first = (now, done, total)
        since, done_then, _ = self._first
        left = (now - since) * (total - done) / (done - done_then) if done > done_then else None
        self._latest = (int(done), int(total), left)

    def publish(self, partial: object) -> None:
        """Let viewers see a result so far."""
        self.queue.record_result(self.id, partial)

    def sync(self) -> None:
        """Store the latest progress, and notice a cancellation."""
        latest = self._latest
        if latest and latest != self._recorded:
            self.queue.record_progress(self.id, *latest)
            self._recorded = latest
        if self.queue.get(self.id).state == "stopping":
            self.stop.set()


def perform(workspace: Workspace, job: Job, shutdown: threading.Event | None = None) -> None:
    """Do a claimed job and record how it ended. After `shutdown`, it goes back in the queue."""
    from projectl.widgets.kit.feedback import explain

    context = JobContext(workspace, job)
    finished = threading.Event()

    def heartbeat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            if shutdown and shutdown.is_set():
                context.stop.set()
            try:
                context.sync()
            except ProjectLError:
                continue  # a busy or full disk; the work itself will say if it lasts

    pulse = threading.Thread(target=heartbeat, daemon=True)
    pulse.start()
    error = ""
    try:
        result = import_module(f"projectl.app.job_kinds.{job.kind}").work(context, **job.arguments)
        if result is not None:
            context.publish(result)
    except Exception as failure:
        error = explain(failure)
    finally:
        finished.set()
        pulse.join()
    interrupted = context.stop.is_set()
    context.sync()
    context.queue.end(job.id, "queued" if interrupted else "failed" if error else "done", error)


def drain(workspace: Workspace) -> None:
    """Do every waiting job in this process, for scripts and tests that have no server."""
    while job := JobQueue(workspace).claim():
        perform(workspace, job)


def main() -> None:
    # On Windows, loading a library hangs while a thread waits on standard input itself.
    server = os.fdopen(os.dup(0), "rb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    workspace = Workspace(sys.argv[1])
    if "--warm" in sys.argv[2:]:
        warm_worker()
    line = server.readline()
    if not line:
        return
    shutdown = threading.Event()

    def watch_server() -> None:
        server.read()  # returns when the server closes the pipe, or dies
        shutdown.set()

    threading.Thread(target=watch_server, daemon=True).start()
    perform(workspace, JobQueue(workspace).get(int(line)), shutdown)


if __name__ == "__main__":
    main()
