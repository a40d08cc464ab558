"""Is turn order fair, and how much does the deal decide?"""

from dataclasses import replace

import polars as pl

from projectl.analysis.measures.batches import (
    p_against_fair,
    summarise,
    widen,
    win_columns,
    with_interval,
)
from projectl.analysis.selection import Games, Selection, of_runs, select
from projectl.analysis.stats.sums import mean_of, moments


@of_runs
def seat_balance(run: Games) -> pl.DataFrame:
    """Win share and mean score of each seat, per player count.

    `p` tests `win` against the `fair` share. Solo has neither.
    """
    games = select(run)
    found = summarise(
        games,
        "seats",
        ["players", "seat"],
        means={"score": mean_of(pl.col("score"))},
        shares={"win": mean_of(pl.col("win"))},
        rows=lambda rows: rows.drop_nulls(["seat", "win"]),  # people's games may lack either
    ).with_columns(fair=pl.when(pl.col("players") > 1).then(1 / pl.col("players")))
    return found.select("players", "seat", **win_columns(), fair="fair").with_columns(
        p_against_fair(found).alias("p"), *found.select(with_interval("score"))
    )


@of_runs
def deal_share(run: Games) -> pl.DataFrame:
    """The share of the variance in a seat's result that the deal explains.

    It is the correlation between replays of one deal with the same bots in the same seats, so it
    needs a run with `repeats`; any other run gives no rows. `outcome` is `win` or `margin`.
    """
    games = select(run)
    outcomes, place = ("win", "margin"), ["players", "seat", "entrant"]
    if games.run.repeats < 2:
        games = replace(games, span=range(0))
    seats = games.table("seats")
    usual = seats.group_by(place).agg(pl.col(outcomes).mean().name.prefix("usual_")).collect()
    replays = pl.len().cast(pl.Int64)
    sums = {}
    for outcome in outcomes:
        surprise = pl.col(outcome) - pl.col(f"usual_{outcome}")
        sums[f"{outcome}_squares"] = (surprise**2).sum()
        sums[f"{outcome}_products"] = (surprise.sum() ** 2 - (surprise**2).sum()) / (replays - 1)
    ratios = {name: (pl.col(f"{name}_products"), pl.col(f"{name}_squares")) for name in outcomes}

    def part(batch: Selection) -> pl.DataFrame:
        rows = batch.table("seats").join(usual.lazy(), on=place)
        sets = rows.group_by("deal", *place).agg(replays=replays, **sums)
        return moments(sets.filter(pl.col("replays") > 1), ratios, ["players"], "deal")

    found = widen(map(part, games.batches()), ["players"], outcomes)
    counts = seats.filter(seat=0).group_by("players").agg(games=replays).collect()
    return pl.concat(
        found.join(counts, on="players").select(
            "players",
            "games",
            outcome=pl.lit(name),
            deals=pl.col(f"{name}_deals"),
            share=pl.col(name).clip(0, 1),
            low=pl.col(f"{name}_low").clip(0, 1),
            high=pl.col(f"{name}_high").clip(0, 1),
        )
        for name in outcomes
    ).drop_nulls("low")
