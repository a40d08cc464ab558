"""What a tuned design must achieve, and how near a run comes."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

import polars as pl

from projectl.analysis.cards.facts import own_cards
from projectl.analysis.measures.card_effects import card_effects
from projectl.analysis.measures.cards import card_use
from projectl.analysis.measures.measure import style_of
from projectl.analysis.stats.intervals import ALPHA, holm, mean_by
from projectl.analysis.topics.card_findings import judge_cards
from projectl.analysis.topics.catalogue import Thresholds
from projectl.model.errors import ProjectLError
from projectl.runs import Run
from projectl.text.numbers import estimate
from projectl.text.words import count, seat_name

MOST_CUT_SHORT = 0.01
_CARDS_NAMED = 5

Status = Literal["met", "unclear", "missed"]


@dataclass(frozen=True)
class Targets:
    """Games must always end; the rest is asked for.

    In a deck with cards of its own, `no_flagged` takes the printed cards as the standard and
    leaves them alone, flagged or not, unless `printed_too` is set.
    """

    fair_within: float | None = None  # of an even win share, in percentage points
    rounds: tuple[float, float] | None = None  # the mean length
    no_flagged: bool = False
    card_effect: float | None = None  # flags a card, in percentage points; None as in reports
    printed_too: bool = False

    def __post_init__(self) -> None:
        if self.fair_within is None and self.rounds is None and not self.no_flagged:
            raise ProjectLError("Give at least one target: fair seats, rounds or no flagged card.")
        for name in ("fair_within", "card_effect"):
            if (points := getattr(self, name)) is not None and not 0 < points <= 50:
                raise ProjectLError(f"{name} should be above 0 and at most 50, not {points:g}.")
        if self.rounds and not 0 <= self.rounds[0] < self.rounds[1] <= 1000:
            raise ProjectLError(
                "The rounds should be a rising range up to 1,000, such as 10 to 12."
            )

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds() if self.card_effect is None else Thresholds(win=self.card_effect / 100)


@dataclass(frozen=True)
class TargetCheck:
    """One target in one run. `status` follows the interval, and `miss` the estimate."""

    target: str
    reading: str
    status: Status
    miss: float  # 0 on target, and about 1 for each width of the target beyond it
    cards: dict[str, str] = field(default_factory=dict)  # those out of line, and how


def checks_of(run: Run, targets: Targets, watched: Collection[str] = ()) -> list[TargetCheck]:
    """A `watched` card is already under suspicion, so it is tested alone, which is stricter."""
    cut_short = mean_by(run.games, pl.col("cut_short").cast(pl.Float64), share=True)
    checks = [_within("Games end", "cut short", cut_short, 0, MOST_CUT_SHORT, share=True)]
    if targets.fair_within is not None:
        checks.append(_fair_seats(run, targets.fair_within))
    if targets.rounds:
        least, most = targets.rounds
        rounds = mean_by(run.games, "rounds")
        checks.append(_within(f"{least:g} to {most:g} rounds", "rounds", rounds, least, most))
    if targets.no_flagged:
        checks.append(_no_flagged_card(run, targets, watched))
    return checks


def _within(
    target: str, what: str, found: pl.DataFrame, least: float, most: float, share: bool = False
) -> TargetCheck:
    mean, low, high = found.select("mean", "low", "high").row(0)
    status: Status = "unclear"
    if low is not None and (high < least or low > most):
        status = "missed"
    elif low is not None and least <= low and high <= most:
        status = "met"
    reading = f"{what} {estimate(mean, low, high, style_of(share))}"
    return TargetCheck(target, reading, status, max(least - mean, mean - most, 0) / (most - least))


def _fair_seats(run: Run, points: float) -> TargetCheck:
    target = f"Seats within {count(points, 'point')} of fair"
    fair, slack = 1 / run.players[0], points / 100
    wins = mean_by(run.seats, "win", "seat", share=True)
    furthest_first = wins.sort(-(pl.col("mean") - fair).abs().round(9), "seat")
    seats = [
        _within(
            target, f"{seat_name(row['seat'][0])} wins", row, fair - slack, fair + slack, share=True
        )
        for row in furthest_first.iter_slices(1)
    ]
    return max(seats, key=lambda check: ("met", "unclear", "missed").index(check.status))


def _no_flagged_card(run: Run, targets: Targets, watched: Collection[str]) -> TargetCheck:
    thresholds = targets.thresholds
    table = card_use(run).join(card_effects(run), on="card", how="left", maintain_order="left")
    # A report's family of tests is larger, so it flags no card that passes here.
    chances = pl.Series("p_holm", holm(table["p"].fill_null(1).to_list()))
    cards = judge_cards(table.with_columns(chances), thresholds)
    is_watched = pl.col("card").is_in(list(watched))
    # A watched card that is back at its printed face is still worth showing.
    shown = cards.filter(is_watched)
    counts = pl.col("card").is_in(own_cards(run.deck)) | targets.printed_too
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
