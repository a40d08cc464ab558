"""The tuner's measurements on disk.

Tuning is deterministic, so resuming is starting again with what was measured already known.
"""

import hashlib
import json
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from projectl.analysis.experiments.targets import TargetCheck
from projectl.model.errors import ProjectLError
from projectl.model.storage import check_format, read_bytes, write_whole

FORMAT = 1


class TrialLog:
    """One file in `folder` for each `question`; with no folder, it only remembers in memory."""

    def __init__(self, folder: str | PathLike[str] | None, question: Any) -> None:
        digest = hashlib.sha256(json.dumps(question, sort_keys=True).encode()).hexdigest()[:20]
        self._path = None if folder is None else Path(folder).expanduser() / f"tuning-{digest}.json"
        self._entries: dict[str, list[TargetCheck]] = {}
        if self._path and self._path.exists():
            self._entries = _read(self._path)

    def get(self, key: str) -> list[TargetCheck] | None:
        return self._entries.get(key)

    def put(self, key: str, checks: list[TargetCheck]) -> None:
        self._entries[key] = checks
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            entries = {key: list(map(asdict, found)) for key, found in self._entries.items()}
            write_whole(self._path, json.dumps({"format": FORMAT, "entries": entries}))


def _read(path: Path) -> dict[str, list[TargetCheck]]:
    try:
        stored = json.loads(read_bytes(path))
        check_format(path, stored["format"], FORMAT)
        return {
            key: [TargetCheck(**one) for one in found] for key, found in stored["entries"].items()
        }
    except ProjectLError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ProjectLError(f"{path} is damaged. Delete it to tune afresh.") from None
