"""The sums behind every estimate, taken deal by deal in one compiled pass over the rows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from projectl.kernel.jit import compiled

MOMENTS = ("deals", "top", "bottom", "top2", "cross", "bottom2")
DEALS, TOP, BOTTOM, TOP2, CROSS, BOTTOM2 = range(len(MOMENTS))
FEW_GROUPS = 1 << 16

Ratio = tuple[pl.Expr, pl.Expr]


class Mean(NamedTuple):
    top: pl.Expr
    bottom: pl.Expr


def mean_of(value: pl.Expr) -> Ratio:
    """A mean as a ratio. Nulls do not count."""
    return Mean(value, value.is_not_null())


def moments(
    frame: pl.LazyFrame, ratios: Mapping[str, Ratio], by: Sequence[str], cluster: str | None
) -> pl.DataFrame:
    """One row per group and named ratio (column `measure`), with the sums in `MOMENTS`."""
    parts = {f"{name}.top": top for name, (top, _) in ratios.items()}
    parts |= {f"{name}.bottom": it[1] for name, it in ratios.items() if not isinstance(it, Mean)}
    parts = {name: part.cast(pl.Float64).fill_null(np.nan) for name, part in parts.items()}
    rows = frame.select(*dict.fromkeys([*by, cluster] if cluster else by), **parts).collect()
    if cluster and not rows[cluster].is_sorted():
        rows = rows.sort(cluster, maintain_order=True)
    group = np.zeros(len(rows), np.int64)
    for name in by:
        group = _within(group, _numbered(rows[name]))
    deal = _numbered(rows[cluster]) if cluster else np.arange(len(rows))
    example = np.full(group.max(initial=-1) + 1, -1)
    repeats = _note_examples(group, deal, example)
    sums = np.zeros((len(ratios), len(example), len(MOMENTS)))
    for totals, (name, ratio) in zip(sums, ratios.items(), strict=True):
        top = floats(rows[f"{name}.top"])
        if not isinstance(ratio, Mean):
            _add_deals(group, deal, top, floats(rows[f"{name}.bottom"]), totals)
        elif repeats:
            _add_deals(group, deal, top, floats(rows[f"{name}.top"].is_not_nan()), totals)
        else:
            _add_rows(group, top, totals)
    found = example >= 0
    columns = dict(zip(MOMENTS, sums[:, found].reshape(-1, len(MOMENTS)).T, strict=True))
    return pl.DataFrame(
        {name: rows[name].gather(np.tile(example[found], len(ratios))) for name in by}
        | {"measure": pl.Series(np.repeat(list(ratios), found.sum()), dtype=pl.String)}
        | columns
    ).cast({"deals": pl.Int64})


def floats(column: pl.Series) -> np.ndarray:
    """With NaN for null."""
    return _of_one_type(column.cast(pl.Float64))


def integers(column: pl.Series) -> np.ndarray:
    return _of_one_type(column.cast(pl.Int64))


def _of_one_type(column: pl.Series) -> np.ndarray:
    """Numba would compile once for arrays that may be written, and again for Polars' own."""
    array = column.to_numpy()
    array.flags.writeable = False
    return array


def _numbered(column: pl.Series) -> np.ndarray:
    """Small numbers from 0 up, which are equal where the values are."""
    codes: Any = column.to_physical() if column.dtype == pl.Enum else column
    if codes.dtype.is_integer() and codes.null_count() < len(codes):
        least, most = codes.min(), codes.max()
        if most - least < max(len(codes), FEW_GROUPS):
            codes = (codes.cast(pl.Int64) - least).fill_null(most - least + 1)
            return codes.to_numpy(writable=True)
    return codes.rank("dense").fill_null(0).to_numpy().astype(np.int64)


def _within(group: np.ndarray, codes: np.ndarray) -> np.ndarray:
    group *= codes.max(initial=0) + 1
    group += codes
    return np.unique(group, return_inverse=True)[1] if group.max(initial=0) > FEW_GROUPS else group


@compiled
def _note_examples(group: Any, deal: Any, example: Any) -> bool:
    """Find a row of each group, and say whether any deal has two rows in one group."""
    repeats = False
    for row in range(len(group)):
        earlier = example[group[row]]
        repeats |= earlier >= 0 and deal[earlier] == deal[row]
        example[group[row]] = row
    return repeats


@compiled
def _add_rows(group: Any, values: Any, sums: Any) -> None:
    """With one row for a deal, a mean's bottom is 0 or 1, so half of its sums repeat the others."""
    for row in range(len(group)):
        at, value = group[row], values[row]
        if not np.isnan(value):
            sums[at, DEALS] += 1
            sums[at, TOP] += value
            sums[at, TOP2] += value * value
    for at in range(len(sums)):
        sums[at, BOTTOM] = sums[at, BOTTOM2] = sums[at, DEALS]
        sums[at, CROSS] = sums[at, TOP]


@compiled
def _add_deals(group: Any, deal: Any, top: Any, bottom: Any, sums: Any) -> None:
    """A deal's rows adjoin. NaN counts for nothing."""
    tops, bottoms, first = np.zeros(len(sums)), np.zeros(len(sums)), 0
    for last in range(len(group)):
        tops[group[last]] += 0.0 if np.isnan(top[last]) else top[last]
        bottoms[group[last]] += 0.0 if np.isnan(bottom[last]) else bottom[last]
        if last + 1 == len(group) or deal[last + 1] != deal[last]:
            for row in range(first, last + 1):
                at = group[row]
                above, below = tops[at], bottoms[at]
                sums[at, DEALS] += below != 0
                sums[at, TOP] += above
                sums[at, BOTTOM] += below
                sums[at, TOP2] += above * above
                sums[at, CROSS] += above * below
                sums[at, BOTTOM2] += below * below
                tops[at] = bottoms[at] = 0
            first = last + 1
