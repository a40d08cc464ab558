"""Reading a table whose columns have set names, as people really save them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

from projectl.formats.spreadsheets.cells import grids_of
from projectl.formats.spreadsheets.tables import (
    Record,
    Table,
    column_letter,
    header_of,
    heading_key,
)
from projectl.formats.spreadsheets.values import tidy
from projectl.model.errors import ProjectLError


@dataclass(frozen=True)
class Row:
    """`row["points"]` is that cell's tidied text, and empty if the sheet has no such column."""

    record: Record
    cells: Mapping[str, str]  # as typed
    others: tuple[tuple[str, str], ...]  # the heading and text of each column not asked for

    def __getitem__(self, column: str) -> str:
        return tidy(self.cells.get(column, ""))


@dataclass
class Sheet:
    table: Table
    columns: dict[str, int]  # the place of each known column that is present

    def rows(self) -> Iterator[Row]:
        headings, known = self.table.headings, set(self.columns.values())
        for record in self.table.records:
            others = tuple(
                (headings[place] or f"column {column_letter(place)}", text.strip())
                for place, text in enumerate(record.cells)
                if place not in known and (headings[place] or text.strip())
            )
            named = {column: record.cells[place] for column, place in self.columns.items()}
            yield Row(record, named, others)

    def complain(self, row: Row, column: str, cause: str) -> None:
        self.table.complain(row.record, self.columns.get(column), cause)


def read_sheet(
    file: str | PathLike[str] | bytes,
    required: Sequence[str],
    optional: Sequence[str],
    *,
    aliases: Mapping[str, Sequence[str]],
    name: str,
    max_rows: int,
) -> Sheet:
    """Read a CSV or XLSX file, or an upload's bytes and `name`.

    A column's `aliases` are tried when its own name is missing.
    """
    source = name if isinstance(file, bytes) else str(file)
    spellings = {
        column: [heading_key(name) for name in (column, *aliases.get(column, ()))]
        for column in (*required, *optional)
    }

    def columns_in(cells: list[str]) -> dict[str, int]:
        keys = list(map(heading_key, cells))
        found = {column: [n for n in names if n in keys] for column, names in spellings.items()}
        return {column: keys.index(names[0]) for column, names in found.items() if names}

    grids = grids_of(file, source)
    headers = [header_of(grid, lambda cells, _: len(columns_in(cells))) for grid in grids]
    complete = [h for h in headers if set(required) <= set(columns_in(h.headings))]
    if len(complete) > 1 and complete[0].grid.tab:
        tabs = ", ".join(repr(header.grid.tab) for header in complete)
        raise ProjectLError(
            f"{source} has such a table on several tabs ({tabs}). Join them, or hide all but one."
        )
    header = max(complete or headers, key=lambda header: header.rank, default=None)
    needed = f"It needs a row that names the columns {', '.join(required)}."
    if header is None or not header.rank:
        raise ProjectLError(f"{source} has no header. {needed}")
    columns, where = columns_in(header.headings), f"{source}, row {header.number}"
    if missing := [column for column in required if column not in columns]:
        raise ProjectLError(f"{where}: no column is named {' or '.join(missing)}. {needed}")
    keys = list(map(heading_key, header.headings))
    for column, place in columns.items():
        if keys.count(keys[place]) > 1:
            both = " and ".join(map(column_letter, (place, keys.index(keys[place], place + 1))))
            raise ProjectLError(f"{where}: columns {both} are both named {column}. Rename one.")
    return Sheet(header.table(source, max_rows), columns)
