"""Writing CSV and XLSX files in which users' text can never run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from projectl.formats.spreadsheets.cells import FORMULA_START
from projectl.model.errors import ProjectLError

if TYPE_CHECKING:
    import polars as pl

_PLAIN_NUMBER = r"^[+-]?[0-9]+(\.[0-9]+)?$"

Rows = Iterable[Sequence[object]]


def inert(text: str) -> str:
    """Text for a CSV cell, with the apostrophe that disarms a formula. Our reader removes it."""
    runs = re.match(FORMULA_START, text) and not re.match(_PLAIN_NUMBER, text)
    return f"'{text}" if runs else text


def inert_frame(frame: "pl.DataFrame") -> "pl.DataFrame":
    """A frame whose `write_csv` is safe: `inert` applied to its headings and text columns."""
    import polars as pl
    import polars.selectors as cs

    text = (cs.string() | cs.categorical() | cs.enum()).cast(pl.String)
    runs = text.str.contains(f"^{FORMULA_START}") & ~text.str.contains(_PLAIN_NUMBER)
    disarmed = pl.when(runs).then(text.str.replace("^", "'")).otherwise(text)
    return frame.with_columns(disarmed).rename(inert)


def sheet_bytes(header: Sequence[str], rows: Rows, file_name: str) -> bytes:
    """A table in the format that the ending of `file_name` names."""
    ending = file_name.rpartition(".")[2].lower()
    if ending not in ("csv", "xlsx"):
        raise ProjectLError(f"Cannot write {file_name}: its name should end in .csv or .xlsx.")
    return (_csv_bytes if ending == "csv" else _xlsx_bytes)([header, *rows])


def _csv_bytes(rows: Rows) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text = buffer.getvalue()
    # Excel needs the mark to see UTF-8, but it trips up scripts, so it goes only where needed.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def _xlsx_bytes(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font

    book = Workbook()
    tab = book.active
    for number, row in enumerate(rows, start=1):
        for place, value in enumerate(row, start=1):
            cell = tab.cell(number, place)
            if not isinstance(value, str):
                cell.value = value
            elif value:
                cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
                cell.data_type = "s"
                cell.quotePrefix = inert(value) != value  # so that it stays text when edited
    for column in tab.columns:
        column[0].font = Font(bold=True)
        longest = max(len(str(cell.value or "")) for cell in column)
        tab.column_dimensions[column[0].column_letter].width = min(longest, 50) + 3
    tab.freeze_panes = "A2"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
