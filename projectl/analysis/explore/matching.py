"""Which games and players of a run pass some filters."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from projectl.analysis.explore.filters import RANGES, Filters
from projectl.analysis.explore.index import LABELLED, Block, GameIndex
from projectl.analysis.selection import Selection
from projectl.model.errors import ProjectLError, suggestion


class Match:
    """One block under the filters. A chart leaves out its own filter, to show the rest too."""

    def __init__(self, index: GameIndex, block: Block, filters: Filters) -> None:
        self.block, self._index, self._fate = block, index, filters.fate
        self._seats = np.arange(index.seats, dtype=np.float32)[:, None]
        self._seated = self._seats < block["players"]
        self._tests = {
            name: self._test(name, value)
            for name, value in filters.active.items()
            if name != "fate"
        }

    def players(self, *without: str) -> np.ndarray:
        """True for each seat and game that passes every filter but those named."""
        passing = self._seated.copy()
        for name, test in self._tests.items():
            if name not in without:
                passing &= test
        return passing

    def _test(self, name: str, value: Any) -> Any:
        block = self.block
        if name in RANGES:
            return value.holds(block[name])
        if name in LABELLED:
            labels = block[f"{name}s"].tolist()
            return block[name] == (labels.index(value) if value in labels else -1)
        match name, value:
            case "seat", _:
                return (self._seats == value) & block["ordered"]
            case "logged", _:
                return self._index.logged(value)[:, block.games.start : block.games.stop]
            case "endless", _:
                stopped = self._index.run.table("abilities", block.games).filter("endless")
                return np.isin(block.games, stopped.select("game").collect()["game"]) == value
            case "result", _:
                return block["win"] > 0 if value == "won" else block["win"] == 0
            case "card", _:
                bits = np.bitwise_and.reduce([self._card_bits(card) for card in value])
                return np.unpackbits(bits, axis=-1, count=len(block.games)).view(bool)
            case "notable", "stalled":
                return block["cut_short"] == 1
            case "notable", _:
                measure, extreme = self._index.extremes[value]
                return extreme.holds(block[measure]) & (block["cut_short"] == 0)
        return block[name] == value

    def _card_bits(self, card: str) -> np.ndarray:
        block, number = self.block, self._index.cards.index(card)
        if self._fate not in ("taken", "left"):
            return block[self._fate][number]
        taken = block["finished"][number] | block["unfinished"][number]
        if self._fate == "taken":
            return taken
        return block["seen"][number] & ~np.bitwise_or.reduce(taken)


def check_cards(index: GameIndex, filters: Filters) -> None:
    for card in filters.card:
        if card not in index.cards:
            raise ProjectLError(f"This run has no card {card[:40]}.{suggestion(card, index.cards)}")


def matches(index: GameIndex, filters: Filters) -> Iterator[Match]:
    check_cards(index, filters)
    return (Match(index, block, filters) for block in index)


def selection(index: GameIndex, filters: Filters) -> Selection:
    index.run.verify(changed_after=np.inf)  # names a file that has gone since the run was opened
    if not filters.active:
        return Selection(index.run)
    numbers = [
        (np.flatnonzero(match.players().any(axis=0)) + match.block.games.start).astype(np.int32)
        for match in matches(index, filters)
    ]
    chosen = np.concatenate([np.empty(0, np.int32), *numbers])
    return Selection(index.run, pl.LazyFrame({"game": chosen}))
