"""Doing one job. `python -m projectl.app.worker WORKSPACE` reads its id from standard input."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from projectl.app.privacy import keep_private
from projectl.app.warmup import warm_worker
from projectl.jobs.filing import filing_in
from projectl.jobs.job import GRACE_SECONDS, Job, JobContext, State
from projectl.jobs.kinds import kind_named
from projectl.model.errors import ProjectLError, hide_from_viewers
from projectl.workspace.database import DatabaseBusy
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

T = TypeVar("T")

HEARTBEAT_SECONDS = 0.25


def perform(workspace: Workspace, job: Job, shutdown: threading.Event | None = None) -> None:
    """Do a claimed job and record how it ended. After `shutdown`, it goes back in the queue."""
    hide_from_viewers(workspace.root)
    queue = JobQueue(workspace)
    with queue.lock(job) as lock:  # an earlier attempt may still be finishing a file
        if _when_free(lambda: queue.is_wanted(job)):
            ending, error = _attempt(workspace, job, shutdown or threading.Event())
        else:
            ending, error = "queued", ""
        ended = _when_free(lambda: queue.end(job, ending, error))
    if ended and ending == "done":
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def _attempt(workspace: Workspace, job: Job, shutdown: threading.Event) -> tuple[State, str]:
    context, queue, finished = JobContext(job), JobQueue(workspace), threading.Event()
    recorded_reading, recorded_result = context.progress.reading, None

    def record() -> None:
        nonlocal recorded_reading, recorded_result
        if (reading := context.progress.reading) != recorded_reading:
            queue.record_progress(job, *reading)
        if (result := context.result) is not recorded_result:
            queue.record_result(job, result)
        recorded_reading, recorded_result = reading, result

    def heartbeat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            if shutdown.is_set():
                context.stop.set()
            with suppress(ProjectLError):  # a busy or full disk; the work will say if it lasts
                record()
                if not queue.is_wanted(job):
                    context.stop.set()

    pulse = threading.Thread(target=heartbeat, daemon=True)
    pulse.start()
    try:
        with filing_in(workspace.root, job.author, job.id):
            context.perform(
                lambda _: kind_named(job.kind).load()(context, workspace, **job.arguments)
            )
    finally:
        finished.set()
        pulse.join()
    _when_free(record)
    return (
        "queued" if context.stop.is_set() else "failed" if context.error else "done",
        context.error,
    )


def _when_free(act: Callable[[], T]) -> T:
    """Finished work is worth waiting for, however long another program holds the database."""
    while True:
        with suppress(DatabaseBusy):
            return act()
        time.sleep(HEARTBEAT_SECONDS)


def drain(workspace: Workspace) -> None:
    """Do every waiting job in this process, for scripts and tests that have no server."""
    while job := JobQueue(workspace).claim():
        perform(workspace, job)


def main() -> None:
    # On Windows, loading a library hangs while a thread waits on standard input itself.
    server = os.fdopen(os.dup(0), "rb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    workspace = Workspace(sys.argv[1])
    keep_private(workspace.root)
    if "--warm" in sys.argv[2:]:
        warm_worker()
    line = server.readline()
    if not line:
        return
    shutdown = threading.Event()

    def watch_server() -> None:
        server.read()  # returns when the server closes the pipe, or dies
        shutdown.set()
        time.sleep(GRACE_SECONDS)
        os._exit(1)  # with the server gone, nobody else would end work that does not stop

    threading.Thread(target=watch_server, daemon=True).start()
    job_id, attempts = map(int, line.split())
    try:
        job = _when_free(lambda: JobQueue(workspace).get(job_id))
        perform(workspace, replace(job, attempts=attempts), shutdown)
    except ProjectLError as error:
        sys.exit(f"Job {job_id} could not be recorded: {error}")


if __name__ == "__main__":
    main()
