"""The changes that the tuner may make, and which to try next."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from projectl.analysis.experiments.printable import PrintableRule, catch_up_rules, turn_order_rules
from projectl.model.cards import MAX_POINTS, Card
from projectl.model.designs import Design
from projectl.model.knobs import Knob, knob_of
from projectl.model.rules import switch_text
from projectl.model.setup import set_up

# A place among each knob's values.
Candidate = tuple[int, ...]

_ASKS = 12
_MOST_DRAWBACK = 4
_LEEWAY = 0.5  # for the noise in a sum of first looks
_FIRST_STEPS = 6  # until this many are tried, the smallest change is the best guess
_OFF_TARGET = 1_000  # more than the size of any change


@dataclass(frozen=True)
class Dial:
    name: str
    options: list[PrintableRule]  # what each place does; `home` does nothing
    home: int
    ordered: bool
    printable: bool = False

    def size(self, place: int) -> float:
        """Touching one more setting always weighs more than moving one further."""
        steps = abs(place - self.home) if self.ordered else 1
        return 0.0 if place == self.home else 1 + min(steps, 100) / 1000


def dials_of(
    design: Design,
    vary: Sequence[str],
    counts: Sequence[int],
    flagged: Sequence[str] = (),
    first_is_ahead: bool = True,
) -> list[Dial]:
    """What `tune`'s argument `vary` allows."""
    groups = {
        "cards": [_points_of(design.deck[card]) for card in flagged],
        "seat_bonus": [f"seat_bonus.{seat}" for seat in range(1, max(counts))],
    }
    printable = {
        "turn_order": turn_order_rules(design.rules, max(counts), first_is_ahead),
        "catch_up": catch_up_rules(design.rules),
    }
    texts, dials = [], {}
    for entry in vary:
        word = entry.strip().lower()
        for name, rules in printable.get(word, {}).items():
            dials[name] = Dial(name, [PrintableRule("", {}), *rules], 0, False, printable=True)
        texts += [] if word in printable else groups.get(word, [entry])
    # Values that were spelled out win over a group's.
    texts.sort(key=lambda text: "=" in text and text in vary)
    for knob in (knob_of(design, text) for text in texts):
        dials[knob.name] = _dial(design, knob, counts)
    return list(dials.values())


def _points_of(card: Card) -> str:
    """An ability can be worth more than all of a card's points, so those may go below zero."""
    if not card.sentence and card.points >= 0:
        return f"{card.id}.points"
    lowest = max(min(card.points, 0) - _MOST_DRAWBACK, -MAX_POINTS)
    return f"{card.id}.points={lowest}..{lowest + _MOST_DRAWBACK + 9}"


def _dial(design: Design, knob: Knob, counts: Sequence[int]) -> Dial:
    present = design.setting(knob.name)[1]
    if knob.name == "black_cards" and len(counts) == 1:
        present = set_up(counts[0], design.rules, design.deck).count("black")
    values = list(dict.fromkeys([switch_text(present), *knob.values]))
    ordered = all(value.lstrip("-").replace(".", "").isdigit() for value in values)
    values = sorted(values, key=float) if ordered else values
    options = [PrintableRule("", {knob.name: value}) for value in values]
    return Dial(knob.name, options, values.index(switch_text(present)), ordered)


