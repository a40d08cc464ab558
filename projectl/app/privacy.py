"""Keeping the server's paths and tracebacks from viewers. The terminal gets them instead.

The dashboard's `kernel.json` does the rest: it leaves standard output and error uncaptured.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from projectl.model.errors import hide_from_viewers, log


def keep_private(workspace: Path, ipython: Any = None) -> None:
    """For a process that works for viewers: a kernel, or a job's worker."""
    installation = Path(__file__).parents[2]
    hide_from_viewers(workspace, installation, Path(sys.prefix), Path(tempfile.gettempdir()))
    with suppress(RuntimeError):  # an account without a home
        hide_from_viewers(Path.home())
    if ipython:
        # It would send the browser a fault in any callback that is not `guarded`.
        ipython.showtraceback = lambda *_, **__: log.exception("Unexpected error")
