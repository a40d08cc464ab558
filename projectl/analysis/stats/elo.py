"""Elo ratings from finished games, and the sequential test that one bot is the stronger."""

import math
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from projectl.analysis.stats.intervals import ALPHA, Z

ELO_PER_LOGIT = 400 / math.log(10)
# Each pair that met is credited with half a win and half a loss, so a clean sweep stays finite.
PRIOR = 0.5
NEWTON_STEPS = 100
FEWEST_DEALS = 20  # before the sequential test may stop; its normal approximation needs them


def head_to_head(seats: pl.LazyFrame, match: str | None = None) -> pl.LazyFrame:
    """For each two different bots in a game: `bot`, `opponent`, `deal` and `ahead` (1, ½ or 0)."""
    game = ["game", match] if match else ["game"]
    own = seats.select(*game, "deal", "rank", pl.col("bot").cast(pl.String))
    other = own.select(*game, opponent="bot", opponent_rank="rank")
    ahead = ((pl.col("opponent_rank") - pl.col("rank")).sign() + 1) / 2
    pairs = own.join(other, on=game).filter(pl.col("bot") != pl.col("opponent"))
    return pairs.select(*game, "deal", "bot", "opponent", ahead=ahead)


def elo_ratings(seats: pl.LazyFrame, match: str | None = None) -> pl.DataFrame:
    """`bot`, `elo`, `low` and `high`, best first, with a mean of 0.

    A Bradley–Terry fit to who finished ahead of whom, with intervals clustered by deal. `seats`
    has `game`, `deal`, `bot` and `rank`; if it joins several runs, `match` tells them apart.
    """
    meetings = (
        head_to_head(seats, match)
        .filter(pl.col("bot") < pl.col("opponent"))
        .group_by("deal", "bot", "opponent")
        .agg(won=pl.col("ahead").sum(), met=pl.len())
        .sort("deal", "bot", "opponent")
        .collect()
    )
    names = sorted({*meetings["bot"].unique(), *meetings["opponent"].unique()})
    ratings, errors = _fit(meetings, names) if names else (np.zeros(0), np.zeros(0))
    elo, margin = ELO_PER_LOGIT * ratings, ELO_PER_LOGIT * Z * errors
    bots = pl.Series(names, dtype=pl.String)
    found = pl.DataFrame({"bot": bots, "elo": elo, "low": elo - margin, "high": elo + margin})
    return found.sort("elo", descending=True, maintain_order=True)


def _fit(meetings: pl.DataFrame, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Ratings in logits, and their sandwich standard errors."""
    count = len(names)
    one, two = (
        meetings[side].cast(pl.Enum(names)).to_physical().to_numpy() for side in ("bot", "opponent")
    )
    won, met = meetings["won"].to_numpy(), meetings["met"].to_numpy()
    wins = np.zeros((count, count))
    np.add.at(wins, (one, two), won)
    np.add.at(wins, (two, one), met - won)
    prior = PRIOR * (wins + wins.T > 0)
    wins += prior
    games, ratings = wins + wins.T, np.zeros(count)
    for _ in range(NEWTON_STEPS):
        expected = 1 / (1 + np.exp(ratings[None, :] - ratings[:, None]))
        inverse = np.linalg.pinv(_laplacian(games * expected * expected.T), 1e-12, hermitian=True)
        step = inverse @ (wins - games * expected).sum(axis=1)
        if np.abs(step).max() < 1e-9:
            break
        ratings += step / max(np.abs(step).max(), 1)
    deal = meetings["deal"].rle_id().to_numpy()
    surprise, by_deal = won - met * expected[one, two], np.zeros((int(deal[-1]) + 1, count))
    np.add.at(by_deal, (deal, one), surprise)
    np.add.at(by_deal, (deal, two), -surprise)
    scatter = by_deal.T @ by_deal + _laplacian(prior * (expected**2 + expected.T**2))
    return ratings - ratings.mean(), np.sqrt(np.diag(inverse @ scatter @ inverse))


def _laplacian(weights: np.ndarray) -> np.ndarray:
    return np.diag(weights.sum(axis=1)) - weights


class Sprt(NamedTuple):
    """`verdict` is "stronger" if the data favour `elo1`, and "not stronger" if `elo0`."""

    verdict: Literal["stronger", "not stronger", "unclear"]
    deals: int
    log_likelihood_ratio: float
    bound: float
    elo0: float
    elo1: float


def sprt(scores: np.ndarray, elo0: float, elo1: float) -> Sprt:
    """Wald's test on each deal's mean result, in order, up to the first deal that settles it.

    Either wrong verdict has a chance of at most about `ALPHA`.
    """
    low, high = (1 / (1 + math.exp(-elo / ELO_PER_LOGIT)) for elo in (elo0, elo1))
    bound = math.log((1 - ALPHA) / ALPHA)
    deals = np.arange(len(scores) + 1)
    # A deal won and a deal lost are assumed, so that a run of equal results still has a spread.
    mean = (np.append(0, scores).cumsum() + 1) / (deals + 2)
    variance = (np.append(0, scores**2).cumsum() + 1) / (deals + 2) - mean**2
    ratio = deals * (high - low) * (2 * mean - low - high) / (2 * variance)
    settled = np.flatnonzero((np.abs(ratio) >= bound) & (deals >= FEWEST_DEALS))
    if not len(settled):
        return Sprt("unclear", len(scores), float(ratio[-1]), bound, elo0, elo1)
    last = int(settled[0])
    verdict: Literal["stronger", "not stronger"] = "stronger" if ratio[last] > 0 else "not stronger"
    return Sprt(verdict, last, float(ratio[last]), bound, elo0, elo1)
