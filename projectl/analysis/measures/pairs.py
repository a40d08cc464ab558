"""Cards that are stronger together than apart, measured by the shuffle.

Take each two cards that turned up, one after the other, when the same seat was due to act. Which
cards those were is chance. So once each card's own effect is taken out of the seat's final margin,
what is left belongs to the pair, whoever took them and why.
"""

import numpy as np
import polars as pl

from projectl.analysis.measures.baseline import SAMPLE_ROWS, STANDING
from projectl.analysis.selection import Games, Selection, of_runs, select
from projectl.analysis.stats.intervals import ALPHA, Z, holm, p_value

LEAST_POINTS = 0.5
FEWEST_CASES = 30
_COLUMNS = {"card": pl.String, "other": pl.String, "cases": pl.Int64}


@of_runs
def card_pairs(run: Games, least: float = LEAST_POINTS) -> pl.DataFrame:
    """For each two cards, the `points` that meeting both adds to a seat's margin, largest first.

    A pair is `flagged` if that is beyond chance, over all the pairs, and at least `least`.
    """
    games = select(run)
    surprise = _surprise(_reveals(games))
    parts = [_cases(_reveals(batch), surprise) for batch in games.batches()]
    cells = pl.concat(parts).group_by("earlier", "card", "colours").sum()
    mean = pl.col("total") / pl.col("cases")
    cells = cells.with_columns(points=mean, scatter=pl.col("squares") - mean * pl.col("total"))
    for _ in range(8):  # take out both cards' own effects, in turn, until that settles
        for side in ("earlier", "card"):
            usual = (pl.col("points") * pl.col("cases")).sum() / pl.col("cases").sum()
            cells = cells.with_columns(pl.col("points") - usual.over(side, "colours"))
    ends = ("earlier", "card")
    pairs = (
        cells.filter(pl.col("earlier") != pl.col("card"))
        .group_by(card=pl.min_horizontal(ends), other=pl.max_horizontal(ends))
        .agg(pl.col("cases", "scatter").sum(), total=(pl.col("points") * pl.col("cases")).sum())
        .filter(pl.col("cases") >= FEWEST_CASES)
        .with_columns(points=mean, se=pl.col("scatter").clip(1e-9).sqrt() / (pl.col("cases") - 2))
        .sort("points", "card", "other", descending=[True, False, False])
    )
    chances = holm([p_value(*row) for row in pairs["points", "se", "cases"].iter_rows()])
    points, reach = pl.col("points"), Z * pl.col("se")
    return pairs.select(
        *(pl.col(name).cast(kind) for name, kind in _COLUMNS.items()),
        points,
        low=points - reach,
        high=points + reach,
        p_holm=pl.Series(chances, dtype=pl.Float64),
    ).with_columns(flagged=(pl.col("p_holm") < ALPHA) & (points >= least))


def _reveals(games: Selection) -> pl.LazyFrame:
    """Replays of a deal would repeat its pairs, so only its first game counts."""
    rows = games.puzzles.filter("first", pl.col("game") % games.run.games_per_deal == 0)
    return rows.drop_nulls(["card", "next_seat", "next_margin"])


def _surprise(reveals: pl.LazyFrame) -> pl.Expr:
    """The final margin, less what the standing before the reveal foretold. It only cuts noise."""
    standing = [pl.col(name).fill_null(0).cast(pl.Float64) for name in STANDING]
    features = [*standing, *(one * pl.col("round") for one in standing), pl.col("next_seat") * 1.0]
    named = [feature.alias(str(place)) for place, feature in enumerate(features)]
    sample = reveals.select(*named, "next_margin").head(SAMPLE_ROWS).collect().to_numpy()
    if not len(sample):
        return pl.col("next_margin")
    inputs = np.column_stack([sample[:, :-1], np.ones(len(sample))])
    weights = np.linalg.lstsq(inputs, sample[:, -1])[0]
    foretold = (f * float(w) for f, w in zip(features, weights, strict=False))
    return pl.col("next_margin") - pl.sum_horizontal(foretold)


def _cases(reveals: pl.LazyFrame, surprise: pl.Expr) -> pl.DataFrame:
    rows = reveals.select("game", "next_seat", "card", "colour", y=surprise).with_row_index("at")
    earlier = rows.select("game", "next_seat", earlier="card", its_colour="colour", its_at="at")
    return (
        rows.join(earlier, on=["game", "next_seat"])
        .filter(pl.col("its_at") < pl.col("at"))
        .group_by("earlier", "card", "its_colour", "colour")
        .agg(
            cases=pl.len().cast(pl.Int64), total=pl.col("y").sum(), squares=(pl.col("y") ** 2).sum()
        )
        .select(
            pl.col("earlier", "card").cast(pl.String),
            pl.col("cases", "total", "squares"),
            colours=pl.format("{} {}", "its_colour", "colour"),
        )
        .collect()
    )
