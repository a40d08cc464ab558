"""The tuner's course: screen changes, confirm the best, and say no more than the games showed."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from projectl.analysis.experiments.finals import Change, Finals, distance, offset, offsets
from projectl.analysis.experiments.space import Candidate, Space, dials_of
from projectl.analysis.experiments.trials import Trial, Trials
from projectl.analysis.experiments.tune_result import (
    BEFORE,
    CASUAL,
    FRESH,
    SEARCH,
    STRONGER,
    Outcome,
    Tuning,
)
from projectl.analysis.learning import FIRST_BOT
from projectl.runs.simulation.plan import OneBot
from projectl.text.words import listed

CONFIRMATIONS = 3  # each on deals of its own; many more would let a fluke through
_FRESH_DEALS = 10**9
_EARLY_LOOKS = (10, 3)  # a change that clearly misses on such a part of the games gets no more
_FEWEST_AT_A_LOOK = 500
_AT_FIRST = 2  # trainings: the fewest that show a spread. Only a winner needs more.
FINALISTS = 3  # and then one more at each count, if no one rule suits them all
_WELL_INSIDE = 0.5
_CLEARLY_NEARER = 0.5  # what rules by count must gain over one rule, if they too are off target
_UNCLEAR_MISS = 0.001


class Budget(NamedTuple):
    games: int
    trials: int
    stronger: OneBot
    stronger_games: int
    casual: OneBot | None


class Search:
    def __init__(self, trials: Trials, vary: list[str], budget: Budget) -> None:
        self.trials, self.vary, self.budget = trials, vary, budget
        self.counts = [lineup.players for lineup in trials.lineups]
        self.space = Space([], trials.lineups[0].seed)
        self.before: Trial | None = None
        self.provisional = False
        self.changes: list[Change] = []
        self._finals: Finals | None = None
        self._publish: Callable[[Tuning], object] = lambda _: None

    def run(self, on_update: Callable[[Tuning], object] | None) -> Tuning:
        self._publish = on_update or self._publish
        self._measure_start()
        for attempt in range(1, CONFIRMATIONS + 1):
            while len(self.changes) < self.budget.trials and (candidate := self.space.propose()):
                self._screen(candidate)
            if (change := self._next_to_confirm()) is None:
                break
            if self._confirm(change, attempt * _FRESH_DEALS):
                return self._finish("confirmed", change)
        tried = [change for change in self.changes if FRESH in change.stages]
        for change in tried:
            if STRONGER in change.stages:
                return self._finish("unconfirmed", change)
        nearest = min(tried, key=lambda one: (one.latest.has("missed"), one.latest.miss))
        return self._finish("unreachable" if nearest.latest.has("missed") else "unclear", nearest)

    def _measure_start(self) -> None:
        trials, games = self.trials, self.budget.games
        if trials.lineups[0].learns:
            self.before = trials.measure({}, min(games, 4_000), FIRST_BOT)
            self.provisional = True
            self._publish(self.result("searching"))
        self.before, self.provisional = trials.measure({}, games, trainings=_AT_FIRST), False
        trials.watched = list(dict.fromkeys(c for one in self.before.checks for c in one.cards))
        flagged = [card for card in trials.watched if card in trials.design.deck]
        figures = [figure for check in self.before.checks for figure in check.figures]
        lead = sum(offset(figure) for figure in figures if figure["name"] == "seat_0_win")
        dials = dials_of(trials.design, self.vary, self.counts, flagged, lead >= 0)
        self.space = Space(dials, trials.lineups[0].seed)
        self.changes.append(Change({}, [], self.space.home))
        self._note(self.changes[0], SEARCH, self.before)

    def _screen(self, candidate: Candidate) -> None:
        settings = self.space.settings(candidate)
        looks = [] if self.trials.targets.no_flagged else _EARLY_LOOKS
        few = [self.budget.games // part for part in looks]
        for games in [*(n for n in few if n >= _FEWEST_AT_A_LOOK), self.budget.games]:
            trial = self.trials.measure(settings, games, screening=True)
            if trial.has("missed"):
                break
        self.changes.append(Change(settings, self.space.wording(candidate), candidate))
        self._note(self.changes[-1], SEARCH, trial)

    def _next_to_confirm(self) -> Change | None:
        """One rule for all counts; else one that differs by count; else, once, the nearest."""
        if self.space.best is None and self._finals is None:
            self._finals = Finals(self.trials, self.changes, self.budget.games)
            for _ in range(FINALISTS):
                if self.space.best is None and (played := self._finals.play_next(self.counts)):
                    self._note(played[0], SEARCH, played[1])
        if (best := self.space.best) is not None or self._finals is None:
            return next(change for change in self.changes if change.candidate == best)
        if (mixed := self._by_count(self._finals)) is not None:
            return mixed
        tried = any(FRESH in change.stages for change in self.changes)
        return None if tried else self._finals.nearest

    def _by_count(self, finals: Finals) -> Change | None:
        """The fewest changes that between them suit every count, if that beats any one rule."""
        if len(self.counts) < 2 or any(change.candidate is None for change in self.changes):
            return None
        suits: dict[Change, set[int]] = defaultdict(set)
        for players in self.counts:
            if min(finals.distances(players).values()) > _WELL_INSIDE:
                finals.play_next([players])
            distances = finals.distances(players)
            for change, how_far in distances.items():
                if how_far <= max(min(distances.values()), _WELL_INSIDE):
                    suits[change].add(players)
        furthest = max(min(finals.distances(players).values()) for players in self.counts)
        if furthest > max(distance(finals.nearest.latest) - _CLEARLY_NEARER, 1):
            return None
        mixed, left, parts = Change({}, [], None), set(self.counts), []
        while left:
            change = max(suits, key=lambda one: (len(suits[one] & left), -len(one.settings)))
            parts.append((sorted(suits[change] & left), change))
            left -= suits[change]
        if len(parts) == 1:
            return None  # that change has had its turn
        for counts, change in sorted(parts, key=lambda part: part[0]):
            mixed.settings |= {f"{k}@{n}": v for k, v in change.settings.items() for n in counts}
            among = listed(map(str, counts), "or")
            mixed.wording += [f"With {among} players: {' '.join(change.wording)}"] * bool(
                change.wording
            )
        if any(change.settings and not change.wording for _, change in parts):
            mixed.wording = []
        self._note(mixed, SEARCH, self.trials.measure(mixed.settings, self.budget.games))
        self.changes.append(mixed)
        return mixed

    def _confirm(self, change: Change, deal: int) -> bool:
        trials, games = self.trials, 2 * self.budget.games
        fresh = trials.measure(change.settings, games, None, deal, trainings=trials.trainings)
        if fresh.has("unclear") and not fresh.miss:
            self._note(change, FRESH, fresh)
            unclear = {check.players for check in fresh.checks if check.status == "unclear"}
            closer = trials.measure(
                change.settings,
                3 * games,
                first_deal=deal + games,
                trainings=2 * trials.trainings,
                counts=unclear,
            )
            fresh = fresh.amended(closer)
        self._note(change, FRESH, fresh)
        if fresh.has("missed") or fresh.has("unclear"):
            return False
        few = max(self.budget.stronger_games // len(self.counts), 1)
        stronger = trials.measure(change.settings, few, self.budget.stronger, deal)
        self._note(change, STRONGER, stronger)
        # Its few games can contradict a change, but an unclear answer must not sink it.
        return not stronger.has("missed")

    def _note(self, change: Change, stage: str, trial: Trial) -> None:
        change.stages[stage] = trial
        _record(self.space, change.candidate, trial, stage)
        self._publish(self.result("searching"))

    def _finish(self, outcome: Outcome, change: Change) -> Tuning:
        trials, (games, *_, casual) = self.trials, self.budget
        if casual:
            change.stages[CASUAL] = trials.measure(change.settings, games, casual, _FRESH_DEALS)
        result = self.result(outcome, change)
        if not change.latest.checks[0].figures:  # it cannot be played
            return result
        lineups = [replace(lineup, design=result.design) for lineup in trials.lineups]
        warnings = [warning for lineup in lineups for warning in lineup.warnings("this design")]
        example = trials.bench.example(trials.bench.trained(lineups[0]))
        return replace(result, warnings=list(dict.fromkeys(warnings)), example=example)

    def result(self, outcome: Outcome, chosen: Change | None = None) -> Tuning:
        start, usual = self.trials.design, self.trials.lineups[0]
        chosen = chosen or min(
            self.changes, key=lambda one: one.latest.miss, default=Change({}, [], None)
        )
        stages = {BEFORE: self.before} if self.before else {}
        stages |= {k: v for k, v in chosen.stages.items() if chosen.settings or k != SEARCH}
        tuned = start.changed(chosen.settings, "tuned")
        all_tried = outcome not in ("searching", "stopped") and self.space.propose() is None
        all_missed = all(change.latest.has("missed") for change in self.changes)
        return Tuning(
            outcome,
            tuned,
            tuned.changes_from(start),
            [
                {"stage": stage, "bots": trial.bots, "games": sum(trial.games.values())}
                | asdict(check)
                for stage, trial in stages.items()
                for check in trial.checks
            ],
            [self._summary(change) for change in self.changes],
            self.space.names,
            all_tried and (all_missed or outcome != "unreachable"),
            usual.setup.unofficial,
            start=start,
            players=self.counts,
            wording=chosen.wording,
            provisional=self.provisional,
            trainings=self.trials.trainings * usual.learns,
            one_rule=self._nearest_rule(chosen),
        )

    def _nearest_rule(self, chosen: Change) -> str:
        if chosen.candidate is not None or self._finals is None:
            return ""
        nearest = self._finals.nearest
        worst = max(nearest.latest.checks, key=lambda check: check.miss)
        told = " ".join(nearest.wording) or "; ".join(self._summary(nearest)["changes"])
        return (
            f"No one rule that was tried suits every count. The nearest ("
            f"{told.removesuffix('.') or 'no change'}) gives {worst.reading} with "
            f"{worst.players} players."
        )

    def _summary(self, change: Change) -> dict[str, Any]:
        missed = [check for check in change.stages[SEARCH].checks if check.miss]
        several = len(self.counts) > 1
        return {
            "changes": [f"{name}={value}" for name, value in change.settings.items()],
            "wording": change.wording,
            "missed": [f"{c.players} players: " * several + c.reading for c in missed],
        }


def _record(space: Space, candidate: Candidate | None, trial: Trial, stage: str = SEARCH) -> None:
    checks = [c for c in trial.checks if stage != STRONGER or c.status == "missed"]
    miss = sum(check.miss for check in checks)
    miss += _UNCLEAR_MISS * (stage == FRESH and trial.has("unclear"))
    if candidate is not None:
        flagged = {card: how for check in checks for card, how in check.cards.items()}
        space.record(candidate, miss, flagged, offsets(trial))
