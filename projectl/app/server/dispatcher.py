"""Hands queued jobs to worker processes. It runs in the server."""

import logging
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil
from filelock import FileLock, Timeout

from projectl.model.errors import ProjectLError
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

# How long a worker has to finish what it is writing, once asked to stop.
GRACE_SECONDS = 15

log = logging.getLogger("projectl")


@dataclass
class _Worker:
    process: subprocess.Popen[bytes]
    deadline: float | None = None


class Dispatcher:
    """Each job gets a process of its own, so its memory is given back."""

    def __init__(self, workspace: Workspace, *, preheat: bool = False) -> None:
        self._workspace, self._preheat = workspace, preheat
        self._queue = JobQueue(workspace)
        # Of several dashboards on one workspace, only one at a time runs its jobs.
        self._turn = FileLock(workspace.private / "locks" / "dispatcher", timeout=0)
        self._busy: dict[int, _Worker] = {}
        self._spare: subprocess.Popen[bytes] | None = None
        self._compiler = _start("projectl.app.warmup") if preheat else None

    def tick(self) -> None:
        try:
            if self._take_turn():
                self._collect()
                self._assign()
        except (ProjectLError, OSError) as error:
            log.warning("The job queue is held up: %s", error)

    def close(self) -> None:
        """Stop the workers. Their jobs carry on when the dashboard is next started."""
        idle = list(filter(None, [self._spare, self._compiler]))
        for process in idle:
            process.kill()
        processes = [*idle, *(worker.process for worker in self._busy.values())]
        for process in processes:
            _close_input(process)
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS / 5)
            process.kill()
            process.wait()
        self._turn.release()

    def _take_turn(self) -> bool:
        if self._workspace.read_only and not any(map(self._queue.may_do, self._queue.active())):
            self._collect()
            self._turn.release()  # so that it never holds up a dashboard that may write
            return False
        if not self._turn.is_locked:
            try:
                self._turn.acquire()
            except Timeout:
                return False
            for job in self._queue.active():
                self._queue.end(job.id, "queued")  # left running by an earlier server
        return True

    def _collect(self) -> None:
        if self._compiler:
            self._compiler.poll()  # or it would linger in the process list
        for job_id, worker in list(self._busy.items()):
            if worker.process.poll() is not None:
                _close_input(worker.process)
                cause = "Its process ended unexpectedly, perhaps for lack of memory."
                self._queue.end(job_id, "failed", cause)
                del self._busy[job_id]
            elif worker.deadline is None:
                if self._queue.get(job_id).state != "running":
                    worker.deadline = time.monotonic() + GRACE_SECONDS
            elif time.monotonic() > worker.deadline:
                worker.process.kill()

    def _assign(self) -> None:
        while job := self._queue.claim(skip=self._busy):
            spare, self._spare = self._spare, None
            process = spare if spare and spare.poll() is None else self._start_worker()
            self._busy[job.id] = _Worker(process)
            assert process.stdin
            process.stdin.write(b"%d\n" % job.id)
        if self._preheat and not self._spare:
            self._spare = self._start_worker("--warm")

    def _start_worker(self, *flags: str) -> subprocess.Popen[bytes]:
        return _start("projectl.app.worker", str(self._workspace.root), *flags)


def _start(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    # In a group of its own, it does not get the terminal's Ctrl-C; we stop it in good order.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        bufsize=0,
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    with suppress(psutil.Error):  # so that viewers' clicks come first
        psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    return process


def _close_input(process: subprocess.Popen[bytes]) -> None:
    if process.stdin:
        with suppress(OSError):
            process.stdin.close()
