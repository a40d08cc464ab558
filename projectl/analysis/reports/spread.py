"""Widening a study's intervals by what its other trainings show."""

import polars as pl

from projectl.analysis.stats.trainings import spread_of, widened, with_spread
from projectl.analysis.topics.topic import Table

Trainings = dict[str, list[pl.DataFrame]]  # by table, as each further training found it


def with_trainings(
    tables: dict[str, pl.DataFrame], others: Trainings, kinds: list[Table]
) -> dict[str, pl.DataFrame]:
    tables, first = dict(tables), tables
    for kind in kinds:
        if kind.name in others:
            parts = [first[kind.name], *others[kind.name]]
            tables[kind.name] = widened(parts[0], parts, kind.keys, "name" * ("name" in kind.keys))
    if "seats" not in others:
        return tables
    # A match has one training, so it borrows the spread of the seats' win shares.
    seats = [first["seats"], *others["seats"]]
    spreads, freedoms = spread_of(seats[0], seats, ("players", "seat"), "win")
    for name, table in first.items():
        if "gap_low" in table.columns and len(table):
            wide = with_spread(table, "win", float(spreads.mean()), float(freedoms.min()))
            tables[name] = wide.with_columns(
                table[f"gap_{end}"] + wide[end] - table[end] for end in ("low", "high")
            )
    return tables
