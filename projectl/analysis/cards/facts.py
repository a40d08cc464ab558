"""What can be said about a card without playing a game."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from projectl.model.abilities.sentences import Sentence
from projectl.model.cards import PRINTED_EXPANSIONS, Card
from projectl.model.caveats import card_caveats
from projectl.model.deck import Deck
from projectl.model.errors import suggestion
from projectl.model.expansions import own_expansions
from projectl.model.shapes import LEVELS, SIDE, mask_of_drawing, orientations, points_of
from projectl.model.tilings import Tilings, tilings_within

# Every printed card is within a point of the curve.
FAR_FROM_CURVE = 1.25
# No printed card shows what these rewards cost, so each is priced like a piece of some level.
_LEVELS = {**LEVELS, "none": 0, "up1": 2, "up2": 4, "ambassador": 3}
_WIDE = 3 * SIDE  # a row length at which outlines can slide over each other without wrapping


@dataclass(frozen=True)
class CardFacts:
    tilings: Tilings
    usual_points: float  # what the printed deck pays for this size and reward
    similar: list[Card]  # printed cards, nearest first
    warnings: list[str]


def facts_about(card: Card, deck: Deck | None = None, *, ghost: bool = False) -> CardFacts:
    """`deck` is where to look for duplicates. With `ghost`, level-5 pieces count in tilings."""
    return CardFacts(
        tilings_within(card.mask, card.sentence, ghost),
        usual_points(card),
        similar_cards(card),
        card_warnings(card, deck or Deck.base())
        + list(card_caveats(card, ghost) if card.sentence or not card.ability else ()),
    )


def usual_points(card: Card) -> float:
    """Points by the straight line that best fits the printed cards' sizes and rewards."""
    return max(float(_features(card) @ _curve()), 0.0)


def similar_cards(card: Card, count: int = 3) -> list[Card]:
    """The printed cards nearest in outline, turned or flipped, and then in points and reward."""
    outlines = [_spread(mask) << (SIDE - 1) * (_WIDE + 1) for mask in orientations(card.mask)]
    shifts = [down * _WIDE + right for down in range(2 * SIDE - 1) for right in range(2 * SIDE - 1)]

    def distance(other: Card) -> tuple[int, int, bool]:
        cells = _spread(_outline(other.shape))
        shared = max((cells << shift & own).bit_count() for shift in shifts for own in outlines)
        unshared = card.size + other.size - 2 * shared
        return unshared, abs(card.points - other.points), card.reward != other.reward

    return sorted((other for other in Deck.base() if other.id != card.id), key=distance)[:count]


def card_warnings(card: Card, deck: Deck) -> list[str]:
    """Duplicates, points far from the printed curve, and an area that falls into parts."""
    twins = [other.id for other in deck if other.id != card.id and _face(other) == _face(card)]
    return _twin_warnings([card.id, *twins]) + _own_warnings(card)


def deck_warnings(deck: Deck) -> list[str]:
    """The warnings of every card, with each group of duplicates named once."""
    groups = defaultdict(list)
    for card in deck:
        groups[_face(card)].append(card.id)
    twins = [warning for ids in groups.values() for warning in _twin_warnings(ids)]
    misspelt = [
        f"{name} is read as a set of your own, which is in play unless switched off.{hint}"
        for name in own_expansions(deck)
        if (hint := suggestion(name, ("base", *PRINTED_EXPANSIONS)))
    ]
    caveats = [one for card in deck for one in card_caveats(card, card.expansion == "ghost")]
    return [*caveats, *misspelt, *twins, *(one for card in deck for one in _own_warnings(card))]


def own_cards(deck: Deck) -> list[str]:
    """The cards that play like no printed one."""
    printed = set(map(_face, Deck.base()))
    return [card.id for card in deck if _face(card) not in printed]


def _twin_warnings(ids: list[str]) -> list[str]:
    more = f" and {len(ids) - 6} more" * (len(ids) > 6)
    return [f"{ids[0]} plays exactly like {', '.join(ids[1:6])}{more}."] if ids[1:] else []


def _own_warnings(card: Card) -> list[str]:
    warnings = []
    usual = usual_points(card)
    if abs(card.points - usual) > FAR_FROM_CURVE and not card.sentence:
        warnings.append(
            f"{card.id} pays {card.points}, far {'above' if card.points > usual else 'below'} the "
            f"{usual:.1f} points that printed cards pay for its size and reward."
        )
    if not _connected(card.mask):
        warnings.append(f"{card.id} has cells that do not touch the rest; no printed card does.")
    return warnings


def _face(card: Card) -> tuple[str, int, str, int, Sentence]:
    return card.deck, card.points, card.reward, _outline(card.shape), card.sentence


def _features(card: Card) -> np.ndarray:
    return np.array([1.0, card.size, _LEVELS[card.reward]])


@cache
def _curve() -> np.ndarray:
    printed = Deck.base()
    features = np.array([_features(card) for card in printed])
    return np.linalg.lstsq(features, np.array([float(card.points) for card in printed]))[0]


@lru_cache(maxsize=4096)
def _outline(drawing: str) -> int:
    """One mask for all the ways to turn, flip and slide an area."""
    return orientations(mask_of_drawing(drawing))[0]


def _spread(mask: int) -> int:
    return sum(1 << row * _WIDE + column for row, column in points_of(mask))


def _connected(mask: int) -> bool:
    cells = _spread(mask)
    reached, before = cells & -cells, 0
    while reached != before:
        before = reached
        reached |= (reached << 1 | reached >> 1 | reached << _WIDE | reached >> _WIDE) & cells
    return reached == cells
