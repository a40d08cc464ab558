"""What the expansions add to a deck.

The publisher shows no expansion cards and only some tiles. A deck that lists its own is used as
it is; otherwise stand-ins marked `unofficial` fill the gap.
"""

from itertools import combinations
from typing import Any

from projectl.model.cards import PRINTED_EXPANSIONS, Card, Tile
from projectl.model.deck import EXAMPLE_SET, Deck, bundled_cards
from projectl.model.errors import DeckError
from projectl.model.rules import Rules
from projectl.text.words import listed

SMALL = ("1", "2", "3I", "3L")
LARGE = ("4I", "4O", "4L", "4S", "4T")
PICTURED = [("4I", "4O", "4L"), ("4I", "4L", "4S"), ("4L", "4S"), ("4I", "4L")]

_SET_C: list[dict[str, Any]] = [
    {"kind": "puzzles"},
    {"kind": "master"},
    {"kind": "complete"},
    {"kind": "take"},
    {"kind": "own_different", "shapes": SMALL},
    {"kind": "own_different", "shapes": LARGE},
    {"kind": "place", "shapes": SMALL},
    {"kind": "place", "shapes": LARGE},
    {"kind": "upgrade"},
    {"kind": "upgrade"},
    {"kind": "no_puzzles", "pays": 4, "pack": True},
    {"kind": "recycle", "pays": 2, "pack": True},
    {"kind": "all_levels", "pays": 4, "pack": True},
    {"kind": "insert", "pack": True},
    {"kind": "no_twins", "pays": 4, "pack": True},
    {"kind": "own_none", "shapes": ("1", "2"), "pays": 3, "pack": True},
]


def _guessed(kind: str, base: list[tuple[str, ...]], pack: list[tuple[str, ...]]) -> list[Any]:
    return [
        {
            "kind": kind,
            "shapes": shapes,
            "pack": shapes in pack,
            "unofficial": shapes not in PICTURED,
        }
        for shapes in base + pack
    ]


def bundled_tiles() -> tuple[Tile, ...]:
    """Tiles FA1-FA12, FB1-FB12 and FC1-FC16. Stored games name them, so they never change."""
    sets = {
        "A": _guessed("place", list(combinations(LARGE, 3)), [("1", "2", "3I"), ("1", "2", "3L")]),
        "B": _guessed("own", list(combinations(LARGE, 2)), [("2", "3I"), ("2", "3L")]),
        "C": _SET_C,
    }
    return tuple(
        Tile.model_validate({"id": f"F{group}{number}", "group": group, **face})
        for group, faces in sets.items()
        for number, face in enumerate(faces, start=1)
    )


def stand_in_cards() -> tuple[Card, ...]:
    """Generated cards for Ghost Piece, Ambassador and Phoenix."""
    return bundled_cards("stand_ins.csv")


def with_example(deck: Deck) -> Deck:
    """The deck and whichever cards of the example expansion it lacks."""
    example = cards_of(Deck.example(), EXAMPLE_SET)
    return deck.add(*(card for card in example if card.id not in deck))


def own_expansions(deck: Deck) -> list[str]:
    """The sets that the designer has named."""
    names = dict.fromkeys(card.expansion for card in deck)
    return [name for name in names if name not in ("base", *PRINTED_EXPANSIONS)]


def cards_of(deck: Deck, expansion: str) -> list[Card]:
    name = "_".join(expansion.lower().replace("-", " ").split())
    if cards := [card for card in deck if card.expansion == name]:
        return cards
    sets = listed(dict.fromkeys(card.expansion for card in deck))
    raise DeckError(f"The deck has no set {expansion[:40]!r}. Its sets: {sets}.")


def deck_in_play(deck: Deck, rules: Rules) -> Deck:
    """The cards and tiles that these rules use, with stand-ins for any that the deck lacks."""
    own = own_expansions(deck) if rules.expansions == "all" else rules.expansions
    cards = [card for card in deck if card.expansion == "base"]
    for expansion in PRINTED_EXPANSIONS:
        if getattr(rules, expansion):
            given = [card for card in deck if card.expansion == expansion]
            cards += given or [card for card in stand_in_cards() if card.expansion == expansion]
    cards += [card for card in deck if card.expansion in own]
    return Deck(cards, _tiles_in_play(deck, rules) if rules.finesse else ())


def _tiles_in_play(deck: Deck, rules: Rules) -> list[Tile]:
    given = {(tile.group, tile.pack) for tile in deck.tiles}
    tiles = [*deck.tiles, *(t for t in bundled_tiles() if (t.group, t.pack) not in given)]
    can_recycle = rules.recycle and not rules.solo
    return [
        tile
        for tile in tiles
        if (rules.finesse_pack or not tile.pack) and (can_recycle or tile.kind != "recycle")
    ]
