"""The headers that carry a custom deck: how it differs from the printed one, or all of it."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from projectl.formats.game_files.limits import GameFileError, at_line
from projectl.formats.game_files.tokens import Token
from projectl.formats.game_files.values import fields_in, quoted, unquoted, words_in
from projectl.model.cards import Card, Tile
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError, plain_problems

DECK_KEYS = ("deck", "without", "card", "tile")
_IN_ORDER = {Card: ("id", "deck", "points", "reward", "shape"), Tile: ("id", "group", "kind")}
_EXAMPLES = {Card: "card: X1 white 2 3L .###./..#..", Tile: "tile: T1 A place shapes=4I,4L"}

Face = TypeVar("Face", Card, Tile)


def deck_lines(deck: Deck) -> Iterator[str]:
    base = Deck.base()
    without = [card.id for card in base if card.id not in deck]
    changed = [card for card in deck if card.id not in base or card != base[card.id]]
    if len(changed) == len(deck) or _changed(base.remove(*without), changed) != deck.cards:
        changed = list(deck)
        yield "deck: custom"
    elif without:
        yield f"without: {' '.join(without)}"
    yield from (f"card: {_face_text(card)}" for card in changed)
    yield from (f"tile: {_face_text(tile)}" for tile in deck.tiles)


def deck_in(headers: Sequence[Token]) -> Deck:
    deck, cards, tiles, line = Deck.base(), [], [], 0
    for _, text, line, key in (header for header in headers if header.key in DECK_KEYS):
        with at_line(line):
            if key == "card":
                cards.append(_face(Card, text))
            elif key == "tile":
                tiles.append(_face(Tile, text))
            elif key == "without":
                deck = deck.remove(*words_in(text))
            elif text.lower() == "custom":
                deck = Deck([])
            elif text.lower() not in ("printed", "base"):
                raise GameFileError(
                    "The deck is printed or custom. A game file names no other file: "
                    f"it lists its own cards, like this: {_EXAMPLES[Card]}",
                    line,
                )
    with at_line(line):
        return Deck(_changed(deck, Deck(cards).cards), tiles)


def _changed(deck: Deck, cards: Sequence[Card]) -> tuple[Card, ...]:
    """A card replaces the one with its id, or else goes at the end."""
    return tuple({card.id: card for card in (*deck, *cards)}.values())


def _face_text(face: Face) -> str:
    fields = face.model_dump(exclude_defaults=True, exclude={"notes"})
    words = [str(fields.pop(name)) for name in _IN_ORDER[type(face)]]
    for name, value in fields.items():
        text = ",".join(value) if isinstance(value, tuple) else value
        text = quoted(text) if name == "ability" else text
        words.append(f"{name}={'yes' if value is True else text}")
    return " ".join(words + [f"{quoted(name)}={quoted(note)}" for name, note in face.notes])


def _face(model: type[Face], text: str) -> Face:
    fields = fields_in(text)
    words = [word for word, value in fields if value is None]
    example = f"Write it like this: {_EXAMPLES[model]}"
    if len(words) != len(_IN_ORDER[model]):
        raise ProjectLError(f"This needs: {', '.join(_IN_ORDER[model])}. {example}")
    values: dict[str, Any] = dict(zip(_IN_ORDER[model], words, strict=True))
    notes = []
    for name, value in fields:
        if value is not None and name.startswith('"'):
            notes.append((unquoted(name), value))
        elif value is not None:
            values[name.lower()] = words_in(value) if name.lower() == "shapes" else value
    if model is Tile:
        values["group"] = values["group"].upper()
    try:
        return model.model_validate({"notes": notes, **values})
    except ValidationError as error:
        field, cause = plain_problems(error)[0]
        raise ProjectLError(f"{words[0][:40]}: {field[:40]} {cause}. {example}") from None
