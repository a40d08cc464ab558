"""Intervals that carry the spread between trainings, as well as the luck of the deals.

Two bots that learnt one design from different seeds differ for good, however many games they play.
The tables here hold figures `x` with `x_low` and `x_high`, or a main one with `low` and `high`.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from projectl.analysis.stats.intervals import ALPHA, Z

_MAIN_FIGURES = ("mean", "win", "effect")
_SHARES = (
    *("win", "take_rate", "completion", "taker_win", "idle", "ran_out"),
    *("cut_short", "close", "tied", "comeback", "decided"),
)
_STANDS_OUT = 0.01


def spread_between(means: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, float]:
    """The variance that training adds to each row of [row, training], and its degrees of freedom.

    A few trainings say little about one figure, so like figures share their estimate. A row that
    varies far more than the deals explain keeps its own.
    """
    from scipy.special import chdtri

    freedom = means.shape[1] - 1
    seen, expected = means.var(axis=1, ddof=1), variances.mean(axis=1)
    known = np.isfinite(seen + expected)
    if not known.any():
        return np.zeros(len(means)), np.inf
    weights = 1 / (expected[known] + np.median(expected[known]) + 1e-12) ** 2
    shared = max(float(np.average((seen - expected)[known], weights=weights)), 0.0)
    own = np.where(seen > expected * chdtri(freedom, _STANDS_OUT) / freedom, seen - expected, 0)
    # Rows of one training move together, so they count for half.
    return np.maximum(own, shared), freedom * max(known.sum() / 2, 1)


def pooled(parts: Sequence[pl.DataFrame], keys: Sequence[str], alike: str = "") -> pl.DataFrame:
    """The mean of tables from equally many games of each training. See `widened` for `alike`."""
    if len(parts) == 1:
        return parts[0]
    rows, figures = pl.concat(parts), _figures(parts[0])
    merged = {name: pl.col(name).first() for name in rows.columns if name not in keys}
    merged |= {name: pl.col(name).sum() for name in merged if name.endswith(("games", "_worth"))}
    for name, prefix in figures.items():
        merged[name] = mean = pl.col(name).mean()
        for end, sign in ((f"{prefix}low", -1), (f"{prefix}high", 1)):
            reach = pl.col(end) - pl.col(name)
            merged[end] = mean + sign * ((reach**2).mean() / reach.count()).sqrt()
    whole = rows.group_by(keys, maintain_order=True).agg(**merged).select(rows.columns)
    return widened(whole, parts, keys, alike, 1 / len(parts))


def widened(
    whole: pl.DataFrame,
    parts: Sequence[pl.DataFrame],
    keys: Sequence[str],
    alike: str = "",
    part_of_spread: float = 1.0,
) -> pl.DataFrame:
    """Add to the intervals and tests of `whole` the spread between `parts`, one for each training.

    Rows share their spread if they agree in the column `alike`, or without one, all of them.
    """
    if whole.is_empty():
        return whole
    first = whole
    for name in _figures(whole):
        spread, freedom = spread_of(first, parts, keys, name, alike)
        whole = with_spread(whole, name, spread * part_of_spread, freedom)
    return whole


def spread_of(
    whole: pl.DataFrame,
    parts: Sequence[pl.DataFrame],
    keys: Sequence[str],
    name: str,
    alike: str = "",
) -> tuple[np.ndarray, np.ndarray]:
    """`spread_between` for one figure, in each row of `whole`."""
    places, prefix = whole.select(keys), _figures(whole)[name]
    lined_up = [
        places.join(part, on=keys, how="left", maintain_order="left", nulls_equal=True)
        for part in parts
    ]
    means = np.column_stack([part[name].cast(float) for part in lined_up])
    variances = np.column_stack([_variance(part, prefix) for part in lined_up])
    groups = whole[alike].to_numpy() if alike else np.zeros(len(whole))
    spread, freedom = np.zeros((2, len(whole)))
    for rows in (groups == group for group in set(groups)):
        spread[rows], freedom[rows] = spread_between(means[rows], variances[rows])
    return spread, freedom


def with_spread(
    table: pl.DataFrame, name: str, spread: np.ndarray | float, freedom: np.ndarray | float
) -> pl.DataFrame:
    """Add a variance to one figure's interval, and to any test `p` and `worth` of it."""
    from scipy.special import ndtri, stdtr, stdtrit

    prefix = _figures(table)[name]
    value, low, high = (
        table[column].cast(float).to_numpy() for column in (name, f"{prefix}low", f"{prefix}high")
    )
    freedom = np.minimum(freedom, 1e6)
    stretch = stdtrit(freedom, 1 - ALPHA / 2) / Z
    wide_low = value - stretch * np.sqrt((value - low) ** 2 + Z**2 * spread)
    wide_high = value + stretch * np.sqrt((high - value) ** 2 + Z**2 * spread)
    share = np.asarray(name in _SHARES)
    if name == "mean":
        share = (table["share"] & ~table["name"].str.ends_with("_effect")).to_numpy()
    changed = {
        f"{prefix}low": np.where(share, np.maximum(wide_low, 0), wide_low),
        f"{prefix}high": np.where(share, np.minimum(wide_high, 1), wide_high),
    }
    variance = _variance(table, prefix)
    kept = (variance + 1e-18) / (variance + spread + 1e-18)
    if (test := f"{prefix}p") in table.columns:
        errors = ndtri(np.maximum(table[test].cast(float).to_numpy(), 1e-300) / 2)
        changed[test] = 2 * stdtr(freedom, errors * np.sqrt(kept))
    if (worth := f"{name}_worth") in table.columns:
        changed[worth] = table[worth].cast(float).to_numpy() * kept
    return table.with_columns(pl.Series(k, v, nan_to_null=True) for k, v in changed.items())


def _figures(table: pl.DataFrame) -> dict[str, str]:
    """Each figure that has an interval, and what the names of its ends start with."""
    figures = {name: f"{name}_" for name in table.columns if f"{name}_low" in table.columns}
    main = next((name for name in _MAIN_FIGURES if name in table.columns), None)
    return figures | ({main: ""} if main and "low" in table.columns else {})


def _variance(table: pl.DataFrame, prefix: str) -> np.ndarray:
    width = (table[f"{prefix}high"] - table[f"{prefix}low"]).cast(float).to_numpy()
    return (width / (2 * Z)) ** 2
