"""The figures of a game by which people and the casual bot are told apart."""

from collections.abc import Callable
from functools import cache

import polars as pl

from projectl.model.setup import Setup
from projectl.model.tilings import tilings_of

# Each is a mean over the players of one game. The first three need only a score sheet.
TRAITS = {
    "score": "Mean score",
    "margin": "Winning margin",
    "rounds": "Rounds",
    "masters": "Masters a turn",
    "mastered": "Share of pieces placed by Master",
    "spare_pieces": "Pieces a card above the fewest",
    "in_hand": "Puzzles in hand",
    "trades": "Gains and Exchanges",
    "white_finished": "White cards finished",
    "first_black": "Round of the first black card",
    "touches": "Finishing touches",
}
FROM_SCORES = tuple(TRAITS)[:3]

Tables = Callable[[str], pl.LazyFrame]


def traits_of(table: Tables, setup: Setup, with_moves: bool) -> pl.DataFrame:
    """A row for each game that has a result, in order, with its `players` and its traits."""
    games = (
        table("games").drop_nulls("margin").select("game", "players", "margin", "rounds", "actions")
    )
    of_seats = {"score": pl.col("score")}
    if with_moves:
        of_seats |= {name: pl.col(name) for name in ("masters", "white_finished", "touches")}
        of_seats["trades"] = pl.col("gains") + pl.col("exchanges")
    means = table("seats").group_by("game").agg(**{name: x.mean() for name, x in of_seats.items()})
    games = games.join(means, on="game")
    if with_moves:
        games = _with_moves(games, table, setup)
    names = TRAITS if with_moves else FROM_SCORES
    return games.sort("game").select("game", "players", pl.col(*names).cast(pl.Float64)).collect()


def _with_moves(games: pl.LazyFrame, table: Tables, setup: Setup) -> pl.LazyFrame:
    pieces, kind = pl.col("pieces"), pl.col("type")
    placed = table("actions").filter(kind != "touch").group_by("game")
    placed_games = placed.agg(mastered=pieces.filter(kind == "master").sum() / pieces.sum())
    fewest = {card.design_id: _fewest_pieces(card.mask) for card in setup.cards}
    needed = (
        pl.col("card").cast(pl.String).replace_strict(fewest, default=None, return_dtype=pl.Int32)
    )
    taken = (
        table("puzzles").drop_nulls("taker").join(games.select("game", end="actions"), on="game")
    )
    of_cards = taken.group_by("game").agg(
        spare_pieces=(pieces - needed).filter(pl.col("fate") == "finished").mean(),
        in_hand=(pl.coalesce("finished_step", "end") - pl.col("taken_step")).sum(),
    )
    firsts = taken.filter(colour="black").group_by("game", "taker").agg(pl.col("taken_round").min())
    for part in (
        placed_games,
        of_cards,
        firsts.group_by("game").agg(first_black=pl.mean("taken_round")),
    ):
        games = games.join(part, on="game", how="left")
    return games.with_columns(
        pl.col("masters") / pl.col("rounds"),
        pl.col("in_hand") / pl.col("actions") / pl.col("players"),
        pl.col("mastered").fill_nan(None),
    )


@cache
def _fewest_pieces(mask: int) -> int:
    return tilings_of(mask).fewest_pieces
