"""The result of pricing."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from projectl.analysis.findings.wording import Row
from projectl.analysis.learning import PROVISIONAL
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.model.storage import check_format
from projectl.text.numbers import estimate, number
from projectl.text.shown import Shown
from projectl.text.words import count, listed, with_players

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT = 1
OFF_BY = 0.5  # points; a smaller gap cannot be mended with whole points
_ENDS = dict.fromkeys(("low", "high"), pl.Float64)
SCHEMAS: dict[str, dict[str, Any]] = {
    "cards": {
        "card": pl.String,
        "points": pl.Int64,
        "fair": pl.Float64,
        **_ENDS,
        "effect": pl.Float64,
        "whole": pl.Int64,
    },
    "worth": {
        "item": pl.String,
        "when": pl.String,
        "round": pl.Int64,
        "points": pl.Float64,
        **_ENDS,
    },
    "pairs": {
        "card": pl.String,
        "other": pl.String,
        "cases": pl.Int64,
        "points": pl.Float64,
        **_ENDS,
    },
}
_NAMED = 8


@dataclass(frozen=True, repr=False)
class Prices(Shown):
    """Three tables, each with 95% intervals in `low` and `high`.

    `cards` has each card's `points`, and the `fair` points at which its effect would be zero.
    Its `whole` points are the ones to print: the next above that, unless they make it strong.
    `worth` has the `points` of each piece and of an action (`item`), early and late (`when`).
    `pairs` has the cards that are surely stronger together, and the `points` that they add.
    """

    design: Design
    players: int
    bots: str
    games: int  # at each number of points that was tried
    cards: pl.DataFrame
    worth: pl.DataFrame
    pairs: pl.DataFrame
    pair_games: int = 0
    state: Literal["playing", "stopped", "complete"] = "playing"
    provisional: bool = False  # a first answer, by bots that have not learnt the design
    unofficial: bool = False
    warnings: list[str] = field(default_factory=list)

    @property
    def headline(self) -> str:
        rows = self.cards.to_dicts()
        if len(rows) == 1:
            return price_text(rows[0])
        gap = pl.col("points") - pl.col("fair")
        generous = self.cards.filter(gap >= OFF_BY, pl.col("points") > pl.col("high"))
        mean = self.cards.filter(gap <= -OFF_BY, pl.col("points") < pl.col("low"))
        told = [
            f"{what}: {_named(cards.sort(-gap.abs())['card'].to_list())}."
            for what, cards in (("Paying too much", generous), ("Paying too little", mean))
            if len(cards)
        ]
        return " ".join(told) or "No card is surely half a point or more from its fair points."

    @property
    def basis(self) -> str:
        """Which games the figures rest on."""
        games = f"From {count(self.games, 'game')} by {self.bots} at each number of points tried"
        stopped = " It was stopped before the end." * (self.state == "stopped")
        unofficial = f" {UNOFFICIAL}" * self.unofficial
        players = with_players(self.players).lower()
        return f"{PROVISIONAL * self.provisional}{games}, {players}.{stopped}{unofficial}"

    @property
    def together(self) -> list[str]:
        """The pairs in sentences, if they were looked for."""
        told = [
            f"{row['card']} and {row['other']} are stronger together: a seat that meets both gains "
            f"{estimate(row['points'], row['low'], row['high'], '.1f', 'points')} more."
            for row in self.pairs.to_dicts()
        ]
        none = f"No pair is surely stronger together, in {count(self.pair_games, 'game')}."
        return told or [none] * bool(self.pair_games)

    def plot(self) -> "Figure":
        """How far each card's points are from its fair ones."""
        from projectl.plots.experiments import plot_prices

        return plot_prices(self)

    def to_dict(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dicts() for name in SCHEMAS}
        about = {"format": FORMAT, "verdict": f"{self.headline} {self.basis}"}
        return {**about, **vars(self), **tables, "design": self.design.to_dict()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Prices":
        check_format("The prices", stored.get("format"), FORMAT)
        fields = {name: stored[name] for name in cls.__dataclass_fields__}
        fields |= {name: pl.DataFrame(stored[name], schema) for name, schema in SCHEMAS.items()}
        return cls(**{**fields, "design": Design.from_dict(stored["design"])})

    def __repr__(self) -> str:
        return "\n".join([*self.warnings, self.headline, self.basis, *self.together])


def price_text(row: Row) -> str:
    if row["fair"] is None:
        return f"No fair points were found for {row['card']}: it never clearly helped its taker."
    fair = estimate(row["fair"], row["low"], row["high"], ".1f", "points")
    rough = "about " * (row["low"] is None or row["high"] is None)
    advice = f" In whole points, {number(row['whole'])} suits it best."
    advice *= row["whole"] not in (None, row["points"])
    return f"{row['card']} is fair at {rough}{fair}, and pays {number(row['points'])}.{advice}"


def _named(cards: list[str]) -> str:
    return listed([*cards[:_NAMED], *[f"{len(cards) - _NAMED} more"] * (len(cards) > _NAMED)])
