"""Summarising a table a few deals at a time, so that memory does not grow with the run."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import polars as pl

from projectl.analysis.selection import Selection
from projectl.analysis.stats.intervals import estimates, share_p_value
from projectl.analysis.stats.sums import MOMENTS, Ratio, moments


def summarise(
    games: Selection,
    table: str,
    by: Sequence[str],
    *,
    means: Mapping[str, Ratio] | None = None,
    shares: Mapping[str, Ratio],
    rows: Callable[[pl.LazyFrame], pl.LazyFrame] = lambda rows: rows,
) -> pl.DataFrame:
    """One row per group, with each ratio's estimate and interval as `widen` names them.

    `rows` filters the table or adds to it.
    """
    ratios = {**(means or {}), **shares}
    parts = (moments(rows(b.table(table)), ratios, by, "deal") for b in games.batches())
    return widen(parts, by, ratios, shares)


def widen(
    parts: Iterable[pl.DataFrame],
    by: Sequence[str],
    names: Iterable[str],
    shares: Collection[str] = (),
) -> pl.DataFrame:
    """Add up batches of moments. Measure `x` gets `x`, `x_low`, `x_high`, `x_se`, `x_n`, …"""
    sums = pl.concat(parts).group_by(*by, "measure").agg(pl.col(MOMENTS).sum())
    wide = sums.select(by).unique()
    for name in names:
        found = estimates(sums.filter(measure=name).drop("measure"), share=name in shares)
        extras = pl.exclude(*by, "mean").name.prefix(f"{name}_")
        wide = wide.join(found.select(*by, extras, **{name: "mean"}), on=list(by), how="left")
    return wide.sort(by).with_columns(pl.col(pl.Enum).cast(pl.String))


def with_interval(*names: str) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


def win_columns() -> dict[str, pl.Expr]:
    """The columns of a table whose main figure is the share `win`."""
    return {
        "games": pl.col("win_n").cast(pl.Int64),
        "win": pl.col("win"),
        "low": pl.col("win_low"),
        "high": pl.col("win_high"),
    }


def p_against_fair(table: pl.DataFrame) -> pl.Series:
    """For each row of a widened table, whether `win` differs from `fair`."""
    rows = table.select("win", "win_worth", "fair").iter_rows()
    return pl.Series(
        [None if None in row else share_p_value(*row) for row in rows], dtype=pl.Float64
    )
