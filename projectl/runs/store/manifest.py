"""`run.json`: what a run is, and which shards it has."""

import json
from datetime import UTC, datetime
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError, plain_problems
from projectl.model.rules import Rules
from projectl.model.setup import Setup, set_up
from projectl.model.storage import check_format, read_bytes

FORMAT = 2
MANIFEST = "run.json"


class RunError(ProjectLError):
    """A run that cannot be made, opened or carried on."""


class Shard(BaseModel):
    """Some consecutive games: one file in each table's folder."""

    first: int = Field(ge=0)
    games: int = Field(ge=1)
    bytes: dict[str, int] = {}
    crc32: dict[str, int] = {}

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.games)

    def file(self, table: str) -> str:
        return f"{table}/{self.first:010d}.parquet"


class GameCount(BaseModel):
    games: int = 0
    planned: int = Field(ge=0)


class Manifest(BaseModel):
    format: int = FORMAT
    source: Literal["simulated", "playtests", "scores"] = "simulated"
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    progress: GameCount
    players: tuple[int, ...] = Field(min_length=1)
    bots: tuple[str, ...]
    python_bots: bool = False
    bots_fingerprint: str = ""
    # For each seat, the file in `bots/` that holds its bot, if it needs one.
    bot_ids: tuple[Annotated[str, Field(pattern=r"^([0-9a-f]{12})?$")], ...] = ()
    seed: int = 0
    bot_seed: int = 0
    first_deal: int = 0
    repeats: int = Field(1, ge=1)
    rotate: bool = False
    unofficial: bool = False
    notes: tuple[str, ...] = ()  # what an import left out or had to assume
    stored_rules: dict[str, Any] = Field(alias="rules")
    stored_deck: dict[str, Any] = Field(alias="deck")
    stand_ins: dict[str, Any] | None = None
    shards: list[Shard] = []

    @classmethod
    def of(cls, setup: Setup, planned: int, **fields: Any) -> "Manifest":
        stand_ins = _stand_ins(setup)
        return cls(
            progress=GameCount(planned=planned),
            rules=setup.rules.to_dict(),
            deck=setup.deck.to_dict(),
            stand_ins=stand_ins.to_dict() if stand_ins.cards else None,
            unofficial=setup.unofficial,
            **{"players": (setup.players,), **fields},
        )

    @cached_property
    def rules(self) -> Rules:
        return Rules(**self.stored_rules)

    @cached_property
    def deck(self) -> Deck:
        """The run's deck, with its stand-ins added if this release would use other ones."""
        deck = Deck.from_dict(self.stored_deck)
        if self.stand_ins is None:
            return deck
        then = Deck.from_dict(self.stand_ins)
        now = _stand_ins(set_up(self.players[0], self.rules, deck))
        return deck if then == now else deck.add(*then)

    @property
    def games(self) -> int:
        return self.progress.games

    @property
    def planned(self) -> int:
        return self.progress.planned

    @property
    def bytes(self) -> int:
        return sum(size for shard in self.shards for size in shard.bytes.values())

    @property
    def games_per_deal(self) -> int:
        return self.repeats * (len(self.bots) if self.rotate else 1)

    def add(self, shard: Shard) -> None:
        """List the next shard, or a repair of an earlier one."""
        if shard.first == self.games:
            self.shards.append(shard)
            self.progress.games = shard.numbers.stop
        else:
            self.shards = [shard if old.first == shard.first else old for old in self.shards]

    def to_text(self) -> str:
        return self.model_dump_json(by_alias=True, indent=1) + "\n"


def _stand_ins(setup: Setup) -> Deck:
    return Deck(card for card in setup.cards if card.design_id not in setup.deck)


def read_manifest(folder: str | PathLike[str]) -> Manifest:
    path = Path(folder) / MANIFEST
    try:
        stored = json.loads(read_bytes(path))
    except (FileNotFoundError, NotADirectoryError):
        cause = f"it has no {MANIFEST}" if Path(folder).exists() else "there is no such folder"
        inside = sorted(found.parent for found in Path(folder).glob(f"*/{MANIFEST}"))
        hint = f" It holds runs, such as {inside[0]}." if inside else ""
        raise RunError(f"{folder} is not a run: {cause}.{hint}") from None
    except OSError as error:
        raise RunError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise RunError(f"{path} is damaged: it is not JSON.") from None
    try:
        check_format(path, stored.get("format") if isinstance(stored, dict) else None, FORMAT)
    except ProjectLError as error:
        raise RunError(str(error)) from None
    try:
        manifest = Manifest.model_validate(stored)
        set_up(manifest.players[0], manifest.rules, manifest.deck)
    except ValidationError as error:
        field, cause = plain_problems(error)[0]
        raise RunError(f"{path} is damaged: {field}: {cause}.") from None
    except (ProjectLError, KeyError, TypeError) as error:
        raise RunError(f"{path} is damaged: {error}") from None
    starts = [0, *(shard.numbers.stop for shard in manifest.shards)]
    if starts != [*(shard.first for shard in manifest.shards), manifest.games]:
        raise RunError(f"{path} is damaged: its shards do not add up to {manifest.games} games.")
    return manifest
