"""Finding the smallest change that meets some targets, and confirming it."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from os import PathLike
from typing import Any

from projectl.analysis.cards.facts import own_cards
from projectl.analysis.experiments.playing import MAX_HELD_GAMES, counting_on, play_held
from projectl.analysis.experiments.space import Candidate, Space
from projectl.analysis.experiments.targets import TargetCheck, Targets, checks_of
from projectl.analysis.experiments.trial_log import TrialLog
from projectl.analysis.experiments.tune_result import STAGES, Outcome, Tuning
from projectl.jobs.progress import Progress, ProgressOption, reporting
from projectl.model.designs import Design, check_design
from projectl.model.errors import ProjectLError
from projectl.model.knobs import Knob, knob_of
from projectl.runs.simulation.plan import OneBot, Plan, whole_number

MAX_TRIALS = 1_000
CONFIRMATIONS = 4  # each on deals of its own; many more would let a fluke through
_FRESH_DEALS = 10**9
_UNPLAYABLE = 1e6


def tune(
    design: Design,
    targets: Targets,
    vary: str | Sequence[str] = (),
    games: int = 20_000,
    bot: OneBot = "quick",
    *,
    players: int | None = None,
    seed: int = 0,
    trials: int = 40,
    stronger: OneBot = "search:16",
    stronger_games: int = 2_000,
    journal: str | PathLike[str] | None = None,
    workers: int | None = None,
    on_update: Callable[[Tuning], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Tuning:
    """Try up to `trials` changes on the same `games` deals, and confirm the smallest that works.

    `vary` lists what may change, as for `sweep`, and also `"cards"` (the points of flagged cards)
    and `"seat_bonus"`; by default, whatever bears on the targets. The winner must hold on twice
    as many fresh deals, and `stronger` must not contradict it. With a `journal` folder, the same
    call carries on from where it was stopped.
    """
    check_design(design)
    plan = Plan.of(bot, design.rules, design.deck, seed, players)
    strong = Plan.of(stronger, design.rules, design.deck, seed, plan.setup.players)
    if targets.fair_within is not None and plan.setup.players == 1:
        raise ProjectLError("Solo has one seat, so fair seats cannot be a target.")
    if not own_cards(design.deck):
        targets = replace(targets, printed_too=True)
    games = whole_number("games", games, 1, MAX_HELD_GAMES // 2)
    whole_number("stronger_games", stronger_games, 1, MAX_HELD_GAMES)
    whole_number("trials", trials, 1, MAX_TRIALS)
    wanted = [vary] if isinstance(vary, str) else list(vary) or _bearing_on(targets)
    _knobs(design, wanted, plan.setup.players, [])  # refuse mistakes before any game is played
    question = [design.rules.to_dict(), design.deck.to_dict(), asdict(targets), seed]
    question += [plan.setup.players, plan.fingerprint, version("projectl")]
    # A Python bot may have been edited since, so nothing about it is kept.
    kept = journal if all(one.compiled for one in (*plan.bots, *strong.bots)) else None
    with reporting(progress) as report:
        budgets = [(plan, games), (plan, games), (plan, 2 * games), (strong, stronger_games)]
        bench = _Bench(design, targets, budgets, TrialLog(kept, question), workers, stop, report)
        search = _Search(bench, wanted, trials, on_update)
        try:
            return search.run()
        except _Stopped:
            return search.result("stopped")


class _Stopped(Exception):
    pass


@dataclass
class _Bench:
    """Measures a changed design at one of the `STAGES`, unless the journal knows already."""

    design: Design
    targets: Targets
    budgets: list[tuple[Plan, int]]  # who plays how many games at each stage
    journal: TrialLog
    workers: int | None
    stop: threading.Event | None
    report: Progress
    watched: list[str] = field(default_factory=list)
    done: int = 0
    total: int = 0

    def measure(
        self, settings: dict[str, str], stage: int, first_deal: int = 0
    ) -> list[TargetCheck]:
        usual, games = self.budgets[stage]
        bots = [bot.name for bot in usual.bots]
        key = json.dumps([settings, bots, games, first_deal, self.watched], sort_keys=True)
        self.total = max(self.total, self.done + games)
        checks = self.journal.get(key)
        if checks is None:
            checks = self._play(settings, usual, games, first_deal)
            self.journal.put(key, checks)
        self.done += games
        return checks

    def _play(
        self, settings: dict[str, str], usual: Plan, games: int, deal: int
    ) -> list[TargetCheck]:
        try:
            changed = self.design.changed(settings)
            plan = Plan.of(usual.bots, changed.rules, changed.deck, usual.seed, first_deal=deal)
        except ProjectLError as error:
            return [TargetCheck("A playable game", str(error), "missed", _UNPLAYABLE)]
        progress = counting_on(self.report, self.done, self.total)
        run = play_held(plan, games, self.targets.no_flagged, self.workers, self.stop, progress)
        if run is None:
            raise _Stopped
        return checks_of(run, self.targets, self.watched)


class _Search:
    def __init__(
        self,
        bench: _Bench,
        vary: list[str],
        trials: int,
        on_update: Callable[[Tuning], object] | None,
    ) -> None:
        self.bench, self.vary, self.budget, self.on_update = bench, vary, trials, on_update
        self.plan, games = bench.budgets[0]
        bench.total = trials * games + sum(games for _, games in bench.budgets[2:])
        self.knobs: list[Knob] = []
        self.space = Space(bench.design, [], self.plan.setup.players, self.plan.seed)
        self.before: list[TargetCheck] = []
        # Each candidate's checks in the search, and then at the stages of confirmation.
        self.found: dict[Candidate, list[list[TargetCheck]]] = {}

    def run(self) -> Tuning:
        bench, players = self.bench, self.plan.setup.players
        self.before = bench.measure({}, 0)
        bench.watched = [card for check in self.before for card in check.cards]
        flagged = [card for card in bench.watched if card in bench.design.deck]
        self.knobs = _knobs(bench.design, self.vary, players, flagged)
        self.space = Space(bench.design, self.knobs, players, self.plan.seed)
        self._note(self.space.home, self.before)
        contradicted = None
        for attempt in range(1, CONFIRMATIONS + 1):
            while len(self.found) < self.budget and (candidate := self.space.propose()):
                self._note(candidate, bench.measure(self.space.settings(candidate), 1))
            if (best := self.space.best) is None:
                break
            settings, deal = self.space.settings(best), attempt * _FRESH_DEALS
            if self._note(best, bench.measure(settings, 2, deal)):
                stronger = bench.measure(settings, 3, deal)
                # Its few games can contradict a change, but an unclear answer must not sink it.
                if self._note(best, stronger, only_clear_misses=True):
                    return self.result("confirmed", best)
                contradicted = best if contradicted is None else contradicted
        return self.result("unreachable" if contradicted is None else "unconfirmed", contradicted)

    def _note(
        self, candidate: Candidate, checks: list[TargetCheck], only_clear_misses: bool = False
    ) -> bool:
        """Record one more stage of a candidate, and say whether it passed."""
        self.found.setdefault(candidate, []).append(checks)
        counted = [check for check in checks if check.status == "missed" or not only_clear_misses]
        miss = sum(check.miss for check in counted)
        self.space.record(candidate, miss, {k: v for one in counted for k, v in one.cards.items()})
        if self.on_update:
            self.on_update(self.result("searching"))
        return not miss

    def result(self, outcome: Outcome, chosen: Candidate | None = None) -> Tuning:
        design = self.bench.design
        if chosen is None and self.found:
            chosen = self.space.nearest
        settings = self.space.settings(chosen) if chosen else {}
        stages = [self.before, *self.found.get(chosen or (), [])]
        if not settings:
            stages[1:2] = [[]]  # the search's games are those of "Before"
        tuned = design.changed(settings, "tuned")
        finished = outcome not in ("searching", "stopped")
        return Tuning(
            outcome,
            tuned,
            tuned.changes_from(design),
            [row for stage, checks in enumerate(stages) for row in self._rows(stage, checks)],
            [self._trial(candidate, found[0]) for candidate, found in self.found.items()],
            [knob.name for knob in self.knobs],
            finished and self.space.propose() is None and self.space.best in (None, chosen),
            self.plan.setup.unofficial,
        )

    def _rows(self, stage: int, checks: list[TargetCheck]) -> list[dict[str, Any]]:
        plan, games = self.bench.budgets[stage]
        about = {"stage": STAGES[stage], "bots": plan.bots[0].name, "games": games}
        return [{**about, **asdict(check)} for check in checks]

    def _trial(self, candidate: Candidate, checks: list[TargetCheck]) -> dict[str, Any]:
        return {
            "changes": [
                f"{name}={value}" for name, value in self.space.settings(candidate).items()
            ],
            "missed": [check.reading for check in checks if check.miss],
        }


def _bearing_on(targets: Targets) -> list[str]:
    asked = {"cards": targets.no_flagged, "seat_bonus": targets.fair_within}
    return [name for name, target in {**asked, "black_cards": targets.rounds}.items() if target]


def _knobs(design: Design, vary: list[str], players: int, flagged: list[str]) -> list[Knob]:
    groups = {
        "cards": [f"{card}.points" for card in flagged],
        "seat_bonus": [f"seat_bonus.{seat}" for seat in range(1, players)],
    }
    texts = [text for entry in vary for text in groups.get(entry.strip().lower(), [entry])]
    # Values that were spelled out win over a group's.
    knobs = [knob_of(design, text) for text in sorted(texts, key=lambda text: "=" in text)]
    return list({knob.name: knob for knob in knobs}.values())
