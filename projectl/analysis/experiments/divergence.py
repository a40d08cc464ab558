"""Deals that two designs played out differently, and the move at which they parted."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from projectl.analysis.selection import Selection
from projectl.game.game import Game

EXAMPLES = 6


@dataclass(frozen=True)
class Divergence:
    """Each pair holds the first design's value and then the second's."""

    deal: int
    step: int  # moves that the two games share
    round: int
    moves: list[str]  # the first that differ; empty if only the scoring did
    scores: list[list[float]]
    records: list[str]  # every move, a line each

    @property
    def parting(self) -> str:
        return " → ".join(self.moves) or "the same moves, scored differently"

    @property
    def results(self) -> str:
        return " → ".join(":".join(f"{score:g}" for score in scores) for scores in self.scores)


def divergences(a: Selection, b: Selection, cards: Sequence[str] = ()) -> list[Divergence]:
    """The shared deals among these games whose winner changed, or else whose length did.

    Those come first in which the takers of the changed `cards` gained or lost as they usually do.
    """
    both = _first_games(a, cards).join(_first_games(b, cards), on="deal", suffix="_b")
    gain = pl.col("takers_win_b") - pl.col("takers_win")
    chosen = (
        both.with_columns(
            upset=pl.col("winner").ne_missing(pl.col("winner_b")),
            typical=gain * gain.sum() > 0,
            swing=(pl.col("lead") - pl.col("lead_b")).abs(),
        )
        .filter(
            pl.col("upset") | (pl.col("swing") > 0) | (pl.col("actions") != pl.col("actions_b"))
        )
        .sort("upset", "typical", "swing", "deal", descending=[True, True, True, False])
        .head(EXAMPLES)
        .select("deal", "game", "game_b")
        .collect()
    )
    return [
        _divergence(deal, a.run.game(one), b.run.game(other)) for deal, one, other in chosen.rows()
    ]


def _first_games(games: Selection, cards: Sequence[str]) -> pl.LazyFrame:
    leads = games.table("seats").filter(seat=0).select("game", lead="margin")
    rows = games.table("games").filter(pl.col("game") == pl.col("game").min().over("deal"))
    rows = rows.select("game", "deal", "winner", "actions").join(leads, on="game")
    if not cards:
        return rows.with_columns(takers_win=0)
    changed = pl.col("card").cast(pl.String).is_in(cards)
    wins = (
        games.table("puzzles").filter(changed).group_by("game").agg(takers_win=pl.sum("taker_win"))
    )
    return rows.join(wins, on="game", how="left").with_columns(pl.col("takers_win").fill_null(0))


def _divergence(deal: int, a: Game, b: Game) -> Divergence:
    moves_a, moves_b = ([*map(str, game.moves), "the game is over"] for game in (a, b))
    pairs = list(zip(moves_a, moves_b, strict=False))
    step = next((step for step, (one, other) in enumerate(pairs) if one != other), len(a.moves))
    return Divergence(
        deal,
        step,
        a.history[min(step, len(a.history) - 1)].round,
        list(pairs[step]) if moves_a != moves_b else [],
        [a.scores, b.scores],
        ["\n".join(moves[:-1]) for moves in (moves_a, moves_b)],
    )
