"""A small Polars frame as a table that sorts, pages and reports clicks."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import polars as pl

from projectl.text.markup import Markup, concat, tag
from projectl.text.numbers import MISSING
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
        on_page: Callable[[int], object] | None = None,
        page_size: int = 15,
        empty: str = "Nothing to show.",
    ) -> None:
        super().__init__(on_click=self._clicked)
        self.columns, self.formats, self.trusted = columns, formats or {}, trusted
        self._pick, self._sort, self._turn = on_click, on_sort, on_page
        self._page_size, self._empty = page_size, empty
        self.order: tuple[str, bool] | None = None
        self.show(pl.DataFrame() if frame is None else frame)

    def show(self, frame: pl.DataFrame, page: int = 0) -> None:
        if self.order and not self._sort and self.order[0] in frame.columns:
            column, descending = self.order
            frame = frame.sort(column, descending=descending, nulls_last=True, maintain_order=True)
        self.frame = frame
        self._page = self._within(page)
        self._picked: int | None = None
        self._draw()

    def _within(self, page: int) -> int:
        return max(min(page, (self.frame.height - 1) // self._page_size), 0)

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
            self._page = self._within(self._page + int(data["page"]))
            self._draw()
            if self._turn:
                self._turn(self._page)
        elif "row" in data and self._pick and int(data["row"]) < self.frame.height:
            self._picked = int(data["row"])
            self._draw()
            self._pick(self.frame.row(self._picked, named=True))

    def _draw(self) -> None:
        if self.frame.is_empty():
            self.html = tag("div.pl-table-empty", self._empty)
            return
        start = self._page * self._page_size
        head = tag("tr", (self._heading(*column) for column in enumerate(self._headings())))
        rows = self.frame.slice(start, self._page_size).iter_rows(named=True)
        body = tag("tbody", (self._row(*row) for row in enumerate(rows, start)))
        self.html = tag("div.pl-table", tag("table", tag("thead", head), body)) + self._pager(start)

    def _align(self, column: str) -> str:
        return "pl-number" * (self.frame.schema[column].is_numeric() and column not in self.trusted)

    def _heading(self, position: int, column: str) -> Markup:
        label = self._headings()[column]
        if column in self.trusted or self.frame.schema[column].is_nested():
            return tag("th" if label else "td", label)
        order = {(column, True): "descending", (column, False): "ascending", None: None}.get(
            self.order
        )
        return tag(
            "th", label, class_=self._align(column), data_sort=position, tabindex=0, aria_sort=order
        )

    def _row(self, position: int, row: Row) -> Markup:
        cells = [tag("td", self._cell(c, row[c]), class_=self._align(c)) for c in self._headings()]
        target = {"data_row": position, "tabindex": 0} if self._pick else {}
        return tag("tr", cells, **target, class_="pl-picked" * (position == self._picked))

    def _cell(self, column: str, value: Any) -> str:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return MISSING
        style = self.formats.get(column, _default_text)
        text = style(value) if callable(style) else format(value, style)
        return Markup(text) if column in self.trusted else text

    def _pager(self, start: int) -> Markup:
        total = self.frame.height
        end = min(start + self._page_size, total)
        turns = [("‹", "Previous page", -1, start == 0), ("›", "Next page", 1, end == total)]
        buttons = [
            tag("button.pl-button", sign, data_page=by, aria_label=name, disabled=last)
            for sign, name, by, last in turns
        ]
        pager = tag("div.pl-pager.pl-repeats", f"{start + 1:,}–{end:,} of {total:,}", buttons)
        return concat(total > self._page_size and pager)


def _default_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        # Small figures keep four significant digits, so that none is shown as 0.
        return f"{value:.4g}" if abs(value) < 1 else f"{value:.3f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        return ", ".join(map(_default_text, value))
    return str(value)
