"""Findings about the game as a whole: seats, solo levels, stalls and runaway leaders."""

from collections.abc import Iterator

import polars as pl

from projectl.analysis.findings.checks import above, below, check, same_way, stronger_row
from projectl.analysis.findings.finding import Finding, Thresholds
from projectl.analysis.findings.wording import (
    ORDINALS,
    Row,
    amount,
    count,
    listed,
    percent,
    with_players,
)
from projectl.analysis.reports.report import Report
from projectl.analysis.stats.intervals import ALPHA

FOREGONE = 0.95


def seat_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    """One for each player count with an unfair seat. That of the main run counts for most."""
    if report.about.mixed_seats:
        return
    gap = pl.col("win") - pl.col("fair")
    for (players,), seats in report.tables["seats"].group_by("players", maintain_order=True):
        unfair = seats.filter(pl.col("p_holm") < ALPHA, gap.abs() >= thresholds.win)
        if unfair.is_empty():
            continue
        # Of two seats that are equally far off, name the one that gains.
        seat = unfair.sort(gap.abs().round(9), gap).row(-1, named=True)
        size = seat["win"] - seat["fair"]
        shares = listed(f"{win:.1%}" for win in seats["win"])
        scores = listed(f"{score:.1f}" for score in seats["score"])
        other = stronger_row(report, "seats", players=players, seat=seat["seat"])
        yield Finding(
            key=f"seats:{players}",
            kind="seat",
            text=f"{with_players(players)} the {ORDINALS[seat['seat']]} seat wins {percent(seat)}, "
            f"{100 * abs(size):.1f} percentage points {'more' if size > 0 else 'less'} than its "
            "fair share.",
            evidence=f"In turn order the seats win {shares}, and score {scores}, "
            f"in {_games(report, seat)}.",
            importance=abs(size) * (0.5 if seat["run"] else 2),
            link={"players": players, "winner": seats.sort("win")["seat"][-1]},
            run=seat["run"],
            **check(report, other, "win", same_way(size, thresholds.win, seat["fair"]), percent),
        )


def solo_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    """A level that is nearly always won, or nearly always lost."""
    for row in report.tables["seats"].filter(players=1).iter_rows(named=True):
        easy = row["low"] > FOREGONE
        if easy or row["high"] < 1 - FOREGONE:
            judge = above(FOREGONE) if easy else below(1 - FOREGONE)
            yield Finding(
                key="solo",
                kind="solo",
                text=f"This solo level is no contest: the player wins {percent(row)}.",
                evidence=f"That is in {_games(report, row)}. No card can move so sure a result, "
                "so judge cards at another level.",
                importance=abs(row["win"] - 0.5),
                **check(report, stronger_row(report, "seats", players=1), "win", judge, percent),
            )


def stall_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    stalling = report.tables["length"].filter(pl.col("cut_short_low") > thresholds.cut_short)
    for row in stalling.iter_rows(named=True):
        other = stronger_row(report, "length", players=row["players"])
        yield Finding(
            key=f"cut_short:{row['players']}",
            kind="cut_short",
            text=f"{with_players(row['players'])} {percent(row, 'cut_short')} of games never end, "
            "and are cut short at the round limit.",
            evidence=f"They count in every figure as they stood. Games last "
            f"{amount(row, 'rounds', 'rounds')} over {_games(report, row)}.",
            importance=2 * row["cut_short"],
            link={"players": row["players"], "cut_short": 1},
            run=row["run"],
            **check(report, other, "cut_short", above(thresholds.cut_short), percent),
        )


def halfway_leaders(report: Report) -> Iterator[Row]:
    """For each player count, the row of `leader_wins` for the score halfway through a game."""
    lengths = report.tables["distributions"].filter(measure="rounds")
    for (players,), counts in lengths.group_by("players", maintain_order=True):
        median = counts.filter(pl.col("share").cum_sum() >= 0.5)["value"][0]
        rows = report.tables["leaders"].filter(players=players, by="score", round=int(median) // 2)
        yield from rows.iter_rows(named=True)


def runaway_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    for row in halfway_leaders(report):
        players = row["players"]
        if players == 1 or row["low"] <= thresholds.runaway or len(set(report.about.bots)) > 1:
            continue  # between unequal players, a lead mostly shows who is better
        other = stronger_row(report, "leaders", players=players, by="score", round=row["round"])
        yield Finding(
            key=f"runaway:{players}",
            kind="runaway",
            text=f"{with_players(players)} a lead is hard to overturn: whoever leads after round "
            f"{row['round']}, halfway through, wins {percent(row)}.",
            evidence=f"One player led at that point in {_games(report, row)}.",
            importance=(row["win"] - thresholds.runaway) / 2 + 0.02,
            link={"players": players, "lead_changes": 0},
            run=row["run"],
            **check(report, other, "win", above(thresholds.runaway), percent),
        )


def _games(report: Report, row: Row) -> str:
    return f"{count(row['games'], 'game')} by {report.about.played_by}"
