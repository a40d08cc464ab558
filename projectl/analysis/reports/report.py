"""A report: every measure of a run or study, computed once, and the findings drawn from them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import polars as pl

from projectl.analysis.findings.evidence import About as About
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding
from projectl.analysis.measures.measure import Measure
from projectl.analysis.reports.cache import CACHE_FILE, OWN_FILE, read_cached, write_cached
from projectl.analysis.reports.own import measure_own, own_signature
from projectl.analysis.reports.tables import measure, runs_of, signature_of
from projectl.analysis.reports.verdict import findings, reach, verdict
from projectl.analysis.studies.study import Study, is_study, open_study
from projectl.analysis.topics.card_findings import judge_cards
from projectl.analysis.topics.catalogue import TOPICS, Thresholds, check_own
from projectl.jobs.progress import Progress, shows_progress
from projectl.model.errors import ProjectLError
from projectl.runs import Run, open_run
from projectl.text.shown import Shown

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

OTHER_BOTS = ("stronger_", "casual_")

Source = Run | Study | str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Report(Evidence, Shown):
    """Each of its `tables` is also an attribute, such as `report.seats` or `report.restricted`.

    A study's other bots have theirs under `report.stronger` and `report.casual`.
    """

    def __getattr__(self, name: str) -> pl.DataFrame:
        tables = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(f"This report has no {name}. Its tables: {', '.join(tables)}.")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(n for n in self.tables if not n.startswith(OTHER_BOTS))]

    @property
    def stronger(self) -> SimpleNamespace:
        return self._tables_of("stronger_")

    @property
    def casual(self) -> SimpleNamespace:
        return self._tables_of("casual_")

    def _tables_of(self, prefix: str) -> SimpleNamespace:
        names = [name for name in self.tables if name.startswith(prefix)]
        return SimpleNamespace(**{name.removeprefix(prefix): self.tables[name] for name in names})

    def plot(
        self, topic: str = "seats", chart: int = 0, thresholds: Thresholds | None = None
    ) -> "Figure":
        """One of the charts of a topic that `answers` has. They count from 0."""
        from projectl.plots.report_charts import charts

        if topic not in (answers := self.answers()):
            raise ProjectLError(f"These games answer {', '.join(answers)}; not {topic!r:.40}.")
        figures = [figure for _, figure in charts(self, topic, thresholds or Thresholds())]
        if chart not in range(len(figures)):
            raise ProjectLError(f"The topic {topic} has charts 0 to {len(figures) - 1}.")
        return figures[chart]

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
    if isinstance(source, Run | Study):
        return source
    if not isinstance(source, str | PathLike):
        raise ProjectLError(
            f"A report is made on one run or study, or its folder, not {source!r:.60}. "
            "To set two runs against each other, use compare(a, b)."
        )
    path = Path(source).expanduser()
    return open_study(path) if is_study(path) else open_run(path)


@shows_progress("")
def report(
    source: Source,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
    *,
    measures: Sequence[Measure] = (),
) -> Report:
    """Measure a run or study, or read the cached measures if its games have not changed.

    `measures` are your own. A damaged shard raises an error that names it, and so does `stop`.
    """
    opened, own = open_source(source), check_own(measures)
    runs = runs_of(opened)
    for run in runs.values():
        run.verify()

    def kept(signature: str | None, file: str, make: Callable[[], Evidence]) -> Evidence:
        if not (opened.path and signature):
            return make()
        if (found := read_cached(opened.path, signature, file)) is None:
            write_cached(opened.path, found := make(), file)
        return found

    extra = None
    if own:
        extra = kept(
            own_signature(runs, own), OWN_FILE, lambda: measure_own(opened, runs, own, stop)
        )
    usual = kept(signature_of(runs), CACHE_FILE, lambda: measure(opened, runs, progress, stop))
    return _joined(usual, extra)


def cached_report(path: Path, measures: Sequence[Measure] = ()) -> tuple[Report | None, bool]:
    """The last report made on a folder, if any, and whether it covers every game and measure."""
    runs = runs_of(open_source(path))
    current = read_cached(path, signature_of(runs))
    extra = read_cached(path, own_signature(runs, measures) or "", OWN_FILE) if measures else None
    newest = current or read_cached(path)
    return _joined(newest, extra) if newest else None, bool(current and (extra or not measures))


def _joined(usual: Evidence, own: Evidence | None) -> Report:
    if own is None:
        return Report(usual.about, usual.tables)
    about = replace(usual.about, caveats=usual.about.caveats + own.about.caveats)
    return Report(about, usual.tables | own.tables)
