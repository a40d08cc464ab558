"""Doing one job. `python -m projectl.app.worker WORKSPACE` reads its id from standard input."""

import os
import sys
import threading
from contextlib import suppress

from projectl.app.warmup import warm_worker
from projectl.jobs.job import Job, JobContext, State
from projectl.jobs.kinds import kind_named
from projectl.model.errors import ProjectLError
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

HEARTBEAT_SECONDS = 0.25


def perform(workspace: Workspace, job: Job, shutdown: threading.Event | None = None) -> None:
    """Do a claimed job and record how it ended. After `shutdown`, it goes back in the queue."""
    context, queue, finished = JobContext(job), JobQueue(workspace), threading.Event()
    recorded_reading, recorded_result = context.progress.reading, None

    def record() -> None:
        nonlocal recorded_reading, recorded_result
        if (reading := context.progress.reading) != recorded_reading:
            queue.record_progress(job.id, *reading)
        if (result := context.result) is not recorded_result:
            queue.record_result(job.id, result)
        recorded_reading, recorded_result = reading, result

    def heartbeat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            if shutdown and shutdown.is_set():
                context.stop.set()
            with suppress(ProjectLError):  # a busy or full disk; the work will say if it lasts
                record()
                if queue.get(job.id).state == "stopping":
                    context.stop.set()

    pulse = threading.Thread(target=heartbeat, daemon=True)
    pulse.start()
    try:
        context.perform(lambda _: kind_named(job.kind).load()(context, workspace, **job.arguments))
    finally:
        finished.set()
        pulse.join()
    record()
    ending: State = "queued" if context.stop.is_set() else "failed" if context.error else "done"
    queue.end(job.id, ending, context.error)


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
