"""What a tuned design must achieve, and how near a run comes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import polars as pl

from projectl.analysis.cards.facts import own_cards
from projectl.analysis.findings.wording import Row
from projectl.analysis.measures.card_effects import card_effects
from projectl.analysis.measures.cards import card_use
from projectl.analysis.measures.measure import Measure, is_range, style_of
from projectl.analysis.stats.intervals import ALPHA, Z, holm, p_value
from projectl.analysis.stats.trainings import pooled
from projectl.analysis.topics.card_findings import judge_cards
from projectl.analysis.topics.catalogue import Thresholds, measures_for
from projectl.analysis.topics.plain import with_ranges
from projectl.analysis.topics.topic import Scope
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError, suggestion
from projectl.runs import Run
from projectl.text.numbers import estimate, number
from projectl.text.words import count

MOST_CUT_SHORT = 0.01
_CARDS_NAMED = 5

_IS_SEAT = re.compile(r"seat_\d_win")

_STATUSES = ("met", "unclear", "missed")

Range = tuple[float, float]
Status = Literal["met", "unclear", "missed"]


@dataclass(frozen=True)
class Targets:
    """Games must always end; the rest is asked for, and must hold at every player count.

    In a deck with cards of its own, `no_flagged` takes the printed cards as the standard and
    leaves them alone, flagged or not, unless `printed_too` is set.
    """

    fair_within: float | None = None  # of an even win share, in percentage points
    rounds: Range | None = None  # the mean length
    no_flagged: bool = False
    card_effect: float | None = None  # flags a card, in percentage points; None as in reports
    printed_too: bool = False
    margin: Range | None = None  # the mean winning margin, in points
    comebacks: Range | None = None  # the percentage of winners who were once well behind
    # The mean of any measure by its name, your own included. A share runs from 0 to 1.
    within: dict[str, Range] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        ranges = {name: getattr(self, name) for name in ("rounds", "margin", "comebacks")}
        if self.fair_within is None and not any([*ranges.values(), self.no_flagged, self.within]):
            raise ProjectLError(
                "Give at least one target: fair seats, rounds, the margin, comebacks, "
                "a measure's range or no flagged card."
            )
        for name in ("fair_within", "card_effect"):
            if (points := getattr(self, name)) is not None and not 0 < points <= 50:
                raise ProjectLError(f"{name} should be above 0 and at most 50, not {points:g}.")
        for name, ends in ranges.items():
            most = 100 if name == "comebacks" else 1000
            if ends is not None and not (is_range(ends) and ends[0] >= 0 and ends[1] <= most):
                raise ProjectLError(
                    f"The {name} should be a rising range up to {most:,}, such as 10 to 12."
                )
        for name, ends in self.within.items():
            if not is_range(ends):
                raise ProjectLError(f"The target for {name} should be a rising range.")

    def measures(self, players: int, own: Sequence[Measure], design: Design) -> list[Measure]:
        """Those that have a target, each with it as its range `within`."""
        known = {one.name: one for one in measures_for(Scope([players], [design.rules]), own)}
        ranges: dict[str, Range | None] = {"cut_short": (0, MOST_CUT_SHORT)}
        if self.fair_within is not None:
            slack, seats = self.fair_within / 100, [n for n in known if _IS_SEAT.fullmatch(n)]
            ranges |= dict.fromkeys(seats, (1 / players - slack, 1 / players + slack))
        comebacks = self.comebacks and (self.comebacks[0] / 100, self.comebacks[1] / 100)
        ranges |= {"rounds": self.rounds, "margin": self.margin, "comebacks": comebacks}
        for name in self.within.keys() - known.keys():
            hint = suggestion(name, known) or f" Measures: {', '.join(known)}."
            raise ProjectLError(f"There is no measure {name!r} to aim at.{hint}")
        return [
            replace(known[n], within=ends) for n, ends in (ranges | self.within).items() if ends
        ]

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds() if self.card_effect is None else Thresholds(win=self.card_effect / 100)


@dataclass(frozen=True)
class TargetCheck:
    """One target at one player count. `status` follows the interval, and `miss` the estimate."""

    target: str
    reading: str
    status: Status
    miss: float  # 0 on target, and about 1 for each width of the target beyond it
    cards: dict[str, str] = field(default_factory=dict)  # those out of line, and how
    players: int | None = None
    # Each has a `name`, `label`, `share`, `mean`, `low` and `high`, and the `least` and `most`.
    figures: list[dict[str, Any]] = field(default_factory=list)


class Measured(NamedTuple):
    """What one training's games showed."""

    means: pl.DataFrame
    cards: pl.DataFrame | None


def tables_of(run: Run, measures: Sequence[Measure], targets: Targets) -> Measured:
    cards = None
    if targets.no_flagged:
        cards = card_use(run).join(card_effects(run), on="card", how="left", maintain_order="left")
    return Measured(with_ranges(run, measures), cards)


