"""Reading a table with named columns from a spreadsheet, as people really save them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from os import PathLike
from pathlib import Path

from projectl.formats.spreadsheets.cells import Grid, grids_of
from projectl.model.errors import ProjectLError
from projectl.text.words import count

MAX_FILE_MB = 10
MAX_COLUMNS = 500
HEADER_WITHIN_ROWS = 100
PROBLEMS_LISTED = 200


def tidy(text: str) -> str:
    """Without stray spaces, invisible marks or typographic forms such as … and full-width."""
    return re.sub(
        "[\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text)
    ).strip()


def number_in(text: str) -> float:
    """Read `2`, `2.0`, `2,5` or `2e0`; a `ValueError` says what is wrong with anything else."""
    text = tidy(text).replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError("could be a decimal or thousands: write it without the comma")
    if not re.fullmatch(r"[+-]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", text):
        raise ValueError("should be a number")
    return float(text.replace(",", "."))


def whole_number_in(text: str) -> int:
    number = number_in(text)
    if not number.is_integer():
        raise ValueError("should be a whole number")
    return int(number)


@dataclass(frozen=True)
class Row:
    """`row["points"]` is that cell's tidied text, and empty if the sheet has no such column."""

    number: int  # as a spreadsheet shows it
    cells: Mapping[str, str]  # as typed
    others: tuple[tuple[str, str], ...]  # the heading and text of each column not asked for

    def __getitem__(self, column: str) -> str:
        return tidy(self.cells.get(column, ""))


@dataclass
class Sheet:
    """The rows under the header, and the problems found in them so far."""

    source: str
    columns: Mapping[str, int]  # the place of each known column that is present
    rows: list[Row]
    caveats: list[str]
    problems: list[str] = field(default_factory=list)

    def complain(self, row: Row, column: str, cause: str) -> None:
        """Note a problem, with a cause such as "should be a number". `check` raises them all."""
        where = f"row {row.number}"
        if column in self.columns:
            value = f"{row[column][:40]!r} " if row[column] else "is empty but "
            where += f", column {column_letter(self.columns[column])} ({column})"
            cause = value + cause
        self.problems.append(f"{where}: {cause.rstrip('.')}")

    def check(self, error: type[ProjectLError] = ProjectLError) -> None:
        if self.problems:
            heading = f"{self.source} has {count(len(self.problems), 'problem')}:"
            raise error(itemised(heading, self.problems, PROBLEMS_LISTED))


def itemised(heading: str, lines: Sequence[str], most: int) -> str:
    more = [f"and {len(lines) - most:,} more"] * (len(lines) > most)
    return "\n  ".join([heading, *lines[:most], *more])


def column_letter(place: int) -> str:
    return (column_letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def read_sheet(
    file: str | PathLike[str] | bytes,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, Sequence[str]] | None = None,
    name: str = "The file",
    max_rows: int = 100_000,
) -> Sheet:
    """Read a CSV or XLSX file, or an upload's bytes and `name`.

    Headings match in any letter case and with any spaces or underscores. A column's `aliases`
    are tried when its own name is missing.
    """
    source = name if isinstance(file, bytes) else str(file)
    names = {
        column: (column, *(aliases or {}).get(column, ())) for column in (*required, *optional)
    }
    headers = [_best_header(grid, names) for grid in grids_of(_content(file, source), source)]
    complete = [header for header in headers if set(required) <= set(header.columns)]
    if not complete:
        raise _no_header(source, headers, required)
    if len(complete) > 1 and complete[0].grid.tab:
        tabs = ", ".join(repr(header.grid.tab) for header in complete)
        raise ProjectLError(
            f"{source} has such a table on several tabs ({tabs}). Join them, or hide all but one."
        )
    header = max(complete, key=lambda header: len(header.columns))
    header.check(source)
    rows = list(islice(header.rows(), max_rows + 1))
    if len(rows) > max_rows:
        raise ProjectLError(f"{source} has more than the limit of {max_rows:,} rows.")
    return Sheet(source, header.columns, rows, [header.grid.caveat] * bool(header.grid.caveat))


