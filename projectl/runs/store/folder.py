"""A run's folder: one writer at a time, and `run.json` lists only shards that are whole."""

import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from projectl.model.errors import ProjectLError
from projectl.model.storage import read_bytes, remove, write_whole
from projectl.runs.store.manifest import MANIFEST, Manifest, RunError, Shard

LOCK = ".lock"
HELD_SECONDS = 60
LOCK_WAIT_SECONDS = 1  # outlasts a glance from `is_being_written`
SAVE_SPACING = 50  # a long `run.json` is saved less often, to take at most this share of the time


def is_being_written(folder: str | PathLike[str]) -> bool:
    path = Path(folder) / LOCK
    if not path.exists():
        return False
    try:
        with FileLock(path, timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def holds_run(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


@contextmanager
def locked(folder: Path, *, existing: bool) -> Iterator[None]:
    """Be the only writer of a folder that is empty or, with `existing`, may hold a run."""
    _check_free(folder, existing)
    lock = FileLock(folder / LOCK, timeout=LOCK_WAIT_SECONDS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise RunError(f"{folder} is being written by another process. Wait for it.") from None
    except OSError as error:
        raise RunError(f"Cannot write {folder}: {error.strerror}.") from None
    try:
        _check_free(folder, existing)
        yield
    finally:
        lock.release()


def _check_free(folder: Path, existing: bool) -> None:
    if holds_run(folder):
        if not existing:
            raise RunError(
                f"{folder} already holds a run. Choose another folder, "
                "or carry that run on with --resume."
            )
    elif folder.is_file():
        raise RunError(f"{folder} is a file. A run needs a new or empty folder.")
    elif any(not entry.name.startswith(".") for entry in folder.glob("*")):
        raise RunError(f"{folder} holds other files. A run needs a new or empty folder.")


def faults(folder: Path, shard: Shard, changed_after: float = -1) -> list[str]:
    """A shard's missing or damaged files. Only those `changed_after` a time are read through."""
    found = []
    for table, size in shard.bytes.items():
        path = folder / shard.file(table)
        try:
            status = path.stat()
            if status.st_size != size or (
                status.st_mtime > changed_after
                and zlib.crc32(read_bytes(path)) != shard.crc32.get(table)
            ):
                found.append(f"{shard.file(table)} is damaged")
        except FileNotFoundError:
            found.append(f"{shard.file(table)} is missing")
        except OSError as error:
            found.append(f"{shard.file(table)} cannot be read ({error.strerror})")
    return found


class Writer:
    """Adds shards to a `locked` folder, within a `with` block."""

    def __init__(self, folder: Path, manifest: Manifest, tables: tuple[str, ...]) -> None:
        self._folder, self._manifest, self._tables = folder, manifest, tables
        self._next_save = 0.0

    def __enter__(self) -> "Writer":
        self._save()
        for table in self._tables:
            try:
                (self._folder / table).mkdir(exist_ok=True)
            except OSError as error:
                raise RunError(f"Cannot write {self._folder / table}: {error.strerror}.") from None
        self._remove_leftovers()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is None:
            self._save()
        else:
            with suppress(ProjectLError, OSError):  # then the last `run.json` is still true
                self._remove_leftovers()
                self._save()

    def add(self, numbers: range, files: Mapping[str, bytes]) -> None:
        shard = Shard(
            first=numbers.start,
            games=len(numbers),
            bytes={table: len(content) for table, content in files.items()},
            crc32={table: zlib.crc32(content) for table, content in files.items()},
        )
        for table, content in files.items():
            write_whole(self._folder / shard.file(table), content)
        self._manifest.add(shard)
        if time.monotonic() >= self._next_save:
            try:
                self._save()
            except ProjectLError as error:
                if not isinstance(error.__cause__, PermissionError):
                    raise
                # Another program is holding it. The next save lists this shard too.
                self._next_save = time.monotonic() + HELD_SECONDS

    def _save(self) -> None:
        began = time.thread_time()
        write_whole(self._folder / MANIFEST, self._manifest.to_text())
        self._next_save = time.monotonic() + SAVE_SPACING * (time.thread_time() - began)

    def _remove_leftovers(self) -> None:
        """What a killed writer left behind would show up in other programs' `*.parquet`."""
        listed = {shard.file(table) for shard in self._manifest.shards for table in shard.bytes}
        for table in self._tables:
            for path in (self._folder / table).glob(f"{'[0-9]' * 10}.parquet"):
                if f"{table}/{path.name}" not in listed:
                    remove(path)
        for folder in (self._folder, *(self._folder / table for table in self._tables)):
            for path in folder.glob(f".{'[0-9a-f]' * 12}.tmp"):
                remove(path)
