"""Is turn order fair, and how much does the deal decide?"""

from collections.abc import Iterator

import polars as pl

from projectl.analysis.findings.checks import above, below, check, same_way
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits, Threshold
from projectl.analysis.findings.wording import amount, percent
from projectl.analysis.measures.measure import Measure
from projectl.analysis.measures.seats import deal_share, seat_balance
from projectl.analysis.stats.intervals import ALPHA
from projectl.analysis.topics.topic import Scope, Table, Topic
from projectl.text.words import listed, seat_name, with_players

FOREGONE = 0.95


def _answer(found: Evidence) -> Iterator[str]:
    firsts = found.rows("seats", seat=0)
    if len(firsts) > 1:
        shares = listed(f"{percent(row)} with {row['players']}" for row in firsts)
        yield f"By player count, the 1st seat wins {shares}."
    elif firsts and (row := firsts[0])["fair"]:
        players = with_players(row["players"])
        yield f"{players} the 1st seat wins {percent(row)}, where {row['fair']:.1%} is fair."
    elif firsts:
        yield f"The solo player wins {percent(firsts[0])} and scores {amount(firsts[0], 'score')}."


def _unfair_seats(found: Evidence, limits: Limits) -> Iterator[Finding]:
    """One for each player count with an unfair seat. That of the main run counts for most."""
    if found.about.mixed_seats:
        return
    gap = pl.col("win") - pl.col("fair")
    for (players,), seats in found.tables["seats"].group_by("players", maintain_order=True):
        unfair = seats.filter(pl.col("p_holm") < ALPHA, gap.abs() >= limits.win)
        if unfair.is_empty():
            continue
        # Of two seats that are equally far off, name the one that gains.
        row = unfair.sort(gap.abs().round(9), gap).row(-1, named=True)
        size = row["win"] - row["fair"]
        shares = listed(f"{win:.1%}" for win in seats["win"])
        scores = listed(f"{score:.1f}" for score in seats["score"])
        judge = same_way(size, limits.win, row["fair"])
        yield Finding(
            key=f"seats:{players}",
            kind="seat",
            text=f"{with_players(players)} the {seat_name(row['seat'])} wins {percent(row)}, "
            f"{100 * abs(size):.1f} percentage points {'more' if size > 0 else 'less'} than its "
            "fair share.",
            evidence=f"In turn order the seats win {shares}, and score {scores}, "
            f"in {found.games_of(row)}.",
            importance=abs(size) * (0.5 if row["run"] else 2),
            link={"players": players, "winner": seats.sort("win")["seat"][-1]},
            run=row["run"],
            **check(found, "seats", "win", judge, players=players, seat=row["seat"]),
        )


def _foregone_solo(found: Evidence, _: Limits) -> Iterator[Finding]:
    """A level that is nearly always won, or nearly always lost."""
    for row in found.rows("seats", players=1):
        easy = row["low"] > FOREGONE
        if easy or row["high"] < 1 - FOREGONE:
            judge = above(FOREGONE) if easy else below(1 - FOREGONE)
            yield Finding(
                key="solo",
                kind="solo",
                text=f"This solo level is no contest: the player wins {percent(row)}.",
                evidence=f"That is in {found.games_of(row)}. No card can move so sure a result, "
                "so judge cards at another level.",
                importance=abs(row["win"] - 0.5),
                **check(found, "seats", "win", judge, players=1),
            )


def _measures(scope: Scope) -> Iterator[Measure]:
    for players in scope.players:
        ending, of = (f"_of_{players}", f" of {players}") if len(scope.players) > 1 else ("", "")
        # With two players, the second seat's wins would only repeat the first's.
        for seat in range(1 if players == 2 else players):
            win = pl.when(players=players, seat=seat).then("win")
            label = f"{seat_name(seat)}{of} wins" if players > 1 else "Wins in solo play"
            yield Measure(f"seat_{seat}{ending}_win", label, "seats", win, 0.01, share=True)


def _deal_answer(found: Evidence) -> Iterator[str]:
    nouns = {"win": "who wins", "margin": "the margin"}
    if rows := found.rows("deal_share"):
        shares = listed(f"{percent(row, 'share')} for {nouns[row['outcome']]}" for row in rows)
        yield f"Over replays of the same deal, its share of the variance is {shares}."
        yield "The less that players vary their play, the higher this is, so people's may be lower."


SEATS = Topic(
    "seats",
    "Is turn order fair?",
    (
        Table(
            "seats",
            seat_balance,
            ("players",),
            checked=True,
            keys=("players", "seat"),
            tests=("p",),
        ),
    ),
    _answer,
    (_unfair_seats, _foregone_solo),
    (Threshold("win", 0.02, "threshold", "Win share, in points", 0.5),),
    _measures,
)
DEAL = Topic(
    "deal",
    "How much is the deal?",
    (Table("deal_share", deal_share, ("repeats",)),),
    _deal_answer,
    needs_study=True,
)
