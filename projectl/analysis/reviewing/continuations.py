"""What if another move had been played? Bots finish the game many times from each position."""

import threading
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from projectl.analysis.reviewing.hints import suited
from projectl.analysis.reviewing.plans import holds_unnamed_puzzle
from projectl.analysis.stats.intervals import mean_by
from projectl.bots.judge import play_on
from projectl.bots.player import Bot, Function, adapt
from projectl.bots.training.trainer import LearningStopped
from projectl.game.game import Game
from projectl.game.moves import Move
from projectl.jobs.progress import shows_progress
from projectl.model.errors import ProjectLError

MAX_GAMES = 1_000_000

AnyBot = str | Function | Bot


@shows_progress("games")
def what_if(
    game: Game,
    *lines: Move | str | Sequence[Move | str],
    bots: AnyBot | Sequence[AnyBot] | None = None,
    games: int = 2000,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    stop: threading.Event | None = None,
) -> pl.DataFrame:
    """How the game ends after each line: a move, several moves, or none.

    A line's own moves turn up the game's real cards; those still unseen after it are dealt afresh
    in each of `games` continuations. A row is a line and a seat, with `win`, `score` and `change`
    (in `win`, from the first line), each with its interval. After `stop` there are no rows.
    The default bot is the review's judge, which has learnt the game's design.
    """
    if not 2 <= games <= MAX_GAMES:
        raise ProjectLError(f"What if plays from 2 to {MAX_GAMES:,} continuations, not {games}.")
    listed = [name.strip() for name in bots.split(",")] if isinstance(bots, str) else bots
    named = listed if isinstance(listed, Sequence) else [listed or suited(game.setup)]
    positions = [_after(game, line) for line in lines or [()]]
    try:
        players = [adapt(name, game.setup, 0, None, progress or False, stop) for name in named]
    except LearningStopped:
        return pl.DataFrame()
    parts, wins = [], []
    for index, position in enumerate(positions):

        def advance(done: int, _: int, earlier: int = index * games) -> None:
            if progress:
                progress(earlier + done, games * len(positions))

        outcomes = play_on(position, players, games, seed, advance, stop)
        if stop and stop.is_set():
            return pl.DataFrame()
        wins.append(outcomes.wins)
        moves = position.moves[len(game.history) :]
        ends = {
            "seat": np.tile(np.arange(game.players), games),
            "win": outcomes.wins.ravel(),
            "score": outcomes.scores.ravel(),
            "change": (outcomes.wins - wins[0]).ravel(),
        }
        parts.append(
            _estimates(pl.DataFrame(ends)).select(
                pl.lit("; ".join(map(str, moves))).alias("line"),
                pl.all(),
                games=pl.lit(games),
                bots=pl.lit(",".join(player.name for player in players)),
            )
        )
    return pl.concat(parts)


def _after(game: Game, line: Move | str | Sequence[Move | str]) -> Game:
    position = game.copy()
    for move in [line] if isinstance(line, Move | str) else line:
        position.play(move)
    if holds_unnamed_puzzle(position):
        raise ProjectLError("A card that was drawn blind has no name, so nobody can play on.")
    return position


def _estimates(ends: pl.DataFrame) -> pl.DataFrame:
    found = ends.select("seat").unique(maintain_order=True)
    for name, prefix in (("win", ""), ("score", "score_"), ("change", "change_")):
        means = mean_by(ends, name, "seat", cluster=None, share=name == "win")
        found = found.with_columns(
            **{name: means["mean"], f"{prefix}low": means["low"], f"{prefix}high": means["high"]}
        )
    return found
