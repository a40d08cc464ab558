"""A sentence as a value. `str` gives the text that `parsing.parse` reads back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from projectl.model.abilities.phrases import AMOUNTS, FACTS, MOMENTS, Quantity
from projectl.model.abilities.terms import Effect, Moment
from projectl.model.shapes import CELLS, SHAPES, mask_of_cells
from projectl.text.words import count, plural


@dataclass(frozen=True)
class Condition:
    quantity: Quantity
    sign: str = ">="
    number: int = 1

    def __str__(self) -> str:
        text = self.quantity.text
        return text if text in FACTS else f"{text} {self.sign} {self.number}"


@dataclass(frozen=True)
class Outcome:
    effect: Effect
    number: int = 1
    per: Quantity | None = None
    shapes: tuple[str, ...] = ()  # to gain one of

    def __str__(self) -> str:
        if self.effect == Effect.GAIN:
            return f"gain {' or '.join(self.shapes)}"
        if self.effect == Effect.END:
            return "end the game"
        per = f" per {self.per.text.replace('points', 'point')}" if self.per else ""
        return f"{self.number:+} {plural(self.number, AMOUNTS[self.effect])}{per}"


@dataclass(frozen=True)
class Clause:
    moment: Moment
    conditions: tuple[Condition, ...]
    outcomes: tuple[Outcome, ...]

    def __str__(self) -> str:
        tests = " if " * bool(self.conditions) + " and ".join(map(str, self.conditions))
        return f"{MOMENTS[self.moment]}{tests}: {', '.join(map(str, self.outcomes))}"


@dataclass(frozen=True)
class Limit:
    kind: Literal["no", "at most", "all different", "needs"]
    subject: str = ""  # the level or shape that is barred, or the cell that is kept for `shapes`
    shapes: tuple[str, ...] = ()
    number: int = CELLS

    def __str__(self) -> str:
        return {
            "no": f"no {self.subject}",
            "at most": f"at most {count(self.number, 'piece')}",
            "needs": f"{self.subject} needs {' or '.join(self.shapes)}",
        }.get(self.kind, self.kind)

    def barred_cells(self, shape: str) -> int:
        """The cells that this limit keeps a shape off."""
        if self.kind == "no" and shape in self.shapes:
            return (1 << CELLS) - 1
        kept_for_others = self.kind == "needs" and shape not in self.shapes
        return mask_of_cells([self.subject]) if kept_for_others else 0


@dataclass(frozen=True)
class Sentence:
    parts: tuple[Clause | Limit, ...] = ()

    def __str__(self) -> str:
        return "; ".join(map(str, self.parts))

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return tuple(part for part in self.parts if isinstance(part, Clause))

    @property
    def limits(self) -> tuple[Limit, ...]:
        return tuple(part for part in self.parts if isinstance(part, Limit))

    @property
    def lasts(self) -> bool:
        """Whether a card with this sentence goes on acting from the pile."""
        return any(clause.moment in (Moment.TURN, Moment.SCORING) for clause in self.clauses)

    @property
    def most_pieces(self) -> int:
        return min((limit.number for limit in self.limits), default=CELLS)

    @property
    def all_different(self) -> bool:
        return any(limit.kind == "all different" for limit in self.limits)

    @property
    def barred(self) -> tuple[int, ...]:
        """For each shape in turn, the cells that it may not cover."""
        masks = [0] * len(SHAPES)
        for limit in self.limits:
            masks = [m | limit.barred_cells(shape) for m, shape in zip(masks, SHAPES, strict=True)]
        return tuple(masks)

    def numbered(self) -> Iterator[Condition | Outcome | Limit]:
        """The pieces that hold a number which a designer may vary, in the order written."""
        for part in self.parts:
            if isinstance(part, Clause):
                yield from (test for test in part.conditions if test.quantity.text not in FACTS)
                yield from (outcome for outcome in part.outcomes if outcome.effect in AMOUNTS)
            elif part.kind == "at most":
                yield part

    def with_number(self, place: int, number: int) -> "Sentence":
        """A copy with another number in the piece at `place` among those `numbered`."""
        target = list(self.numbered())[place]

        def changed(piece: Any) -> Any:
            if isinstance(piece, Clause):
                conditions, outcomes = map(changed, piece.conditions), map(changed, piece.outcomes)
                return Clause(piece.moment, tuple(conditions), tuple(outcomes))
            return replace(piece, number=number) if piece is target else piece

        return Sentence(tuple(map(changed, self.parts)))
