"""Moves as values, and their one-line text."""

import re
from dataclasses import dataclass, replace

from projectl.model.cards import COLOURS
from projectl.model.errors import ProjectLError, suggestion
from projectl.model.shapes import SHAPES, cell_names, mask_of_cells, placements, shape_named

MAX_MOVE_LENGTH = 2000

# Each kind of move, in the order that runs number them, with an example of its text.
EXAMPLES = {
    "take": "take W12",
    "draw": "draw white",
    "gain": "gain 1",
    "exchange": "exchange 2 3L",
    "place": "place W12 3L b3 c3 c4",
    "master": "master W12 3L b3 c3 c4, B3 1 a5",
    "recycle": "recycle W3 W9 W1 W20",
    "pass": "pass",
    "touch": "touch B3 1 a5",
    "done": "done",
    "ghost": "ghost 5U 2 3L, W12 3L b3 c3 c4",
    "ambassador": "ambassador W12 3L b3 c3 c4, B3 1 a5",
    "insert": "insert",
}
KINDS = tuple(EXAMPLES)

# A card may be named like a cell, but a shape follows it, so this never joins two placements.
_COMMA_BETWEEN_CELLS = re.compile(r"(?<=\b[A-E][1-5])\s*,(?=\s*[A-E][1-5]\b\s*(?:$|[,>A-E]))")
_EXCHANGE_LINK = re.compile(r"\b(?:FOR|TO)\b|-?>|→")


class IllegalMove(ProjectLError):
    """A move that cannot be read or that the rules forbid. The game is unchanged."""


@dataclass(frozen=True)
class Placement:
    """One piece on one puzzle, with any choice that completing the puzzle calls for."""

    card: str
    shape: str
    mask: int
    substitute: str | None = None  # for a reward that was out of stock, or an ability: `> 4T`
    level_ups: tuple[tuple[str, str], ...] = ()  # (given, taken) for each arrow: `> 3L:4T`
    further: tuple[str, ...] = ()  # the shapes chosen after the first: `> 4T 2`

    @property
    def choices(self) -> tuple[str, ...]:
        return (self.substitute, *self.further) if self.substitute else ()

    def choosing(self, *shapes: str) -> "Placement":
        return replace(self, substitute=shapes[0] if shapes else None, further=shapes[1:])

    @property
    def cells(self) -> tuple[str, ...]:
        return cell_names(self.mask)

    def __str__(self) -> str:
        choices = [*(f"{given}:{taken}" for given, taken in self.level_ups), *self.choices]
        return " ".join([self.card, self.shape, *self.cells, *([">", *choices] if choices else [])])

    def __repr__(self) -> str:
        return f"<Placement {self}>"


@dataclass(frozen=True)
class Move:
    """One action. `str(move)` is its text and `Move.parse` reads that back."""

    kind: str
    cards: tuple[str, ...] = ()  # take, recycle
    colour: str | None = None  # draw
    shapes: tuple[str, ...] = ()  # gain; exchange: given, taken; ghost: given, then those taken
    placements: tuple[Placement, ...] = ()
    choices: tuple[str, ...] = ()  # take: the shapes chosen for abilities, as in `take X1 > 4T`

    def plus(self, placement: Placement) -> "Move":
        """This Master, Ambassador or Ghost action with one more piece."""
        return replace(self, placements=(*self.placements, placement))

    def __str__(self) -> str:
        head = " ".join([self.kind, *self.cards, *filter(None, [self.colour]), *self.shapes])
        if not self.placements:
            return " ".join([head, *[">"] * bool(self.choices), *self.choices])
        return head + (", " if self.shapes else " ") + ", ".join(map(str, self.placements))

    def __repr__(self) -> str:
        return f"<Move {self}>"

    @classmethod
    def parse(cls, text: str) -> "Move":
        """Read a move in any letter case and spacing, or raise `IllegalMove`."""
        if len(text) > MAX_MOVE_LENGTH:
            raise IllegalMove(f"A move is at most {MAX_MOVE_LENGTH} characters long.")
        kind, *rest = text.split(maxsplit=1) or [""]
        kind = kind.lower()
        if kind not in EXAMPLES:
            hint = suggestion(kind, KINDS) or f" Moves start with one of: {', '.join(KINDS)}."
            raise IllegalMove(f"{kind[:20]!r} is not a kind of move.{hint}")
        try:
            return _read(kind, "".join(rest).upper())
        except ProjectLError as error:
            raise IllegalMove(
                f"Cannot read {' '.join(text.split())[:80]!r}. {error} "
                f"Write it like this: {EXAMPLES[kind]}"
            ) from None


def _read(kind: str, text: str) -> Move:
    words = text.replace(",", " ").split()
    if kind in ("pass", "done", "insert"):
        _expect(words, 0, "nothing more")
        return Move(kind)
    if kind == "take":
        card, arrow, chosen = " ".join(words).partition(">")
        choices = _expect(chosen.split(), max(len(chosen.split()), bool(arrow)), "a shape after >")
        cards = _expect(card.split(), 1, "one card")
        return Move(kind, cards=cards, choices=tuple(map(shape_named, choices)))
    if kind == "recycle":
        return Move(kind, cards=_expect(words, max(len(words), 1), "the cards of a row"))
    if kind == "draw":
        if " ".join(words).lower() not in COLOURS:
            raise ProjectLError("It needs white or black.")
        return Move(kind, colour=words[0].lower())
    if kind == "gain":
        return Move(kind, shapes=(shape_named(*_expect(words or ["1"], 1, "one shape")),))
    if kind == "exchange":
        words = _EXCHANGE_LINK.sub(" ", " ".join(words)).split()
        return Move(kind, shapes=tuple(map(shape_named, _expect(words, 2, "two shapes"))))
    parts = [part for part in _COMMA_BETWEEN_CELLS.sub(" ", text).split(",") if part.strip()]
    if not parts:
        raise ProjectLError("It needs at least one piece.")
    if kind == "ghost":
        given, *taken = map(shape_named, parts[0].split())
        shapes = (given, *sorted(taken, key=SHAPES.index))
        return Move(kind, shapes=shapes, placements=tuple(map(_placement, parts[1:])))
    if kind in ("place", "touch") and len(parts) > 1:
        raise ProjectLError("It places only one piece.")
    return Move(kind, placements=tuple(map(_placement, parts)))


def _expect(words: list[str], count: int, wanted: str) -> tuple[str, ...]:
    if len(words) != count:
        raise ProjectLError(f"It needs {wanted}.")
    return tuple(words)


def _placement(text: str) -> Placement:
    where, arrow, choice = text.partition(">")
    if len(where.split()) < 3:
        raise ProjectLError("A placement needs a card, a shape and its cells.")
    card, shape, *cells = where.split()
    placement = Placement(card, shape_named(shape), mask_of_cells(cells))
    if placement.mask not in placements(placement.shape):
        raise ProjectLError(f"The cells {' '.join(placement.cells)} do not form a {shape}.")
    if not arrow:
        return placement
    choices = [word.split(":") for word in re.sub(r"\s*:\s*", ":", choice).split()]
    if not choices or any(len(pair) > 2 for pair in choices):
        raise ProjectLError("After > comes a shape such as 4T, or arrows such as 3L:4T.")
    arrows = tuple((shape_named(one[0]), shape_named(one[1])) for one in choices if one[1:])
    shapes = (shape_named(one[0]) for one in choices if not one[1:])
    return replace(placement, level_ups=arrows).choosing(*shapes)
