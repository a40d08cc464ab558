"""The compiled sums, against the same sums written plainly."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from projectl.analysis.stats.sums import mean_of, moments

ROWS = 400
RATIOS = {"mean": mean_of(pl.col("value")), "ratio": (pl.col("flag"), pl.col("value"))}


def made_up():
    rng = np.random.default_rng(0)

    def some(*values):
        return [values[place] for place in rng.integers(len(values), size=ROWS)]

    return pl.DataFrame(
        {
            "small": some(-3, 0, 7, None),
            "large": some(-(2**62), 2**62, 5),
            "many": rng.integers(60_000, size=ROWS),
            "word": some("a", "b", None),
            "kind": pl.Series(some("x", "z", None), dtype=pl.Enum(["x", "y", "z"])),
            "nothing": pl.Series([None] * ROWS, dtype=pl.Int32),
            "flag": some(True, False, None),
            "value": some(0.0, 0.5, -2.0, None),
            "in_order": np.arange(ROWS) // 7,
            "shuffled": some(*"abcdefghijklmnop"),
            "row": np.arange(ROWS),
        }
    )


def plainly(rows, name, by, cluster):
    top, bottom = (part.cast(pl.Float64).sum() for part in RATIOS[name])
    deals = rows.group_by(*by, cluster or "row", measure=pl.lit(name)).agg(t=top, b=bottom)
    t, b = pl.col("t"), pl.col("b")
    terms = {"deals": b != 0, "top": t, "bottom": b, "top2": t * t, "cross": t * b}
    terms["bottom2"] = b * b
    return deals.group_by(*by, "measure").agg(**{key: term.sum() for key, term in terms.items()})


@pytest.mark.parametrize("cluster", [None, "in_order", "shuffled"])
@pytest.mark.parametrize(
    "by", [[], ["small", "word"], ["kind", "flag", "nothing"], ["large", "many", "small"]]
)
def test_every_kind_of_group_and_deal_is_summed(by, cluster):
    for rows in (made_up(), made_up().clear()):
        found = moments(rows.lazy(), RATIOS, by, cluster)
        expected = pl.concat(plainly(rows, name, by, cluster) for name in RATIOS)
        assert_frame_equal(found, expected, check_row_order=False, check_dtypes=False)
        assert found.select(by).schema == rows.select(by).schema
