"""The files that hold compiled code: one for each function, version of its source, and signature.

A file starts with a checksum. One that is damaged counts as missing, and so is made again.
"""

import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import llvmlite.binding
import numba
from filelock import FileLock
from platformdirs import user_cache_path

from projectl.kernel.jit.fingerprint import fingerprint

FORMAT = 2  # raise this with any change in this package that changes the compiled code
ENTRY, PART = ".entry", ".part"  # machine code for Python to call, and bitcode for other functions
CHECKSUM_BYTES = hashlib.sha256().digest_size
LONGEST_WAIT_SECONDS = 600
KEPT_SECONDS = 60 * 24 * 3600


@cache
def folder() -> Path | None:
    """Where compiled code is kept, or None if that place can be neither read nor made."""
    root = Path(os.environ.get("PROJECTL_CACHE") or user_cache_path("projectl")) / "engine"
    with suppress(OSError):
        root.mkdir(parents=True, exist_ok=True)
        return root
    return None


def is_writable() -> bool:
    with suppress(OSError):
        if root := folder():
            tempfile.TemporaryFile(dir=root).close()
            return True
    return False


def holds(function: Any) -> bool:
    root = folder()
    return root is not None and any(root.glob(f"{_stem(function)}-*{ENTRY}"))


def path_of(function: Any, signature: str, suffix: str) -> Path | None:
    root = folder()
    return root and root / f"{_stem(function)}-{_short_hash(signature)}{suffix}"


def read(path: Path | None) -> bytes | None:
    if path is None:
        return None
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[CHECKSUM_BYTES:]).digest() == stored[:CHECKSUM_BYTES]:
            with suppress(OSError):
                os.utime(path)
            return stored[CHECKSUM_BYTES:]
    return None


def write(path: Path | None, content: bytes) -> None:
    """A full disk costs a recompile, not the work in hand."""
    if path is None:
        return
    draft = path.with_name(f"{uuid4().hex}.draft")
    with suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def turn_to_compile(path: Path | None) -> Iterator[None]:
    """Wait for any other process that is making this file, which is sooner than making it too."""
    with ExitStack() as stack:
        if path is not None and not path.exists():
            with suppress(OSError, NotImplementedError):  # a timeout, or a disk without locks
                stack.enter_context(FileLock(path.with_suffix(".lock"), LONGEST_WAIT_SECONDS))
        yield


def forget_unused() -> None:
    """Delete what has not been read for two months, such as the code of earlier releases."""
    root = folder()
    for path in root.glob("*") if root else ():
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()


def _stem(function: Any) -> str:
    name = function.__name__.strip("<>")
    return f"{name}-{_short_hash(_toolchain() + fingerprint(function))}"


@cache
def _toolchain() -> str:
    config, llvm = numba.config, llvmlite.binding
    versions = FORMAT, numba.__version__, llvmlite.__version__, sys.version_info[:2]
    settings = "BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "DEBUGINFO_DEFAULT"
    processor = [llvm.get_process_triple(), llvm.get_host_cpu_name()]
    with suppress(RuntimeError):  # not every system tells
        processor.append(llvm.get_host_cpu_features().flatten())
    return repr((versions, [getattr(config, name, None) for name in settings], processor))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
