"""Keeping threads or a cluster busy with shards, and handing them back in order."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from typing import Protocol

from projectl.runs.simulation.plan import Plan
from projectl.runs.simulation.shards import Played, play_shard

POLL_SECONDS = 0.1


class ShardExecutor(Protocol):
    heeds_stop: bool  # whether shards under way come back promptly, cut short, after a stop

    def capacity(self) -> int:
        """How many shards to have under way."""

    def start(self, numbers: range) -> None: ...

    def result(self, numbers: range, seconds: float) -> Played | None:
        """A shard that was started, or None if it is not ready within that time."""

    def played(self) -> int:
        """Games played so far, in shards finished or not."""

    def close(self) -> None: ...


class _Halt(threading.Event):
    """Set by us, or by the caller's `stop`, which we must not set ourselves."""

    def __init__(self, stop: threading.Event | None) -> None:
        super().__init__()
        self._stop = stop

    def is_set(self) -> bool:
        return super().is_set() or bool(self._stop and self._stop.is_set())


class Threads:
    heeds_stop = True

    def __init__(
        self, plan: Plan, tables: Sequence[str] | None, workers: int, stop: threading.Event | None
    ) -> None:
        # Python runs one thread at a time, and a user's bot may keep state.
        self._workers = workers if all(bot.compiled for bot in plan.bots) else 1
        self._job = (play_shard, plan, tables)
        self._pool = ThreadPoolExecutor(self._workers, thread_name_prefix="projectl")
        self._under_way: dict[range, Future[Played]] = {}
        self._halt, self._counting, self._played = _Halt(stop), threading.Lock(), 0

    def capacity(self) -> int:
        return 2 * self._workers

    def start(self, numbers: range) -> None:
        self._under_way[numbers] = self._pool.submit(*self._job, numbers, self._halt, self._tick)

    def result(self, numbers: range, seconds: float) -> Played | None:
        ready = wait([self._under_way[numbers]], seconds).done
        return self._under_way.pop(numbers).result() if ready else None

    def _tick(self, games: int) -> None:
        with self._counting:
            self._played += games

    def played(self) -> int:
        return self._played

    def close(self) -> None:
        self._halt.set()
        self._pool.shutdown(cancel_futures=True)


def in_order(
    executor: ShardExecutor,
    shards: Iterable[range],
    on_played: Callable[[int], None],
    stop: threading.Event | None,
) -> Generator[Played, None, None]:
    """Yield each shard in turn. After `stop`, the last one may be short; none is skipped."""
    waiting = iter(shards)
    started: deque[range] = deque()
    with closing(executor):
        while True:
            if not (stop and stop.is_set()):
                for numbers in islice(waiting, max(executor.capacity() - len(started), 0)):
                    executor.start(numbers)
                    started.append(numbers)
            elif not executor.heeds_stop:
                return
            if not started:
                return
            played = executor.result(started[0], POLL_SECONDS)
            if played and played.numbers:
                yield played
            on_played(executor.played())
            if played and played.numbers != started.popleft():
                return
