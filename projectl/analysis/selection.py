"""Some of a run's games, for any measure to take in place of the run."""

from dataclasses import dataclass, replace

import polars as pl

from projectl.runs import Run

BATCH_GAMES = 40_000


@dataclass(frozen=True)
class Selection:
    run: Run
    chosen: pl.LazyFrame | None = None  # a `game` column; None stands for every game
    span: range | None = None

    def table(self, name: str) -> pl.LazyFrame:
        rows = self.run.table(name, self.span)
        if self.chosen is None:
            return rows
        return rows.join(self.chosen, on="game", how="semi", maintain_order="left")

    def count(self) -> int:
        return self.table("games").select(pl.len()).collect().item()

    def batches(self) -> list["Selection"]:
        """These games in parts of whole deals, so that memory need not grow. Never none."""
        game, per_deal = pl.col("game"), self.run.games_per_deal
        first, last = self.table("games").select(game.min(), last=game.max()).collect().row(0)
        if first is None:
            return [self]
        size = max(BATCH_GAMES // per_deal, 1) * per_deal
        starts = range(first // per_deal * per_deal, last + 1, size)
        return [replace(self, span=range(start, start + size)) for start in starts]


Games = Run | Selection


def select(run: Games, games: pl.Expr | pl.LazyFrame | pl.DataFrame | None = None) -> Selection:
    """The games that pass a filter on `run.games`, or that a frame lists in its `game` column.

    Choosing games by how they went (their winner, say) spoils the measures of cause and effect.
    """
    whole = run if isinstance(run, Selection) else Selection(run)
    if games is None:
        return whole
    known = whole.table("games")
    if isinstance(games, pl.Expr):
        chosen = known.filter(games)
    else:
        listed = games.lazy().select(pl.col("game").cast(known.collect_schema()["game"]))
        chosen = known.join(listed, on="game", how="semi")
    return Selection(whole.run, chosen.select("game").collect().lazy())
