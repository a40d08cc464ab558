"""How long is a game, is it tense, and does a lead snowball?"""

from operator import methodcaller

import polars as pl

from projectl.analysis.measures.batches import summarise, win_columns, with_interval
from projectl.analysis.selection import Games, of_runs, select
from projectl.analysis.stats.sums import mean_of
from projectl.model.errors import ProjectLError

COUNTED = ("rounds", "actions", "margin", "lead_changes", "comeback", "decided_round")
CLOSE_MARGIN = 2
COMEBACK_POINTS = 3
WIDEST_LEAD = 8


@of_runs
def game_length(run: Games) -> pl.DataFrame:
    """Mean rounds, actions and minutes, and the share of games cut short, per player count."""
    means = {name: pl.col(name) for name in ("rounds", "actions", "minutes")}
    return _per_player_count(run, means, {"cut_short": pl.col("cut_short")})


@of_runs
def tension(run: Games) -> pl.DataFrame:
    """Per player count: mean `lead_changes`, winning `margin` and `decided_round`, and shares.

    The shares are of games that were `close`, `tied` or won by a `comeback`. `decided` is how
    far through the game its winner took the lead for good, from 0 to 1.
    """
    means = {name: pl.col(name) for name in ("lead_changes", "margin", "decided_round")}
    means["decided"] = (pl.col("decided_round") / pl.col("rounds")).clip(0, 1)
    shares = {
        "close": pl.col("margin") <= CLOSE_MARGIN,
        "tied": pl.col("tied"),
        "comeback": pl.col("comeback") >= COMEBACK_POINTS,
    }
    return _per_player_count(run, means, shares)


def _per_player_count(
    run: Games, means: dict[str, pl.Expr], shares: dict[str, pl.Expr]
) -> pl.DataFrame:
    games = select(run)
    counted = {**means, "players_in": pl.col("players")}
    found = summarise(
        games,
        "games",
        ["players"],
        means={name: mean_of(value) for name, value in counted.items()},
        shares={name: mean_of(value) for name, value in shares.items()},
    )
    count = pl.col("players_in_n").cast(pl.Int64).alias("games")
    return found.select("players", count, *with_interval(*means, *shares))


@of_runs
def distribution(run: Games, measure: str = "rounds") -> pl.DataFrame:
    """How many games had each `value` of a measure in `COUNTED`, per player count."""
    if measure not in COUNTED:
        raise ProjectLError(f"Cannot count {measure!r}. Measures: {', '.join(COUNTED)}.")
    return (
        select(run)
        .table("games")
        .drop_nulls(measure)
        .group_by("players", value=pl.col(measure).cast(pl.Float64))
        .agg(games=pl.len().cast(pl.Int64))
        .with_columns(
            share=pl.col("games") / pl.col("games").sum().over("players"), measure=pl.lit(measure)
        )
        .sort("players", "value")
        .collect()
    )


@of_runs
def leader_wins(run: Games) -> pl.DataFrame:
    """How often the seat that alone leads after a round goes on to win.

    `by` is `score` or `pieces`. Solo has no rival in pieces, so it has only `score`.
    """
    games = select(run)
    return pl.concat(
        summarise(
            games,
            "rounds",
            ["players", "round"],
            rows=methodcaller("filter", pl.col(lead) > 0),
            shares={"win": mean_of(pl.col("win"))},
        ).select("players", pl.lit(by).alias("by"), "round", **win_columns())
        for by, lead in (("score", "lead"), ("pieces", "piece_lead"))
    )


@of_runs
def snowball(run: Games) -> pl.DataFrame:
    """Win share by where a seat stands after each round.

    With `by` = `score`, `value` is its lead in points, up to `WIDEST_LEAD` either way. With
    `pieces`, it is the number that the seat owns. `games` counts seats.
    """
    games = select(run)
    standings = {
        "score": pl.col("lead").round(mode="half_away_from_zero").clip(-WIDEST_LEAD, WIDEST_LEAD),
        "pieces": pl.col("pieces"),
    }
    return pl.concat(
        summarise(
            games,
            "rounds",
            ["players", "round", "value"],
            rows=methodcaller("with_columns", value=value.cast(pl.Int32)),
            shares={"win": mean_of(pl.col("win"))},
        ).select("players", pl.lit(by).alias("by"), "round", "value", **win_columns())
        for by, value in standings.items()
    )
