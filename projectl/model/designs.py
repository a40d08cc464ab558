"""A design: rules and a deck under a name, and what sets it apart from another."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from projectl.model.cards import Card, Tile
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError
from projectl.model.json_files import json_in
from projectl.model.player_counts import MAX_PLAYERS, with_counts
from projectl.model.rules import Rules, switch_text
from projectl.model.settings import CARD_FIELDS, deck_with, rules_with_part, setting_named, value_of
from projectl.model.setup import check_parts
from projectl.model.storage import check_format, open_to_read, write_whole
from projectl.text.shown import Shown
from projectl.text.words import count

FORMAT = 2
MAX_FILE_MB = 20
_TEXTS = ("name", "parent", "note", "author")


@dataclass(frozen=True)
class Design(Shown):
    """`Design()` is the printed deck under the `classic` rules."""

    rules: Rules = field(default_factory=Rules)
    deck: Deck = field(default_factory=Deck.base)
    name: str = ""
    parent: str = ""  # the name of the design that this one was made from
    note: str = ""
    author: str = ""

    def __post_init__(self) -> None:
        check_parts(self.rules, self.deck)

    @classmethod
    def preset(cls, name: str = "classic") -> "Design":
        """The printed deck under a preset's rules."""
        return cls(Rules.preset(name), name=name.strip().lower())

    def replace(self, **fields: Any) -> "Design":
        return dataclasses.replace(self, **fields)

    def changed(self, settings: Mapping[str, Any], name: str = "") -> "Design":
        """A child of this design, such as `changed({"W9.points": 0, "actions_per_turn": 4})`.

        A setting names a switch, a card's field, one seat's bonus as `seat_bonus.1`, one of your
        own sets, or a number in a sentence as `W9.ability.1` or `house_rules.1`. A switch may end
        in the player counts that it is for: `seat_bonus.1@2`.
        """
        deck, switches, parts = self.deck, {}, []
        for key, value in settings.items():
            setting = setting_named(key, self.deck)
            if setting.card:
                deck = deck_with(setting, value, deck)
            elif setting.part:
                parts.append((setting, value))
            else:
                switches[str(setting)] = value
        rules = self.rules.replace(**switches)
        for setting, value in parts:
            rules = rules_with_part(setting, value, rules, deck)
        return Design(rules, deck, name, parent=self.name or self.parent)

    def setting(self, name: str) -> tuple[str, Any]:
        """A setting's proper name and present value."""
        setting = setting_named(name, self.deck)
        return str(setting), value_of(setting, self.rules, self.deck)

    def changes_from(self, other: "Design") -> list[str]:
        """What turns `other` into this design, a line for each switch, card and tile."""
        lines = _rule_changes(other.rules, self.rules)
        before, after = _by_id(other.deck), _by_id(self.deck)
        for name, new in after.items():
            if name not in before:
                lines.append(f"{name} added: {_described(new)}")
            elif changes := _differences(before[name], new):
                lines.append(f"{name}: {', '.join(changes)}")
        return lines + [f"{name} removed" for name in before if name not in after]

    def cards_changed_from(self, other: "Design") -> list[Card]:
        """The cards that are new or play differently here."""
        return [
            card
            for card in self.deck
            if card.id not in other.deck or _differences(other.deck[card.id], card)
        ]

    def to_dict(self) -> dict[str, Any]:
        """JSON values that `from_dict` reads back."""
        return {
            "format": FORMAT,
            **{name: getattr(self, name) for name in _TEXTS},
            "rules": self.rules.to_dict(),
            "deck": self.deck.to_dict(),
        }

    @classmethod
    def from_dict(cls, stored: Any, source: object = "The design") -> "Design":
        damaged = ProjectLError(f"{source} is damaged, or is not a design file.")
        if not isinstance(stored, dict) or "format" not in stored:
            raise damaged
        check_format(source, stored["format"], FORMAT)
        try:
            texts = {name: str(stored.get(name) or "") for name in _TEXTS}
            return cls(Rules(**stored["rules"]), Deck.from_dict(stored["deck"]), **texts)
        except ProjectLError as error:
            raise ProjectLError(f"{source}: {error}") from None
        except (KeyError, TypeError, AttributeError):
            raise damaged from None

    def to_text(self) -> str:
        return json.dumps(self.to_dict(), indent=1) + "\n"

    def write(self, path: str | PathLike[str]) -> None:
        write_whole(path, self.to_text())

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Design":
        try:
            with open_to_read(Path(path).expanduser()) as file:
                return cls.from_bytes(file.read(MAX_FILE_MB * 2**20 + 1), path)
        except OSError as error:
            raise ProjectLError(f"Cannot read {path}: {error.strerror or error}.") from None

    @classmethod
    def from_bytes(cls, content: bytes, source: object = "The design") -> "Design":
        stored = json_in(content, source, "a design file", MAX_FILE_MB)
        return cls.from_dict(stored, source)


