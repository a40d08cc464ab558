"""From games' kernel steps to Polars tables with readable values."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from projectl.game.game import Game
from projectl.game.moves import KINDS
from projectl.kernel.chance import key_of
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.phrases import phrasebook_of
from projectl.kernel.state import MAX_POSITIONS, STATE, UNKNOWN, new
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES
from projectl.runs.recording.recorder import record_deals, record_game
from projectl.runs.recording.rows import BLANK, GAME_LOG, MISSING, OPENING_BITS
from projectl.runs.store.schema import ACTION_COUNTS, CARD, COLUMNS, TABLES, Maybe, schema_of

OPENING_WORDS = ("take white", "draw white", *KINDS[2:], "take black", "draw black")
REVEALS_PER_STEP = 3  # at most, over a game: a Take, then the solo opponent's two


class Recording:
    """The rows of some games that share a set-up. Record them, then ask for `tables`."""

    def __init__(self, setup: Setup, steps: Any, games: int, firings: int) -> None:
        self._setup, self._steps = setup, steps
        self._tally = new(GAME_LOG)
        self._tally["blank_puzzle"] = BLANK["puzzles"][0]
        # Room for the most that could be needed: pages that stay untouched cost no memory.
        reveals = REVEALS_PER_STEP * len(steps) + MAX_POSITIONS * games
        self._rows = (
            np.repeat(BLANK["games"], games),
            np.tile(BLANK["seats"], (games, setup.players)),
            np.empty(reveals, BLANK["puzzles"].dtype),
            np.empty(len(steps), BLANK["actions"].dtype),
            np.empty(len(steps) + setup.players * games, BLANK["rounds"].dtype),
            np.tile(BLANK["pieces"], (games, len(SHAPES))),
            np.empty(firings, BLANK["abilities"].dtype),
        )

    @classmethod
    def of_deals(cls, setup: Setup, seed: int, deals: Any, steps: Any, ends: Any) -> "Recording":
        """Games as `play_batch` returns them."""
        dealing = (new(STATE), compile_rules(setup), key_of(seed), deals)
        record = partial(record_deals, *dealing, steps, ends, np.empty(0, np.int16))
        return cls._made_by(record, setup, steps, len(ends))

    @classmethod
    def of_games(cls, games: Sequence[Game]) -> "Recording":
        """Finished games that started from the usual lay-out."""
        setup = games[0].setup
        records = [
            np.array([step for played in game.history for step in played.steps], np.int32)
            for game in games
        ]

        def record(log: Any, rows: Any) -> None:
            for game, steps in zip(games, records, strict=True):
                cards = [card for order in game.deal.reshuffles for card in order]
                numbers = [setup.card_numbers[card] if card else UNKNOWN for card in cards]
                reshuffles, table = np.array(numbers, np.int16), game.at(0)._table
                record_game(table, compile_rules(setup), steps, reshuffles, log, rows)

        return cls._made_by(record, setup, np.concatenate(records), len(games))

    @classmethod
    def _made_by(
        cls, record: Callable[[Any, Any], None], setup: Setup, steps: Any, games: int
    ) -> "Recording":
        """Abilities seldom fire more often than steps are taken. If they did, record again."""
        firings = len(steps) * setup.has_abilities
        while True:
            self = cls(setup, steps, games, firings)
            record(self._tally, self._rows)
            if self._tally["n_abilities"] <= firings:
                return self
            firings = int(self._tally["n_abilities"])

    def tables(
        self, names: Sequence[str], numbers: Any, deals: Any, bots: Sequence[str], lineups: Any
    ) -> dict[str, pl.DataFrame]:
        """Game `i` gets `numbers[i]` and `deals[i]`; `lineups[i, seat]` indexes `bots`."""
        tables = {}
        for name in names:
            rows = self._filled(name)
            game = rows["game"].copy()
            columns = {"game": numbers[game], **self._worked_out(name, rows, bots, lineups)}
            if "deal" in COLUMNS[name]:
                columns |= {"deal": deals[game], "players": np.full_like(game, self._setup.players)}
            tables[name] = self._frame(name, rows, columns)
        return tables

    def _filled(self, name: str) -> Any:
        rows = self._rows[TABLES.index(name)]
        if name == "pieces":
            return rows[:, : sum(self._setup.rules.stock_of(s) > 0 for s in SHAPES)].ravel()
        return rows.ravel() if name in ("games", "seats") else rows[: self._tally[f"n_{name}"]]

    def _worked_out(self, name: str, rows: Any, bots: Sequence[str], lineups: Any) -> Any:
        """The columns that are not simply a field of the raw rows."""
        if name == "games":
            won = rows["winner"] != MISSING
            entrants = np.where(won, lineups[np.arange(len(rows)), rows["winner"] * won], -1)
            nothing = pl.Series().extend_constant(None, len(rows))
            winners = _labelled(entrants, bots, pl.String)
            return {"winner_bot": winners, "minutes": nothing, "name": nothing}
        if name == "seats":
            openings, which = np.unique(rows["opening_counts"], return_inverse=True)
            return {
                "bot": _labelled(lineups.ravel(), bots, pl.String),
                "entrant": lineups.ravel(),
                "opening": _labelled(which, list(map(_opening, openings.tolist())), pl.String),
                **{count: rows["action_counts"][:, kind] for count, kind in ACTION_COUNTS.items()},
            }
        if name == "puzzles":
            copies = [int(card.id.partition(".")[2] or 0) or None for card in self._setup.cards]
            return {"copy": _labelled(rows["card"], copies, pl.Int32)}
        if name == "abilities":
            clauses = [phrase.text for phrase in phrasebook_of(self._setup).phrases]
            return {"clause": _labelled(rows["phrase"], clauses, pl.String)}
        if name == "actions":
            action = pl.Series(np.repeat(np.arange(len(rows), dtype=np.int32), rows["n_codes"]))
            steps = pl.DataFrame({"action": action.set_sorted(), "codes": self._steps})
            return {"codes": steps.group_by("action", maintain_order=True).agg("codes")["codes"]}
        return {}

    def _frame(self, name: str, rows: Any, columns: dict[str, Any]) -> pl.DataFrame:
        typed = []
        for column, kind in schema_of(name, self._setup.cards).items():
            declared, values = COLUMNS[name][column], pl.col(column)
            if column not in columns:
                columns[column] = np.ascontiguousarray(rows[column])
                if declared is CARD:
                    ids = [card.design_id for card in self._setup.cards]
                    columns[column] = _labelled(columns[column], ids, kind)
                elif isinstance(kind, pl.Enum):
                    columns[column] = _labelled(columns[column], kind.categories.to_list(), kind)
                elif isinstance(declared, Maybe):
                    known = values.is_not_nan() if kind.is_float() else values != MISSING
                    values = pl.when(known).then(values)
            typed.append(values.cast(kind))
        return pl.DataFrame(columns).select(typed)


def as_parquet(frames: Mapping[str, pl.DataFrame]) -> dict[str, bytes]:
    files = {}
    for name, frame in frames.items():
        buffer = io.BytesIO()
        frame.write_parquet(buffer, compression="zstd", compression_level=1)
        files[name] = buffer.getvalue()
    return files


def _labelled(numbers: Any, labels: Sequence[Any], kind: Any) -> pl.Series:
    """The label of each number, and null for -1."""
    return pl.Series([None, *labels], dtype=kind).gather((numbers + 1).astype(np.uint32))


def _opening(counts: int) -> str:
    words = [
        word
        for label, word in enumerate(OPENING_WORDS)
        for _ in range(counts >> OPENING_BITS * label & (1 << OPENING_BITS) - 1)
    ]
    return ", ".join(sorted(words, key=lambda word: KINDS.index(word.split()[0])))
