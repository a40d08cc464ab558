"""One side of a comparison: a stored run or a design being played, handed over deal by deal."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import polars as pl

from projectl.analysis.measures.card_effects import surprise_in
from projectl.analysis.measures.measure import Measure, per_deal
from projectl.analysis.selection import Selection
from projectl.model.designs import Design
from projectl.runs import Run, stream

CHUNK_DEALS = 20_000


class Side:
    def __init__(
        self, design: Design, parts: Generator[Selection, None, None], planned: int
    ) -> None:
        self.design, self.planned = design, planned
        self.first: Selection | None = None
        self.done = False
        self.reach = -1  # the last deal that has come in
        self._parts = parts
        self._waiting: list[pl.DataFrame] = []
        self._surprise = pl.lit(0.0)

    @classmethod
    def stored(cls, run: Run, games: range, design: Design | None = None) -> "Side":
        size = CHUNK_DEALS * run.games_per_deal
        spans = (range(start, min(start + size, games.stop)) for start in games[::size])
        parts = (Selection(run, span=span) for span in spans)
        return cls(design or design_of_run(run), parts, len(games))

    @classmethod
    def played(cls, design: Design, games: int, cards: bool, **options: Any) -> "Side":
        tables = ["games", "seats", "actions", *["puzzles"] * cards]
        parts = stream(games, rules=design.rules, deck=design.deck, tables=tables, **options)
        return cls(design, _selections(parts), games)

    def pull(self, metrics: Sequence[Measure]) -> None:
        """Wait for the next games."""
        part = next(self._parts, None)
        if part is None:
            self.done = True
            return
        if self.first is None:
            self.first = part
            if any(metric.card for metric in metrics):
                self._surprise = surprise_in(part)
        self._waiting.append(per_deal(part, metrics, self._surprise))
        self.reach = self._waiting[-1]["deal"][-1]

    def take(self, last_deal: int, metrics: int) -> np.ndarray:
        """Hand over the waiting deals up to `last_deal`, as `DealSums` takes them."""
        if not self._waiting:
            return np.zeros((0, metrics, 2))
        waiting = pl.concat(self._waiting)
        self._waiting = [waiting.filter(pl.col("deal") > last_deal)]
        taken = waiting.filter(pl.col("deal") <= last_deal).drop("deal")
        return taken.to_numpy(order="c").reshape(taken.height, metrics, 2)

    def close(self) -> None:
        self._parts.close()


def _selections(parts: Generator[Run, None, None]) -> Generator[Selection, None, None]:
    with closing(parts):
        yield from map(Selection, parts)


def design_of_run(run: Run) -> Design:
    return Design(run.rules, run.deck, name=run.path.name if run.path else "")
