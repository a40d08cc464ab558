"""The changes that the tuner may make, and which to try next."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from projectl.model.designs import Design
from projectl.model.knobs import Knob
from projectl.model.rules import switch_text
from projectl.model.setup import set_up

# A place among each knob's values.
Candidate = tuple[int, ...]

_ASKS = 12
_FIRST_STEPS = 6  # until this many are tried, the smallest change is the best guess
_OFF_TARGET = 1_000  # more than the size of any change


@dataclass(frozen=True)
class _Dial:
    name: str
    values: list[str]
    home: int
    ordered: bool

    def size(self, place: int) -> float:
        """Touching one more setting always weighs more than moving one further."""
        steps = abs(place - self.home) if self.ordered else 1
        return 0.0 if place == self.home else 1 + min(steps, 100) / 1000


def _dial(design: Design, knob: Knob, players: int) -> _Dial:
    present = design.setting(knob.name)[1]
    if knob.name == "black_cards":
        present = set_up(players, design.rules, design.deck).count("black")
    values = list(dict.fromkeys([switch_text(present), *knob.values]))
    ordered = all(value.lstrip("-").replace(".", "").isdigit() for value in values)
    values = sorted(values, key=float) if ordered else values
    return _Dial(knob.name, values, values.index(switch_text(present)), ordered)


class Space:
    """Proposes candidates: the obvious ones first, then Optuna's, then the smallest left.

    Once one is on target, only smaller changes are proposed.
    """

    def __init__(self, design: Design, knobs: Sequence[Knob], players: int, seed: int) -> None:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self._dials = [_dial(design, knob, players) for knob in knobs]
        self.home: Candidate = tuple(dial.home for dial in self._dials)
        self._misses: dict[Candidate, float] = {}
        self._flagged: dict[Candidate, Mapping[str, str]] = {}
        self._ranges = {
            dial.name: optuna.distributions.IntDistribution(0, len(dial.values) - 1)
            for dial in self._dials
        }
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=6)
        self._study = optuna.create_study(sampler=sampler)

    def settings(self, candidate: Candidate) -> dict[str, str]:
        moved = zip(self._dials, candidate, strict=True)
        return {dial.name: dial.values[place] for dial, place in moved if place != dial.home}

    def size(self, candidate: Candidate) -> float:
        return round(sum(map(_Dial.size, self._dials, candidate)), 6)

    @property
    def best(self) -> Candidate | None:
        """The smallest change that is on target."""
        on_target = [candidate for candidate, miss in self._misses.items() if not miss]
        return min(on_target, key=self.size, default=None)

    @property
    def nearest(self) -> Candidate:
        return min(self._misses, key=lambda one: (self._misses[one], self.size(one)))

    def record(self, candidate: Candidate, miss: float, flagged: Mapping[str, str]) -> None:
        """Recording a candidate again overrules what was known."""
        import optuna

        self._misses[candidate], self._flagged[candidate] = miss, flagged
        trial = optuna.trial.create_trial(
            params=dict(zip(self._ranges, candidate, strict=True)),
            distributions=dict(self._ranges),
            value=self.size(candidate) + (_OFF_TARGET + 100 * miss if miss else 0),
        )
        self._study.add_trial(trial)

    def propose(self) -> Candidate | None:
        """None when nothing is left that could improve on `best`."""
        best = self.best
        limit = math.inf if best is None else self.size(best)
        smallest = next((one for one in self._by_size(limit) if one not in self._misses), None)
        if smallest is None:
            return None
        for candidates in (self._obvious(best), self._optunas()):
            for candidate in candidates:
                if candidate not in self._misses and self.size(candidate) < limit:
                    return candidate
        return smallest

    def _obvious(self, best: Candidate | None) -> Iterator[Candidate]:
        """Take back part of a change that works; with none, push flagged cards, or go small."""
        if best is None:
            for start in (next(reversed(self._misses)), self.nearest):
                yield tuple(map(_pushed, self._dials, start, [self._flagged[start]] * len(start)))
            yield from islice(self._by_size(math.inf), _FIRST_STEPS)
            return
        for number, (dial, place) in enumerate(zip(self._dials, best, strict=True)):
            for nearer in (dial.home, place + (place < dial.home) - (place > dial.home)):
                yield _moved(best, number, nearer)

    def _optunas(self) -> Iterator[Candidate]:
        from optuna.trial import TrialState

        for _ in range(_ASKS):
            trial = self._study.ask(dict(self._ranges))
            # Its result comes through `record`, like any other candidate's.
            self._study.tell(trial, state=TrialState.FAIL)
            yield tuple(trial.params[name] for name in self._ranges)

    def _by_size(self, limit: float) -> Iterator[Candidate]:
        queue, seen = [(0.0, self.home)], {self.home}
        while queue and queue[0][0] < limit:
            _, candidate = heapq.heappop(queue)
            yield candidate
            for number, dial in enumerate(self._dials):
                for place in (candidate[number] - 1, candidate[number] + 1):
                    other = _moved(candidate, number, place)
                    if 0 <= place < len(dial.values) and other not in seen:
                        seen.add(other)
                        heapq.heappush(queue, (self.size(other), other))


def _pushed(dial: _Dial, place: int, flagged: Mapping[str, str]) -> int:
    card, _, part = dial.name.partition(".")
    if part != "points" or card not in flagged:
        return place
    step = -1 if flagged[card] in ("strong", "trap") else 1
    return min(max(place + step, 0), len(dial.values) - 1)


def _moved(candidate: Candidate, number: int, place: int) -> Candidate:
    return (*candidate[:number], place, *candidate[number + 1 :])
