"""A box for SQL over the run's tables."""

from collections.abc import Callable
from threading import Event

import ipywidgets as widgets
import polars as pl

from projectl.analysis.explore.export import frame_bytes
from projectl.analysis.explore.filters import Filters
from projectl.analysis.explore.index import GameIndex
from projectl.analysis.explore.matching import selection
from projectl.analysis.explore.sql import MAX_CHARACTERS, MAX_ROWS, query, sql_tables
from projectl.text.markup import concat, tag
from projectl.text.words import count
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, text_box, toolbar, visible
from projectl.widgets.kit.table import Row, Table
from projectl.widgets.kit.text import muted

LONGEST_CELL = 200
MOST_COLUMNS = 60
EXAMPLE = """SELECT seat, COUNT(*) AS games, AVG(score) AS score, AVG(masters) AS masters
FROM seats
WHERE game IN (SELECT game FROM selection)
GROUP BY seat
ORDER BY seat"""


class SqlBox(Stack):
    def __init__(
        self, on_game: Callable[[int, int], object], on_query: Callable[[str], object]
    ) -> None:
        self._on_game, self._on_query = on_game, on_query
        self._index: GameIndex | None = None
        self._filters, self.answer = Filters(), pl.DataFrame()
        self.editor = text_box(EXAMPLE, rows=6).add_class("pl-wide").add_class("pl-sql")
        self.run_button = button("Run query", self._run, kind="primary")
        self.task, self.note = JobView(), muted()
        self.table = Table(on_click=self._open, page_size=10, empty="The answer has no rows.")
        self.download = Download("Download answer", lambda: ("query.csv", frame_bytes(self.answer)))
        self._tables = widgets.HTML().add_class("pl-schema")
        actions = toolbar(self.run_button, self.download, self.note)
        work = Stack(self.editor, actions, self.task, self.table)
        super().__init__(columns(work, self._tables, widths="minmax(0, 1fr) 300px"))

    def refresh(self, index: GameIndex, filters: Filters) -> None:
        if filters != self._filters and self.answer.width and "selection" in self.editor.value:
            self.note.text = "The filters have changed since this answer."
        self._filters = filters
        if index is not self._index:
            self._index = index
            self.task.stop()
            self._clear()
            described = [
                tag("details", tag("summary", name), ", ".join(table.collect_schema()))
                for name, table in sql_tables(index.run).items()
            ]
            note = "These hold the whole run; selection lists the games that pass the filters."
            self._tables.value = concat(described, tag("p", note))

    def _clear(self) -> None:
        self.answer, self.note.text = pl.DataFrame(), ""
        visible(self.table, False)
        visible(self.download, False)

    def _run(self) -> None:
        index, sql = self._index, self.editor.value
        assert index
        self._on_query(sql if len(sql) <= MAX_CHARACTERS else "")
        self._clear()
        games = selection(index, self._filters)

        def work(progress: object, stop: Event) -> pl.DataFrame:
            return query(games, sql, rows=MAX_ROWS + 1, stop=stop)

        self.task.start("Running the query", work, self._show)

    def _show(self, answer: pl.DataFrame) -> None:
        self.answer, names = answer.head(MAX_ROWS), answer.columns[:MOST_COLUMNS]
        notes = [
            f"The first {MAX_ROWS:,} rows."
            if len(answer) > MAX_ROWS
            else f"{count(len(answer), 'row')}.",
            f"The first {MOST_COLUMNS} columns are shown." * (answer.width > MOST_COLUMNS),
            "Click one to open its game." * ("game" in names and len(answer) > 0),
        ]
        self.table.formats = {
            name: lambda value: str(value)[:LONGEST_CELL]
            for name in names
            if not answer[name].dtype.is_numeric()
        }
        self.table.show(self.answer.select(names))
        self.note.text = " ".join(filter(None, notes))
        visible(self.table, True)
        visible(self.download, True)

    def _open(self, row: Row) -> None:
        steps = [value for name, value in row.items() if name == "step" or name.endswith("_step")]
        step = next((value for value in steps if isinstance(value, int)), 0)
        if isinstance(row.get("game"), int):
            self._on_game(row["game"], max(step, 0))
