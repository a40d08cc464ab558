"""One side of a comparison: a stored run or a design being played, handed over deal by deal."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
import polars as pl

from projectl.analysis.experiments.metrics import Metric, per_deal
from projectl.model.designs import Design
from projectl.runs import Run, stream
from projectl.runs.joining import joined

CHUNK_DEALS = 20_000
# A card's effect needs its games all at once, so only this many are kept for it.
EFFECT_GAMES = 50_000

Part = tuple[Run, range | None]


class Side:
    def __init__(self, design: Design, parts: Generator[Part, None, None], planned: int) -> None:
        self.design, self.planned = design, planned
        self.first: Part | None = None
        self.done = False
        self.reach = -1  # the last deal that has come in
        self._parts = parts
        self._waiting: list[pl.DataFrame] = []
        self._kept: list[Run] = []

    @classmethod
    def stored(cls, run: Run, games: range, design: Design | None = None) -> "Side":
        size = CHUNK_DEALS * run.games_per_deal
        parts = ((run, range(start, min(start + size, games.stop))) for start in games[::size])
        return cls(design or design_of_run(run), parts, len(games))

    @classmethod
    def played(cls, design: Design, games: int, cards: bool, **options: Any) -> "Side":
        tables = ["games", "seats", "actions", *["puzzles"] * cards]

        def parts() -> Generator[Part, None, None]:
            rules, deck = design.rules, design.deck
            for part in stream(games, rules=rules, deck=deck, tables=tables, **options):
                if cards and sum(map(len, side._kept)) < EFFECT_GAMES:
                    side._kept.append(joined([part], ["games", "puzzles"]))
                yield part, None

        side = cls(design, parts(), games)
        return side

    def pull(self, metrics: Sequence[Metric]) -> None:
        """Wait for the next games."""
        part = next(self._parts, None)
        if part is None:
            self.done = True
            return
        self.first = self.first or part
        self._waiting.append(per_deal(part[0], metrics, part[1]))
        self.reach = self._waiting[-1]["deal"][-1]

    def take(self, last_deal: int, metrics: int) -> np.ndarray:
        """Hand over the waiting deals up to `last_deal`, as `Tally` takes them."""
        if not self._waiting:
            return np.zeros((0, metrics, 2))
        waiting = pl.concat(self._waiting)
        self._waiting = [waiting.filter(pl.col("deal") > last_deal)]
        taken = waiting.filter(pl.col("deal") <= last_deal).drop("deal")
        return taken.to_numpy(order="c").reshape(taken.height, metrics, 2)

    def run_for_effects(self) -> Run | None:
        if self._kept:
            return joined(self._kept, ["games", "puzzles"])
        return self.first[0] if self.first else None

    def close(self) -> None:
        self._parts.close()


def design_of_run(run: Run) -> Design:
    return Design(run.rules, run.deck, name=run.path.name if run.path else "")
