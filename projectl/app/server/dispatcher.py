"""Hands queued jobs to worker processes, and has the database backed up. It runs in the server."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil
from filelock import FileLock, Timeout

from projectl.jobs.job import GRACE_SECONDS, Job
from projectl.model.errors import ProjectLError, log
from projectl.workspace.backups import look_after
from projectl.workspace.database import DatabaseDamaged
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

TICK_SECONDS = 0.15
BACKUP_SECONDS = 30


@dataclass
class _Worker:
    job: Job
    process: subprocess.Popen[bytes]
    deadline: float | None = None


class Dispatcher:
    """Each job gets a process of its own, so its memory is given back."""

    def __init__(self, workspace: Workspace, *, preheat: bool = False) -> None:
        self._workspace, self._preheat = workspace, preheat
        self._queue = JobQueue(workspace)
        # Of several dashboards on one workspace, only one at a time runs its jobs.
        self._turn = FileLock(workspace.private / "locks" / "dispatcher", 0, thread_local=False)
        self._busy: dict[int, _Worker] = {}
        self._spare: subprocess.Popen[bytes] | None = None
        self._compiler = _start("projectl.app.warmup") if preheat else None
        self._complaint = ""
        self._next_backup, self._backed_up = 0.0, (0, 0)

    def run(self, stopping: threading.Event) -> None:
        """Needs a thread of its own, as a locked database makes it wait."""
        try:
            while not stopping.wait(TICK_SECONDS):
                self.tick()
        finally:
            self.close()

    def tick(self) -> None:
        try:
            self._dispatch()
            self._complaint = ""
        except Exception as error:
            if str(error) != self._complaint:
                self._complaint = str(error)
                is_ours = not isinstance(error, ProjectLError | OSError)
                log.warning("Jobs are held up: %s", error, exc_info=is_ours)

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
        if self._turn.is_locked:
            with suppress(ProjectLError, OSError):
                look_after(self._workspace)
        self._turn.release()

    def _take_turn(self) -> bool:
        if self._workspace.read_only and not any(map(self._queue.may_do, self._queue.active())):
            self._collect()
            self._turn.release()  # so that it never holds up a dashboard that may write
            return False
        if not self._turn.is_locked:
            with suppress(Timeout):
                self._turn.acquire()
        return self._turn.is_locked

    def _dispatch(self) -> None:
        try:
            if self._take_turn():
                self._back_up_if_due()
                self._collect()
                self._requeue_abandoned()
                self._assign()
        except DatabaseDamaged:
            look_after(self._workspace)

    def _back_up_if_due(self) -> None:
        database = self._workspace.database
        status = database.stat() if database.exists() else None
        changed = status and (status.st_mtime_ns, status.st_size) != self._backed_up
        if status and changed and (time.monotonic() > self._next_backup or not status.st_size):
            self._next_backup = time.monotonic() + BACKUP_SECONDS
            look_after(self._workspace)
            self._backed_up = status.st_mtime_ns, status.st_size

    def _collect(self) -> None:
        if self._compiler:
            self._compiler.poll()  # or it would linger in the process list
        for job_id, worker in list(self._busy.items()):
            if worker.process.poll() is not None:
                _close_input(worker.process)
                cause = "Its process ended unexpectedly, perhaps for lack of memory."
                self._queue.end(worker.job, "failed", cause)
                del self._busy[job_id]
            elif worker.deadline is None:
                if not self._queue.is_wanted(worker.job):
                    worker.deadline = time.monotonic() + GRACE_SECONDS
            elif time.monotonic() > worker.deadline:
                worker.process.kill()

    def _requeue_abandoned(self) -> None:
        """The jobs of a server that is gone, each once its worker has gone too."""
        for job in self._queue.active():
            if job.state != "queued" and job.id not in self._busy:
                with suppress(Timeout), self._queue.lock(job).acquire(timeout=0):
                    self._queue.end(job, "queued")

    def _assign(self) -> None:
        while job := self._queue.claim(skip=self._busy):
            spare, self._spare = self._spare, None
            try:
                process = spare if spare and spare.poll() is None else self._start_worker()
            except OSError as error:
                self._queue.end(job, "failed", f"Its process could not start: {error.strerror}.")
                raise
            self._busy[job.id] = _Worker(job, process)
            assert process.stdin
            process.stdin.write(b"%d %d\n" % (job.id, job.attempts))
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
        psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    return process


def _close_input(process: subprocess.Popen[bytes]) -> None:
    if process.stdin:
        with suppress(OSError):
            process.stdin.close()
