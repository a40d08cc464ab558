"""A small Polars frame as a table that sorts, pages and reports clicks."""

import math
from collections.abc import Callable, Collection, Mapping
from html import escape
from typing import Any

import polars as pl

from projectl.widgets.kit.inputs import ClickArea

Row = dict[str, Any]
Format = str | Callable[[Any], str]


class Table(ClickArea):
    """Only the visible page goes to the browser.

    `columns` maps the columns to show to their headings; `on_click` gets the whole row, hidden
    columns included. A format is a spec such as `".1%"`, or a function of the value. Cells are
    escaped, except in `trusted` columns, which hold our own HTML or SVG. Give `on_sort(column,
    descending)` when the frame is the head of something larger, and `show` the new head.
    """

    def __init__(
        self,
        frame: pl.DataFrame | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        formats: Mapping[str, Format] | None = None,
        trusted: Collection[str] = (),
        on_click: Callable[[Row], object] | None = None,
        on_sort: Callable[[str, bool], object] | None = None,
        page_size: int = 15,
        empty: str = "Nothing to show.",
    ) -> None:
        super().__init__(on_click=self._clicked)
        self.columns, self.formats, self.trusted = columns, formats or {}, trusted
        self._pick, self._sort = on_click, on_sort
        self._page_size, self._empty = page_size, empty
        self.order: tuple[str, bool] | None = None
        self.show(pl.DataFrame() if frame is None else frame)

    def show(self, frame: pl.DataFrame) -> None:
        if self.order and not self._sort and self.order[0] in frame.columns:
            column, descending = self.order
            frame = frame.sort(column, descending=descending, nulls_last=True, maintain_order=True)
        self.frame = frame
        self._page = 0
        self._picked: int | None = None
        self._draw()

    def _headings(self) -> Mapping[str, str]:
        return self.columns or {name: name for name in self.frame.columns}

    def _clicked(self, data: dict[str, str]) -> None:
        if "sort" in data:
            column = list(self._headings())[int(data["sort"])]
            first = self.frame.schema[column].is_numeric()
            self.order = (column, not first if self.order == (column, first) else first)
            if self._sort:
                self._sort(*self.order)
            else:
                self.show(self.frame)
        elif "page" in data:
            self._page = int(data["page"])
            self._draw()
        elif "row" in data and self._pick and int(data["row"]) < self.frame.height:
            self._picked = int(data["row"])
            self._draw()
            self._pick(self.frame.row(self._picked, named=True))

    def _draw(self) -> None:
        if self.frame.is_empty():
            self.html = f'<div class="pl-table-empty">{escape(self._empty)}</div>'
            return
        start = self._page * self._page_size
        head = "".join(self._heading(*column) for column in enumerate(self._headings()))
        rows = self.frame.slice(start, self._page_size).iter_rows(named=True)
        body = "".join(self._row(*row) for row in enumerate(rows, start))
        self.html = (
            f'<div class="pl-table"><table><thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table></div>{self._pager(start)}"
        )

    def _align(self, column: str) -> str:
        numeric = self.frame.schema[column].is_numeric() and column not in self.trusted
        return ' class="pl-number"' if numeric else ""

    def _heading(self, position: int, column: str) -> str:
        label = escape(self._headings()[column])
        if column in self.trusted or self.frame.schema[column].is_nested():
            return f"<th>{label}</th>"
        order = ""
        if self.order and self.order[0] == column:
            order = f' aria-sort="{"descending" if self.order[1] else "ascending"}"'
        return f'<th{self._align(column)} data-sort="{position}" tabindex="0"{order}>{label}</th>'

    def _row(self, position: int, row: Row) -> str:
        cells = "".join(
            f"<td{self._align(column)}>{self._cell(column, row[column])}</td>"
            for column in self._headings()
        )
        picked = ' class="pl-picked"' if position == self._picked else ""
        target = f' data-row="{position}" tabindex="0"' if self._pick else ""
        return f"<tr{target}{picked}>{cells}</tr>"

    def _cell(self, column: str, value: Any) -> str:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return "–"
        style = self.formats.get(column)
        if style is None:
            text = _default_text(value)
        else:
            text = style(value) if callable(style) else format(value, style)
        return text if column in self.trusted else escape(text)

    def _pager(self, start: int) -> str:
        total = self.frame.height
        if total <= self._page_size:
            return ""
        end = min(start + self._page_size, total)
        back = f'data-page="{self._page - 1}"' if start else "disabled"
        onward = f'data-page="{self._page + 1}"' if end < total else "disabled"
        return (
            f'<div class="pl-pager">{start + 1:,}–{end:,} of {total:,}'
            f'<button class="pl-button" {back} aria-label="Previous page">‹</button>'
            f'<button class="pl-button" {onward} aria-label="Next page">›</button></div>'
        )


def _default_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        return ", ".join(map(_default_text, value))
    return str(value)
