"""A box for SQL over the run's tables."""

from collections.abc import Callable, Mapping
from functools import partial
from threading import Event

import ipywidgets as widgets
import polars as pl

from projectl.analysis.explore.export import frame_bytes
from projectl.analysis.explore.filters import Filters
from projectl.analysis.explore.index import GameIndex
from projectl.analysis.explore.matching import selection
from projectl.analysis.explore.sql import MAX_ROWS, check_length, query, sql_tables
from projectl.text.markup import concat, tag
from projectl.widgets.explore.answer import AnswerTable
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, toolbar
from projectl.widgets.kit.result import ResultPane
from projectl.widgets.kit.text import muted
from projectl.widgets.kit.typing import DraftBox

# Buttons under an answer, by label. Each gets the query, the filters that it read, and the answer.
Uses = Mapping[str, Callable[[str, Filters, pl.DataFrame], object]]

EXAMPLE = """SELECT seat, COUNT(*) AS games, AVG(score) AS score, AVG(masters) AS masters
FROM seats
WHERE game IN (SELECT game FROM selection)
GROUP BY seat
ORDER BY seat"""


class SqlBox(Stack):
    """The box holds the link's query, or what has been typed over it and not yet run."""

    def __init__(
        self,
        on_game: Callable[[int, int], object],
        on_query: Callable[[str], object],
        on_page: Callable[[int], object],
        uses: Uses,
    ) -> None:
        self._on_query = on_query
        self._index: GameIndex | None = None
        self._filters, self.answer = Filters(), pl.DataFrame()
        self._answered = ("", Filters())
        self.editor = DraftBox(
            rows=6,
            placeholder="A query",
            on_type=lambda *_: self.result.now(self._question()),
            on_enter=lambda _: self._run(),
        )
        self.run_button = button("Run query", self._run, kind="primary", tooltip="Ctrl+Enter")
        self.task, self.note, self.table = JobView(), muted(), AnswerTable(on_game, on_page=on_page)
        self.download = Download("Download answer", lambda: ("query.csv", frame_bytes(self.answer)))
        self.uses = {label: button(label, partial(self._use, use)) for label, use in uses.items()}
        below = toolbar(self.note, self.download.add_class("pl-push"), *self.uses.values())
        self.result = ResultPane(self.table, below)
        self._tables = widgets.HTML().add_class("pl-schema")
        self.editor.add_class("pl-wide").add_class("pl-sql")
        work = Stack(self.editor, self.run_button, self.task, self.result)
        super().__init__(columns(work, self._tables, widths="minmax(0, 1fr) 300px"))

    def refresh(self, index: GameIndex, filters: Filters, page: int = 0, sql: str = "") -> None:
        self._filters = filters
        self.editor.show(f"sql:{sql}", sql or EXAMPLE)
        if index is not self._index or (sql or EXAMPLE) != self._answered[0]:
            self.task.stop()
            self.task.forget()
            self.result.clear()
        else:
            self.table.show(self.table.frame, page)
        if index is not self._index:
            self._index = index
            described = [
                tag("details", tag("summary", name), ", ".join(table.collect_schema()))
                for name, table in sql_tables(index.run).items()
            ]
            note = "These hold the whole run; selection lists the games that pass the filters."
            self._tables.value = concat(described, tag("p", note))
        self.result.now(self._question())

    def _question(self) -> tuple[str, Filters]:
        sql = self.editor.value
        return sql.strip(), self._filters if "selection" in sql.lower() else Filters()

    def _use(self, use: Callable[..., object]) -> None:
        use(*self._answered, self.answer)

    def _run(self) -> None:
        assert self._index
        check_length(self.editor.value)
        sql, filters = question = self._question()
        self.editor.done(saved=sql)  # from now on the link holds it
        self._on_query(sql)
        self._answered = question
        self.result.clear()
        games = selection(self._index, filters)

        def work(progress: object, stop: Event) -> pl.DataFrame:
            return query(games, sql, rows=MAX_ROWS + 1, stop=stop)

        self.task.start("Running the query", work, self._show)

    def _show(self, answer: pl.DataFrame) -> None:
        self.answer, self.note.text = answer.head(MAX_ROWS), self.table.show_answer(answer)
        self.result.computed_from(self._answered, "an earlier query or other filters")
