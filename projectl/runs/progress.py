"""The progress bar that Python callers get unless they bring their own."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

Progress = Callable[[int, int], None]
ProgressOption = Progress | Literal[False] | None

BAR_WIDTH = 30
REDRAW_SECONDS = 0.2
QUIET_SECONDS = 0.5  # work that ends sooner shows nothing


@contextmanager
def reporting(progress: ProgressOption, unit: str = "games") -> Iterator[Progress]:
    """Yield the caller's `progress`, or for None one that draws in a terminal or notebook."""
    in_notebook = "ipykernel" in sys.modules
    stream = sys.stdout if in_notebook else sys.stderr  # notebooks paint standard error red
    if progress is not None or not (in_notebook or (stream and stream.isatty())):
        yield progress or (lambda done, total: None)
        return
    began = time.monotonic()
    next_draw, width = began + QUIET_SECONDS, 0

    def draw(done: int, total: int) -> None:
        nonlocal next_draw, width
        if time.monotonic() >= next_draw:
            next_draw = time.monotonic() + REDRAW_SECONDS
            filled = BAR_WIDTH * done // max(total, 1)
            line = f"{'█' * filled}{'░' * (BAR_WIDTH - filled)} {done:,} of {total:,} {unit}"
            width = len(line)
            print(f"\r{line}", end="", file=stream, flush=True)

    try:
        yield draw
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=stream, flush=True)
