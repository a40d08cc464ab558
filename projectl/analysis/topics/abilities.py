"""What do the abilities and house rules do?"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import polars as pl

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits
from projectl.analysis.findings.wording import Row, amount, percent
from projectl.analysis.measures.abilities import ability_use, endless_turns
from projectl.analysis.topics.topic import Table, Topic
from projectl.kernel.state import MAX_TURN_ACTIONS
from projectl.text.words import count, listed

MOST_NAMED = 6
UNITS = {
    "points": "point",
    "actions": "action",
    "masters": "Master",
    "slots": "slot",
    "gain": "piece",
}


def source_of(row: Row) -> str:
    return row["card"] or f"the house rule “{row['clause']}”"


def use_of(rows: Sequence[Row]) -> str:
    """The end of a sentence about a clause, from its rows of `ability_use`."""
    most = max(rows, key=lambda row: row["fired"])
    if not most["fired"]:
        return "never did anything"
    often = f"fired in {percent(most, 'seen')} of games, {amount(most, 'fired', 'times a game')}"
    gifts = [
        count(round(row["given"] / most["fired"], 2), UNITS[row["effect"]])
        for row in rows
        if row["effect"] in UNITS
    ]
    return often + f", and gave {listed(gifts)} a time" * bool(gifts)


def by_clause(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows of each clause that some game could have fired."""
    measured = (row for row in rows if row["fired"] is not None)
    return [list(group) for _, group in groupby(measured, key=itemgetter("card", "clause"))]


def _named(rows: list[Row]) -> str:
    names = list(dict.fromkeys(map(source_of, rows)))
    more = [count(len(names) - MOST_NAMED, "other")] * (len(names) > MOST_NAMED)
    return listed(names[:MOST_NAMED] + more)


def _answer(found: Evidence) -> Iterator[str]:
    for rows in by_clause(found.rows("abilities", card="", run=""))[:MOST_NAMED]:
        yield f"The house rule “{rows[0]['clause']}” {use_of(rows)}."
    clauses = by_clause(found.rows("abilities", pl.col("card") != "", run=""))
    if used := [rows for rows in clauses if any(row["fired"] for row in rows)]:
        most = max(used, key=lambda rows: max(row["fired"] for row in rows))
        yield f"Of the cards, {most[0]['card']} acted most: “{most[0]['clause']}” {use_of(most)}."
    if idle := [rows[0] for rows in clauses if rows not in used]:
        yield f"A clause of {_named(idle)} never did anything."


def _endless(found: Evidence, _: Limits) -> Iterator[Finding]:
    rows = found.rows("endless_turns")
    if not rows:
        return
    worst = max(rows, key=lambda row: row["all_stopped"] / row["games"])
    blamed = [row for row in rows if row["run"] == worst["run"]]
    share, stronger = worst["all_stopped"] / worst["games"], found.rows("stronger_endless_turns")
    yield Finding(
        key="endless_turns",
        kind="endless_turn",
        text=f"A turn can go on and on: {_named(blamed)} kept giving actions until it was "
        f"stopped at {MAX_TURN_ACTIONS}.",
        evidence=f"That happened in {worst['all_stopped']:,} of {found.games_of(worst)}, such as "
        f"game {worst['game']} from move {worst['step']}.",
        importance=0.1 + share,
        holds="holds" if stronger else "unchecked",
        check="The stronger bot gets there too." if stronger else "One such game is proof enough.",
        link={"endless": 1},
        run=worst["run"],
        cards=tuple(dict.fromkeys(row["card"] for row in blamed if row["card"])),
    )


ABILITIES = Topic(
    "abilities",
    "What do abilities do?",
    (
        Table("abilities", ability_use),
        Table("endless_turns", endless_turns, ("players",), checked=True),
    ),
    _answer,
    (_endless,),
)
