"""A whole topic made from plain measures, which need no code of their own."""

from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl

from projectl.analysis.findings.checks import above, below, check
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits
from projectl.analysis.findings.wording import Row
from projectl.analysis.measures.batches import summarise
from projectl.analysis.measures.measure import Measure, style_of
from projectl.analysis.selection import Games, select
from projectl.analysis.stats.intervals import mean_of
from projectl.analysis.topics.topic import Table, Topic
from projectl.text.numbers import estimate, number
from projectl.text.words import with_players

IMPORTANCE = 0.05


def plain_topic(name: str, question: str, *measures: Measure) -> Topic:
    """Each measure gets a chart, a sentence and, if it has a range `within`, a finding."""
    return Topic(
        name,
        question,
        (Table(name, partial(means, measures=measures), ("players",), checked=True),),
        partial(_answer, name),
        (partial(_out_of_range, name),),
        measures=lambda _: measures,
    )


def means(run: Games, measures: Sequence[Measure]) -> pl.DataFrame:
    """A row for each measure and player count, with its `mean`, `low` and `high`."""
    games, tables = select(run), []
    counts = games.table("games").group_by("players").len("games").collect()
    for one in measures:
        ratio = {"mean": mean_of(one.values)}
        shares = ratio if one.share else {}
        found = summarise(
            games, one.table, ["players"], means=ratio, shares=shares, once_a_game=False
        )
        least, most = one.within or (None, None)
        about = {"name": one.name, "label": one.label, "share": one.share}
        tables.append(
            found.join(counts, on="players", maintain_order="left").select(
                "players",
                *(pl.lit(value).alias(column) for column, value in about.items()),
                "games",
                "mean",
                low="mean_low",
                high="mean_high",
                least=pl.lit(least, pl.Float64),
                most=pl.lit(most, pl.Float64),
            )
        )
    return pl.concat(tables).drop_nulls("mean")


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
