"""A figure by which designs are told apart, and its sums deal by deal."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from numbers import Real

import polars as pl

from projectl.analysis.measures.card_effects import surprise_in
from projectl.analysis.measures.effect_terms import effect_terms
from projectl.analysis.selection import Games, Selection, of_runs, select
from projectl.analysis.stats.intervals import estimates
from projectl.analysis.stats.sums import MOMENTS, moments
from projectl.model.errors import ProjectLError
from projectl.runs.store.schema import COLUMNS, TABLES

MAX_LABEL = 100

Rows = Callable[[Selection], pl.LazyFrame | pl.DataFrame]


@dataclass(frozen=True, eq=False)
class Measure:
    """The mean of `value` over the rows of `table` in which it is not null.

    `table` names a table of a run, or is a function that takes some games (with `.games`,
    `.seats` and so on) and returns rows with a `game` column. `value` is a Polars expression; by
    default, the column `name`, or a function's column `value`. A difference of `matters` is worth
    reporting. A `share` runs from 0 to 1. A mean that is surely not `within` a range is a finding.
    """

    name: str
    label: str
    table: str | Rows = "games"
    value: pl.Expr | None = None
    matters: float = 0.1
    share: bool = False
    within: tuple[float, float] | None = None
    card: str = ""  # for a card's effect, which is no plain mean: `value` is then not used

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise ProjectLError(f"The measure {self.name!r:.40}: {problem}.")

    def _problem(self) -> str:
        if not isinstance(self.name, str) or not re.fullmatch(r"[A-Za-z][\w-]{0,79}", self.name):
            return "its name should be a letter followed by letters, digits, _ or -"
        if not isinstance(self.label, str) or not 0 < len(self.label.strip()) <= MAX_LABEL:
            return f"its label should be text of up to {MAX_LABEL} characters"
        if not callable(self.table) and self.table not in TABLES:
            return f"its table should be a function, or one of {', '.join(TABLES)}"
        if not isinstance(self.value, pl.Expr | None):
            return "its value should be a Polars expression, such as pl.col('rounds') > 10"
        if not isinstance(self.matters, Real) or not 0 <= self.matters < float("inf"):
            return "matters should be a number from 0 up"
        if self.share not in (True, False):
            return "share should be true or false"
        if self.within is not None and not is_range(self.within):
            return "within should be two numbers, the smaller first"
        return ""

    @property
    def tables(self) -> Sequence[str]:
        """Those of a run that it may read."""
        return getattr(self.table, "tables", TABLES) if callable(self.table) else [self.table]

    @property
    def is_query(self) -> bool:
        """Whether it is SQL, and so plain data that can be kept."""
        return hasattr(self.table, "sql")

    @property
    def values(self) -> pl.Expr:
        column = pl.col("value" if callable(self.table) else self.name)
        return (column if self.value is None else self.value).cast(pl.Float64).fill_nan(None)


def is_range(ends: object) -> bool:
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        return False
    return all(isinstance(end, Real) for end in ends) and -1e12 < ends[0] < ends[1] < 1e12


def style_of(share: bool, signed: bool = False) -> str:
    """How a measure's figures are written: `54.1%` or `11.32`, and as differences `+1.3`."""
    return "+" * signed + (".1%" if share else ".2f")


def tables_for(measures: Iterable[Measure]) -> list[str]:
    read = {"games", "seats", *(table for one in measures for table in one.tables)}
    return [table for table in TABLES if table in read]


@of_runs
def means(run: Games, measures: Sequence[Measure]) -> pl.DataFrame:
    """A row for each measure and player count, with its `mean`, `low`, `high` and `games`."""
    games = select(run)
    if not measures:
        return means(games, [Measure("game", "Games")]).clear()
    surprise = surprise_for(games, measures)
    ratios = {
        one.name: (pl.col(f"{one.name}.top"), pl.col(f"{one.name}.bottom")) for one in measures
    }
    parts = [
        moments(per_deal(batch, measures, surprise).lazy(), ratios, ["players"], None)
        for batch in games.batches()
    ]
    sums = pl.concat(parts).group_by("players", name="measure").agg(pl.col(MOMENTS).sum())
    bounded = pl.col("name").is_in([one.name for one in measures if one.share and not one.card])
    found = pl.concat(
        [estimates(sums.filter(bounded), share=True), estimates(sums.filter(~bounded))]
    )
    about = pl.DataFrame({"name": m.name, "label": m.label, "share": m.share} for m in measures)
    counts = games.table("games").group_by("players").len("games").collect()
    return (
        about.join(
            found.join(counts, on="players").sort("players"), "name", maintain_order="left_right"
        )
        .select("players", *about.columns, pl.col("games").cast(pl.Int64), "mean", "low", "high")
        .drop_nulls("mean")
    )


def surprise_for(games: Selection, measures: Iterable[Measure]) -> pl.Expr:
    """What `per_deal` needs for card effects, if there are any."""
    return surprise_in(games) if any(one.card for one in measures) else pl.lit(0.0)


def per_deal(games: Selection, measures: Sequence[Measure], surprise: pl.Expr) -> pl.DataFrame:
    """One row per deal, in order, with each measure's sum (`name.top`) and count (`name.bottom`).

    A card that this design lacks has an effect of 0.
    """
    try:
        sums = _sums(games, measures, surprise)
    except pl.exceptions.PolarsError as error:
        if len(measures) == 1:
            cause = str(error).partition("\n")[0][:400]
            raise ProjectLError(f"The measure {measures[0].name} failed: {cause}") from None
        for one in measures:  # to name the one at fault
            per_deal(games, [one], surprise)
        raise
    for one in (one for one in measures if one.share and not one.card):
        top, bottom = sums[f"{one.name}.top"], sums[f"{one.name}.bottom"]
        if ((top < 0) | (top > bottom + 1e-9)).any():
            raise ProjectLError(f"The measure {one.name} is a share, but goes outside 0 to 1.")
    return sums


def _sums(games: Selection, measures: Sequence[Measure], surprise: pl.Expr) -> pl.DataFrame:
    terms: dict[str | Rows, dict[str, pl.Expr]] = defaultdict(dict)
    in_play = games.run.cards["card"].to_list()
    for one in measures:
        if one.card not in in_play:
            table, value = ("games", pl.lit(0.0)) if one.card else (one.table, one.values)
            terms[table][f"{one.name}.top"] = pl.when(value.is_finite()).then(value)
            terms[table][f"{one.name}.bottom"] = value.is_finite().cast(pl.Float64)
    frames = [_rows(games, table).select("deal", **columns) for table, columns in terms.items()]
    if cards := [one.card for one in measures if one.card]:
        frames += effect_terms(games, cards, surprise)
    whole = reduce(
        lambda left, right: left.join(right.group_by("deal").sum(), on="deal", how="left"),
        frames,
        games.games.group_by("deal").agg(pl.col("players").first()),
    )
    columns = [pl.col(f"{one.name}.{part}") for one in measures for part in ("top", "bottom")]
    return whole.select("deal", "players", *columns).fill_null(0).sort("deal").collect()


def _rows(games: Selection, table: str | Rows) -> pl.LazyFrame:
    if not callable(table) and "deal" in COLUMNS[table]:
        return games.table(table)
    rows = table(games) if callable(table) else games.table(table)
    if not isinstance(rows, pl.LazyFrame | pl.DataFrame):
        raise ProjectLError(f"A measure's function should return a Polars frame, not {rows!r:.60}.")
    rows = rows.lazy().drop("deal", strict=False).with_columns(pl.col("game").cast(pl.Int32))
    return rows.join(games.games.select("game", "deal"), on="game")
