"""A whole topic made from plain measures, which need no code of their own."""

from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl

from projectl.analysis.findings.checks import above, below, check
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits
from projectl.analysis.findings.wording import Row
from projectl.analysis.measures.measure import Measure, means, style_of
from projectl.analysis.selection import Games
from projectl.analysis.topics.topic import Table, Topic
from projectl.text.numbers import estimate, number
from projectl.text.words import with_players

IMPORTANCE = 0.05


def plain_topic(name: str, question: str, *measures: Measure) -> Topic:
    """Each measure gets a chart, a sentence and, if it has a range `within`, a finding."""
    return Topic(
        name,
        question,
        (plain_table(name, measures),) if measures else (),
        partial(_answer, name),
        (partial(_out_of_range, name),),
        measures=lambda _: measures,
    )


def plain_table(name: str, measures: Sequence[Measure]) -> Table:
    compute = partial(with_ranges, measures=measures)
    return Table(name, compute, ("players",), checked=True, keys=("name", "players"))


def with_ranges(run: Games, measures: Sequence[Measure]) -> pl.DataFrame:
    """The table of `means`, with the `least` and the `most` that is wanted of each."""
    ranges = pl.DataFrame(
        [(one.name, *(one.within or (None, None))) for one in measures],
        {"name": pl.String, "least": pl.Float64, "most": pl.Float64},
        orient="row",
    )
    return means(run, measures).join(ranges, on="name", maintain_order="left")


def _figure(row: Row, _: str = "") -> str:
    return estimate(row["mean"], row["low"], row["high"], style_of(row["share"]))


def _answer(table: str, found: Evidence) -> Iterator[str]:
    for row in found.rows(table):
        yield f"{with_players(row['players'])}, “{row['label']}” is {_figure(row)}."


def _out_of_range(table: str, found: Evidence, _: Limits) -> Iterator[Finding]:
    outside = (pl.col("high") < pl.col("least")) | (pl.col("low") > pl.col("most"))
    for row in found.rows(table, outside):
        over, players = row["mean"] > row["most"], row["players"]
        limit = row["most" if over else "least"]
        judge, keys = (above if over else below)(limit), {"name": row["name"], "players": players}
        yield Finding(
            key=f"{row['name']}:{players}",
            kind="measure",
            text=f"{with_players(players)}, “{row['label']}” is {_figure(row)}, where "
            f"{number(limit, style_of(row['share']))} is the {'most' if over else 'least'} wanted.",
            evidence=f"That is in {found.games_of(row)}.",
            importance=IMPORTANCE,
            link={"players": players},
            run=row["run"],
            **check(found, table, "mean", judge, _figure, **keys),
        )


# Its table is made from the measures that a caller brings.
OWN = plain_topic("own", "What do your own measures say?")
