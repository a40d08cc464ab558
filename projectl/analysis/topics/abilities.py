"""What do the abilities and house rules do?"""

from collections.abc import Iterator

import polars as pl

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits
from projectl.analysis.findings.wording import Row, amount, percent
from projectl.analysis.measures.abilities import ability_use, endless_turns
from projectl.analysis.topics.topic import Table, Topic
from projectl.kernel.state import MAX_TURN_ACTIONS
from projectl.text.numbers import number
from projectl.text.words import count, listed, plural

MOST_NAMED = 6
UNITS = {"points": "point", "actions": "action", "masters": "Master", "slots": "slot"}


def source_of(row: Row) -> str:
    return row["card"] or f"the house rule “{row['clause']}”"


def use_of(row: Row) -> str:
    """The end of a sentence about a row of `ability_use`."""
    if not row["fired"]:
        return "never did anything"
    often = f"fired in {percent(row, 'seen')} of games, {amount(row, 'fired', 'times a game')}"
    each = row["given"] / row["fired"]
    if row["effect"] == "gain":
        return often + f", and found no piece in stock {1 - each:.0%} of the time" * (each < 0.995)
    if row["effect"] == "end":
        return often
    gave = f"{number(round(abs(each), 1))} {plural(round(each, 1), UNITS[row['effect']])}"
    return f"{often}, and {'cost' if each < 0 else 'gave'} {gave} a time"


def _named(rows: list[Row]) -> str:
    names = list(dict.fromkeys(map(source_of, rows)))
    more = [count(len(names) - MOST_NAMED, "other")] * (len(names) > MOST_NAMED)
    return listed(names[:MOST_NAMED] + more)


def _answer(found: Evidence) -> Iterator[str]:
    for row in found.rows("abilities", card="", run="")[:MOST_NAMED]:
        yield f"The house rule “{row['clause']}” {use_of(row)}."
    if used := found.rows("abilities", pl.col("card") != "", pl.col("fired") > 0, run=""):
        most = max(used, key=lambda row: row["fired"])
        yield f"Of the cards, {most['card']} (“{most['clause']}”) acted most: it {use_of(most)}."
    if idle := found.rows("abilities", pl.col("card") != "", fired=0, run=""):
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