def _content(file: str | PathLike[str] | bytes, source: str) -> bytes:
    limit = MAX_FILE_MB * 2**20
    if not isinstance(file, bytes):
        try:
            with Path(file).expanduser().open("rb") as opened:
                file = opened.read(limit + 1)
        except OSError as error:
            raise ProjectLError(f"Cannot read {source}: {error.strerror or error}.") from None
    if len(file) > limit:
        raise ProjectLError(f"{source} is larger than the limit of {MAX_FILE_MB} MB.")
    if not file.strip():
        raise ProjectLError(f"{source} is empty.")
    return file


def _key(heading: str) -> str:
    return re.sub(r"[\s_]+", "", tidy(heading[:200]).casefold()).strip(":*")


@dataclass
class _Header:
    grid: Grid
    number: int
    headings: list[str]
    columns: dict[str, int]
    below: Iterator[list[str]]

    def check(self, source: str) -> None:
        if any(heading.strip() for heading in self.headings[MAX_COLUMNS:]):
            raise ProjectLError(f"{source} has more than the limit of {MAX_COLUMNS} columns.")
        keys = [_key(heading) for heading in self.headings[:MAX_COLUMNS]]
        for column, place in self.columns.items():
            if keys.count(keys[place]) > 1:
                second = keys.index(keys[place], place + 1)
                raise ProjectLError(
                    f"{source}, row {self.number}: columns {column_letter(place)} and "
                    f"{column_letter(second)} are both named {column}. Rename one."
                )

    def rows(self) -> Iterator[Row]:
        known = set(self.columns.values())
        for number, cells in enumerate(self.below, start=self.number + 1):
            if cells == self.headings or not "".join(cells).strip(" \t\n`"):
                continue
            cells = (cells + [""] * (len(self.headings) - len(cells)))[:MAX_COLUMNS]
            named = {column: cells[place] for column, place in self.columns.items()}
            others = tuple(
                (self._heading(place) or f"column {column_letter(place)}", text.strip())
                for place, text in enumerate(cells)
                if place not in known and (self._heading(place) or text.strip())
            )
            yield Row(number, named, others)

    def _heading(self, place: int) -> str:
        return self.headings[place].strip() if place < len(self.headings) else ""


def _best_header(grid: Grid, names: Mapping[str, Sequence[str]]) -> _Header:
    """The first of the top rows to name the most columns."""
    top: list[list[str]] = []
    failure = None
    try:
        top.extend(islice(grid.rows, HEADER_WITHIN_ROWS))
    except ProjectLError as error:
        failure = error  # it counts only if this turns out to be the right way to read the file

    def below(number: int) -> Iterator[list[str]]:
        yield from top[number:]
        if failure:
            raise failure
        yield from grid.rows

    best = _Header(grid, 0, [], {}, below(0))
    for number, cells in enumerate(top, start=1):
        keys = [_key(cell) for cell in cells[:MAX_COLUMNS]]
        columns = {
            column: keys.index(found[0])
            for column, spellings in names.items()
            if (found := [_key(name) for name in spellings if _key(name) in keys])
        }
        if len(columns) > len(best.columns):
            best = _Header(grid, number, cells, columns, below(number))
    return best


def _no_header(source: str, headers: list[_Header], required: Sequence[str]) -> ProjectLError:
    needed = f"It needs a row that names the columns {', '.join(required)}."
    best = max(headers, key=lambda header: len(header.columns), default=None)
    if best is None or not best.columns:
        return ProjectLError(f"{source} has no header. {needed}")
    missing = " or ".join(column for column in required if column not in best.columns)
    return ProjectLError(f"{source}, row {best.number}: no column is named {missing}. {needed}")
