"""A deck: the cards and Finesse tiles that a game may draw on."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from os import PathLike
from typing import Any

from pydantic import ValidationError

from projectl.model.cards import Card, Colour, Tile
from projectl.model.errors import DeckError, plain_problems, suggestion
from projectl.model.rules import MAX_CARDS
from projectl.text.shown import Shown

MAX_TILES = 200
EXAMPLE_SET = "tides"


@dataclass(frozen=True, init=False, repr=False)
class Deck(Shown):
    """An immutable list of cards, and of tiles for those who own Finesse."""

    cards: tuple[Card, ...]
    tiles: tuple[Tile, ...]

    def __init__(self, cards: Iterable[Card], tiles: Iterable[Tile] = ()) -> None:
        object.__setattr__(self, "cards", _all_of(Card, cards))
        object.__setattr__(self, "tiles", _all_of(Tile, tiles))
        count = sum(card.copies for card in self.cards)
        if count > MAX_CARDS and count - _stand_ins_among(self.cards) > MAX_CARDS:
            raise DeckError(f"A deck holds at most {MAX_CARDS} cards; this one has {count}.")
        if len(self.tiles) > MAX_TILES:
            raise DeckError(f"A deck holds at most {MAX_TILES} tiles, not {len(self.tiles)}.")
        for card in self.cards:
            if card.id != card.design_id:
                raise DeckError(f"{card.id}: an id has no dot. Use `copies` to repeat a card.")
        ids = Counter(component.id for component in (*self.cards, *self.tiles))
        if repeated := [name for name, times in ids.items() if times > 1]:
            raise DeckError(f"These ids are used more than once: {', '.join(repeated)}.")

    @classmethod
    def base(cls) -> "Deck":
        """The 52 printed cards."""
        return cls(bundled_cards("cards.csv"))

    @classmethod
    def example(cls) -> "Deck":
        """The printed cards and Tides, an unofficial expansion of ten that shows abilities."""
        return cls.base().add(*bundled_cards(f"{EXAMPLE_SET}.csv"))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Deck":
        """Read a `.csv` or `.xlsx` deck file."""
        from projectl.formats.deck_files import read_deck

        return read_deck(path)

    def write(self, path: str | PathLike[str]) -> None:
        """Write a `.csv` or `.xlsx` deck file."""
        from projectl.formats.deck_files import write_deck

        write_deck(self, path)

    def to_dict(self) -> dict[str, Any]:
        """JSON values that `from_dict` reads back."""
        return {
            "cards": [card.model_dump(mode="json", exclude_defaults=True) for card in self.cards],
            "tiles": [tile.model_dump(mode="json", exclude_defaults=True) for tile in self.tiles],
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Deck":
        try:
            return cls(
                [_stored_card(json.dumps(card)) for card in stored["cards"]],
                [Tile.model_validate(tile) for tile in stored.get("tiles", ())],
            )
        except ValidationError as error:
            field, cause = plain_problems(error)[0]
            named = error.errors()[0].get("ctx", {}).get("error") or f"{field} {cause}."
            raise DeckError(f"A stored card is damaged: {named}") from None

    def of_colour(self, colour: Colour) -> tuple[Card, ...]:
        return tuple(card for card in self.cards if card.deck == colour)

    def edit(self, card_id: str, **changes: Any) -> "Deck":
        """A copy with one card changed, such as `deck.edit("W9", points=5)`."""
        old = self[card_id]
        new = old.replace(**changes)
        return Deck([new if card is old else card for card in self.cards], self.tiles)

    def add(self, *cards: Card) -> "Deck":
        return Deck([*self.cards, *cards], self.tiles)

    def remove(self, *card_ids: str) -> "Deck":
        gone = {self[card_id].id for card_id in card_ids}
        return Deck([card for card in self.cards if card.id not in gone], self.tiles)

    @cached_property
    def _by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}

    def __getitem__(self, card_id: str) -> Card:
        if card_id not in self:
            if not isinstance(card_id, str):
                raise DeckError(f'Ask for a card by its id, as in deck["W9"], not {card_id!r:.40}.')
            raise DeckError(f"There is no card {card_id[:40]}.{suggestion(card_id, self._by_id)}")
        return self._by_id[card_id.strip().upper()]

    def __contains__(self, card_id: object) -> bool:
        return str(card_id).strip().upper() in self._by_id

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def __repr__(self) -> str:
        return (
            f"<Deck of {len(self.of_colour('white'))} white, {len(self.of_colour('black'))} black>"
        )


@lru_cache(maxsize=2 * MAX_CARDS)
def _stored_card(text: str) -> Card:
    """The versions of a design share most of their cards, so each card is checked once."""
    return Card.model_validate(json.loads(text))


def _all_of(kind: type, given: Any) -> tuple[Any, ...]:
    parts = tuple(given) if isinstance(given, Iterable) and not isinstance(given, kind) else None
    wrong = [given] if parts is None else [part for part in parts if not isinstance(part, kind)]
    if parts is None or wrong:
        raise DeckError(
            f"A deck is made from a list of {kind.__name__} objects, as in Deck([card, other]) or "
            f"deck.add(*cards), not from {wrong[0]!r:.40}."
        )
    return parts


def _stand_ins_among(cards: Iterable[Card]) -> int:
    """These come on top of the limit, so that any legal deck can play with the expansions."""
    return len(set(cards) & set(bundled_cards("stand_ins.csv")))


@cache
def bundled_cards(name: str) -> tuple[Card, ...]:
    """Cards shipped with the package. They are clean, so the forgiving reader is not needed."""
    lines = (files("projectl.model") / "data" / name).read_text(encoding="utf-8").splitlines()
    return tuple(Card.model_validate(row) for row in csv.DictReader(lines))
