"""Estimating differences between two designs, and deciding which are real."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from projectl.analysis.stats.intervals import ALPHA, holm, p_value, wilson

# Of the 5% allowed for a false alarm, the part that all looks before the last one share.
EARLY_ALPHA = 0.01
# The confidence sequence is tightest once about a third of the planned deals are in.
_MIXTURE = 30
_FEWEST_EARLY_DEALS = 30
_FEW_DEALS = 100
_LEAST_LEFT = 0.75

Status = Literal["changed", "same", "unclear"]


@dataclass(frozen=True)
class Difference:
    a: float | None
    b: float | None
    se: float | None  # of b - a
    deals: int
    freedom: float | None = None  # of `se`, if that rests on more than the deals
    variances: tuple[float, float] = (0, 0)  # of a and of b, each by itself
    sizes: tuple[int, int] = (0, 0)  # each side's deals

    @property
    def degrees(self) -> float:
        return self.freedom or max(self.deals - 1, 1)

    @property
    def diff(self) -> float | None:
        return None if self.a is None or self.b is None else self.b - self.a


@dataclass(frozen=True)
class JudgedDifference:
    low: float | None
    high: float | None
    status: Status


class DealSums:
    """Running sums from which ratios' differences follow, in constant memory.

    A side's deals come as an array [deal, metric, (top, bottom)].
    """

    def __init__(self, metrics: int, paired: bool) -> None:
        self.paired = paired
        self._sums = np.zeros((metrics, 4))
        self._products = np.zeros((metrics, 4, 4))
        self._deals = np.zeros((metrics, 2), dtype=np.int64)

    def add(self, a: np.ndarray, b: np.ndarray) -> None:
        """When paired, row i of `a` and row i of `b` are the same deal."""
        for side, deals in enumerate((a, b)):
            own = slice(2 * side, 2 * side + 2)
            self._sums[:, own] += deals.sum(axis=0)
            self._products[:, own, own] += _products(deals, deals)
            self._deals[:, side] += (deals[:, :, 1] > 0).sum(axis=0)
        if self.paired:
            across = _products(a, b)
            self._products[:, :2, 2:] += across
            self._products[:, 2:, :2] += across.transpose(0, 2, 1)

    def include(self, other: "DealSums") -> None:
        self._sums += other._sums
        self._products += other._products
        self._deals += other._deals

    def counts(self, metric: int) -> list[int]:
        """How many rows each side's mean is over."""
        return [round(bottom) for bottom in self._sums[metric, 1::2]]

    def differences(self) -> list[Difference]:
        return [self._difference(metric) for metric in range(len(self._sums))]

    def _difference(self, metric: int) -> Difference:
        top_a, bottom_a, top_b, bottom_b = map(float, self._sums[metric])
        a, b = (top_a / bottom_a if bottom_a else None), (top_b / bottom_b if bottom_b else None)
        counts = self._deals[metric]
        deals = int(counts.min())
        if a is None or b is None or deals < 2:
            return Difference(a, b, None, deals)
        # What one deal's four numbers each add to the difference (the delta method).
        pull_a, pull_b = np.array([-1, a, 0, 0]) / bottom_a, np.array([0, 0, 1, -b]) / bottom_b
        products = self._products[metric]
        own = float(pull_a @ products @ pull_a), float(pull_b @ products @ pull_b)
        if self.paired:
            variance = (pull_a + pull_b) @ products @ (pull_a + pull_b)
        else:
            spreads = np.array(own) * counts
            # A handful of playtests can agree by luck, so they borrow the other side's spread.
            spreads[counts.argmin()] = spreads.max()
            variance = (spreads / counts).sum()
        # As if each side had one more game that went otherwise: no event in n games is not proof.
        doubt = 1 / bottom_a**2 + 1 / bottom_b**2
        se = math.sqrt(max(variance, 0) * deals / (deals - 1) + doubt)
        return Difference(a, b, se, deals, None, own, (int(counts[0]), int(counts[1])))


def _products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left.transpose(1, 2, 0) @ right.transpose(1, 0, 2)