class Space:
    """Proposes candidates: the obvious ones first, then Optuna's, then the smallest left.

    Once one is on target, only smaller changes are proposed.
    """

    def __init__(self, dials: Sequence[Dial], seed: int) -> None:
        import optuna  # slow to load

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self.dials, self.names = dials, [dial.name for dial in dials]
        self.home: Candidate = tuple(dial.home for dial in self.dials)
        self._misses: dict[Candidate, float] = {}
        self._flagged: dict[Candidate, Mapping[str, str]] = {}
        self._offsets: dict[Candidate, np.ndarray] = {}
        self._ranges = {
            dial.name: optuna.distributions.IntDistribution(0, len(dial.options) - 1)
            for dial in self.dials
        }
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=6)
        self._study = optuna.create_study(sampler=sampler)

    def _options(self, candidate: Candidate) -> list[PrintableRule]:
        moved = zip(self.dials, candidate, strict=True)
        return [dial.options[place] for dial, place in moved if place != dial.home]

    def settings(self, candidate: Candidate) -> dict[str, str]:
        settings: dict[str, str] = {}
        for name, value in (
            pair for one in self._options(candidate) for pair in one.settings.items()
        ):
            if name == "house_rules" and name in settings:  # clauses add up
                value = "; ".join(dict.fromkeys(f"{settings[name]}; {value}".split("; ")))
            settings[name] = value
        return settings

    def wording(self, candidate: Candidate) -> list[str]:
        """As a rulebook would print it; empty unless every part of it has such words."""
        lines = [option.wording for option in self._options(candidate)]
        return lines if all(lines) else []

    def size(self, candidate: Candidate) -> float:
        return round(sum(map(Dial.size, self.dials, candidate)), 6)

    @property
    def best(self) -> Candidate | None:
        """The smallest change that is on target."""
        on_target = [candidate for candidate, miss in self._misses.items() if not miss]
        return min(on_target, key=lambda one: (self.size(one), self._worst(one)), default=None)

    @property
    def nearest(self) -> Candidate:
        return min(self._misses, key=lambda one: (self._misses[one], self.size(one)))

    def _worst(self, candidate: Candidate) -> float:
        return float(np.abs(self._offsets[candidate]).max(initial=0))

    def record(
        self,
        candidate: Candidate,
        miss: float,
        flagged: Mapping[str, str],
        offsets: Sequence[float] = (),
    ) -> None:
        """`offsets` places each figure from −1 to 1 across its target. The latest record counts."""
        import optuna

        self._misses[candidate], self._flagged[candidate] = miss, flagged
        self._offsets[candidate] = np.array(offsets)
        trial = optuna.trial.create_trial(
            params=dict(zip(self._ranges, candidate, strict=True)),
            distributions=dict(self._ranges),
            value=self.size(candidate) + (_OFF_TARGET + 100 * miss if miss else 0),
        )
        self._study.add_trial(trial)

    def propose(self) -> Candidate | None:
        """None when nothing is left that could improve on `best`."""
        best = self.best
        if best != self.home:  # printable rules are all of a size, so each gets its trial
            for single in self._singles():
                if single not in self._misses:
                    return single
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
                yield tuple(map(_pushed, self.dials, start, [self._flagged[start]] * len(start)))
            yield from self._promising_sums()
            yield from islice(self._by_size(math.inf), _FIRST_STEPS)
            return
        for number, (dial, place) in enumerate(zip(self.dials, best, strict=True)):
            for nearer in (dial.home, place + (place < dial.home) - (place > dial.home)):
                yield _moved(best, number, nearer)

    def _singles(self) -> Iterator[Candidate]:
        """Each printable rule by itself, the likeliest of every subject first."""
        dials = [(number, dial) for number, dial in enumerate(self.dials) if dial.printable]
        for place in range(1, max((len(dial.options) for _, dial in dials), default=0)):
            yield from (
                _moved(self.home, n, place) for n, dial in dials if place < len(dial.options)
            )

    def _promising_sums(self) -> list[Candidate]:
        """Two changes at once, if adding up what each did alone beats everything so far."""
        home = self._offsets[self.home]
        moves = {
            (number, place): offsets - home
            for candidate, offsets in self._offsets.items()
            if 1 <= self.size(candidate) < 2 and offsets.shape == home.shape
            for number, place in enumerate(candidate)
            if place != self.home[number]
        }
        expected = {
            _moved(_moved(self.home, *one), *other): np.abs(home + moves[one] + moves[other])
            for one, other in combinations(moves, 2)
            if one[0] != other[0]
        }
        worst = {candidate: offsets.max(initial=0) for candidate, offsets in expected.items()}
        to_beat = self._worst(self.nearest) + _LEEWAY
        if all(dial.printable for dial in self.dials):
            to_beat = math.inf  # such rules have no order, so Optuna could only guess
        return sorted((one for one in worst if worst[one] < to_beat), key=worst.__getitem__)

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
            for number, dial in enumerate(self.dials):
                for place in (candidate[number] - 1, candidate[number] + 1):
                    other = _moved(candidate, number, place)
                    if 0 <= place < len(dial.options) and other not in seen:
                        seen.add(other)
                        heapq.heappush(queue, (self.size(other), other))


def _pushed(dial: Dial, place: int, flagged: Mapping[str, str]) -> int:
    card, _, part = dial.name.partition(".")
    if part != "points" or card not in flagged:
        return place
    step = -1 if flagged[card] in ("strong", "trap") else 1
    return min(max(place + step, 0), len(dial.options) - 1)


def _moved(candidate: Candidate, number: int, place: int) -> Candidate:
    return (*candidate[:number], place, *candidate[number + 1 :])
