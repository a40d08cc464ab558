"""Finding the table in a spreadsheet: its header, under any title, and the rows below."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from projectl.formats.spreadsheets.cells import Grid
from projectl.formats.spreadsheets.values import tidy
from projectl.formats.spreadsheets.workbooks import MAX_COLUMNS
from projectl.model.errors import ProjectLError
from projectl.text.words import count

HEADER_WITHIN_ROWS = 100
PROBLEMS_LISTED = 200
NO_RESULT = "is a formula with no saved result: open the file in a spreadsheet program and save it"


class Record(NamedTuple):
    number: int  # of the row, as a spreadsheet shows it
    cells: list[str]  # one for each heading


@dataclass
class Table:
    source: str
    headings: list[str]
    records: list[Record]
    caveats: list[str] = field(default_factory=list)  # guesses made, for the user to check
    problems: list[str] = field(default_factory=list)
    unit: str = "row"  # what a record's number counts

    def column_name(self, place: int) -> str:
        """Such as `C (points)`."""
        heading = " ".join(self.headings[place].split())[:40]
        return column_letter(place) + f" ({heading})" * bool(heading)

    def complain(self, record: Record, place: int | None, cause: str) -> None:
        """Note a problem, with a cause such as "should be a number". `check` raises them all."""
        where = f"{self.unit} {record.number}"
        if place is not None:
            text = tidy(record.cells[place])
            where += f", column {self.column_name(place)}"
            cause = NO_RESULT if text.startswith("=") else cause
            cause = (f"{text[:40]!r} " if text else "is empty but ") + cause
        self.problems.append(f"{where}: {cause.rstrip('.')}")

    def check(self, error: type[ProjectLError] = ProjectLError) -> None:
        if self.problems:
            heading = f"{self.source} has {count(len(self.problems), 'problem')}:"
            raise error(itemised(heading, self.problems, PROBLEMS_LISTED))


@dataclass
class Header:
    """The row of a grid that looks most like a header. A `rank` of 0 means that none does."""

    grid: Grid
    rank: int
    number: int
    headings: list[str]
    below: Iterator[list[str]]

    def table(self, source: str, max_rows: int) -> Table:
        """Read the rest of the grid, without its blank rows and repeats of the header."""
        if any(heading.strip() for heading in self.headings[MAX_COLUMNS:]):
            raise ProjectLError(f"{source} has more than the limit of {MAX_COLUMNS} columns.")
        filled = (
            Record(number, cells[:MAX_COLUMNS])
            for number, cells in enumerate(self.below, start=self.number + 1)
            if cells != self.headings and "".join(cells).strip(" \t\n`\xa0")
        )
        records = list(islice(filled, max_rows + 1))
        if len(records) > max_rows:
            raise ProjectLError(f"{source} has more than the limit of {max_rows:,} rows.")
        headings = [heading.strip() for heading in self.headings[:MAX_COLUMNS]]
        rows = [headings, *(record.cells for record in records)]
        width = max(map(len, rows))
        for cells in rows:
            cells += [""] * (width - len(cells))
        return Table(source, headings, records, [self.grid.caveat] * bool(self.grid.caveat))


def header_of(grid: Grid, rank: Callable[[list[str], list[str]], int]) -> Header:
    """The first of the top rows to `rank` highest, given its cells and the next filled row's."""
    top: list[list[str]] = []
    failure = None
    try:
        top.extend(islice(grid.rows, HEADER_WITHIN_ROWS))
    except ProjectLError as error:
        if grid.tab:
            raise
        failure = error  # it counts only if this turns out to be the right way to read the file

    def below(number: int) -> Iterator[list[str]]:
        yield from top[number:]
        if failure:
            raise failure
        yield from grid.rows

    best = Header(grid, 0, 0, [], below(0))
    for number, cells in enumerate(top, start=1):
        following = next((row for row in top[number:] if "".join(row).strip()), [])
        if (found := rank(cells[:MAX_COLUMNS], following)) > best.rank:
            best = Header(grid, found, number, cells, below(number))
    return best


def heading_key(heading: str) -> str:
    """Headings match in any letter case, and with any spaces, underscores or hyphens."""
    return re.sub(r"[\s_.-]+", "", tidy(heading[:200]).casefold()).strip(":*?")


def column_letter(place: int) -> str:
    return (column_letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def itemised(heading: str, lines: Sequence[str], most: int) -> str:
    more = [f"and {len(lines) - most:,} more"] * (len(lines) > most)
    return "\n  ".join([heading, *lines[:most], *more])
