"""A report: every measure of a run or study, computed once, and the findings drawn from them."""

import threading
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl

from projectl.analysis.findings.finding import Finding, Thresholds
from projectl.analysis.findings.wording import count, listed
from projectl.analysis.studies.study import Study, is_study, open_study
from projectl.jobs.progress import Progress

if TYPE_CHECKING:
    from projectl.runs import Run

Source: TypeAlias = "Run | Study | str | PathLike[str]"


@dataclass(frozen=True)
class About:
    """The games behind a report. For a study, all but `total_games` describe its main run."""

    name: str
    signature: str
    games: int
    total_games: int
    players: list[int]
    bots: list[str]
    source: str
    rules: str
    deck: str
    unofficial: bool
    mixed_seats: bool  # different bots sat in fixed seats, so seats cannot be compared
    study: bool
    finished: bool
    stronger: str | None
    caveats: list[str]

    @property
    def played_by(self) -> str:
        if self.source != "simulated":
            return "people"
        return listed(dict.fromkeys(self.bots))

    def __str__(self) -> str:
        players = "solo" if self.players == [1] else f"{listed(map(str, self.players))} players"
        main = f"{count(self.games, 'game')} by {self.played_by} · {players}"
        if self.study:
            main = f"A study of {count(self.total_games, 'game')}. Main run: {main}"
        return f"{main} · {self.rules} · {self.deck}"


@dataclass(frozen=True, repr=False)
class Report:
    """`tables` holds the measures by name; those of a study's stronger bot start `stronger_`."""

    about: About
    tables: dict[str, pl.DataFrame]

    def cards(self, thresholds: Thresholds | None = None) -> pl.DataFrame:
        """The card table, largest effect first, with a `verdict` and whether it is `flagged`."""
        from projectl.analysis.findings.cards import judge_cards

        return judge_cards(self.tables["cards"], thresholds or Thresholds())

    def findings(self, thresholds: Thresholds | None = None) -> list[Finding]:
        """What is out of line, most important first."""
        from projectl.analysis.findings.verdict import findings

        return findings(self, thresholds or Thresholds())

    def verdict(self, thresholds: Thresholds | None = None) -> str:
        """How many things are out of line."""
        from projectl.analysis.findings.verdict import verdict

        return verdict(self, thresholds or Thresholds())

    def reach(self, thresholds: Thresholds | None = None) -> str:
        """How large an effect must be to count, and how small a one these games could show."""
        from projectl.analysis.findings.verdict import reach

        return reach(self, thresholds or Thresholds())

    def answers(self) -> dict[str, str]:
        """A sentence or two for each topic that the games can answer."""
        from projectl.analysis.findings.answers import answers

        return answers(self)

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


def open_source(source: Source) -> "Run | Study":
    from projectl.runs import open_run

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
    from projectl.analysis.reports.cache import read_cached, write_cached
    from projectl.analysis.reports.tables import measure, runs_of, signature_of

    opened = open_source(source)
    runs = runs_of(opened)
    for run in runs.values():
        run.verify()
    if opened.path and (cached := read_cached(opened.path, signature_of(runs))):
        return cached
    made = measure(opened, runs, progress, stop)
    if opened.path:
        write_cached(opened.path, made)
    return made


def cached_report(path: Path) -> tuple[Report | None, bool]:
    """The last report made on a folder, if any, and whether it covers every game now there."""
    from projectl.analysis.reports.cache import read_cached
    from projectl.analysis.reports.tables import runs_of, signature_of

    if current := read_cached(path, signature_of(runs_of(open_source(path)))):
        return current, True
    return read_cached(path), False
