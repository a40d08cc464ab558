"""A selection's rows as a file that is small enough to send to a browser."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
import polars.selectors as cs

from projectl.formats.spreadsheets.writing import inert_frame
from projectl.jobs.processes import run_isolated
from projectl.model.errors import ProjectLError

if TYPE_CHECKING:
    from projectl.analysis.selection import Selection

MAX_ROWS = 2_000_000
MAX_FILE_MB = 40
ZIP_OVER_MB = 20
_ADVICE = "Narrow the filters, or read the run's own Parquet files."


def export(games: "Selection", table: str, file_name: str) -> tuple[str, bytes]:
    """A name and content, as CSV or Parquet by the name's ending. A large CSV is zipped."""
    with TemporaryDirectory(prefix="projectl-") as folder:
        work = partial(_write, games.table(table), Path(folder, file_name))
        path = run_isolated(work, "The export", seconds=90, megabytes=600)
        if path.stat().st_size > MAX_FILE_MB * 2**20:
            raise ProjectLError(f"A download may be up to {MAX_FILE_MB} MB. {_ADVICE}")
        return path.name, path.read_bytes()


def frame_bytes(frame: pl.DataFrame) -> bytes:
    """A small frame as CSV."""
    return inert_frame(frame).write_csv(include_bom=True).encode()


def _write(rows: pl.LazyFrame, path: Path) -> Path:
    if rows.head(MAX_ROWS + 1).select(pl.len()).collect().item() > MAX_ROWS:
        raise ProjectLError(f"A download may have up to {MAX_ROWS:,} rows. {_ADVICE}")
    if path.suffix == ".parquet":
        rows.sink_parquet(path)
        return path
    flat: Any = rows.with_columns(cs.list().cast(pl.List(pl.String)).list.join(" "))
    lazy: Any = inert_frame(flat)  # it takes either kind of frame
    lazy.sink_csv(path, include_bom=True)
    if path.stat().st_size <= ZIP_OVER_MB * 2**20:
        return path
    with ZipFile(path.with_suffix(".zip"), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(path, path.name)
    return path.with_suffix(".zip")
