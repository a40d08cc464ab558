"""Keeping a report beside its run or, where that is read-only, in the user's cache folder."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl
from platformdirs import user_cache_path

from projectl.analysis.findings.evidence import About, Evidence
from projectl.model.errors import ProjectLError
from projectl.model.sources import source_hash
from projectl.model.storage import write_whole

CACHE_FILE = ".report.json"
OWN_FILE = ".measures.json"
_TYPES = {str(kind): kind for kind in (pl.Int64, pl.Float64, pl.String, pl.Boolean)}


def _method() -> str:
    """Changes with the code behind the figures, so that an upgrade never shows old ones."""
    return source_hash("projectl.analysis.reports.own")  # which imports all the rest


def _places(folder: Path, file: str) -> tuple[Path, Path]:
    digest = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:24]
    return folder / file, user_cache_path("projectl") / "reports" / f"{digest}{file}"


def read_cached(
    folder: Path, signature: str | None = None, file: str = CACHE_FILE
) -> Evidence | None:
    """The newest report kept for a folder; with `signature`, only one of exactly those games."""
    kept = [place for place in _places(folder, file) if place.is_file()]
    for place in sorted(kept, key=lambda place: -place.stat().st_mtime):
        # A cache that cannot be read is simply made again.
        with suppress(OSError, ValueError, KeyError, TypeError, pl.exceptions.PolarsError):
            stored = json.loads(place.read_bytes())
            about = replace(About(**stored["about"]), name=folder.resolve().name)
            if stored["method"] == _method() and signature in (None, about.signature):
                tables = {
                    name: pl.DataFrame(
                        pl.Series(column, values, _TYPES[kind]) for column, kind, values in columns
                    )
                    for name, columns in stored["tables"].items()
                }
                return Evidence(about, tables)
    return None


def write_cached(folder: Path, report: Evidence, file: str = CACHE_FILE) -> None:
    tables = {
        name: [(column.name, str(column.dtype), column.to_list()) for column in table]
        for name, table in report.tables.items()
    }
    content = json.dumps({"method": _method(), "about": vars(report.about), "tables": tables})
    for place in _places(folder, file):
        with suppress(ProjectLError, OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            write_whole(place, content)
            return
