"""Running a course of learning on several threads, with the same result for any number of them.

Each update is made of a fixed number of lessons. Their gradients are added in order, and only
with operations that IEEE 754 defines to the last bit.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from typing import Any

import numpy as np

from projectl.bots.config import BOT_CONFIG, BotConfig, Method
from projectl.bots.driver import extras_if_needed
from projectl.bots.networks.learnt import FIRST_CARD, FIRST_VALUE, Networks, flat, floats_for
from projectl.bots.pool import prepared, scratch_for
from projectl.bots.scratch import WEIGHTS, Weights, aligned
from projectl.bots.training.self_play import practise
from projectl.bots.training.trajectories import LESSON, TRAJECTORIES, Seating
from projectl.jobs.cores import usable_cores
from projectl.jobs.progress import Progress
from projectl.kernel.chance import key_of
from projectl.kernel.state import new
from projectl.model.errors import ProjectLError
from projectl.model.setup import Setup

LESSONS_PER_UPDATE = 8
# A printed two-player game takes a little less than this. A longer game uses up more of a budget.
WORK_PER_GAME = 240
WARM_UP = 10  # updates


class LearningStopped(ProjectLError):
    """Learning was stopped before it was done, so there is no bot."""


@dataclass(frozen=True)
class Course:
    """How much is learnt, and how. Rates fall steadily to nothing."""

    games: int
    seating: Seating = Seating.SELF_PLAY
    games_per_lesson: int = 3  # many small updates teach far more than a few large ones
    policy_rate: float = 0.002
    value_rate: float = 0.0003  # any faster, and it swings where scores are high
    card_rate: float = 0.004
    temperature: float = 0.06
    whims: float = 0.4
    whim_weight: float = 0.3
    win_worth: float = 6.0
    policy_fade: float = 0.25
    value_fade: float = 0.25


def _quick() -> BotConfig:
    config = new(BOT_CONFIG)
    config.method = Method.QUICK
    return config


@dataclass
class Trainer:
    """Lessons are spread over `setups`. Cards get terms of their own only if there is just one."""

    networks: Networks
    setups: Sequence[Setup]
    seed: object = 0
    config: BotConfig = field(default_factory=_quick)
    rival: BotConfig = field(default_factory=_quick)
    rival_networks: Networks | None = None  # by default the learner's own, as they change
    workers: int | None = None
    stop: threading.Event | None = None
    on_update: Callable[[Any], None] | None = None  # is given the lessons that were played

    def __post_init__(self) -> None:
        self.played = self._updates = 0
        self._weights = self._loaded(self.networks)
        self.plan = self.networks.plan  # a learner leaves it aside while it practises
        self._rival_weights = self._weights
        if self.rival_networks is not None:
            self._rival_weights = self._loaded(self.rival_networks)
        self._by_card = len(self.setups) == 1 and not self.config.blind
        self._size = floats_for(self.setups[0]) if self._by_card else FIRST_CARD
        self._extras = extras_if_needed([self.rival])
        self._gradients = aligned(WEIGHTS, LESSONS_PER_UPDATE)
        self._lessons = aligned(LESSON, LESSONS_PER_UPDATE)
        self._spare_notes: SimpleQueue[Any] = SimpleQueue()

    def result(self) -> Networks:
        learnt = Networks.of(self._weights, self.setups[0] if self._by_card else None)
        return replace(learnt, plan=self.plan)

    def go_back_to(self, networks: Networks) -> None:
        floats = flat(self._weights)[0]
        floats[:] = 0
        networks.fill(floats, self.setups[0])

    def follow(self, course: Course, progress: Progress | None = None) -> None:
        adam, done = Adam(flat(self._weights)[0, : self._size], self._rates(course)), 0
        self.result().fill(flat(self._weights)[0], self.setups[0])  # the plan may be new
        with self.threads() as each:
            while done < course.games:
                self.heed_stop()
                self._set_lessons(course, course.games - done)
                gradient, *others = each(self._take_lesson, range(LESSONS_PER_UPDATE))
                for other in others:
                    gradient += other
                adam.update(gradient, min(1, 1.3 * (1 - done / course.games)))
                played = int(self._lessons["played"].sum())
                done += max(played, int(self._lessons["work"].sum()) // WORK_PER_GAME)
                self.played, self._updates = self.played + played, self._updates + 1
                if self.on_update:
                    self.on_update(self._lessons)
                if progress:
                    progress(min(done, course.games), course.games)

    def heed_stop(self) -> None:
        if self.stop and self.stop.is_set():
            raise LearningStopped("Learning was stopped.")

    @contextmanager
    def threads(self) -> Iterator[Callable[..., Any]]:
        """Gives a `map` that uses the workers."""
        workers = min(self.workers or usable_cores(), LESSONS_PER_UPDATE)
        for _ in range(workers - self._spare_notes.qsize()):
            self._spare_notes.put(aligned(TRAJECTORIES))
        with ThreadPoolExecutor(workers, "projectl-trainer") as pool:
            yield map if workers == 1 else pool.map

    def _loaded(self, networks: Networks) -> Weights:
        weights = aligned(WEIGHTS)
        networks.fill(flat(weights)[0], self.setups[0])
        return weights

    def _rates(self, course: Course) -> Any:
        rates = np.full(self._size, course.card_rate, np.float32)
        rates[:FIRST_VALUE], rates[FIRST_VALUE:FIRST_CARD] = course.policy_rate, course.value_rate
        return rates

    def _set_lessons(self, course: Course, games_left: int) -> None:
        lessons = self._lessons
        lessons.view(np.uint8)[:] = 0
        for name in vars(course).keys() & set(LESSON.names or ()):
            lessons[name] = getattr(course, name)
        numbers = range(LESSONS_PER_UPDATE)
        lessons["games"] = min(course.games_per_lesson, -(-games_left // LESSONS_PER_UPDATE))
        lessons["most_work"] = lessons["games"] * WORK_PER_GAME
        lessons["key"] = [key_of(("lesson", self.seed, self._updates, n)) for n in numbers]

    def _take_lesson(self, number: int) -> Any:
        lesson, gradient = self._lessons[number], flat(self._gradients)[number, : self._size]
        setup = self.setups[lesson["key"] % len(self.setups)]
        rules, _ = prepared(setup)
        gradient[:] = 0
        notes = self._spare_notes.get()
        try:
            with scratch_for(setup) as scratch:
                learner = self._weights[0], self.config
                rival = self._rival_weights[0], self.rival
                sums = self._gradients[number]
                practise(scratch.base, notes, rules, lesson, *learner, *rival, sums, self._extras)
        finally:
            self._spare_notes.put(notes)
        return gradient


class Adam:
    """Kingma and Ba's optimiser. It changes `weights` in place."""

    MEAN_DECAY, SQUARE_DECAY, FLOOR = 0.9, 0.995, 0.03

    def __init__(self, weights: Any, rates: Any) -> None:
        self._weights, self._rates, self._updates = weights, rates, 0
        self._mean, self._square, self._step = np.zeros((3, len(weights)), np.float32)
        self._mean_bias = self._square_bias = 1.0

    def update(self, gradient: Any, pace: float) -> None:
        mean, square, step = self._mean, self._square, self._step
        self._updates += 1
        self._mean_bias *= self.MEAN_DECAY
        self._square_bias *= self.SQUARE_DECAY
        mean *= self.MEAN_DECAY
        mean += gradient * np.float32(1 - self.MEAN_DECAY)
        square *= self.SQUARE_DECAY
        square += gradient * gradient * np.float32(1 - self.SQUARE_DECAY)
        if self._updates % 64 == 0:  # or unused weights' averages decay to slow, subnormal numbers
            mean[np.abs(mean) < 1e-20] = square[square < 1e-20] = 0
        np.sqrt(square * np.float32(1 / (1 - self._square_bias)), out=step)
        step += np.float32(self.FLOOR)
        np.divide(mean, step, out=step)
        step *= self._rates
        step *= np.float32(pace * min(1, self._updates / WARM_UP) / (1 - self._mean_bias))
        self._weights -= step