def _rule_changes(old: Rules, new: Rules) -> list[str]:
    """A line for each switch, and for each group of player counts at which it changes otherwise."""

    def changes(before: Rules, after: Rules) -> list[tuple[str, str]]:
        return [
            (name, f"{switch_text(getattr(before, name))} → {switch_text(value)}")
            for name, value in after.changes_from(before).items()
            if name != "by_players"
        ]

    lines: dict[tuple[str, str], list[int]] = {change: [] for change in changes(old, new)}
    general = set(lines)
    for players in range(1, MAX_PLAYERS + 1) if old.by_players or new.by_players else ():
        for change in changes(old.for_players(players), new.for_players(players)):
            if change not in general:
                lines.setdefault(change, []).append(players)
    return [f"{with_counts(name, counts)}: {change}" for (name, change), counts in lines.items()]


def _by_id(deck: Deck) -> dict[str, Card | Tile]:
    components: list[Card | Tile] = [*deck.cards, *deck.tiles]
    return {component.id: component for component in components}


def _described(component: Card | Tile) -> str:
    if isinstance(component, Tile):
        return f"a set {component.group}{' pack' * component.pack} tile paying {component.text}"
    points = count(component.points, "point")
    ability = f", “{component.ability}”" * bool(component.ability)
    return f"{component.deck}, {component.size} cells, {points}, reward {component.reward}{ability}"


def _differences(old: Card | Tile, new: Card | Tile) -> list[str]:
    if isinstance(old, Tile) or isinstance(new, Tile):
        return [f"now {_described(new)}"] if _described(old) != _described(new) else []
    changes = [
        f"{name} {switch_text(getattr(old, name))} → {switch_text(getattr(new, name))}"
        for name in CARD_FIELDS
        if name != "shape" and getattr(old, name) != getattr(new, name)
    ]
    if old.shape != new.shape:
        sizes = f"{old.size} → {new.size}" if old.size != new.size else f"still {new.size}"
        changes.append(f"new shape ({sizes} cells)")
    return changes


def parts_of(
    design: Design | None, rules: Rules | None, deck: Deck | None, first: object = None
) -> tuple[Rules | None, Deck | None]:
    """The rules and deck of a call that takes either a design or those two.

    `first` is the call's first argument, where people are apt to put a design.
    """
    if any(isinstance(given, Design) for given in (rules, deck, first)):
        raise ProjectLError("A design is passed by name here: write design=design.")
    if design is None:
        check_parts(rules, deck)
        return rules, deck
    check_design(design)
    if rules is not None or deck is not None:
        raise ProjectLError(
            "Give a design, or rules and a deck, but not both. To swap one of them, write "
            "design=design.replace(rules=rules)."
        )
    return design.rules, design.deck


def check_design(design: object) -> None:
    if not isinstance(design, Design):
        raise ProjectLError(
            f"A Design, such as Design(rules, deck), is needed, not {design!r:.40}."
        )
