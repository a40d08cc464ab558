"""The cells of an XLSX workbook as text, as somebody who opened it would see them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from defusedxml.ElementTree import iterparse

from projectl.model.errors import ProjectLError
from projectl.text.words import count

MAX_UNPACKED_MB = 50
MAX_COLUMNS = 500
MAX_SPREAD_CELLS = 1_000_000

Place = tuple[int, int]  # a row and a column, both from 1


def tabs_of(content: bytes, source: str) -> dict[str, tuple[Iterator[list[str]], str]]:
    """Each visible tab's rows and caveat. A formula with no saved result reads as its text."""
    from openpyxl.reader.excel import ExcelReader  # slow to import, and a CSV needs none of it

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > MAX_UNPACKED_MB * 2**20:
            raise ProjectLError(f"{source} unpacks to more than the limit of {MAX_UNPACKED_MB} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and such, which we never use
            reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
            reader.read()
        parts = {tab.name: link.target for tab, link in reader.parser.find_sheets()}
        visible = [tab for tab in reader.wb.worksheets if tab.sheet_state == "visible"]
        return {
            tab.title: (
                _rows(reader, tab, parts[tab.title], source),
                _about_hidden_rows(reader.archive.read(parts[tab.title])),
            )
            for tab in visible
        }
    except ProjectLError:
        raise
    except Exception as error:  # openpyxl raises all kinds on a damaged file
        raise _not_a_workbook(source) from error


def _about_hidden_rows(xml: bytes) -> str:
    hidden = len(re.findall(rb'[<:]row [^<>]*hidden="(?:1|true)"', xml))
    return f"The workbook hides {count(hidden, 'row')}, read like any other." if hidden else ""


def _rows(reader: Any, tab: Any, part: str, source: str) -> Iterator[list[str]]:
    try:
        settings = reader.archive.read(reader.parser.workbook_part_name)
        never_calculated = bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))
        formulas, merges = _formulas_and_merges(reader.archive.read(part), never_calculated)
        spread: dict[int, dict[int, str]] = {}
        room = MAX_SPREAD_CELLS
        tab.reset_dimensions()  # some programs record them wrongly
        for row, values in enumerate(tab.iter_rows(values_only=True), start=1):
            texts = dict(enumerate(map(_cell_text, values), start=1)) | spread.pop(row, {})
            for column, value in enumerate(values, start=1):
                texts[column] = formulas.get((row, column), texts[column])
                if (row, column) not in merges:
                    continue
                bottom, right = merges[row, column]
                # Text that is merged across is a title, and belongs to no column but its first.
                right = min(right, MAX_COLUMNS) if isinstance(value, int | float) else column
                across = dict.fromkeys(range(column, right + 1), texts[column])
                if (room := room - len(across) * (bottom - row + 1)) < 0:
                    raise ProjectLError(
                        f"{source} has more than the limit of {MAX_SPREAD_CELLS:,} merged cells."
                    )
                texts |= across
                for below in range(row + 1, bottom + 1):
                    spread.setdefault(below, {}).update(across)
            yield [texts.get(column, "") for column in range(1, max(texts, default=0) + 1)]
    except ProjectLError:
        raise
    except Exception as error:
        raise _not_a_workbook(source) from error


def _formulas_and_merges(
    xml: bytes, never_calculated: bool
) -> tuple[dict[Place, str], dict[Place, Place]]:
    """What openpyxl's quick reader hides: formulas with no result, and each merge's last cell."""
    from openpyxl.utils.cell import coordinate_to_tuple

    formulas, merges = {}, {}
    if re.search(rb"[<:](f|mergeCell)[\s>/]", xml):
        for _, element in iterparse(io.BytesIO(xml)):
            name = element.tag.rpartition("}")[2]
            if name == "mergeCell":
                corners = [coordinate_to_tuple(cell) for cell in element.get("ref").split(":")]
                merges[corners[0]] = corners[-1]
            elif name == "c" and (formula := element.findtext("{*}f")) is not None:
                result = element.findtext("{*}v") or ""
                # An empty text is a result. Some programs write 0 where they have none.
                missing = not result and element.get("t") not in ("str", "inlineStr")
                if missing or (never_calculated and result == "0"):
                    formulas[coordinate_to_tuple(element.get("r"))] = f"={formula or '…'}"
            elif name == "row":
                element.clear()
    return formulas, merges


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, str):  # Excel writes a control character as `_x000D_`
        text = re.sub(r"_x(00[01][0-9A-Fa-f])_", lambda code: chr(int(code[1], 16)), value)
        return re.sub(r"\r\n?", "\n", text).replace("\0", "")
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _not_a_workbook(source: str) -> ProjectLError:
    return ProjectLError(
        f"{source} is damaged, or is not an .xlsx workbook. Save it again as .xlsx or .csv."
    )
