"""On the very first run, a second process compiles the rules and the recorder, beside the bots."""

import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache

import numpy as np

from projectl.bots.batch import is_ready
from projectl.kernel import jit
from projectl.model.setup import set_up
from projectl.runs.recording.frames import Recording


@cache
def share_compiling() -> None:
    if not is_ready() and jit.cache.is_writable():
        threading.Thread(target=_compile_apart, daemon=True).start()


def _compile_apart() -> None:
    # It only saves time: whatever fails there is compiled, and reported, here.
    streams = subprocess.DEVNULL
    with suppress(OSError):
        command = [sys.executable, "-P", "-m", __name__]
        subprocess.run(command, stdin=streams, stdout=streams, stderr=streams, check=False)


def record_no_games() -> None:
    nothing = np.empty(0, np.int64)
    Recording.of_deals(set_up(2, None, None), 0, nothing, np.empty(0, np.int32), nothing)


if __name__ == "__main__":
    record_no_games()