def checks_of(
    found: dict[int, list[Measured]], targets: Targets, design: Design, watched: Collection[str]
) -> list[TargetCheck]:
    """A `watched` card is already under suspicion, so it is tested alone, which is stricter."""
    by_training = zip(*found.values(), strict=False)
    seats = pl.col("name").str.replace(_IS_SEAT.pattern, "seat")
    parts = [pl.concat(one.means for one in each).with_columns(kind=seats) for each in by_training]
    table, checks = pooled(parts, ("players", "name"), "kind"), []
    for players, each in found.items():
        rows = table.filter(players=players)
        for _, figures in rows.group_by("kind", maintain_order=True):
            checks.append(_within(figures.drop("kind", "games").to_dicts(), targets))
        if cards := [one.cards for one in each if one.cards is not None]:
            check = _no_flagged_card(_pooled_cards(cards), targets, design, watched)
            checks.append(replace(check, players=players))
    return checks


def _within(figures: list[dict[str, Any]], targets: Targets) -> TargetCheck:
    """One figure, or every seat's. The reading is of the one that is furthest off."""
    row = max(figures, key=lambda row: (_STATUSES.index(_status(row)), round(_beyond(row), 9)))
    style = style_of(row["share"])
    target = f"{row['label']} from {number(row['least'], style)} to {number(row['most'], style)}"
    if row["name"] == "cut_short":
        target = "Games end"
    elif _IS_SEAT.fullmatch(row["name"]) and targets.fair_within:
        target = f"Seats within {count(targets.fair_within, 'point')} of fair"
    reading = f"{row['label']} {estimate(row['mean'], row['low'], row['high'], style)}"
    miss = max(*map(_beyond, figures), 0)
    return TargetCheck(target, reading, _status(row), miss, {}, row["players"], figures)


def _status(row: Row) -> Status:
    if row["low"] is None:
        return "unclear"
    if row["high"] < row["least"] or row["low"] > row["most"]:
        return "missed"
    return "met" if row["least"] <= row["low"] and row["high"] <= row["most"] else "unclear"


def _beyond(row: Row) -> float:
    return max(row["least"] - row["mean"], row["mean"] - row["most"]) / (row["most"] - row["least"])


def _pooled_cards(parts: list[pl.DataFrame]) -> pl.DataFrame:
    table = pooled([part.drop("p") for part in parts], ["card"])
    rows = table.select("effect", (pl.col("high") - pl.col("low")) / (2 * Z)).iter_rows()
    return table.with_columns(p=pl.Series([p_value(*row) for row in rows], dtype=pl.Float64))


def _no_flagged_card(
    table: pl.DataFrame, targets: Targets, design: Design, watched: Collection[str]
) -> TargetCheck:
    thresholds = targets.thresholds
    # A report's family of tests is larger, so it flags no card that passes here.
    chances = pl.Series("p_holm", holm(table["p"].fill_null(1).to_list()))
    cards = judge_cards(table.with_columns(chances), thresholds)
    is_watched = pl.col("card").is_in(list(watched))
    # A watched card that is back at its printed face is still worth showing.
    shown = cards.filter(is_watched)
    counts = pl.col("card").is_in(own_cards(design.deck)) | targets.printed_too
    spared = cards.filter(~counts, "flagged").height
    settled = (pl.col("low") > -thresholds.win) & (pl.col("high") < thresholds.win)
    sure = cards.filter(counts | is_watched).select(settled.fill_null(False).all()).item()
    cards = cards.filter(counts)
    size = pl.col("effect").abs()
    suspect = is_watched & (size >= thresholds.win) & (pl.col("p") < ALPHA)
    side = pl.when(pl.col("effect") > 0).then(pl.lit("strong")).otherwise(pl.lit("weak"))
    failing = cards.filter(pl.col("flagged") | suspect.fill_null(False)).with_columns(
        verdict=pl.col("verdict").fill_null(side),
        miss=(size.fill_null(0) / thresholds.win).clip(1),
    )
    shown = failing if failing.height else shown
    named = [_card_text(row) for row in shown.head(_CARDS_NAMED).to_dicts()]
    named += [f"{shown.height - _CARDS_NAMED} more"] * (shown.height > _CARDS_NAMED)
    named += [f"flagged printed cards left alone: {spared}"] * bool(spared)
    return TargetCheck(
        "No flagged card" if targets.printed_too else "No new card flagged",
        "; ".join(named if failing.height else ["none flagged", *named]),
        "missed" if cards["flagged"].any() else "met" if sure else "unclear",
        float(failing["miss"].sum()),
        dict(failing.select("card", "verdict").rows()),
    )


def _card_text(row: dict[str, Any]) -> str:
    if row["verdict"] == "dead":
        return f"{row['card']} dead, taken {row['take_rate']:.1%} of the time"
    if row["verdict"] == "trap":
        return f"{row['card']} a trap, finished {row['completion']:.1%} of the time"
    effect = estimate(row["effect"], row["low"], row["high"], "+.1%")
    return f"{row['card']} {row['verdict'] or 'effect'} {effect}"
