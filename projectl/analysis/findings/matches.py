"""Findings from a study's matches: idle actions, a dominant style, skill that does not pay."""

from collections.abc import Iterator

import polars as pl

from projectl.analysis.findings.checks import above, check, same_way, stronger_row
from projectl.analysis.findings.finding import Finding, Thresholds
from projectl.analysis.findings.wording import Row, action_name, count, listed, percent
from projectl.analysis.reports.report import Report
from projectl.analysis.stats.intervals import ALPHA
from projectl.analysis.studies.plan import BASE_BOT

IDLE_IMPORTANCE = 0.02


def action_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    """Actions whose loss surely costs less than the threshold."""
    idle = report.tables["restricted"].filter(pl.col("gap_low") > -thresholds.win)
    for row in idle.iter_rows(named=True):
        name = action_name(row["action"])
        other = stronger_row(report, "restricted", action=row["action"])
        harmful = row["p_holm"] < ALPHA and row["win"] - row["fair"] >= thresholds.win
        yield Finding(
            key=f"action:{row['action']}",
            kind="action",
            text=f"These bots {'do better' if harmful else 'lose next to nothing'} without {name}: "
            f"one that is denied it wins {_against_even(row)}.",
            evidence=f"Either it is worth little, or they use it badly. {_match(row)}",
            importance=IDLE_IMPORTANCE,
            run=row["run"],
            **check(report, other, "gap", above(-thresholds.win), _against_even),
        )


def style_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    """A style that surely beats every other, and the all-round bot too."""
    matrix = report.tables["styles"]
    ahead = (pl.col("p_holm") < ALPHA) & (pl.col("win") - pl.col("fair") >= thresholds.win)
    rivals = len(set(matrix["against"]) | {BASE_BOT}) - 1
    for (style,), games in matrix.group_by("bot", maintain_order=True):
        wins = games.filter(ahead)
        if len(wins) < max(rivals, len(games)) or BASE_BOT not in wins["against"]:
            continue
        row = wins.filter(against=BASE_BOT).row(0, named=True)
        size = row["win"] - row["fair"]
        other = stronger_row(
            report, "styles", run=f"stronger-{row['run']}", against=report.about.stronger
        )
        beaten = listed(f"{win:.0%} against {bot}" for bot, win in wins["against", "win"].rows())
        yield Finding(
            key=f"style:{style}",
            kind="style",
            text=f"One plan is best: the {style} style wins {percent(row)} against all-round play, "
            f"where {row['fair']:.1%} is even.",
            evidence=f"It wins {beaten}. {_match(row)}",
            importance=size,
            run=row["run"],
            **check(report, other, "gap", same_way(size, thresholds.win), _against_even),
        )


def skill_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    """Rungs of the ladder that are surely not a step up."""
    flat = report.tables["ladder"].filter(
        pl.col("gap_high") < thresholds.win, ~pl.col("bot").str.contains("error=")
    )
    for row in flat.iter_rows(named=True):
        yield Finding(
            key=f"skill:{row['bot']}",
            kind="skill",
            text=f"More skill does not pay here: {row['bot']} wins {percent(row)} against "
            f"{row['against']}, where {row['fair']:.1%} is even.",
            evidence=_match(row),
            importance=IDLE_IMPORTANCE,
            holds="unchecked",
            check="This is itself a test of stronger bots, and weakens checks that rely on them.",
            run=row["run"],
        )


def _against_even(row: Row, _: str = "") -> str:
    return f"{percent(row)}, where {row['fair']:.1%} is even"


def _match(row: Row) -> str:
    how = "on the same deals as" if row["players"] == 1 else "in every seat against"
    return f"{row['bot']} played {count(row['games'], 'game')}, {how} {row['against']}."
