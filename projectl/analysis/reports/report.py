"""A report: every measure of a run or study, computed once, and the findings drawn from them."""

import threading
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from projectl.analysis.findings.evidence import About as About
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding
from projectl.analysis.reports.cache import read_cached, write_cached
from projectl.analysis.reports.tables import measure, runs_of, signature_of
from projectl.analysis.reports.verdict import findings, reach, verdict
from projectl.analysis.studies.study import Study, is_study, open_study
from projectl.analysis.topics.card_findings import judge_cards
from projectl.analysis.topics.catalogue import TOPICS, Thresholds
from projectl.jobs.progress import Progress
from projectl.runs import Run, open_run

Source = Run | Study | str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Report(Evidence):
    """`tables` holds the measures by name; those of a study's stronger bot start `stronger_`."""

    def cards(self, thresholds: Thresholds | None = None) -> pl.DataFrame:
        """The card table, largest effect first. Every card that a finding names is `flagged`.

        Its `verdict` is the kind of that finding, and `holds` says what stronger bots found.
        """
        cards = judge_cards(self.tables["cards"], thresholds or Thresholds())
        gravest, named = dict(cards["card", "verdict"].rows()), {}
        for finding in self.findings(thresholds):
            for card in finding.cards:
                if card not in named or finding.kind == gravest.get(card):
                    named[card] = finding

        def told(part: str) -> pl.Series:
            return pl.Series([getattr(named.get(c), part, None) for c in gravest], dtype=pl.String)

        verdict = told("kind")
        return cards.with_columns(
            verdict=verdict, flagged=verdict.is_not_null(), holds=told("holds")
        )

    def findings(self, thresholds: Thresholds | None = None) -> list[Finding]:
        """What is out of line, most important first."""
        return findings(self, thresholds or Thresholds())

    def verdict(self, thresholds: Thresholds | None = None) -> str:
        """How many things are out of line."""
        return verdict(self, thresholds or Thresholds())

    def reach(self, thresholds: Thresholds | None = None) -> str:
        """How large an effect must be to count, and how small a one these games could show."""
        return reach(self, thresholds or Thresholds())

    def answers(self) -> dict[str, str]:
        """A sentence or two for each topic that the games can answer."""
        told = {name: " ".join(topic.answer(self)) for name, topic in TOPICS.items()}
        return {name: text for name, text in told.items() if text}

    def to_dict(self, thresholds: Thresholds | None = None) -> dict[str, Any]:
        """JSON values: the sentences above, `about`, `thresholds` and each table."""
        thresholds = thresholds or Thresholds()
        tables = {**self.tables, "cards": self.cards(thresholds)}
        return {
            "about": vars(self.about),
            "thresholds": vars(thresholds),
            "verdict": self.verdict(thresholds),
            "reach": self.reach(thresholds),
            "findings": [vars(finding) for finding in self.findings(thresholds)],
            "answers": self.answers(),
            **{name: table.to_dicts() for name, table in tables.items()},
        }

    def __repr__(self) -> str:
        about = self.about
        return f"<Report on {about.games:,} games by {about.played_by}: {', '.join(self.tables)}>"


def open_source(source: Source) -> Run | Study:
    if not isinstance(source, str | PathLike):
        return source
    path = Path(source).expanduser()
    return open_study(path) if is_study(path) else open_run(path)


def report(
    source: Source, progress: Progress | None = None, stop: threading.Event | None = None
) -> Report:
    """Measure a run or study, or read the cached measures if its games have not changed.

    A damaged shard raises an error that names it, and so does setting `stop`.
    """
    opened = open_source(source)
    runs = runs_of(opened)
    for run in runs.values():
        run.verify()
    if opened.path and (cached := read_cached(opened.path, signature_of(runs))):
        return Report(**vars(cached))
    made = measure(opened, runs, progress, stop)
    if opened.path:
        write_cached(opened.path, made)
    return Report(**vars(made))


def cached_report(path: Path) -> tuple[Report | None, bool]:
    """The last report made on a folder, if any, and whether it covers every game now there."""
    current = read_cached(path, signature_of(runs_of(open_source(path))))
    newest = current or read_cached(path)
    return Report(**vars(newest)) if newest else None, current is not None
