"""The cells of a CSV or XLSX file as text, whichever way it was saved."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from projectl.model.errors import ProjectLError
from projectl.text.decoding import decoded

MAX_UNPACKED_MB = 50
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


def grids_of(content: bytes, source: str) -> list[Grid]:
    """The content decides the format, as files are often renamed."""
    if content.startswith(b"PK\x03\x04"):
        return _tabs(content, source)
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


def _tabs(content: bytes, source: str) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > MAX_UNPACKED_MB * 2**20:
            raise ProjectLError(f"{source} unpacks to more than the limit of {MAX_UNPACKED_MB} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and such, which we never use
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except ProjectLError:
        raise
    except Exception as error:  # openpyxl raises all kinds on a damaged file
        raise _not_a_workbook(source) from error
    visible = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
    return [Grid(_tab_rows(tab, source), tab.title) for tab in visible]


def _tab_rows(tab: Any, source: str) -> Iterator[list[str]]:
    try:
        tab.reset_dimensions()  # some programs record them wrongly
        for values in tab.iter_rows(values_only=True):
            yield [_cell_text(value) for value in values]
    except Exception as error:
        raise _not_a_workbook(source) from error


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _not_a_workbook(source: str) -> ProjectLError:
    return ProjectLError(
        f"{source} is damaged, or is not an .xlsx workbook. Save it again as .xlsx or .csv."
    )
