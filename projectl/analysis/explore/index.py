"""The few facts that filters need, as small arrays, in blocks of games.

Scanning the tables of a million games for each click takes over a second, and holding them takes
more memory than a viewer has. So the blocks are kept as files in the run's `.index` folder, which
every viewer maps into memory one at a time. They are made once, and can always be made again.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from math import inf
from pathlib import Path
from tokenize import TokenError
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from filelock import FileLock

from projectl.analysis.explore.filters import GAME_RANGES, PLAYER_RANGES, Range
from projectl.model.errors import ProjectLError
from projectl.model.storage import replacing
from projectl.runs.store.manifest import read_manifest

if TYPE_CHECKING:
    from projectl.runs import Run

FORMAT = 3
FOLDER = ".index"
SHORT = "-short"  # marks the last block of a finished run, which extending the run outdates
BLOCK_GAMES = 50_000
MOST_CHOICES = 40
PART_GAMES = 10_000
BLOCK_BITS = 32_000_000  # of card facts; a large deck gets shorter blocks
OF_GAMES = ("players", "winner", "cut_short", "tied", "minutes", *GAME_RANGES)
OF_SEATS = ("win", *PLAYER_RANGES)
LABELLED = ("bot", "opening")
# What makes a game notable, and the share of games that lie below its bound.
EXTREMES = {"comebacks": ("comeback", 0.9), "closest": ("margin", 0.1), "longest": ("rounds", 0.9)}


class Block:
    """`block[name]` has a figure per game, or per seat and game. NaN stands for none.

    A labelled column holds places in `block[f"{name}s"]`. The games of `seen` and `dealt` (by
    card), and of `finished` and `unfinished` (by card and seat), are packed as bits. Where a
    game is not `ordered`, its turn order was not logged, and its players are in any order.
    """

    def __init__(self, games: range, record: np.ndarray) -> None:
        self.games, self._record = games, record

    def __getitem__(self, name: str) -> np.ndarray:
        return self._record[name][0]


class GameIndex:
    def __init__(self, run: "Run") -> None:
        self.run = run
        self.cards: list[str] = run.cards["card"].to_list()
        self.seats = max(run.players)
        size = min(BLOCK_GAMES, BLOCK_BITS // (len(self.cards) * (2 * self.seats + 2)))
        self._size = size = max(size // run.games_per_deal, 1) * run.games_per_deal
        self._spans = [range(at, min(at + size, len(run))) for at in range(0, len(run), size)]
        self._held: dict[range, np.ndarray] = {}
        self._verified = False

    @property
    def missing(self) -> list[range]:
        """The blocks that have yet to be made."""
        return [span for span in self._spans if not self._has(span)]

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """Every bot and every opening in the run."""
        return {
            name: sorted({label for block in self for label in block[f"{name}s"].tolist()})
            for name in LABELLED
        }

    @cached_property
    def extremes(self) -> dict[str, tuple[str, Range]]:
        """For each kind of notable game, the range that holds the most notable tenth, with ties.

        The first block sets the bounds, so that they stay as they are when a run grows.
        """
        block, found = next(iter(self), None), {}
        for kind, (name, share) in EXTREMES.items():
            values = block[name][block["cut_short"] == 0] if block else np.empty(0)
            values = values[values > 0 if kind == "comebacks" else ~np.isnan(values)]
            bound = float(np.quantile(values, share, method="nearest")) if len(values) else 1.0
            found[kind] = name, Range(None, bound) if share < 0.5 else Range(bound, None)
        return found

    @cached_property
    def logged_choices(self) -> list[str]:
        """Such as `version=2`, for each of a play log's own columns that has a few values."""
        values = {column: self.run._values(column) for column in self.run.extras}
        few = {column: found for column, found in values.items() if len(found) <= MOST_CHOICES}
        return [f"{column}={value}" for column, found in few.items() for value in found]

    def logged(self, setting: str) -> np.ndarray:
        """True for each seat and game that a play log gave a value, such as `version=2`."""
        column, _, value = (part.strip().lower() for part in setting.partition("="))
        rows = self.run._logged(column).with_columns(place=pl.int_range(pl.len()).over("game"))
        rows = rows.filter(pl.col("value") == value)
        grid = np.zeros(
            (self.seats if self.run.extras[column] == "seats" else 1, len(self.run)), bool
        )
        grid[rows["place"].to_numpy(), rows["game"].to_numpy()] = True
        return grid

    def build(
        self,
        progress: Callable[[int, int], None] | None = None,
        stop: threading.Event | None = None,
    ) -> bool:
        """Make the missing blocks now instead of on first use. False if it was stopped."""
        for span in self._spans:
            if stop and stop.is_set():
                return False
            if not self._has(span):
                self._make(span)
            if progress:
                progress(span.stop, len(self.run))
        return True

    def __iter__(self) -> Iterator[Block]:
        for span in self._spans:
            record = self._read(span)
            yield Block(span, self._make(span) if record is None else record)

    def _has(self, span: range) -> bool:
        return span in self._held or (span in self._files and self._files[span].exists())

    def _read(self, span: range) -> np.ndarray | None:
        if span not in self._held and span in self._files:
            with suppress(OSError, ValueError, EOFError, SyntaxError, TokenError):
                return np.asarray(np.load(self._files[span], mmap_mode="r"))
        return self._held.get(span)

    @cached_property
    def _files(self) -> dict[range, Path]:
        """Named after the shards behind them, so that they outlive the extending of a run."""
        if not self.run.path or len(self.run) < self._size:
            return {}
        shards, files = read_manifest(self.run.path).shards, {}
        whole = len(self.run) // self._size
        for span in self._spans if self.run.finished else self._spans[:whole]:
            sums = [s.crc32 for s in shards if s.first < span.stop and s.numbers.stop > span.start]
            key = hashlib.sha256(repr((FORMAT, span, sums)).encode()).hexdigest()[:16]
            files[span] = self.run.path / FOLDER / f"{key}{SHORT * (len(span) < self._size)}.npy"
        return files

    def _make(self, span: range) -> np.ndarray:
        """Viewers who arrive together take turns, so that each block is made only once."""
        path = self._files.get(span)
        with ExitStack() as turn:
            if path:
                with suppress(OSError):  # a read-only run is held in memory instead
                    path.parent.mkdir(exist_ok=True)
                    turn.enter_context(FileLock(path.with_name(".lock"), timeout=60))
            if (record := self._read(span)) is not None:
                return record
            self.run.verify(changed_after=inf if self._verified else -1)
            self._verified = True
            record = _as_record(self._of_games(span) | self._of_seats(span) | self._of_cards(span))
            if path:
                for outdated in path.parent.glob(f"*{SHORT}.npy") if SHORT in path.name else ():
                    with suppress(OSError):
                        outdated.unlink()
                with suppress(OSError, ProjectLError):
                    with replacing(path) as scratch, scratch.open("wb") as file:
                        np.save(file, record)
                    return record
            return self._held.setdefault(span, record)

    def _of_games(self, span: range) -> dict[str, np.ndarray]:
        games = self.run.table("games", span).select(pl.col(OF_GAMES).cast(pl.Float32)).collect()
        return {column.name: _narrowed(column.to_numpy()) for column in games}

    def _of_seats(self, span: range) -> dict[str, np.ndarray]:
        seats = self.run.table("seats", span).select("game", "seat", *OF_SEATS, *LABELLED).collect()
        any_order = pl.coalesce("seat", pl.int_range(pl.len()).over("game"))
        seat = (seats.select(any_order) if seats["seat"].has_nulls() else seats)["seat"]
        places = seat.to_numpy(), seats["game"].to_numpy() - span.start
        arrays = {"ordered": np.ones(len(span), bool)}
        arrays["ordered"][places[1][seats["seat"].is_null().to_numpy()]] = False
        for name in (*OF_SEATS, *LABELLED):
            column = seats[name]
            if name in LABELLED:
                labels = column.drop_nulls().unique().sort()
                arrays[f"{name}s"] = np.array(labels.to_list(), str)
                column = column.cast(pl.Enum(labels)).to_physical()
            grid = np.full((self.seats, len(span)), np.nan, np.float32)
            grid[places] = column.cast(pl.Float32).to_numpy()
            arrays[name] = _narrowed(grid)
        return arrays

    def _of_cards(self, span: range) -> dict[str, np.ndarray]:
        fates = ("finished", "unfinished")
        bits = np.zeros((len(self.cards), 2 + 2 * self.seats, (len(span) + 7) // 8), np.uint8)
        second = (pl.col("fate") == fates[1]).cast(pl.Int32)
        # A part at a time: the allocator is slow to give back what Polars has once needed.
        for start in span[::PART_GAMES]:
            part = range(start, min(start + PART_GAMES, span.stop))
            rows = self.run.table("puzzles", part).drop_nulls("card")
            card, game, dealt, plane = (
                column.to_numpy()
                for column in rows.select(
                    pl.col("card").to_physical(),
                    pl.col("game") - span.start,
                    pl.col("how").eq_missing("opening").cast(pl.Int32),
                    (pl.col("taker") + 2 + self.seats * second).fill_null(0),
                ).collect()
            )
            for planes in (0, dealt, plane):
                place = np.ravel_multi_index((card, planes, game >> 3), bits.shape)
                np.bitwise_or.at(bits.reshape(-1), place, (128 >> (game & 7)).astype(np.uint8))
        by_seat = dict(zip(fates, np.split(bits[:, 2:], 2, 1), strict=True))
        return {"seen": bits[:, 0], "dealt": bits[:, 1], **by_seat}


def _narrowed(values: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        narrow = values.astype(np.int16)
    return narrow if np.array_equal(narrow, values) else values


def _as_record(arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    """All in one array, since that can be mapped from a file and an archive cannot."""
    fields = [(name, array.dtype, array.shape) for name, array in arrays.items()]
    record = np.zeros(1, np.dtype(fields, align=True))
    for name, array in arrays.items():
        record[name][0] = array
    return record
