"""Sentences, printed rewards and Finesse tiles, all as the same list of the kernel's phrases."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from projectl.kernel.counts import UNBOUNDED
from projectl.kernel.state import TEST
from projectl.model.abilities.phrases import LEVEL_SHAPES, Quantity
from projectl.model.abilities.sentences import Clause, Condition, Outcome
from projectl.model.abilities.terms import Count, Effect, Moment
from projectl.model.cards import Card, Tile
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES

Ability = tuple[int, int, int]  # as in the record ABILITY

_REWARDS = {
    "ambassador": Outcome(Effect.AMBASSADORS),
    "up1": Outcome(Effect.ARROWS, 1),
    "up2": Outcome(Effect.ARROWS, 2),
}


class Phrase(NamedTuple):
    clause: Clause
    part: Condition | Outcome
    next_clause: int

    @property
    def text(self) -> str:
        """Its whole clause, or nothing if no designer could have written that."""
        return str(self.clause) if self.clause.outcomes[0].effect < Effect.AMBASSADORS else ""

    def row(self) -> tuple[int, ...]:
        """As in the record PHRASE."""
        part, moment = self.part, self.clause.moment
        if isinstance(part, Condition):
            lowest = -UNBOUNDED if part.sign == "<=" else part.number
            highest = UNBOUNDED if part.sign == ">=" else part.number
            counted = (part.quantity.count, shape_bits(part.quantity.shapes))
            return moment, TEST, *counted, 0, lowest, highest, self.next_clause
        count, shapes = (part.per.count, part.per.shapes) if part.per else (Count.ONCE, part.shapes)
        return moment, part.effect, count, shape_bits(shapes), part.number, 0, 0, self.next_clause


class Phrasebook:
    """A game's phrases by number, and where each ability's lie. Equal abilities share theirs."""

    def __init__(self, setup: Setup) -> None:
        self.phrases: list[Phrase] = []
        self._known: dict[tuple[Clause, ...], Ability] = {}
        self.house = self._add(setup.rules.sentence.clauses)
        self.cards = [self._add(_card_clauses(card)) for card in setup.cards]
        self.tiles = [self._add((_tile_clause(tile),)) for tile in setup.tiles]

    def _add(self, clauses: tuple[Clause, ...]) -> Ability:
        if clauses not in self._known:
            first = len(self.phrases)
            for clause in clauses:
                parts: list[Condition | Outcome] = [*clause.conditions, *clause.outcomes]
                end = len(self.phrases) + len(parts)
                self.phrases += [Phrase(clause, part, end) for part in parts]
            moments = sum({1 << clause.moment for clause in clauses})
            self._known[clauses] = first, len(self.phrases), moments
        return self._known[clauses]


phrasebook_of = lru_cache(maxsize=64)(Phrasebook)


def shape_bits(shapes: Iterable[str]) -> int:
    return sum(1 << SHAPES.index(shape) for shape in shapes)


def _card_clauses(card: Card) -> tuple[Clause, ...]:
    if card.reward in _REWARDS:
        return (Clause(Moment.COMPLETE, (), (_REWARDS[card.reward],)), *card.sentence.clauses)
    return card.sentence.clauses


def _tile_clause(tile: Tile) -> Clause:
    def counting(count: Count, shapes: tuple[str, ...] = tile.shapes) -> Quantity:
        return Quantity("", count, "", shapes)

    paid_per = {
        "place": counting(Count.PLACED),
        "own": counting(Count.PIECES),
        "own_different": counting(Count.DIFFERENT),
        "puzzles": counting(Count.UNFINISHED),
    }
    levels = list(LEVEL_SHAPES.values())[:4]
    paid_if = {
        "own_none": [Condition(counting(Count.PIECES), "=", 0)],
        "no_puzzles": [Condition(counting(Count.UNFINISHED), "=", 0)],
        "no_twins": [Condition(counting(Count.TWINS, SHAPES), "=", 0)],
        "all_levels": [Condition(counting(Count.PIECES, shapes)) for shapes in levels],
    }
    moment = Moment.TURN_END if tile.at_turn_end else Moment[tile.kind.upper()]
    credits = Outcome(Effect.CREDITS, tile.pays, paid_per.get(tile.kind))
    return Clause(moment, tuple(paid_if.get(tile.kind, ())), (credits,))
