"""The cells of a CSV or XLSX file as text, whichever way it was saved."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from projectl.formats.spreadsheets.workbooks import tabs_of
from projectl.model.errors import ProjectLError
from projectl.text.decoding import decoded

MAX_FILE_MB = 10
SEPARATORS = ",;\t|"
# What a spreadsheet would run, also after apostrophes: those must survive a round trip too.
FORMULA_START = r"'*(?:[\t\r]|\s*[=+\-@])"

_LAST_LINE = "\uffff"


@dataclass(frozen=True)
class Grid:
    """One reading of a file: a workbook's tab, or a text split at one separator."""

    rows: Iterator[list[str]]
    tab: str = ""
    caveat: str = ""


def content_of(file: str | PathLike[str] | bytes, source: str, limit_mb: int) -> bytes:
    if not isinstance(file, bytes):
        try:
            with Path(file).expanduser().open("rb") as opened:
                file = opened.read(limit_mb * 2**20 + 1)
        except OSError as error:
            raise ProjectLError(f"Cannot read {source}: {error.strerror or error}.") from None
    if len(file) > limit_mb * 2**20:
        raise ProjectLError(f"{source} is larger than the limit of {limit_mb} MB.")
    if not file.strip():
        raise ProjectLError(f"{source} is empty.")
    return file


def grids_of(file: str | PathLike[str] | bytes, source: str) -> list[Grid]:
    """The content decides the format, as files are often renamed."""
    content = content_of(file, source, MAX_FILE_MB)
    if content.startswith(b"PK\x03\x04"):
        return [Grid(rows, tab, note) for tab, (rows, note) in tabs_of(content, source).items()]
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ProjectLError(
            f"{source} is an old .xls workbook, or has a password. Save it as .xlsx or .csv."
        )
    text, caveat = decoded(content)
    return [Grid(_records(text, separator, source), caveat=caveat) for separator in SEPARATORS]


def _records(text: str, separator: str, source: str) -> Iterator[list[str]]:
    # An unclosed quote swallows the rest of a file silently, so we watch for a last line of ours.
    lines = io.StringIO(text.replace("\0", "").rstrip("\x1a") + f"\n{_LAST_LINE}", newline=None)
    number = 0
    try:
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            number += 1
            if record == [_LAST_LINE]:
                return
            if record and record[-1].endswith(_LAST_LINE):
                raise ProjectLError(f'{source}, row {number}: a " opens a cell and never closes.')
            yield [re.sub(f"^'(?={FORMULA_START})", "", cell) for cell in record]
    except csv.Error:
        raise ProjectLError(
            f"{source}, row {number + 1}: a cell runs past {csv.field_size_limit():,} characters. "
            'Is this a spreadsheet, and is every " closed?'
        ) from None
