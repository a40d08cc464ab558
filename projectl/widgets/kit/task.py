"""Long work on a thread, so that the page keeps answering."""

import threading
import time
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from projectl.widgets.kit.feedback import guarded
from projectl.widgets.kit.layout import Stack, button, toolbar
from projectl.widgets.kit.text import Notice, muted


def duration_text(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:.1f} h"


def progress_text(done: int, total: int, seconds_left: float | None) -> str:
    left = "" if seconds_left is None else f" · about {duration_text(seconds_left)} left"
    if total == 100:
        return f"{done}%{left}"
    return f"{done:,} of {total:,}{left}" if total else "starting…"


class ProgressLine(Stack):
    """A bar, a caption and a Stop button, with room for an error underneath."""

    def __init__(self, on_stop: Callable[[], object]) -> None:
        self.bar = widgets.FloatProgress(max=1)
        self.caption = muted()
        self.stop_button = button("Stop", on_stop)
        self.notice = Notice()
        self._line = toolbar(self.bar, self.caption, self.stop_button)
        super().__init__(self._line, self.notice, classes="pl-progress")
        self.finish()

    def advance(self, share: float, caption: str) -> None:
        self.bar.value, self.caption.text = share, caption
        self.layout.display = self._line.layout.display = None
        self.notice.clear()

    def finish(self, error: str = "") -> None:
        self._line.layout.display = "none"
        self.layout.display = None if error else "none"
        self.notice.error(error)


class Task(ProgressLine):
    """Runs one piece of work at a time, and is hidden while idle."""

    def __init__(self) -> None:
        super().__init__(on_stop=self.stop)
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def start(
        self, label: str, work: Callable[..., Any], on_done: Callable[[Any], object] | None = None
    ) -> None:
        """Call `work(progress=…, stop=…)`, then `on_done(result)` on the same thread.

        Work that is still running is stopped and its result dropped. After the Stop button,
        `on_done` gets whatever the work returns.
        """
        self.stop()
        stop = self._stop = threading.Event()
        began = shown = time.monotonic()

        def progress(done: int, total: int) -> None:
            nonlocal shown
            now = time.monotonic()
            if stop is self._stop and now - shown > 0.1:
                shown = now
                left = (now - began) * (total - done) / done if done else None
                self.advance(done / max(total, 1), f"{label}: {progress_text(done, total, left)}")

        def run() -> None:
            result = work(progress=progress, stop=stop)
            if stop is self._stop:
                self.finish()
                if on_done:
                    on_done(result)

        def fail(message: str) -> None:
            if stop is self._stop:
                self.finish(message)

        self.advance(0, f"{label}…")
        self._thread = threading.Thread(target=guarded(run, fail), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()
