"""Some of a run's games, for any measure to take in place of the run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from projectl.model.errors import ProjectLError
from projectl.runs import Run, open_run
from projectl.runs.store.tables import Tables

BATCH_GAMES = 40_000


@dataclass(frozen=True)
class Selection(Tables):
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
        numbers, per_deal = self._extent(), self.run.games_per_deal
        if not numbers:
            return [self]
        size = max(BATCH_GAMES // per_deal, 1) * per_deal
        starts = range(numbers.start // per_deal * per_deal, numbers.stop, size)
        return [replace(self, span=range(start, start + size)) for start in starts]

    def _extent(self) -> range:
        if self.chosen is None and self.span is None:
            return self.run._numbers
        game = pl.col("game")
        first, last = self.table("games").select(game.min(), last=game.max()).collect().row(0)
        return range(0) if first is None else range(first, last + 1)


Games = Run | Selection


def select(run: Games, games: pl.Expr | pl.LazyFrame | pl.DataFrame | None = None) -> Selection:
    """The games that pass a filter on `run.games`, or that a frame lists in its `game` column.

    Choosing games by how they went (their winner, say) spoils the measures of cause and effect.
    """
    if isinstance(run, str | PathLike):
        run = open_run(run)
    if not hasattr(run, "table"):
        hint = " For a study, use report(study)." * hasattr(run, "plan")
        raise ProjectLError(
            f"A run is needed, such as simulate(1000) or open_run(folder), not {run!r:.60}.{hint}"
        )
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


def named_runs(runs: Sequence[Any] | Mapping[str, Any]) -> dict[str, Any]:
    """By the names given, or else by their folders', or else by their place in the list."""
    if not runs:
        raise ProjectLError("At least one run is needed.")
    if isinstance(runs, Mapping):
        return {str(name): run for name, run in runs.items()}
    paths = [run if isinstance(run, str | PathLike) else getattr(run, "path", None) for run in runs]
    names = [Path(path).name if path else f"run {n}" for n, path in enumerate(paths, 1)]
    if len(set(names)) < len(names):
        names = [f"{name} ({n})" for n, name in enumerate(names, 1)]
    return dict(zip(names, runs, strict=True))


def of_runs(measure: Callable[..., pl.DataFrame]) -> Callable[..., pl.DataFrame]:
    """Let a measure take a list or dict of runs too, and give one table with a column `run`."""

    @wraps(measure)
    def measuring(run: Any, *arguments: Any, **named: Any) -> pl.DataFrame:
        if not isinstance(run, list | tuple | Mapping):
            return measure(run, *arguments, **named)
        runs = named_runs(run)
        tables = [
            measure(one, *arguments, **named).select(pl.lit(name).alias("run"), pl.all())
            for name, one in runs.items()
        ]
        return pl.concat(tables, how="diagonal_relaxed").cast({"run": pl.Enum(list(runs))})

    return measuring
