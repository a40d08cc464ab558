"""How far long work has come, and the bar that Python callers get unless they bring their own."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import signature
from typing import Literal, ParamSpec, TypeVar

from projectl.text.numbers import duration

Progress = Callable[[int, int], None]
ProgressOption = Progress | Literal[False] | None
P = ParamSpec("P")
R = TypeVar("R")

BAR_WIDTH = 30
REDRAW_SECONDS = 0.2
QUIET_SECONDS = 0.5  # work that ends sooner shows nothing


class ProgressMeter:
    """A `progress(done, total)` whose `reading` is those two and the seconds left, if known."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.reading: tuple[int, int, float | None] = (0, 0, None)
        self._clock, self._since, self._done_then = clock, 0.0, 0

    def __call__(self, done: int, total: int) -> None:
        now = self._clock()
        # The pace is taken from the first work done on, which leaves out start-up and resumed work.
        if total != self.reading[1] or not 0 < self._done_then <= done:
            self._since, self._done_then = now, done
        gained = done - self._done_then
        left = (now - self._since) * (total - done) / gained if gained else None
        self.reading = (int(done), int(total), left)


def progress_text(done: int, total: int, seconds_left: float | None, unit: str = "") -> str:
    if not total:
        return "starting…"
    count = f"{done}%" if total == 100 else f"{done:,} of {total:,} {unit}".strip()
    return count if seconds_left is None else f"{count} · about {duration(seconds_left)} left"


@contextmanager
def reporting(progress: ProgressOption, unit: str = "games") -> Iterator[Progress]:
    """Yield the caller's `progress`, or for None one that draws in a terminal or notebook."""
    in_notebook = "ipykernel" in sys.modules
    stream = sys.stdout if in_notebook else sys.stderr  # notebooks paint standard error red
    if progress is not None or not (in_notebook or (stream and stream.isatty())):
        yield progress or (lambda done, total: None)
        return
    meter, next_draw, width = ProgressMeter(), time.monotonic() + QUIET_SECONDS, 0

    def draw(done: int, total: int) -> None:
        nonlocal next_draw, width
        meter(done, total)
        if time.monotonic() >= next_draw:
            next_draw = time.monotonic() + REDRAW_SECONDS
            bar = ("█" * (BAR_WIDTH * done // max(total, 1))).ljust(BAR_WIDTH, "░")
            line = f"{bar} {progress_text(*meter.reading, unit)}".ljust(width)
            width = len(line)
            print(f"\r{line}", end="", file=stream, flush=True)

    try:
        yield draw
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=stream, flush=True)


def shows_progress(unit: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """For a function whose `progress` may be None: it then gets the bar of `reporting`."""

    def decorate(work: Callable[P, R]) -> Callable[P, R]:
        @wraps(work)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            given = signature(work).bind(*args, **kwargs)
            with reporting(given.arguments.get("progress"), unit) as report:
                given.arguments["progress"] = report
                return work(*given.args, **given.kwargs)

        return call

    return decorate
