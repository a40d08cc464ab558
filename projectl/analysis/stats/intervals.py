"""95% intervals that treat the deal as the independent unit, and Holm's correction.

Every estimate here is a ratio of two sums, a mean being a sum over a count. Its `moments` add up
over batches of whole deals, so a run of any size is summarised in constant memory.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl

from projectl.analysis.stats.sums import MOMENTS, mean_of, moments

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
MANY_DEALS = 50


def wilson(share: float, n: float) -> tuple[float, float]:
    """The interval of a share of `n` independent games."""
    if n <= 0:
        return 0.0, 1.0
    low, high = _wilson(share, n)
    return max(low, 0.0), min(high, 1.0)


def _wilson(share: Any, n: Any) -> tuple[Any, Any]:
    centre = (n * share + Z**2 / 2) / (n + Z**2)
    margin = Z * (n * share * (1 - share) + Z**2 / 4) ** 0.5 / (n + Z**2)
    return centre - margin, centre + margin


def mean_by(
    frame: pl.LazyFrame | pl.DataFrame,
    value: str | pl.Expr,
    by: str | Sequence[str] = (),
    *,
    cluster: str | None = "deal",
    share: bool = False,
) -> pl.DataFrame:
    """One row per group: `mean`, `low`, `high`, `se`, `n` (rows) and `deals`.

    Give `cluster=None` when the rows are independent, and `share=True` for values from 0 to 1.
    """
    by = [by] if isinstance(by, str) else list(by)
    value = pl.col(value) if isinstance(value, str) else value
    sums = moments(frame.lazy(), {"mean": mean_of(value)}, by, cluster)
    found = estimates(sums.filter(pl.col("deals") > 0), share=share)
    return found.select(*by, "mean", "low", "high", "se", pl.col("n").cast(pl.Int64), "deals").sort(
        by or "n"
    )


def estimates(sums: pl.DataFrame, *, share: bool = False) -> pl.DataFrame:
    """Turn moments into `mean`, `low`, `high`, `se`, `n` and `deals`; null where unknown.

    For a share, `worth` is the number of independent games that would be as precise.
    """
    deals, bottom, mean, se = map(pl.col, ("deals", "bottom", "mean", "se"))
    scatter = pl.col("top2") - 2 * mean * pl.col("cross") + mean**2 * pl.col("bottom2")
    scatter = pl.when(scatter > 1e-12 * pl.col("top2")).then(scatter).otherwise(0)  # rounding
    t = pl.lit(pl.Series(_t_quantile(sums["deals"].to_numpy() - 1), dtype=pl.Float64))
    found = sums.with_columns(mean=pl.when(bottom > 0).then(pl.col("top") / bottom)).with_columns(
        se=pl.when(deals > 1, bottom > 0).then((scatter * deals / (deals - 1)).sqrt() / bottom)
    )
    equivalent = mean * (1 - mean) / se**2 * (Z / t) ** 2
    worth = pl.when(deals != bottom, se > 0).then(equivalent).otherwise(deals)
    if share:
        low, high = (end.clip(0, 1) for end in _wilson(mean.clip(0, 1), worth))
    else:
        low, high = mean - t * se, mean + t * se
    return found.with_columns(low=low, high=high, n=bottom, worth=worth).drop(MOMENTS[1:])


def _t_quantile(freedom: np.ndarray) -> np.ndarray:
    """Student's counterpart of `Z`. Importing SciPy would cost each viewer 25 MB and half a second.

    So it is left for a few deals. For more, the Cornish-Fisher series is good to eight places.
    """
    series = [
        np.polyval([79, 776, 1482, -1920, -945], Z**2) / 92160,
        np.polyval([3, 19, 17, -15], Z**2) / 384,
        np.polyval([5, 16, 3], Z**2) / 96,
        (Z**2 + 1) / 4,
        1,
    ]
    quantile = Z * np.polyval(np.array(series, float), 1 / freedom.clip(1))
    if (few := (freedom > 0) & (freedom < MANY_DEALS)).any():
        from scipy.special import stdtrit

        quantile[few] = stdtrit(freedom[few], 1 - ALPHA / 2)
    return quantile


def share_p_value(share: float, worth: float, expected: float) -> float:
    """The two-sided binomial test of a share, measured on `worth` independent games."""
    from scipy.special import betainc

    if share < expected:
        share, expected = 1 - share, 1 - expected
    wins = share * worth
    return min(1.0, 2 * float(betainc(wins, worth - wins + 1, expected))) if wins else 1.0


def p_value(difference: float | None, se: float | None, deals: float | None = None) -> float:
    """The two-sided chance of so large a difference when there is none."""
    from scipy.special import stdtr

    if not difference or se is None:
        return 1.0
    if se == 0:
        # Every deal agreed, so only their number says anything: a sign test.
        return min(1.0, 2 * 0.5**deals) if deals else 0.0
    return float(2 * stdtr(max(deals - 1, 1) if deals else 1e9, -abs(difference) / se))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that, over the family, a false alarm at `ALPHA` has at most that chance."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
