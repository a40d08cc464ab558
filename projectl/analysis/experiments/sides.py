"""One side of a comparison: a stored run or a design being played, handed over deal by deal."""

from collections.abc import Generator, Sequence
from contextlib import closing

import numpy as np
import polars as pl

from projectl.analysis.experiments.endings import never_ends
from projectl.analysis.experiments.playing import share_cut_short
from projectl.analysis.measures.measure import Measure, per_deal, surprise_for
from projectl.analysis.selection import BATCH_GAMES, Selection
from projectl.runs import Run
from projectl.runs.simulation.joining import joined


class Side:
    def __init__(self, parts: Generator[Selection, None, None]) -> None:
        self.first: Selection | None = None
        self.done = False
        self.reach = -1  # the last deal that has come in
        self._parts = parts
        self._waiting: list[pl.DataFrame] = []
        self._surprise = pl.lit(0.0)

    @classmethod
    def stored(cls, run: Run, games: range) -> "Side":
        size = BATCH_GAMES // 2 * run.games_per_deal
        spans = (range(start, min(start + size, games.stop)) for start in games[::size])
        return cls(Selection(run, span=span) for span in spans)

    @classmethod
    def played(cls, parts: Generator[Run, None, None], tables: Sequence[str], least: int) -> "Side":
        """Games are handed over `least` at a time or more, as each measuring has a fixed cost."""
        return cls(_selections(parts, tables, least))

    def pull(self, measures: Sequence[Measure]) -> None:
        """Wait for the next games."""
        part = next(self._parts, None)
        if part is None:
            self.done = True
            return
        if self.first is None:
            self.first, self._surprise = part, surprise_for(part, measures)
        self._waiting.append(per_deal(part, measures, self._surprise).drop("players"))
        if len(self._waiting[-1]):
            self.reach = self._waiting[-1]["deal"][-1]

    def take(self, last_deal: int, measures: int) -> np.ndarray:
        """Hand over the waiting deals up to `last_deal`, as `DealSums` takes them."""
        if not self._waiting:
            return np.zeros((0, measures, 2))
        waiting = pl.concat(self._waiting)
        self._waiting = [waiting.filter(pl.col("deal") > last_deal)]
        taken = waiting.filter(pl.col("deal") <= last_deal).drop("deal")
        return taken.to_numpy(order="c").reshape(taken.height, measures, 2)

    def close(self) -> None:
        self._parts.close()


def _selections(
    parts: Generator[Run, None, None], tables: Sequence[str], least: int
) -> Generator[Selection, None, None]:
    held: list[Run] = []
    with closing(parts):
        for part in parts:
            held.append(part)
            if sum(map(len, held)) >= least or never_ends(share_cut_short(part), len(part)):
                yield Selection(joined(held, tables))
                held = []
    if held:
        yield Selection(joined(held, tables))
