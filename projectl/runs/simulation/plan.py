"""What to simulate: who plays which deal in which seat, and how games are cut into shards."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np

from projectl import bots as bots_module
from projectl.bots import Bot, adapt, bot
from projectl.bots.player import OneBot
from projectl.jobs.progress import ProgressOption
from projectl.model.deck import Deck
from projectl.model.rules import Rules
from projectl.model.setup import Setup, set_up
from projectl.runs.store.manifest import Manifest, RunError

MAX_GAMES = 2_000_000_000
MAX_DEAL = 2**62

SHARD_GAMES = 5_000
SHARD_ACTIONS = 3_000_000  # if every game reached the round limit; this bounds memory
SHARD_WORK = 50_000  # in games of `quick`, as are the next two
BATCH_WORK = 1_000
SMALLEST_SHARD_WORK = 500
FEWEST_SHARDS = 8  # so that a small run still uses several cores
WHOLE_DEALS_UP_TO = 256  # games per deal

Bots = OneBot | Sequence[OneBot]


def bots_from(bots: Bots) -> list[Bot]:
    """From one bot, a list, or names with commas between them."""
    if isinstance(bots, str):
        bots = bots.split(",")
    listed = list(bots) if isinstance(bots, Sequence) else [bots]
    if not listed:
        raise RunError("At least one bot is needed.")
    return [bot(one) for one in listed]


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise RunError(
            f"{name} should be a whole number from {lowest} to {highest:,}, not {value!r:.40}."
        )
    return int(value)


@dataclass(frozen=True)
class Plan:
    """Everything that decides a run's games. Any range of them can be played anywhere."""

    setup: Setup
    bots: tuple[Bot, ...]
    seed: int
    bot_seed: int
    first_deal: int
    repeats: int
    rotate: bool
    fingerprint: str

    @classmethod
    def of(
        cls,
        bots: Bots = "quick",
        rules: Rules | None = None,
        deck: Deck | None = None,
        seed: int = 0,
        players: int | None = None,
        bot_seed: int | None = None,
        first_deal: int = 0,
        repeats: int = 1,
        rotate: bool = False,
    ) -> "Plan":
        seated = bots_from(bots)
        if len(seated) > 1 and players not in (None, len(seated)):
            raise RunError(
                f"{len(seated)} bots are named for {players} seats. "
                "Name one bot for each seat, or one for all."
            )
        setup = set_up(len(seated) if len(seated) > 1 else players, rules, deck)
        return cls(
            setup,
            tuple(seated * (setup.players // len(seated))),
            whole_number("seed", seed, 0, 2**64 - 1),
            whole_number("bot_seed", seed if bot_seed is None else bot_seed, 0, 2**64 - 1),
            whole_number("first_deal", first_deal, 0, MAX_DEAL),
            whole_number("repeats", repeats, 1, MAX_GAMES),
            bool(rotate),
            bots_module.FINGERPRINT,
        )

    def adapted(
        self,
        workers: int | None = None,
        progress: ProgressOption = None,
        stop: threading.Event | None = None,
    ) -> "Plan":
        """The plan once its `adapted` bots have learnt the design."""
        options = self.setup, self.bot_seed, workers, progress, stop
        return replace(self, bots=tuple(adapt(one, *options) for one in self.bots))

    @property
    def bot_ids(self) -> tuple[str, ...]:
        ids = tuple(one.fingerprint if one.needs_a_file else "" for one in self.bots)
        return ids if any(ids) else ()

    @property
    def games_per_deal(self) -> int:
        return self.repeats * (len(self.bots) if self.rotate else 1)

    @property
    def cost(self) -> float:
        """Roughly the time that a game takes, in games of `quick`."""
        return max(sum(one.cost for one in self.bots) / len(self.bots), 1.0)

    @property
    def batch_size(self) -> int:
        """The games between two reports of progress."""
        return ceil(BATCH_WORK / self.cost)

    def deals(self, numbers: Any) -> Any:
        return self.first_deal + numbers // self.games_per_deal

    def lineups(self, numbers: Any) -> Any:
        """Which of `bots` sits in each seat of each game."""
        seats = np.arange(len(self.bots))
        return (seats - numbers[:, None] * self.rotate) % len(seats)

    def shards(self, first: int, end: int) -> Iterator[range]:
        """Cut games into shards: large for quick reading, but small enough to lose in a crash."""
        rules = self.setup.rules
        longest = rules.round_limit * rules.actions_per_turn * self.setup.players
        longest *= 2 if rules.line_clear else 1
        wanted = max((end - first) / FEWEST_SHARDS, SMALLEST_SHARD_WORK / self.cost)
        size = ceil(min(wanted, SHARD_GAMES, SHARD_WORK / self.cost, SHARD_ACTIONS / longest))
        if self.games_per_deal <= WHOLE_DEALS_UP_TO:
            size += -size % self.games_per_deal
        return (range(start, min(start + size, end)) for start in range(first, end, size))

    def manifest(self, planned: int) -> Manifest:
        return Manifest.of(
            self.setup,
            planned,
            bots=tuple(one.name for one in self.bots),
            python_bots=not all(one.compiled for one in self.bots),
            bots_fingerprint=self.fingerprint,
            bot_ids=self.bot_ids,
            seed=self.seed,
            bot_seed=self.bot_seed,
            first_deal=self.first_deal,
            repeats=self.repeats,
            rotate=self.rotate,
        )
