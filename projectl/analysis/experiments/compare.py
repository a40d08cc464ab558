"""What a change does: two designs, or two runs, on the same deals."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, replace

import polars as pl

from projectl.analysis.experiments.compare_result import METRICS, Comparison
from projectl.analysis.experiments.divergence import divergences
from projectl.analysis.experiments.endings import ending_warning, never_ends
from projectl.analysis.experiments.pairing import Pairing, Subject, changed_cards, pairing_of
from projectl.analysis.measures.measure import Measure
from projectl.analysis.stats.differences import (
    EARLY_ALPHA,
    DealSums,
    JudgedDifference,
    judge_early,
    judge_once,
)
from projectl.analysis.stats.intervals import ALPHA
from projectl.analysis.topics.catalogue import measures_for
from projectl.analysis.topics.topic import Scope
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.errors import ProjectLError
from projectl.runs import Run
from projectl.runs.simulation.plan import Bots


def compare(
    a: Subject,
    b: Subject,
    games: int | None = None,
    bots: Bots | None = None,
    *,
    players: int | None = None,
    seed: int | None = None,
    threshold: float = 1.0,
    until_clear: bool = False,
    reuse: Run | None = None,
    workers: int | None = None,
    on_update: Callable[[Comparison], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Comparison:
    """Compare two designs, two runs (or their folders), or a run and a design.

    Designs are played on the same deals: `games` each (20,000), by `bots` ("quick"). Beside a
    run, a design takes the run's games, bots and seed. `threshold` scales the differences that
    count as mattering. `on_update` gets the comparison so far, and `until_clear` ends it once no
    metric is unclear; neither those nor `stop` raise the 5% chance of a false alarm. If the run
    `reuse` already holds the games of either design, they are not played again.
    """
    if not 0 <= threshold <= 1000:
        raise ProjectLError(f"The threshold should be from 0 to 1,000, not {threshold}.")
    asked = {"games": games, "bots": bots, "players": players, "seed": seed}
    play = {name: value for name, value in asked.items() if value is not None}
    pairing = pairing_of(a, b, reuse, play, {"workers": workers, "stop": stop, "progress": False})
    scales = _Scales(pairing, threshold)
    with reporting(progress) as report, closing(pairing.a), closing(pairing.b):
        report(0, scales.planned)
        while not (stop and stop.is_set()) and scales.weigh_more():
            report(scales.played, scales.planned)
            if pairing.stored or scales.played == scales.planned:
                continue
            so_far = scales.result(final=False)
            if scales.endless or (until_clear and not so_far.with_status("unclear")):
                break
            if on_update:
                on_update(so_far)
    return scales.result(final=True)


class _Scales:
    """Takes in both sides' games, and says at any time what they show."""

    def __init__(self, pairing: Pairing, threshold: float) -> None:
        self.pairing, self.threshold = pairing, threshold
        self.sides = (pairing.a, pairing.b)
        a, b = pairing.a.design, pairing.b.design
        self.names = [a.name or "A", b.name or "B"]
        self.metrics = measures_for(
            Scope(pairing.players, [a.rules, b.rules], *changed_cards(a, b))
        )
        self.tally = DealSums(len(self.metrics), pairing.paired)
        self.planned = pairing.a.planned + pairing.b.planned
        self._cut_short = [metric.name for metric in self.metrics].index("cut_short")

    @property
    def games(self) -> list[int]:
        return self.tally.counts(self._cut_short)

    @property
    def played(self) -> int:
        return sum(self.games)

    @property
    def endless(self) -> bool:
        return any(map(never_ends, self._shares_cut_short(), self.games))

    def weigh_more(self) -> bool:
        """Wait until some more deals can be counted; False when there are no more."""
        while open_sides := [side for side in self.sides if not side.done]:
            min(open_sides, key=lambda side: side.reach).pull(self.metrics)
            reach = (min if self.pairing.paired else max)(side.reach for side in self.sides)
            deals = [side.take(reach, len(self.metrics)) for side in self.sides]
            if any(map(len, deals)):
                self.tally.add(*deals)
                return True
        return False

    def result(self, final: bool) -> Comparison:
        complete = self.played == self.planned
        metrics = self._table(complete)
        notes = list(self.pairing.notes)
        if final and not complete:
            notes.append("It ended early, so its intervals are wider than usual, and still valid.")
        if not self.pairing.players:
            notes.append("The player counts differ, so seats are not compared.")
        if len({side.design.rules.line_clear for side in self.sides}) > 1:
            notes.append("A Line Clear round holds two turns for each player, so compare actions.")
        limits = [side.design.rules.round_limit for side in self.sides]
        endings = map(ending_warning, self.names, self._shares_cut_short(), self.games, limits)
        first_a, first_b = self.pairing.a.first, self.pairing.b.first
        examples = []
        if final and self.pairing.paired and first_a and first_b:
            examples = divergences(first_a, first_b)
        return Comparison(
            [
                side.design.replace(name=name)
                for side, name in zip(self.sides, self.names, strict=True)
            ],
            first_a.run.seed if first_a and self.pairing.paired else None,
            self.games,
            self.pairing.bots,
            self.pairing.paired,
            "complete" if complete else "stopped" if final else "playing",
            metrics,
            self.pairing.unofficial,
            [warning for warning in endings if warning],
            notes,
            examples,
        )

    def _table(self, complete: bool) -> pl.DataFrame:
        differences = self.tally.differences()
        matters = [metric.matters * self.threshold for metric in self.metrics]
        if complete:
            judged = judge_once(
                differences, matters, ALPHA - EARLY_ALPHA * (not self.pairing.stored)
            )
        else:
            judged = judge_early(differences, matters, self.played / self.planned)
        rows = [
            {
                **{name: getattr(metric, name) for name in ("name", "label", "share")},
                **{name: getattr(difference, name) for name in ("a", "b", "diff", "deals")},
                **asdict(_within_reach(judgement, metric)),
                "changed": judgement.status == "changed",
                "matters": least,
            }
            for metric, difference, judgement, least in zip(
                self.metrics, differences, judged, matters, strict=True
            )
            if difference.diff is not None
        ]
        return pl.DataFrame(rows, METRICS)

    def _shares_cut_short(self) -> list[float]:
        cut_short = self.tally.differences()[self._cut_short]
        return [cut_short.a or 0.0, cut_short.b or 0.0]


def _within_reach(judgement: JudgedDifference, metric: Measure) -> JudgedDifference:
    """With few games, an interval can run past what two shares could ever differ by."""
    if judgement.low is None or judgement.high is None or not metric.share:
        return judgement
    most = 2.0 if metric.card else 1.0
    return replace(judgement, low=max(judgement.low, -most), high=min(judgement.high, most))
