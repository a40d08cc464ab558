"""Read-only SQL over a run's tables, and nothing else.

DuckDB answers it, because it can be locked to a list of files. Polars SQL opens any path that
stands where a table should.
"""

import glob
import json
import re
import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from projectl.analysis.selection import Games, select
from projectl.jobs.processes import THREADS, run_isolated
from projectl.model.errors import ProjectLError
from projectl.runs.store.manifest import read_manifest
from projectl.runs.store.schema import TABLES

MAX_CHARACTERS = 5_000
MAX_ROWS = 10_000
MAX_ANSWER_MB = 10
MAX_SECONDS = 30
MAX_MEGABYTES = 600
# Any other may read a file or change a setting.
TABLE_FUNCTIONS = ("range", "generate_series", "unnest")
_TYPES = {"boolean": pl.Boolean, "bigint": pl.Int64, "double": pl.Float64, "varchar": pl.String}
_WHOLE = ("tinyint", "smallint", "integer", "bigint", "hugeint")
_CASTS = {
    "boolean": "boolean",
    **{sign + kind: "bigint" for kind in _WHOLE for sign in ("", "u")},
    **dict.fromkeys(("float", "double", "decimal"), "double"),
}

Tables = dict[str, list[str] | pl.LazyFrame]  # Parquet files, or rows that are not in any


def sql_tables(games: Games, names: Iterable[str] = TABLES) -> dict[str, pl.LazyFrame]:
    """The run's whole tables, its `cards`, and the game numbers of the `selection`."""
    chosen = select(games)
    run = chosen.run
    return {
        **{name: run.table(name) for name in names},
        "cards": run.cards.lazy(),
        "selection": run.games.select("game") if chosen.chosen is None else chosen.chosen,
    }


def check_length(sql: str) -> None:
    if len(sql) > MAX_CHARACTERS:
        raise ProjectLError(f"A query may be up to {MAX_CHARACTERS:,} characters long.")


def query(
    games: Games, sql: str, *, rows: int = MAX_ROWS, stop: threading.Event | None = None
) -> pl.DataFrame:
    """The first `rows` of a SELECT's answer. It runs apart, within limits of time and memory."""
    check_length(sql)
    run, words = select(games).run, re.findall(r"\w+", sql.lower())
    known = sql_tables(games, [name for name in TABLES if name in words])  # a run may lack others
    tables: Tables = {name: table for name, table in known.items() if name in words}
    if run.path and len(run):
        shards = [shard for shard in read_manifest(run.path).shards if shard.first < len(run)]
        for name in tables.keys() & shards[0].bytes.keys():
            tables[name] = [str(run.path / shard.file(name)) for shard in shards]
    with TemporaryDirectory(prefix="projectl-") as folder:
        work = partial(
            _answer, sql, tables, list(dict.fromkeys([*TABLES, *known])), rows, Path(folder)
        )
        return run_isolated(
            work, "The query", seconds=MAX_SECONDS, megabytes=MAX_MEGABYTES, stop=stop
        )


def _answer(sql: str, tables: Tables, names: list[str], rows: int, scratch: Path) -> pl.DataFrame:
    import duckdb

    offer = f"A query can read only this run, whose tables are {', '.join(names)}."
    try:
        with _locked_database(tables, scratch) as database:
            answer = _fetched(database.sql(_checked(database, sql, offer)).limit(rows))
    except duckdb.OutOfMemoryException:
        raise ProjectLError(f"The query needs more than its limit of {MAX_MEGABYTES} MB.") from None
    except duckdb.PermissionException:
        raise ProjectLError(f"That file is out of reach. {offer}") from None
    except duckdb.Error as error:
        cause = str(error).partition("\n\n")[0].partition("Error: ")[2][:600]
        if cause.startswith("Table with name"):
            cause = f"{cause.splitlines()[0]} {offer}"
        raise ProjectLError(f"The query failed: {cause or error}") from None
    if answer.estimated_size("mb") > MAX_ANSWER_MB:
        raise ProjectLError(f"The answer is over {MAX_ANSWER_MB} MB. Ask for less.")
    return answer


def _locked_database(tables: Tables, scratch: Path) -> Any:
    import duckdb

    database = duckdb.connect(
        config={
            "threads": THREADS,
            "memory_limit": f"{MAX_MEGABYTES * 2 // 3}MB",  # the rest is for Python and the answer
            "temp_directory": "",
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
    allowed = []
    for name, files in tables.items():
        if isinstance(files, pl.LazyFrame):
            files.sink_parquet(path := scratch / f"{name}.parquet")
            files = [str(path)]
        patterns = [glob.escape(file) for file in files]
        database.read_parquet(patterns, hive_partitioning=False).create_view(name)
        allowed += files + patterns
    database.execute("SET allowed_paths = ?::VARCHAR[]", [allowed])
    database.execute("SET enable_progress_bar = false")
    database.execute("SET enable_external_access = false")
    database.execute("SET lock_configuration = true")
    return database


def _checked(database: Any, sql: str, offer: str) -> str:
    """The one statement, if it only reads."""
    kinds = [statement.type.name for statement in database.extract_statements(sql)]
    sql = without_semicolons(sql)
    if kinds == ["MULTI"] and "pivot" in sql.lower():
        return _checked_pivot(database, sql, offer)
    if kinds != ["SELECT"]:
        raise ProjectLError("A query should be one SELECT. Nothing can be changed.")

    def inspect(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("type") == "TABLE_FUNCTION":
            name = node["function"].get("function_name", "That function")
            if name.lower() not in TABLE_FUNCTIONS:
                raise ProjectLError(f"{name} is not allowed. {offer}")
        return node

    [(tree,)] = database.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    try:
        unread = json.loads(tree, object_hook=inspect)["error"]
    except RecursionError:
        raise ProjectLError("The query is nested too deeply.") from None
    if unread:
        raise ProjectLError("A query should be one plain SELECT.")
    return sql


def without_semicolons(sql: str) -> str:
    import duckdb

    text = bytearray(sql.encode())
    for start, _ in duckdb.tokenize(sql):
        if text[start : start + 1] == b";":
            text[start] = ord(" ")
    return text.decode()


def _checked_pivot(database: Any, sql: str, offer: str) -> str:
    """DuckDB gives no tree for a PIVOT that finds its own columns, so its words are checked."""
    only_tables = database.execute(
        "SELECT function_name FROM duckdb_functions() GROUP BY function_name"
        " HAVING bool_and(function_type IN ('table', 'table_macro', 'pragma'))"
        " AND bool_or(function_type <> 'pragma')"
    ).fetchall()
    barred = {name for (name,) in only_tables}.difference(TABLE_FUNCTIONS)
    for name in barred.intersection(re.findall(r"\w+", sql.lower())):
        raise ProjectLError(f"{name} is not allowed. {offer}")
    return f"FROM (\n{sql}\n)"  # where only a query can stand


def _fetched(relation: Any) -> pl.DataFrame:
    """As numbers, truth values and text."""
    kinds = [_CASTS.get(kind.id, "varchar") for kind in relation.types]
    casts = ", ".join(f"#{place}::{kind}" for place, kind in enumerate(kinds, 1))
    schema = {name: _TYPES[kind] for name, kind in zip(relation.columns, kinds, strict=True)}
    return pl.DataFrame(relation.project(casts).fetchall(), schema, orient="row")
