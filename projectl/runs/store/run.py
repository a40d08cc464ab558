"""Reading a run: its tables, and any of its games."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from numbers import Integral
from os import PathLike
from pathlib import Path

import polars as pl

from projectl.game.game import Game
from projectl.model.designs import Design
from projectl.model.setup import set_up
from projectl.runs.store.folder import faults
from projectl.runs.store.manifest import (
    MANIFEST,
    GameCount,
    Manifest,
    RunError,
    Shard,
    read_manifest,
)
from projectl.runs.store.schema import COLUMNS, RECORDS, TABLES, schema_of
from projectl.runs.store.tables import Tables
from projectl.text.shown import Shown
from projectl.text.words import seat_name

FAULTS_NAMED = 6


class Run(Tables, Shown):
    """Some games as lazy tables. Get one from `simulate` or `open_run`."""

    def __init__(self, manifest: Manifest, store: Path | Mapping[str, pl.DataFrame]) -> None:
        self._manifest, self._store = manifest, store
        self.path = store if isinstance(store, Path) else None
        self.source, self.planned = manifest.source, manifest.planned
        self.rules, self.deck, self.unofficial = manifest.rules, manifest.deck, manifest.unofficial
        self.players, self.bots = manifest.players, manifest.bots
        self.seed, self.bot_seed = manifest.seed, manifest.bot_seed
        self.first_deal, self.games_per_deal = manifest.first_deal, manifest.games_per_deal
        self.repeats, self.rotate = manifest.repeats, manifest.rotate
        self.notes = manifest.notes
        self.setup = set_up(self.players[0], self.rules, self.deck)

    @property
    def design(self) -> Design:
        """The rules and deck that were played."""
        return Design(self.rules, self.deck)

    @property
    def finished(self) -> bool:
        return len(self) >= self.planned

    @cached_property
    def cards(self) -> pl.DataFrame:
        """One row per card in play, copies pooled. Joins with the tables on `card`."""
        puzzles = schema_of("puzzles", self.setup.cards)
        faces = pl.DataFrame(
            {
                "card": card.design_id,
                "colour": card.deck,
                **{name: getattr(card, name) for name in ("points", "reward", "size", "shape")},
                "unofficial": card.unofficial,
                "ability": card.ability,
                "text": card.text,
            }
            for card in self.setup.cards
        )
        pooled = faces.group_by(faces.columns, maintain_order=True).len("copies")
        return pooled.cast({"card": puzzles["card"], "colour": puzzles["colour"], "copies": int})

    @cached_property
    def signature(self) -> str:
        """Changes whenever the stored games do."""
        content = self._manifest.model_dump_json(exclude={"progress"})
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    @cached_property
    def extras(self) -> dict[str, str]:
        """The columns that a play log brought along, each with its table: `games` or `seats`."""
        tables = ("games", "seats") * (self.source != "simulated")
        names = {table: self.table(table).collect_schema() for table in tables}
        return {
            name: table for table in tables for name in names[table] if name not in COLUMNS[table]
        }

    def split(self, column: str) -> dict[str, "Run"]:
        """A run for each value of one of the `extras`, as `only` makes it."""
        return {value: self.only(**{column: value}) for value in self._values(column)}

    def only(self, /, **values: object) -> "Run":
        """The games with these `players` or `extras`, as a run in memory, numbered from 0.

        For a column of `seats`, those are the games in which some player has the value.
        """
        games = self.games.select("game").collect()
        for column, value in values.items():
            marked = self._logged(column).filter(pl.col("value") == str(value).strip().lower())
            games = games.join(marked, on="game", how="semi", maintain_order="left")
            if games.is_empty():
                known = ", ".join(self._values(column)[:12])
                raise RunError(f"No game is left with {column} = {value!s:.40}. Values: {known}.")
        number = pl.col("game").replace_strict(games["game"], pl.Series(range(len(games))))
        tables = {}
        for name in (*TABLES, *[RECORDS] * (self.source == "playtests")):
            rows = self.table(name).join(games.lazy(), on="game", how="semi", maintain_order="left")
            schema = rows.collect_schema()
            numbers = {key: number.cast(schema[key]) for key in ("game", "deal") if key in schema}
            tables[name] = rows.with_columns(**numbers).collect()
        said = ", ".join(f"{column} = {value}" for column, value in values.items())
        changes = {
            "progress": GameCount(games=len(games), planned=len(games)),
            "shards": [Shard(first=0, games=len(games))],
            "players": tuple(tables["games"]["players"].unique().sort()),
            "notes": (f"Only the games with {said}.", *self.notes),
        }
        return Run(self._manifest.model_copy(update=changes), tables)

    def _logged(self, column: str) -> pl.DataFrame:
        """An extra column's `text` in each row, and as a `value` to match in any letter case."""
        name = column.strip().lower()
        tables = self.extras | ({"players": "games"} if self.source != "simulated" else {})
        if name not in tables:
            known = ", ".join(self.extras) or "none"
            raise RunError(f"This run has no extra column {column[:40]!r}. It has: {known}.")
        text = pl.col(name).cast(pl.String)
        rows = self.table(tables[name])
        return rows.select("game", raw=name, text=text, value=text.str.to_lowercase()).collect()

    def _values(self, column: str) -> list[str]:
        rows = self._logged(column).drop_nulls().unique("value", keep="first")
        return rows.sort("raw")["text"].to_list()

    def table(self, name: str, games: range | None = None) -> pl.LazyFrame:
        """A table in game order. With `games`, just those, and only their shards are opened."""
        if name not in (*TABLES, RECORDS):
            raise RunError(f"There is no table {name!r}. Tables: {', '.join(TABLES)}.")
        if isinstance(self._store, Path):
            files = [
                self._store / shard.file(name)
                for shard in self._manifest.shards
                if name != "abilities" or name in shard.bytes  # the first release had none
                if games is None
                or max(shard.first, games.start) < min(shard.numbers.stop, games.stop)
            ]
            frame = pl.scan_parquet(files, glob=False) if files else None
        elif self._store and name not in self._store:
            raise RunError(f"This run kept only these tables: {', '.join(self._store)}.")
        else:
            frame = self._store[name].lazy() if self._store else None
        if frame is None:
            return pl.LazyFrame(schema=schema_of(name, self.setup.cards))
        if games is None:
            return frame
        return frame.filter(pl.col("game").is_between(games.start, games.stop, closed="left"))

    def game(self, number: int) -> Game:
        """A game, replayed from its stored actions."""
        if self.source == "scores":
            raise RunError("This run came from a score sheet, so it has no moves to replay.")
        shards = self._manifest.shards
        holding = [s for s in shards if isinstance(number, Integral) and int(number) in s.numbers]
        if not holding:
            has = f"games {shards[0].first} to {shards[-1].numbers[-1]}" if shards else "none yet"
            raise RunError(f"There is no game {number} in this run: it has {has}.")
        if self.path:
            self._refuse(faults(self.path, holding[0]))
        only = range(number, number + 1)
        if self.source == "playtests":
            return Game.from_text(self.table(RECORDS, only).collect()["text"][0])
        seats = self.table("seats", only).select("deal", "bot").collect()
        names = [f"{seat_name(seat)} ({bot})" for seat, bot in enumerate(seats["bot"])]
        game = Game(names, self.rules, self.deck, self.seed, deal=seats["deal"][0])
        actions = self.table("actions", only).select("codes").collect()
        game._play_steps(actions["codes"].explode())
        return game

    def verify(self, changed_after: float = -1) -> None:
        """Check every file against its checksum, or raise an error that names the damaged ones."""
        if path := self.path:
            shards = self._manifest.shards
            self._refuse(
                [fault for shard in shards for fault in faults(path, shard, changed_after)]
            )

    def _refuse(self, found: list[str]) -> None:
        if not found:
            return
        more = f"; and {len(found) - FAULTS_NAMED} more" if len(found) > FAULTS_NAMED else ""
        cure = (
            f"To play those games again, run: projectl simulate --resume --out {self.path}"
            if self.source == "simulated"
            else "Import it again."
        )
        raise RunError(f"In the run {self.path}, {'; '.join(found[:FAULTS_NAMED])}{more}. {cure}")

    @property
    def _numbers(self) -> range:
        """Those of its games. A part of a `stream` does not start from 0."""
        shards = self._manifest.shards
        return range(shards[0].first, shards[-1].numbers.stop) if shards else range(0)

    def __len__(self) -> int:
        return self._manifest.games

    def __bool__(self) -> bool:
        return True  # even with no games yet

    def __repr__(self) -> str:
        count = f"{len(self):,}" + ("" if self.finished else f" of {self.planned:,}")
        where = f" in {self.path}" if self.path else ""
        unofficial = ", unofficial" if self.unofficial else ""
        return f"<Run of {count} games by {', '.join(self.bots)}{where}{unofficial}>"


def open_run(path: str | PathLike[str]) -> Run:
    """The games that a folder holds now, finished or not. A missing or damaged shard is named."""
    folder = Path(path).expanduser()
    run = Run(read_manifest(folder), folder.absolute())
    # Reading every file would slow each page, so sizes vouch for those older than the manifest.
    run.verify(changed_after=(folder / MANIFEST).stat().st_mtime)
    return run
