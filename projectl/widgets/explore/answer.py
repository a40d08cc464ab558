"""A query's answer as a table."""

from collections.abc import Callable
from typing import Any

import polars as pl

from projectl.analysis.explore.sql import MAX_ROWS
from projectl.text.words import count
from projectl.widgets.kit.table import Row, Table

LONGEST_CELL = 200
MOST_COLUMNS = 60


class AnswerTable(Table):
    """A row with a `game` column opens that game."""

    def __init__(self, on_game: Callable[[int, int], object], **options: Any) -> None:
        super().__init__(page_size=10, empty="The answer has no rows.", **options)
        self._on_game = on_game
        self.add_class("pl-query-answer")

    def show_answer(self, answer: pl.DataFrame, page: int = 0) -> str:
        """Returns a note on what is shown. Ask for a row over the limit, to know of a cut."""
        names = answer.columns[:MOST_COLUMNS]
        opens = "game" in names and answer["game"].dtype.is_integer() and len(answer) > 0
        self._pick = self._open if opens else None
        self.formats = {
            name: lambda value: str(value)[:LONGEST_CELL]
            for name in names
            if answer[name].dtype == pl.String
        }
        self.show(answer.head(MAX_ROWS)[names], page)
        rows = (
            f"The first {MAX_ROWS:,} rows" if len(answer) > MAX_ROWS else count(len(answer), "row")
        )
        narrowed = f" The first {MOST_COLUMNS} columns are shown." * (answer.width > MOST_COLUMNS)
        return f"{rows}.{narrowed}" + " Click one to open its game." * opens

    def _open(self, row: Row) -> None:
        steps = [value for name, value in row.items() if name == "step" or name.endswith("_step")]
        step = next((value for value in steps if isinstance(value, int)), 0)
        if row["game"] is not None:
            self._on_game(row["game"], max(step, 0))
