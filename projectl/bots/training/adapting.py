"""What `adapted` learns about a design, and the cache that keeps it."""

import hashlib
import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from platformdirs import user_cache_path

from projectl.bots.networks.learnt import Networks
from projectl.bots.pool import FINGERPRINT
from projectl.bots.saved import SUFFIX, Saved, read_bot, shipped, write_bot
from projectl.bots.spec import Spec, config_of, learning_budget
from projectl.bots.training.scouting import follow_and_scout
from projectl.bots.training.trainer import Course, Trainer
from projectl.bots.training.trajectories import Seating
from projectl.jobs.progress import Progress
from projectl.model.errors import ProjectLError
from projectl.model.setup import Setup
from projectl.model.sources import source_hash

LEARNING_GAMES = 16_000
BUDGET_VARIABLE = "PROJECTL_LEARNING_GAMES"
WATCHED_SHARE = 12  # one game in this many fits the value network to the finished policy
KEPT_IN_MEMORY, KEPT_ON_DISK = 64, 600  # a bot takes about 0.4 MB

_recent: dict[str, Networks] = {}
_locks: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()
_bookkeeping = threading.Lock()


def cache_folder() -> Path:
    return Path(os.environ.get("PROJECTL_CACHE") or user_cache_path("projectl")) / "bots"


def usual_budget() -> int:
    given = os.environ.get(BUDGET_VARIABLE, "").strip()
    return learning_budget(given, BUDGET_VARIABLE) if given else LEARNING_GAMES


@lru_cache(maxsize=256)
def design_key(setup: Setup) -> str:
    """The same for two setups that have the same players, rules, cards and tiles."""
    parts = [setup.rules, *setup.cards, *setup.tiles]
    content = [part.model_dump(mode="json", exclude_defaults=True) for part in parts]
    return hashlib.sha256(json.dumps([setup.players, content]).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Training:
    """Everything that decides what a bot learns."""

    setup: Setup
    learner: Spec
    seed: int

    @classmethod
    def of(cls, spec: Spec, setup: Setup, seed: int) -> "Training":
        """`search` and slips use what `quick` has learnt."""
        games = spec.games or usual_budget()
        learner = Spec("quick", style=spec.style, forbidden=spec.forbidden, blind=spec.blind)
        return cls(setup, replace(learner, adapted=True, games=games), seed)

    @property
    def games(self) -> int:
        assert self.learner.games
        return self.learner.games

    @cached_property
    def plain(self) -> "Training | None":
        """A bot with a style or a ban starts from the plain one, and learns to play against it."""
        if not (self.learner.style or self.learner.forbidden):
            return None
        return replace(self, learner=replace(self.learner, style="", forbidden=frozenset()))

    def games_to_play(self) -> int:
        if self._key in _recent or self._file.is_file():
            return 0
        return self.games // 2 + self.plain.games_to_play() if self.plain else self.games

    def networks(
        self,
        workers: int | None = None,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Networks:
        """From the cache if it has them."""
        with _bookkeeping:
            lock = _locks.setdefault(self._key, threading.Lock())
        with lock:
            networks = _recent.get(self._key) or self._stored()
            if networks is None:
                networks = self._learnt(workers, progress or (lambda done, total: None), stop)
                self._store(networks)
            with _bookkeeping:
                _recent[self._key] = networks
                if len(_recent) > KEPT_IN_MEMORY:
                    del _recent[next(iter(_recent))]
        return networks

    def _learnt(
        self, workers: int | None, progress: Progress, stop: threading.Event | None
    ) -> Networks:
        config, total = config_of(self.learner), max(1, self.games_to_play())
        progress(0, total)

        def leaving(later: int) -> Progress:
            return lambda done, games: progress(max(0, total - later - games + done), total)

        if self.plain:
            start = self.plain.networks(workers, lambda done, _: progress(done, total), stop)
            rival = config_of(self.plain.learner)
            trainer = Trainer(start, [self.setup], self.seed, config, rival, start, workers, stop)
            # It scouts for no plan, which might be to drop its style.
            trainer.follow(Course(self.games // 2, Seating.CHALLENGE), leaving(0))
            # In a challenge the value network learns who is the underdog, which suits no other use.
            networks = trainer.result().with_value_of(start)
        else:
            start, watched = shipped(bool(self.setup.rules.solo)), self.games // WATCHED_SHARE
            trainer = Trainer(start, [self.setup], self.seed, config, config, None, workers, stop)
            follow_and_scout(trainer, Course(self.games - watched), leaving(watched))
            trainer.follow(Course(watched, Seating.WATCH), leaving(0))
            networks = trainer.result()
        return replace(
            networks,
            design=design_key(self.setup),
            games=start.games * bool(self.plain) + trainer.played,
        )

    @cached_property
    def _key(self) -> str:
        parts = design_key(self.setup), self.learner.name, self.seed, FINGERPRINT
        return hashlib.sha256(repr((parts, source_hash(__name__))).encode()).hexdigest()[:24]

    @property
    def _file(self) -> Path:
        return cache_folder() / f"{self._key}{SUFFIX}"

    def _stored(self) -> Networks | None:
        """A damaged file is as good as none."""
        with suppress(ProjectLError):
            networks = read_bot(self._file).networks
            with suppress(OSError):
                os.utime(self._file)
            return networks
        return None

    def _store(self, networks: Networks) -> None:
        """Where nothing can be written, a bot lasts as long as the process."""
        with suppress(OSError, ProjectLError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_bot(self._file, Saved(self.learner, networks))
            kept = sorted(self._file.parent.glob(f"*{SUFFIX}"), key=os.path.getmtime)
            for path in kept[:-KEPT_ON_DISK]:
                path.unlink()
