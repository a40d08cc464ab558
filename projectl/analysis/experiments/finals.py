"""When no change passes its screening, the likeliest are played in full by bots that learn them.

Practice with a change moves a seat's wins by about as much as a tight target allows, and by much
the same for changes to the same settings. So what it did for one finalist helps to choose the next.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from projectl.analysis.experiments.space import Candidate
from projectl.analysis.experiments.trials import Settings, Trial, Trials
from projectl.analysis.experiments.tune_result import FRESH, SEARCH

_CLOSER_LOOK = 3  # a finalist is first screened on such a part of the games
_PER_SETTING = 0.25  # how much nearer a change must come for each further setting that it touches


@dataclass(eq=False)
class Change:
    settings: Settings
    wording: list[str]
    candidate: Candidate | None  # None if it differs by player count
    stages: dict[str, Trial] = field(default_factory=dict)

    @property
    def latest(self) -> Trial:
        return self.stages.get(FRESH) or self.stages[SEARCH]


class Finals:
    """The first of `changes` is the design as it is, which was played in full."""

    def __init__(self, trials: Trials, changes: Sequence[Change], games: int) -> None:
        self.trials, self.games = trials, games
        self.counts = [lineup.players for lineup in trials.lineups]
        self._screened = {change: change.stages[SEARCH] for change in changes}
        self._played = {n: {changes[0]: changes[0].stages[SEARCH]} for n in self.counts}

    def play_next(self, counts: Collection[int]) -> tuple[Change, Trial] | None:
        """Play the change that promises most at these counts, if any is left."""
        closer = self.games // _CLOSER_LOOK
        while waiting := [change for change in self._screened if self._is_new(change, counts)]:
            change = min(waiting, key=lambda one: self._promise(one, counts))
            if max(self._screened[change].games.values()) < closer:
                self._screened[change] = self.trials.measure(
                    change.settings, closer, screening=True
                )
                continue
            trial = self.trials.measure(change.settings, self.games, counts=counts)
            for players in counts:
                self._played[players][change] = trial
            return change, trial
        return None

    def distances(self, players: int) -> dict[Change, float]:
        """Of the finalists that could be a rule for this count alone."""
        played = self._played[players].items()
        return {one: distance(trial.at(players)) for one, trial in played if self._by_count(one)}

    @property
    def nearest(self) -> Change:
        """Of those that were played at every count."""
        played = self._played[self.counts[0]]
        whole = [one for one, trial in played.items() if len(trial.games) == len(self.counts)]
        return min(whole, key=lambda one: distance(played[one]) + _burden(one))

    def _by_count(self, change: Change) -> bool:
        return not any(name.split(".")[0] in self.trials.design.deck for name in change.settings)

    def _is_new(self, change: Change, counts: Collection[int]) -> bool:
        if len(counts) == len(self.counts):
            return change not in self._played[self.counts[0]]
        # Changes that are alike at a count were screened with the very same games there.
        return self._by_count(change) and not any(
            self._screened[change].at(players).checks == self._screened[other].at(players).checks
            for players in counts
            for other in self._played[players]
        )

    def _promise(self, change: Change, counts: Collection[int]) -> float:
        screened = self._screened[change]
        furthest = max(distance(screened.at(n), self._shift(change, n)) for n in counts)
        return furthest + _burden(change)

    def _shift(self, change: Change, players: int) -> Any:
        """What playing in full did to each figure, for finalists that share a setting with it."""
        shifts = [
            np.subtract(offsets(trial.at(players)), offsets(self._screened[other].at(players)))
            for other, trial in self._played[players].items()
            if other.settings.keys() & change.settings.keys() and offsets(trial)
        ]
        return np.mean(shifts, axis=0) if shifts and offsets(self._screened[change]) else 0


def _burden(change: Change) -> float:
    return _PER_SETTING * max(len(change.settings) - 1, 0)


def distance(trial: Trial, shift: Any = 0) -> float:
    """Of the figure that is furthest from the middle of its target. Up to 1 is on target."""
    others = [1 + check.miss for check in trial.checks if check.miss and not check.figures]
    return max([0, *others, *np.abs(np.add(offsets(trial), shift))])


def offsets(trial: Trial) -> list[float]:
    return [offset(figure) for check in trial.checks for figure in check.figures]


def offset(figure: dict[str, Any]) -> float:
    """From −1 at the least that is wanted to 1 at the most."""
    least, most = figure["least"], figure["most"]
    if figure["name"] == "cut_short":
        least = -most  # none at all is the best, and no edge
    return (2 * figure["mean"] - least - most) / (most - least)
