"""Weighing the two sides of a pairing against each other, as their games come in."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

import polars as pl

from projectl.analysis.experiments.compare_result import METRICS
from projectl.analysis.experiments.endings import ending_warning, never_ends
from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.experiments.pairing import Pairing, Source, Stored, changed_cards
from projectl.analysis.experiments.playing import Workbench
from projectl.analysis.experiments.sides import Side
from projectl.analysis.learning import learns
from projectl.analysis.measures.measure import Measure, tables_for
from projectl.analysis.selection import Selection
from projectl.analysis.stats.differences import (
    EARLY_ALPHA,
    DealSums,
    Difference,
    JudgedDifference,
    judge_early,
    judge_once,
    over_trainings,
    possible,
    with_allowance,
)
from projectl.analysis.stats.intervals import ALPHA
from projectl.analysis.topics.catalogue import check_own, measures_for
from projectl.analysis.topics.topic import Scope

_GATHERED_WORK = 5_000  # in games of `quick`: about a second
_EVERY_GAME = Measure("game", "Games")  # summed only for the count


class Scales:
    """Takes in both sides' games at one player count, and says at any time what they show."""

    def __init__(self, pairing: Pairing, own: Sequence[Measure], trainings: int = 1) -> None:
        self.pairing, self.own = pairing, check_own(own)
        a, b = pairing.a.design, pairing.b.design
        self.measures = measures_for(
            Scope(pairing.players, [a.rules, b.rules], *changed_cards(a, b)), own
        )
        self.blocks = pairing.split(trainings)
        self.planned = pairing.a.games + pairing.b.games
        self.first: list[Selection] = []  # each side's first games, to find examples in
        self._summed = [*self.measures, _EVERY_GAME]
        self._total = DealSums(len(self._summed), pairing.paired)
        self._trainings: list[DealSums] = []

    @property
    def lineups(self) -> list[Lineup]:
        return [side for block in self.blocks for side in block if isinstance(side, Lineup)]

    @property
    def games(self) -> list[int]:
        return self._total.counts(-1)

    @property
    def complete(self) -> bool:
        return sum(self.games) == self.planned

    @property
    def endless(self) -> bool:
        return any(map(never_ends, self._shares_cut_short(), self.games))

    def weigh(self, bench: Workbench, watched: bool) -> Generator[None, None, None]:
        """Yield each time that some more deals have been counted: often, if it is `watched`."""
        # A query starts a process of its own, which takes as long as thousands of games.
        gathering = not watched or any(measure.is_query for measure in self.own)
        for block in self.blocks:
            a, b = (self._side(source, bench, gathering) for source in block)
            self._trainings.append(DealSums(len(self._summed), self.pairing.paired))
            with closing(a), closing(b):
                for deals in self._deals(a, b):
                    before = sum(self.games)
                    latest = DealSums(len(self._summed), self.pairing.paired)
                    latest.add(*deals)
                    self._total.include(latest)
                    self._trainings[-1].include(latest)
                    self.first = self.first or [s.first for s in (a, b) if s.first]
                    bench.advance(sum(self.games) - before)
                    yield
                    if not self.complete:
                        bench.heed_stop()
            if not self.complete:
                bench.heed_stop()

    def _side(self, source: Source, bench: Workbench, gathering: bool) -> Side:
        if isinstance(source, Stored):
            return Side.stored(source.run, source.numbers)
        if run := self.pairing.holder_of(source):
            return Side.stored(run, range(source.games))
        tables = sorted({*tables_for(self.measures), *([] if self.first else ["actions"])})
        least = int(_GATHERED_WORK / max(bot.cost for bot in source.bots)) * gathering
        return Side.played(bench.stream(bench.trained(source), tables), tables, least)

    def _deals(self, *sides: Side) -> Iterator[list[Any]]:
        while open_sides := [side for side in sides if not side.done]:
            min(open_sides, key=lambda side: side.reach).pull(self._summed)
            reach = (min if self.pairing.paired else max)(side.reach for side in sides)
            deals = [side.take(reach, len(self._summed)) for side in sides]
            if any(map(len, deals)):
                yield deals

    def differences(self) -> list[Difference]:
        found = self._total.differences()[:-1]
        if len(self._trainings) > 1:
            each = zip(*(sums.differences() for sums in self._trainings), strict=True)
            return [over_trainings(*pair) for pair in zip(found, each, strict=False)]
        return [
            with_allowance(one, measure.matters**2 * self.single_trainings)
            for one, measure in zip(found, self.measures, strict=True)
        ]

    @property
    def single_trainings(self) -> int:
        """How many sides were played by just one training, whose own quirks cannot be measured."""
        sides = (self.pairing.a, self.pairing.b)
        return sum(any(map(learns, side.names)) for side in sides) * (len(self.blocks) == 1)

    def ending_warnings(self, titles: Sequence[str]) -> list[str]:
        limits = [side.design.rules.round_limit for side in (self.pairing.a, self.pairing.b)]
        told = map(ending_warning, titles, self._shares_cut_short(), self.games, limits)
        return [warning for warning in told if warning]

    def _shares_cut_short(self) -> list[float]:
        place = [measure.name for measure in self.measures].index("cut_short")
        cut_short = self._total.differences()[place]
        return [cut_short.a or 0.0, cut_short.b or 0.0]


def judged_rows(everything: Sequence[Scales], threshold: float) -> pl.DataFrame:
    """A row for each measure at each player count. They are all one family of tests."""
    cases = [
        (scales, measure, difference)
        for scales in everything
        for measure, difference in zip(scales.measures, scales.differences(), strict=True)
    ]
    matters = [measure.matters * threshold for _, measure, _ in cases]
    differences = [difference for *_, difference in cases]
    judged: list[JudgedDifference]
    if all(scales.complete or len(scales.blocks) > 1 for scales in everything):
        looked = any(s.lineups and len(s.blocks) == 1 for s in everything)
        judged = judge_once(differences, matters, ALPHA - EARLY_ALPHA * looked)
    else:
        played = [sum(scales.games) / scales.planned for scales, *_ in cases]
        judged = judge_early(differences, matters, played)
    rows = [
        {
            "players": scales.pairing.count,
            **{name: getattr(measure, name) for name in ("name", "label", "share")},
            **{name: getattr(found, name) for name in ("a", "b", "diff", "deals")},
            **vars(_within_reach(one, found, measure, scales.pairing.paired)),
            "changed": one.status == "changed",
            "matters": least,
        }
        for (scales, measure, found), one, least in zip(cases, judged, matters, strict=True)
        if found.diff is not None
    ]
    return pl.DataFrame(rows, METRICS)


def _within_reach(
    judged: JudgedDifference, found: Difference, measure: Measure, paired: bool
) -> JudgedDifference:
    """With few games, an interval can run past what two shares could ever differ by."""
    if judged.low is None or judged.high is None or not measure.share:
        return judged
    if not paired and not measure.card:
        return possible(judged, found)
    most = 2.0 if measure.card else 1.0
    return replace(judged, low=max(judged.low, -most), high=min(judged.high, most))
