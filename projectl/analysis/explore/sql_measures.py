"""A measure written as a SQL query."""

import re
from dataclasses import dataclass

import polars as pl

from projectl.analysis.explore.sql import MAX_CHARACTERS, query, without_semicolons
from projectl.analysis.measures.measure import Measure
from projectl.analysis.selection import Selection
from projectl.model.errors import ProjectLError
from projectl.runs.store.schema import TABLES

_WRAPPING = 300  # characters
_MOST_ROWS = 500_000


@dataclass(frozen=True)
class SqlRows:
    """The rows of a query for some games. Its `repr` tells one query from another."""

    sql: str

    @property
    def tables(self) -> list[str]:
        return [table for table in TABLES if table in re.findall(r"\w+", self.sql.lower())]

    def __call__(self, games: Selection) -> pl.DataFrame:
        span = games.span
        these = f" WHERE game >= {span.start} AND game < {span.stop}" if span else ""
        # One row a game keeps the answer small, and `times` spreads it out again.
        sql = (
            "SELECT game::BIGINT AS game, avg(value::DOUBLE) AS value, count(value) AS times "
            f"FROM (\n{without_semicolons(self.sql)}\n){these} GROUP BY ALL HAVING times > 0"
        )
        try:
            rows = query(games, sql, rows=_MOST_ROWS)
        except ProjectLError as error:
            hint = "A measure's query gives the columns game and value."
            raise ProjectLError(
                f"{error} {hint}" if "column" in str(error) else str(error)
            ) from None
        return rows.select(
            pl.col("game", "value").gather(
                pl.int_range(pl.len()).repeat_by("times").explode().drop_nulls()
            )
        )


def sql_measure(
    name: str,
    label: str,
    sql: str,
    matters: float = 0.1,
    share: bool = False,
    within: tuple[float, float] | None = None,
) -> Measure:
    """The mean of the column `value` of a SELECT, which also has a column `game`."""
    if not isinstance(sql, str) or not 0 < len(sql.strip()) <= MAX_CHARACTERS - _WRAPPING:
        raise ProjectLError(
            f"A measure's query is text of up to {MAX_CHARACTERS - _WRAPPING:,} characters."
        )
    return Measure(name, label, SqlRows(sql.strip().rstrip(";")), None, matters, share, within)
