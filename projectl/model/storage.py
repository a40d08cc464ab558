"""Writing files whole or not at all, and refusing formats from the future."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from projectl.model.errors import ProjectLError


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and rename it into place if all goes well."""
    target = Path(path).expanduser()
    scratch = target.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        raise ProjectLError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        scratch.unlink(missing_ok=True)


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
