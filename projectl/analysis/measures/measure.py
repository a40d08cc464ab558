"""A figure by which designs are told apart, and its sums deal by deal."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import polars as pl

from projectl.analysis.measures.effect_terms import effect_terms
from projectl.analysis.selection import Selection


@dataclass(frozen=True, eq=False)
class Measure:
    """The mean of `value` over the rows of `table` in which it is not null."""

    name: str
    label: str
    table: str = "games"
    value: pl.Expr | None = None  # by default, the column `name`
    matters: float = 0.1  # the smallest difference worth reporting
    share: bool = False
    within: tuple[float, float] | None = None  # a mean that is surely outside this is a finding
    card: str = ""  # for a card's effect, which is no plain mean: `value` is then not used

    @property
    def values(self) -> pl.Expr:
        return (pl.col(self.name) if self.value is None else self.value).cast(pl.Float64)


def style_of(share: bool, signed: bool = False) -> str:
    """How a measure's figures are written: `54.1%` or `11.32`, and as differences `+1.3`."""
    return "+" * signed + (".1%" if share else ".2f")


def per_deal(games: Selection, measures: Sequence[Measure], surprise: pl.Expr) -> pl.DataFrame:
    """One row per deal, in order, with each measure's sum (`name.top`) and count (`name.bottom`).

    `surprise` is for card effects. A card that this design lacks has an effect of 0.
    """
    terms: dict[str, dict[str, pl.Expr]] = defaultdict(dict, games={})
    in_play = games.run.cards["card"].to_list()
    for measure in measures:
        if measure.card in in_play:
            continue
        table, value = ("games", pl.lit(0)) if measure.card else (measure.table, measure.values)
        terms[table][f"{measure.name}.top"] = value.cast(pl.Float64)
        terms[table][f"{measure.name}.bottom"] = value.is_not_null().cast(pl.Float64)
    frames = [games.table(table).select("deal", **columns) for table, columns in terms.items()]
    if cards := [measure.card for measure in measures if measure.card]:
        frames += effect_terms(games, cards, surprise)
    sums = (frame.group_by("deal").sum() for frame in frames)
    whole = reduce(lambda left, right: left.join(right, on="deal", how="left"), sums)
    columns = [f"{measure.name}.{part}" for measure in measures for part in ("top", "bottom")]
    return whole.select("deal", pl.col(columns).fill_null(0)).sort("deal").collect()
