"""Which pieces matter?"""

import polars as pl

from projectl.analysis.measures.batches import summarise, with_interval
from projectl.analysis.selection import Games, of_runs, select
from projectl.analysis.stats.sums import mean_of
from projectl.model.shapes import SHAPES


@of_runs
def piece_use(run: Games) -> pl.DataFrame:
    """Per shape: times `placed` and rewards out of stock (`shortages`) in a game, and two shares.

    `idle` is of the turns that a piece was owned, and `ran_out` of games.
    """
    games = select(run)
    in_box = [shape for shape in SHAPES if games.run.rules.stock_of(shape)]
    found = summarise(
        games,
        "pieces",
        ["shape"],
        means={name: mean_of(pl.col(name)) for name in ("placed", "shortages")},
        shares={
            "idle": (pl.col("idle_turns"), pl.col("owned_turns")),
            "ran_out": mean_of(pl.col("fewest") == 0),
        },
    )
    return found.filter(pl.col("shape").is_in(in_box)).select(
        "shape",
        pl.col("placed_n").cast(pl.Int64).alias("games"),
        *with_interval("placed", "idle", "ran_out", "shortages"),
    )


@of_runs
def exchange_flows(run: Games) -> pl.DataFrame:
    """How often each `shape` was exchanged for each `new_shape`: a `count`, and `per_game`."""
    games = select(run)
    played = games.count()
    return (
        games.table("actions")
        .filter(type="exchange")
        .group_by("shape", "new_shape")
        .agg(count=pl.len().cast(pl.Int64))
        .sort("shape", "new_shape")
        .with_columns(
            pl.col("shape", "new_shape").cast(pl.String),
            per_game=pl.col("count") / played,
            games=pl.lit(played, pl.Int64),
        )
        .collect()
    )