def over_trainings(whole: Difference, each: Sequence[Difference]) -> Difference:
    """Add to a difference the spread between the trainings that shared its deals.

    This is Welch's test on the trainings' means, less what the shared deals cancel.
    """
    sides = [[getattr(one, side) for one in each] for side in "ab"]
    sides = [[mean for mean in means if mean is not None] for means in sides]
    if whole.se is None or min(map(len, sides)) < 2:
        return replace(whole, se=None)
    totals = [
        max(float(np.var(means, ddof=1)) / len(means), of_deals, 1e-18)
        for means, of_deals in zip(sides, whole.variances, strict=True)
    ]
    # Counting on the deals to cancel most of it would trust a few trainings too far.
    variance = max(whole.se**2 + sum(totals) - sum(whole.variances), _LEAST_LEFT * sum(totals))
    freedom = sum(totals) ** 2 / sum(
        total**2 / (len(means) - 1) for total, means in zip(totals, sides, strict=True)
    )
    return replace(whole, se=math.sqrt(variance), freedom=min(freedom, whole.degrees))


def with_allowance(found: Difference, variance: float) -> Difference:
    return found if found.se is None else replace(found, se=math.sqrt(found.se**2 + variance))


def possible(judged: JudgedDifference, found: Difference) -> JudgedDifference:
    """For two shares on different deals, one of them on few: Newcombe's interval."""
    if found.a is None or found.b is None or found.deals >= _FEW_DEALS:
        return judged
    (low_a, high_a), (low_b, high_b) = map(wilson, (found.a, found.b), found.sizes)
    return replace(
        judged,
        low=found.b - found.a - math.hypot(found.b - low_b, high_a - found.a),
        high=found.b - found.a + math.hypot(high_b - found.b, found.a - low_a),
    )


def judge_once(
    differences: Sequence[Difference], matters: Sequence[float], alpha: float = ALPHA
) -> list[JudgedDifference]:
    """At a number of games fixed beforehand: Student's intervals, and Holm's test at `alpha`."""
    from scipy.special import stdtrit

    # What one side never logged is no test, and must not make the real ones stricter.
    tested = {n: found for n, found in enumerate(differences) if found.diff is not None}
    adjusted = holm([p_value(one.diff, one.se, one.degrees + 1) for one in tested.values()])
    chance_of = dict(zip(tested, adjusted, strict=True))
    chances = [chance_of.get(n, 1.0) for n in range(len(differences))]
    return [
        _judged(found, stdtrit(found.degrees, 1 - ALPHA / 2), chance < alpha, least)
        for found, chance, least in zip(differences, chances, matters, strict=True)
    ]


def judge_early(
    differences: Sequence[Difference], matters: Sequence[float], shares_played: Sequence[float]
) -> list[JudgedDifference]:
    """By confidence sequences, which hold however often one looks and whenever one stops."""
    judgements = []
    for found, least, share_played in zip(differences, matters, shares_played, strict=True):
        if found.deals < _FEWEST_EARLY_DEALS or found.diff is None or found.se is None:
            judgements.append(JudgedDifference(None, None, "unclear"))
            continue
        needed = _boundary(EARLY_ALPHA / len(differences), share_played, found.deals)
        width = _boundary(ALPHA, share_played, found.deals)
        judgements.append(_judged(found, width, abs(found.diff) > needed * found.se, least))
    return judgements


def _boundary(alpha: float, share_played: float, deals: int) -> float:
    """Robbins' normal mixture, in standard errors, widened as the variance is estimated."""
    information = _MIXTURE * share_played
    squared = (1 + 1 / information) * (math.log1p(information) - 2 * math.log(alpha))
    return math.sqrt((deals - 1) * math.expm1(min(squared / (deals - 1), 100)))


def _judged(found: Difference, width: float, real: bool, matters: float) -> JudgedDifference:
    if found.diff is None or found.se is None:
        return JudgedDifference(None, None, "unclear")
    low, high = found.diff - float(width) * found.se, found.diff + float(width) * found.se
    if real and abs(found.diff) >= matters:
        return JudgedDifference(low, high, "changed")
    return JudgedDifference(low, high, "same" if -matters < low and high < matters else "unclear")
