"""What happens to each card: how often it is taken and finished, when, and with which pieces."""

import polars as pl

from projectl.analysis.measures.batches import summarise, with_interval
from projectl.analysis.measures.card_effects import black_card_effects, card_effects
from projectl.analysis.selection import Games, Selection, of_runs, select
from projectl.analysis.stats.sums import mean_of
from projectl.runs import tiling_pieces

_STEPS = 1 << 24  # more than any game has, so that a game and a step fit in one number


@of_runs
def card_table(run: Games) -> pl.DataFrame:
    """Every measure of every card in play, with copies pooled."""
    table = card_use(run)
    for effects in (card_effects(run), black_card_effects(run)):
        table = table.join(effects, on="card", how="left", maintain_order="left")
    return table


@of_runs
def card_use(run: Games) -> pl.DataFrame:
    """One row per card in play; a figure is null where nothing happened to measure it.

    `take_rate` is per time `offered` in a row, `completion` per time `taken`, and `actions` and
    `pieces` per time finished. `taker_win` is confounded, since leaders take the big cards.
    """
    games = select(run)
    offered, finished = pl.col("how") != "blind", pl.col("fate") == "finished"
    taken = finished | (pl.col("fate") == "unfinished")
    means = {
        "turns_on_offer": mean_of(pl.when(offered).then("turns_offered")),
        "actions": mean_of(pl.when(finished).then("actions")),
        "pieces": mean_of(pl.when(finished).then("pieces")),
        "points_per_action": (finished, pl.when(taken).then("actions")),
    }
    shares = {
        "take_rate": mean_of(pl.when(offered).then(taken)),
        "completion": mean_of(pl.when(taken).then(finished)),
        "taker_win": mean_of(pl.when(taken).then("taker_win")),
    }
    cards = _cards_in_play(games)
    found = summarise(games, "puzzles", ["card"], means=means, shares=shares)
    ends = with_interval("points_per_action")[1:]
    offers = pl.col("offered").sum().over("deck")
    takes = (pl.col("take_rate") * pl.col("offered")).sum().over("deck")
    return (
        cards.join(found, on="card", how="left", maintain_order="left")
        .with_columns(pl.col(with_interval("points_per_action")).clip(0) * pl.col("points"))
        .with_columns(  # negative points turn the interval round
            points_per_action_low=pl.min_horizontal(ends),
            points_per_action_high=pl.max_horizontal(ends),
        )
        .select(
            *cards.columns,
            pl.lit(games.count(), pl.Int64).alias("games"),
            pl.col("take_rate_n").fill_null(0).cast(pl.Int64).alias("offered"),
            pl.col("completion_n").fill_null(0).cast(pl.Int64).alias("taken"),
            *with_interval(*shares, *means),
            "take_rate_worth",
            "completion_worth",
        )
        .with_columns(deck_take_rate=pl.when(offers > 0).then(takes / offers))
    )


def _cards_in_play(games: Selection) -> pl.DataFrame:
    return games.run.cards.with_columns(pl.col(pl.Enum).cast(pl.String)).rename(
        {"colour": "deck", "size": "cells"}
    )


@of_runs
def card_timing(run: Games) -> pl.DataFrame:
    """How many times each card was `taken` and `finished` in each round."""
    puzzles = select(run).table("puzzles").drop_nulls(["card", "taker"])
    puzzles = puzzles.group_by("card", "taken_round", "finished_round").len().collect().lazy()
    taken, finished = (
        puzzles.drop_nulls(f"{event}_round")
        .group_by("card", round=f"{event}_round")
        .agg(pl.col("len").cast(pl.Int64).sum().alias(event))
        for event in ("taken", "finished")
    )
    return (
        taken.join(finished, on=["card", "round"], how="full", coalesce=True)
        .sort("card", "round")
        .with_columns(pl.col("card").cast(pl.String), pl.col("taken", "finished").fill_null(0))
        .collect()
    )


@of_runs
def card_tilings(run: Games, most: int = 6) -> pl.DataFrame:
    """The commonest layouts that finished each card, each with an example `game` and `step`.

    `projectl.runs.tiling_pieces` decodes `tiling`; `pieces` names its shapes.
    """
    games = select(run)
    example = pl.col("game").cast(pl.Int64) * _STEPS + pl.col("finished_step")
    found = (
        games.table("puzzles")
        .drop_nulls(["card", "tiling"])
        .group_by("card", "tiling")
        .agg(count=pl.len().cast(pl.Int64), example=example.min())
        .with_columns(share=pl.col("count") / pl.col("count").sum().over("card"))
        .sort("card", "count", "example", descending=[False, True, False])
        .filter(pl.int_range(pl.len()).over("card") < most)
        .with_columns(
            pl.col("card").cast(pl.String),
            game=pl.col("example") // _STEPS,
            step=pl.col("example") % _STEPS,
        )
        .drop("example")
        .collect()
    )
    masks = {card.design_id: card.mask for card in games.run.setup.cards}
    pieces = [
        " + ".join(sorted((shape for shape, _ in tiling_pieces(masks[card], tiling)), reverse=True))
        for card, tiling in found.select("card", "tiling").iter_rows()
    ]
    return found.with_columns(pieces=pl.Series(pieces, dtype=pl.String))
