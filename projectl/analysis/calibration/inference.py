"""Which dials would give the traits that people showed: a synthetic likelihood on a grid.

Games are played at many settings of the dials. A smooth curve through their traits gives the mean
to expect at any setting, and the scatter about it says how far a few games may stray from that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from projectl.bots.casual.dials import Dials

DIALS = len(Dials._fields)
STEPS = 21  # settings of each dial, from 0 to 1
DEGREE = 3
RIDGE = 1e-3  # of a trait's variance, so that one which never varies does no harm

Array = Any


def grid() -> Array:
    """Every setting of the dials, one to a row."""
    return np.indices([STEPS] * DIALS).reshape(DIALS, -1).T / (STEPS - 1)


def _terms(settings: Array) -> Array:
    """The products of up to `DEGREE` dials."""
    factors = np.column_stack([np.ones(len(settings)), 2 * settings - 1])
    products = combinations_with_replacement(range(DIALS + 1), DEGREE)
    return np.column_stack([factors[:, list(chosen)].prod(axis=1) for chosen in products])


@dataclass(frozen=True)
class Evidence:
    """At one player count: people's traits, and the bot's at the settings that it was tried at."""

    people: Array  # a row per game; NaN where a trait was not logged
    settings: Array
    played: Array

    def misfit(self, candidates: Array) -> tuple[Array, int]:
        """For each candidate, a chi-square of people's means; and its degrees of freedom."""
        told = ~np.isnan(self.people).all(axis=0) & (np.isnan(self.played).mean(axis=0) < 0.5)
        people, played = self.people[:, told], self.played[:, told]
        whole = ~np.isnan(played).any(axis=1)
        terms, played = _terms(self.settings[whole]), played[whole]
        curve = np.linalg.solve(terms.T @ terms + 1e-6 * np.eye(terms.shape[1]), terms.T @ played)
        scatter = np.atleast_2d(np.cov((played - terms @ curve).T))
        scatter += np.diag(RIDGE * scatter.diagonal() + 1e-6)
        logged = ~np.isnan(people) * 1.0
        shared, each = logged.T @ logged, logged.sum(axis=0)
        # The curve has an error of its own, which sets a floor however many games people played.
        covariance = scatter * (shared / np.outer(each, each) + terms.shape[1] / len(played))
        gaps = _terms(candidates) @ curve - np.nanmean(people, axis=0)
        return ((gaps @ np.linalg.inv(covariance)) * gaps).sum(axis=1), int(told.sum())


def weights_of(evidence: Sequence[Evidence], candidates: Array) -> tuple[Array, float]:
    """How likely each candidate is; and how many times too large the best one's misfit is."""
    parts = [part.misfit(candidates) for part in evidence]
    misfit, freedom = np.sum([part[0] for part in parts], axis=0), sum(part[1] for part in parts)
    # People are not the bot. Where no setting fits them, every setting counts as less sure.
    excess = max(1.0, misfit.min() / (freedom + 2 * np.sqrt(2 * freedom)))
    weights = np.exp((misfit.min() - misfit) / (2 * excess))
    return weights / weights.sum(), float(excess)


def bounds_of(values: Array, weights: Array, level: float = 0.95) -> tuple[float, float]:
    """The shortest range of one dial that holds this share of the weight."""
    shares = np.bincount(np.rint(values * (STEPS - 1)).astype(int), weights, STEPS)
    below = np.concatenate([[0], shares.cumsum()])
    _, _, low, high = min(
        (high - low, below[low] - below[high + 1], low, high)
        for low in range(STEPS)
        for high in range(low, STEPS)
        if below[high + 1] - below[low] >= level
    )
    return max(0.0, (low - 0.5) / (STEPS - 1)), min(1.0, (high + 0.5) / (STEPS - 1))
