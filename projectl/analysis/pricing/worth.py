"""What a piece or an action is worth: the points that offset being given it."""

from dataclasses import replace

import numpy as np
import polars as pl

from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.experiments.playing import Workbench
from projectl.analysis.stats.intervals import Z
from projectl.analysis.stats.trainings import pooled
from projectl.model.shapes import BASE_SHAPES

GIFTS = {**{shape: f"gain {shape}" for shape in BASE_SHAPES}, "action": "+1 action"}
PLAYS = 1 + 2 * 2 * len(GIFTS)  # one as it is, and two for each gift, early and late
LATE = 0.7  # of the mean length
_MOST_POINTS = 20
_TABLES = ("games", "seats")


def gift_worth(lineups: list[Lineup], bench: Workbench) -> pl.DataFrame:
    """A row for each `item` and `when`, with its `points`. There is a lineup for each training."""
    plain = [bench.play(lineup, _TABLES) for lineup in lineups]
    late = max(round(LATE * plain[0].games.select(pl.col("rounds").mean()).collect().item()), 1)
    parts = []
    for lineup, run in zip(lineups, plain, strict=True):
        usual = _margins(run.seats)
        rows = [
            {"item": item, "when": when, "round": turn, **_offset(lineup, gift, turn, usual, bench)}
            for when, turn in (("early", 1), ("late", late))
            for item, gift in GIFTS.items()
        ]
        parts.append(pl.DataFrame(rows).cast({"low": pl.Float64, "high": pl.Float64}))
    return pooled(parts, ("item", "when")).rename({"effect": "points"})


def _offset(
    lineup: Lineup, gift: str, turn: int, usual: np.ndarray, bench: Workbench
) -> dict[str, float | None]:
    """The first seat gets the gift. It then plays again, knowing that it must pay for it."""
    rules, price, points = lineup.design.rules.for_players(lineup.players), 0.0, 0.0
    clause = f"each turn if round = {turn} and first seat: {gift}"
    gifted = rules.replace(house_rules="; ".join(filter(None, [rules.house_rules, clause])))
    for _ in range(2):
        bonus = float(np.clip(rules.bonus_of(0) - round(points), -_MOST_POINTS, _MOST_POINTS))
        price = rules.bonus_of(0) - bonus
        design = lineup.design.replace(rules=gifted).changed({"seat_bonus.0": bonus})
        margins = _margins(bench.play(replace(lineup, design=design), _TABLES).seats)
        shared = min(len(margins), len(usual))
        points, error = _shift(margins[:shared], usual[:shared])
        points += price
    ends = (None, None) if error is None else (points - Z * error, points + Z * error)
    return {"effect": points, "low": ends[0], "high": ends[1]}


def _margins(seats: pl.LazyFrame) -> np.ndarray:
    return seats.filter(seat=0).select("margin").collect()["margin"].to_numpy()


def _shift(margins: np.ndarray, usual: np.ndarray) -> tuple[float, float | None]:
    """The points to take from `margins` for as many wins as `usual`, and their standard error."""

    def wins(some: np.ndarray) -> np.ndarray:
        return np.clip(some + 0.5, 0, 1)  # a ramp across a tie, so that fractions have a meaning

    shifts = np.arange(-_MOST_POINTS, _MOST_POINTS, 0.5)
    shares = np.array([wins(margins - shift).mean() for shift in shifts])
    shift = float(np.interp(-wins(usual).mean(), -shares, shifts))
    slope = wins(margins - shift + 0.5).mean() - wins(margins - shift - 0.5).mean()
    if slope <= 0 or len(margins) < 2:
        return shift, None
    return shift, float((wins(margins - shift) - wins(usual)).std() / len(margins) ** 0.5 / slope)
