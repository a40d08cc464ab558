"""Undoing the defaults of macOS and Windows that would break a server."""

import mimetypes
import sys
from contextlib import suppress

# Browsers refuse a script or style of another type, and Windows' registry may name any.
FILE_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
}
FILES_PER_KERNEL = 24  # about 16 when settled, and more while its page loads
FILES_BESIDES = 64
USUAL_CEILING = 10_240  # macOS reports no ceiling, but may refuse more than this
WINDOWS_SOCKETS = 512  # the most that one event loop can watch


def fix_file_types() -> None:
    for suffix, kind in FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)


def make_room_for(kernels: int) -> int:
    """Raise the limit on open files, and return how many of these kernels fit under it.

    At the limit, ZeroMQ aborts the whole process. macOS starts programs with 256.
    """
    if sys.platform == "win32":
        return min(kernels, 2 * (WINDOWS_SOCKETS - FILES_BESIDES) // FILES_PER_KERNEL)
    import resource  # Windows has none

    needed = FILES_BESIDES + FILES_PER_KERNEL * kernels
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY:
        return kernels
    for wanted in sorted({needed, USUAL_CEILING, ceiling if 0 < ceiling < needed else needed}):
        if wanted > allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
                allowed = wanted
    return min(kernels, (allowed - FILES_BESIDES) // FILES_PER_KERNEL)
