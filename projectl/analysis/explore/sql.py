"""Read-only SQL over a run's tables, and nothing else."""

import re
import threading
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from projectl.analysis.explore.apart import run_apart
from projectl.model.errors import ProjectLError

if TYPE_CHECKING:
    from projectl.analysis.selection import Games

MAX_CHARACTERS = 5_000
MAX_ROWS = 10_000
MAX_ANSWER_MB = 10
MAX_SECONDS = 30
MAX_MEGABYTES = 600

_COMMENTS = re.compile(r"--[^\n]*|/\*.*?\*/", re.DOTALL)


def sql_tables(games: "Games") -> dict[str, pl.LazyFrame]:
    """The run's whole tables, its `cards`, and the game numbers of the `selection`."""
    from projectl.analysis.selection import select
    from projectl.runs.schema import TABLES

    chosen = select(games)
    run = chosen.run
    return {
        **{name: run.table(name) for name in TABLES},
        "cards": run.cards.lazy(),
        "selection": run.games.select("game") if chosen.chosen is None else chosen.chosen,
    }


def query(
    games: "Games", sql: str, *, rows: int = MAX_ROWS, stop: threading.Event | None = None
) -> pl.DataFrame:
    """The first `rows` of a SELECT's answer. It runs apart, within limits of time and memory."""
    if len(sql) > MAX_CHARACTERS:
        raise ProjectLError(f"A query may be up to {MAX_CHARACTERS:,} characters long.")
    if not re.match(r"[\s(]*(select|with)\b", _COMMENTS.sub(" ", sql), re.IGNORECASE):
        raise ProjectLError("A query should start with SELECT or WITH. Nothing can be changed.")
    tables = sql_tables(games)
    words = set(re.findall(r"\w+", sql))
    named = {word: tables[word.lower()] for word in words if word.lower() in tables}
    work = partial(_answer, sql, words, named, list(tables), rows)
    return run_apart(work, "The query", seconds=MAX_SECONDS, megabytes=MAX_MEGABYTES, stop=stop)


def _answer(
    sql: str, words: set[str], tables: dict[str, pl.LazyFrame], names: list[str], rows: int
) -> pl.DataFrame:
    offer = f"The tables are {', '.join(names)}."
    for word in filter(_is_table_function, sorted(words)):
        raise ProjectLError(f"{word} is not allowed: a query can read only this run. {offer}")
    try:
        answer = pl.SQLContext(tables).execute(sql).head(rows).collect(engine="streaming")
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        # What follows the first paragraph is a plan, with the server's paths.
        cause = str(error).partition("\n\n")[0].removeprefix("sql parser error: ")[:600]
        advice = f" {offer}" if "relation" in cause else ""
        raise ProjectLError(f"The query failed: {cause.rstrip('.')}.{advice}") from None
    if answer.estimated_size("mb") > MAX_ANSWER_MB:
        raise ProjectLError(
            f"The answer is over {MAX_ANSWER_MB} MB. Ask for fewer rows or columns."
        )
    return answer


def _is_table_function(word: str) -> bool:
    """Those read files. Asking Polars about every word needs no parser, and no list to keep."""
    try:
        pl.SQLContext().execute(f'SELECT * FROM "{word}"()')
    except pl.exceptions.PolarsError as error:
        return "is not a supported table function" not in str(error)
    return True
