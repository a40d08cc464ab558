"""A card's fair points: those at which its effect is zero among its deck."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.experiments.playing import Workbench
from projectl.analysis.measures.card_effects import card_effects
from projectl.analysis.pricing.prices import SCHEMAS
from projectl.analysis.stats.hinge import hinge_zero
from projectl.analysis.stats.intervals import Z
from projectl.analysis.stats.trainings import spread_between
from projectl.analysis.topics.catalogue import Thresholds
from projectl.model.cards import MAX_POINTS
from projectl.runs import Run

TABLES = ("games", "seats", "puzzles")
USUAL_TRIES = 3
MOST_TRIES = 8
# Cards are tried several at a time, but so few that the deck stays the deck.
AT_ONCE = 8  # one point for so many cards of a colour
_USUAL_SLOPE = 0.12  # of win share, for a point, times the number of players
_SLOPES = np.geomspace(0.15, 3, 60)  # as multiples of that
_NEAR = 1.5  # points this far below the zero, and one more above, are on the straight part
_SURE = 3  # standard errors
_LARGEST_EFFECT = 0.4  # about that of a card which wins the game by itself
_UNSEEN = (math.nan, math.nan)

Effects = dict[str, tuple[float, float]]  # each card's effect, and the variance of that


class CardPricer:
    """Plays each card at whole points around its zero, and reads the zero off from above."""

    def __init__(self, lineup: Lineup, cards: Sequence[str], base: Run, bench: Workbench) -> None:
        self.lineup, self.cards, self.bench = lineup, cards, bench
        faces = base.cards["card", "colour", "points", "copies"].rows()
        self._colours = {card: colour for card, colour, *_ in faces}
        self._points = {card: points for card, _, points, _ in faces}
        self._copies = {card: copies for card, *_, copies in faces}
        self._slope = _USUAL_SLOPE / max(lineup.players, 2)
        self._base = _effects(base)
        # The points that were changed, and every effect.
        self._runs: list[tuple[dict[str, int], Effects]] = [({}, self._base)]
        self._spreads: list[float] = []

    def try_more(self) -> bool:
        """Play one more version of the deck, unless every card is priced."""
        changes = self._next_changes()
        if not changes:
            return False
        design = self.lineup.design.changed({f"{c}.points": p for c, p in changes.items()})
        # Each has deals and a training of its own, so that their errors are independent.
        number = len(self._runs)
        lineup = replace(
            self.lineup,
            design=design,
            first_deal=number * 10**6,
            bot_seed=(self.lineup.bot_seed + number) % 2**64,
        )
        found = _effects(self.bench.play(self.bench.trained(lineup), TABLES))
        effects = {card: self._by_itself(card, changes, found) for card in self._colours}
        self._runs.append((changes, effects))
        if same := [card for card in self._base if card not in changes]:
            seen = np.array([[self._base[card], effects[card]] for card in same])
            self._spreads.append(np.median(spread_between(seen[:, :, 0], seen[:, :, 1])[0]))
        return True

    def _next_changes(self) -> dict[str, int]:
        """Bargains that meet in a game hide each other's worth, so few points are added at once."""
        changes, spread, loads = dict[str, int](), self._spread(), Counter[str]()
        sizes, deck = Counter(self._colours.values()), self.lineup.design.deck
        for card in self.cards:
            if (points := self._next_points(self._curve(card, spread))) is None:
                continue
            colour, always = self._colours[card], card in deck and deck[card].every_game
            load = max(points - self._points[card], 1) * (2 if always else 1)
            if not loads[colour] or loads[colour] + load <= math.ceil(sizes[colour] / AT_ONCE):
                changes[card] = points
                loads[colour] += load
        return changes

    def table(self) -> pl.DataFrame:
        spread, rows = self._spread(), []
        for card in self.cards:
            curve = self._curve(card, spread)
            fair, low, high = self._zero(curve) if _rises(curve) else (None, None, None)
            effect = curve.get(self._points[card], (None,))[0]
            whole = None if fair is None else _whole_points(curve, fair)
            rows.append((card, self._points[card], fair, low, high, effect, whole))
        return pl.DataFrame(rows, SCHEMAS["cards"], orient="row")

    def _by_itself(self, card: str, changes: dict[str, int], found: Effects) -> tuple[float, float]:
        """Its effect, with what the other changed cards did to the deck's standard put back."""
        base = self._base
        effect, variance = found.get(card, _UNSEEN)
        rivals = {one for one, colour in self._colours.items() if colour == self._colours[card]}
        size = sum(self._copies[one] for one in rivals - {card})
        for other in (rivals - {card}) & changes.keys() & found.keys() & base.keys():
            effect += (found[other][0] - base[other][0]) * self._copies[other] / size
        return effect, variance

    def _spread(self) -> float:
        """What another training and other company add, from how the unchanged cards vary."""
        return float(np.mean(self._spreads)) if self._spreads else 0.0

    def _curve(self, card: str, spread: float) -> dict[int, tuple[float, float]]:
        """The card's effect and its standard error, at each number of points that was played."""
        seen: dict[int, list[tuple[float, float]]] = {}
        for changes, effects in self._runs:
            effect, variance = effects.get(card, _UNSEEN)
            if math.isnan(effect) and card in changes:
                effect, variance = 0, 1  # it was tried, and nothing was learnt
            if not math.isnan(effect):
                seen.setdefault(changes.get(card, self._points[card]), []).append(
                    (effect, variance)
                )
        return {
            points: (
                float(np.mean([effect for effect, _ in each])),
                math.sqrt((np.mean([variance for _, variance in each]) + spread) / len(each)),
            )
            for points, each in seen.items()
        }

    def _next_points(self, curve: dict[int, tuple[float, float]]) -> int | None:
        if not curve or len(curve) > MOST_TRIES:
            return None
        if all(_SURE * error > _LARGEST_EFFECT for _, error in curve.values()):
            return None  # too few games to show any effect
        if _rises(curve):
            under = math.floor(self._zero(curve)[0])
            wanted = [under + 1, under + 2, under]
        else:  # it may still be on the flat, where nobody takes it
            wanted = [max(curve) + len(curve)]
        return next((p for p in wanted if p not in curve and abs(p) <= MAX_POINTS), None)

    def _zero(
        self, curve: dict[int, tuple[float, float]]
    ) -> tuple[float, float | None, float | None]:
        lowest = min(_surely_above(curve))
        guess = lowest - curve[lowest][0] / self._slope
        guess = max([guess, *(points for points in curve if points < lowest - 1)])
        near = sorted(p for p in curve if guess - _NEAR <= p <= max(guess + _NEAR, lowest) + 1)
        if len(near) < 2:
            return guess, None, None
        effects, errors = np.array([curve[points] for points in near]).T
        return hinge_zero(np.array(near, dtype=float), effects, errors, _SLOPES * self._slope)


def _surely_above(curve: dict[int, tuple[float, float]]) -> list[int]:
    """The highest points, down to the first at which the effect is not clearly over zero."""
    above = []
    for points in sorted(curve, reverse=True):
        if curve[points][0] < _SURE * curve[points][1]:
            break
        above.append(points)
    return above


def _whole_points(curve: dict[int, tuple[float, float]], fair: float) -> int:
    """Rounding will not do: the effect climbs steeply above its zero, and is flat below.

    On the flat nobody takes the card, so the higher is better unless it would be flagged as strong.
    """
    lower, higher = math.floor(fair), math.ceil(fair)
    if higher not in curve:
        return round(fair)
    return lower if curve[higher][0] >= Thresholds().win else higher


def _rises(curve: dict[int, tuple[float, float]]) -> bool:
    return bool(_surely_above(curve))


def _effects(run: Run) -> Effects:
    rows = card_effects(run).drop_nulls("low")["card", "effect", "low", "high"].rows()
    return {card: (effect, ((high - low) / (2 * Z)) ** 2) for card, effect, low, high in rows}
