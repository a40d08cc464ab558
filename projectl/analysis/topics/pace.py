"""How long is a game, is it tense, and does a lead snowball?"""

from collections.abc import Iterator

import polars as pl

from projectl.analysis.findings.checks import above, check
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits, Threshold
from projectl.analysis.findings.wording import Row, amount, percent
from projectl.analysis.measures import pace
from projectl.analysis.measures.measure import Measure
from projectl.analysis.selection import Games
from projectl.analysis.topics.topic import Table, Topic
from projectl.text.words import listed, with_players

_CAME_BACK = pl.col("comeback") >= pace.COMEBACK_POINTS


def _distributions(run: Games) -> pl.DataFrame:
    return pl.concat(pace.distribution(run, name) for name in pace.COUNTED)


def _length(found: Evidence) -> Iterator[str]:
    rows = found.rows("length")
    for row in rows:
        units = [amount(row, name, name) for name in ("rounds", "minutes") if row[name] is not None]
        if units:
            yield f"{with_players(row['players'])} a game lasts {listed(units)}."
    known = [row for row in rows if row["rounds"] is not None and row["cut_short"] is not None]
    if known:
        stalled = sum(round(row["cut_short"] * row["games"]) for row in known)
        yield f"Cut short at the round limit: {stalled:,} of {sum(r['games'] for r in known):,}."


def _stalls(found: Evidence, limits: Limits) -> Iterator[Finding]:
    for row in found.rows("length", pl.col("cut_short_low") > limits.cut_short):
        players = row["players"]
        yield Finding(
            key=f"cut_short:{players}",
            kind="cut_short",
            text=f"{with_players(players)} {percent(row, 'cut_short')} of games never end, "
            "and are cut short at the round limit.",
            evidence=f"They count in every figure as they stood. Games last "
            f"{amount(row, 'rounds', 'rounds')} over {found.games_of(row)}.",
            importance=2 * row["cut_short"],
            link={"players": players, "cut_short": 1},
            run=row["run"],
            **check(found, "length", "cut_short", above(limits.cut_short), players=players),
        )


def _tension(found: Evidence) -> Iterator[str]:
    for row in found.rows("tension", run=""):
        yield (
            f"{with_players(row['players'])} the winning margin averages "
            f"{amount(row, 'margin', 'points')}, and is {pace.CLOSE_MARGIN} or less in "
            f"{percent(row, 'close')} of games."
        )
        if row["comeback"] is not None and row["decided_round"] is not None:
            yield (
                f"The lead changes {amount(row, 'lead_changes', 'times')} and is settled in round "
                f"{amount(row, 'decided_round')}; {percent(row, 'comeback')} of winners were once "
                f"{pace.COMEBACK_POINTS} or more points behind."
            )


def _halfway_leaders(found: Evidence) -> Iterator[Row]:
    """For each player count, the row of `leader_wins` for the score halfway through a game."""
    lengths = found.tables["distributions"].filter(measure="rounds")
    for (players,), counts in lengths.group_by("players", maintain_order=True):
        median = counts.filter(pl.col("share").cum_sum() >= 0.5)["value"][0]
        yield from found.rows("leaders", players=players, by="score", round=int(median) // 2)


def _snowball(found: Evidence) -> Iterator[str]:
    for row in (row for row in _halfway_leaders(found) if not row["run"]):
        players, halfway = row["players"], row["round"]
        yield (
            f"{with_players(players)}, a player who leads on points after round {halfway}, "
            f"halfway through, wins {percent(row)}."
        )
        if players > 1:  # the solo opponent owns no pieces
            for richest in found.rows("leaders", by="pieces", players=players, round=halfway):
                yield f"The one who then owns the most pieces wins {percent(richest)}."


def _runaways(found: Evidence, limits: Limits) -> Iterator[Finding]:
    for row in _halfway_leaders(found):
        players = row["players"]
        if players == 1 or row["low"] <= limits.runaway or len(set(found.about.bots)) > 1:
            continue  # between unequal players, a lead mostly shows who is better
        place = {"players": players, "by": "score", "round": row["round"]}
        yield Finding(
            key=f"runaway:{players}",
            kind="runaway",
            text=f"{with_players(players)} a lead is hard to overturn: whoever leads after round "
            f"{row['round']}, halfway through, wins {percent(row)}.",
            evidence=f"One player led at that point in {found.games_of(row)}.",
            importance=(row["win"] - limits.runaway) / 2 + 0.02,
            link={"players": players, "lead_changes": 0},
            run=row["run"],
            **check(found, "leaders", "win", above(limits.runaway), **place),
        )


LENGTH = Topic(
    "length",
    "How long is it?",
    (
        Table("length", pace.game_length, ("players",), checked=True, keys=("players",)),
        Table("distributions", _distributions, ("players",)),
    ),
    _length,
    (_stalls,),
    (Threshold("cut_short", 0.01, "stalls_over", "Stalls: % of games", 0.5),),
    lambda _: (
        Measure("rounds", "Rounds"),
        Measure("actions", "Actions in a game", matters=1),
        Measure("cut_short", "Games cut short", matters=0.005, share=True),
    ),
)
TENSION = Topic(
    "tension",
    "Is it tense?",
    (Table("tension", pace.tension, ("players",), keys=("players",)),),
    _tension,
    measures=lambda _: (
        Measure("score", "Mean score", "seats", matters=0.2),
        Measure("margin", "Winning margin", matters=0.2),
        Measure("tied", "Shared wins", matters=0.01, share=True),
        Measure("lead_changes", "Lead changes"),
        Measure("comeback", "Deficit the winner overcame", matters=0.2),
        Measure(
            "comebacks",
            f"Wins from {pace.COMEBACK_POINTS} or more behind",
            "games",
            _CAME_BACK,
            0.01,
            True,
        ),
    ),
)
SNOWBALL = Topic(
    "snowball",
    "Does a lead snowball?",
    (
        Table(
            "leaders",
            pace.leader_wins,
            ("players",),
            checked=True,
            keys=("players", "by", "round"),
            work=4,
        ),
        Table("snowball", pace.snowball, work=8),
    ),
    _snowball,
    (_runaways,),
    (Threshold("runaway", 0.8, "runaway_over", "Halfway leader: % won", 5),),
)
