"""Writing files whole or not at all, and refusing formats from the future."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TypeVar

from projectl.model.errors import ProjectLError

T = TypeVar("T")

# On Windows, a file that another program has open cannot be replaced, renamed or deleted, nor one
# opened while it is being replaced. Virus scanners, OneDrive and our own pages all look briefly.
PATIENCE_SECONDS = 10.0
READING_PATIENCE_SECONDS = 0.5  # a page reads many files, and one may be forbidden for good


def _patiently(act: Callable[[], T], seconds: float) -> T:
    deadline, pause = time.monotonic() + seconds, 0.002
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return act()
        time.sleep(pause)
        pause = min(2 * pause, 0.2)
    return act()


def move(old: Path, new: Path) -> Path:
    """Rename a file or folder. A file that is in the way is replaced."""
    return _patiently(lambda: old.replace(new), PATIENCE_SECONDS)


def remove(path: Path) -> None:
    """Delete a file, link or whole folder, if it is there."""
    is_folder = path.is_dir() and not path.is_symlink()
    with suppress(FileNotFoundError):
        _patiently(lambda: shutil.rmtree(path) if is_folder else path.unlink(), PATIENCE_SECONDS)


def read_bytes(path: Path) -> bytes:
    """Read a file that another process may be replacing."""
    return _patiently(path.read_bytes, READING_PATIENCE_SECONDS)


def open_to_read(path: Path) -> BinaryIO:
    """As `read_bytes`, for reading only the start of a file."""
    return _patiently(lambda: path.open("rb"), READING_PATIENCE_SECONDS)


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and rename it into place if all goes well."""
    target = Path(path).expanduser()
    scratch = target.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        yield scratch
        with _patiently(lambda: scratch.open("rb+"), PATIENCE_SECONDS) as written:
            os.fsync(written.fileno())
        move(scratch, target)
    except OSError as error:
        if isinstance(error, PermissionError) and os.path.lexists(scratch):
            cause = "it is read-only, or another program has it open"
            raise ProjectLError(f"Cannot write {target}: {cause}.") from error
        raise ProjectLError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_whole(path: str | PathLike[str], content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)


def check_format(source: object, found: object, newest: int) -> None:
    """Refuse a stored thing whose format version this release cannot read."""
    if not isinstance(found, int) or found < 1:
        raise ProjectLError(f"{source}: the format should be a version number, not {found!r}.")
    if found > newest:
        raise ProjectLError(
            f"{source} has format {found}, from a newer projectl; this one reads up to "
            f"format {newest}. Upgrade projectl to open it."
        )
