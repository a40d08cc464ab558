"""Work in a process of its own, which can be stopped and cannot take its caller down."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import psutil

from projectl.model.errors import ProjectLError

T = TypeVar("T")

THREADS = 2  # Polars needs memory for each
GLANCE_SECONDS = 0.02
WAITING_SECONDS = 300  # on a busy computer, time spent waiting for a core is not held against work


def run_isolated(
    work: Callable[[], T],
    what: str,
    *,
    seconds: float,
    megabytes: int,
    stop: threading.Event | None = None,
) -> T:
    """Call something that can be pickled. `what` names it in errors, as "The query" would."""
    with TemporaryDirectory(prefix="projectl-") as folder:
        order, answer = Path(folder, "order"), Path(folder, "answer")
        order.write_bytes(pickle.dumps(work))
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, order, answer, str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "POLARS_MAX_THREADS": str(THREADS), "POLARS_TEMP_DIR": folder},
        ) as process:
            # Tables that were held in memory do not count against the work.
            allowed = megabytes * 2**20 + 2 * order.stat().st_size
            deadline = time.monotonic() + seconds
            try:
                while process.poll() is None:
                    if stop and stop.is_set():
                        raise ProjectLError(f"{what} was stopped.")
                    memory, worked = _used(process.pid)
                    if time.monotonic() > deadline + WAITING_SECONDS * (worked < seconds):
                        raise ProjectLError(f"{what} was stopped at its limit of {seconds:g} s.")
                    if memory > allowed:
                        raise ProjectLError(f"{what} was stopped at its limit of {megabytes} MB.")
                    time.sleep(GLANCE_SECONDS)
            finally:
                process.kill()
        if process.returncode:
            raise ProjectLError(f"{what} broke down, perhaps for lack of memory or disk space.")
        outcome = pickle.loads(answer.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _used(pid: int) -> tuple[int, float]:
    """Bytes of memory, and seconds on a core."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        # On Windows, a virtual environment's Python is a launcher with the real one under it.
        family = [process, *(process.children() if os.name == "nt" else ())]
        memory = sum(member.memory_info().rss for member in family)
        return memory, sum(sum(member.cpu_times()[:2]) for member in family)
    return 0, 0


def _end_with(caller: psutil.Process) -> None:
    """Should it be killed, nobody would hold this process to its limits."""
    with suppress(psutil.Error):
        while caller.is_running() and caller.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


def _serve(order: str, answer: str, caller: str) -> None:
    threading.Thread(target=_end_with, args=[psutil.Process(int(caller))], daemon=True).start()
    try:
        outcome = pickle.loads(Path(order).read_bytes())()
    except Exception as error:
        outcome = error
    Path(answer).write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
