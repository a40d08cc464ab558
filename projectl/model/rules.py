"""Rule switches, and the two presets built from them."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from projectl.model.abilities.hints import fault_in, nearest_sentence
from projectl.model.abilities.parsing import parse
from projectl.model.abilities.sentences import Sentence
from projectl.model.cards import PRINTED_EXPANSIONS, expansion_named
from projectl.model.errors import RulesError, plain_problems, suggestion
from projectl.model.player_counts import MAX_PLAYERS, settings_in, settings_text, split_counts
from projectl.model.shapes import BASE_SHAPES, shape_named
from projectl.text.shown import Shown

MAX_CARDS = 1000
BLACK_CARDS_BY_PLAYERS = {2: 12, 3: 14, 4: 16, 5: 20, 6: 24}
SOLO_LOCKS = {"normal": 6, "hard": 3, "unbeatable": 0}
VARIANTS = (
    "solo",
    "line_clear",
    "endless_white",
    "ghost",
    "ambassador",
    "phoenix",
    "finesse",
    "finesse_pack",
)
# Those that the first release lacked. What it stored must read, and be recognised, without them.
LATER_SWITCHES = ("rotate_first_player", "house_rules", "expansions", "by_players")
PRESETS: dict[str, dict[str, Any]] = {
    "classic": {},
    "revised": {
        "blind_take": True,
        "recycle": True,
        "exchange_down": 4,
        "exchange_skip": 2,
        "exchange_same_shape": True,
        "gain_substitute": True,
        "may_pass": False,
        "endgame_black_limit": 1,
        "unfinished_penalty": True,
    },
}

Stock = Annotated[int, Field(ge=1, le=99)]
Bonus = Annotated[float, Field(ge=-20, le=20, multiple_of=0.5)]
Hand = tuple[str, ...]


def _flag(default: bool, meaning: str) -> Any:
    return _switch(default, meaning, "on or off")


def _count(default: int | None, meaning: str, low: int, high: int, also: str = "") -> Any:
    return _switch(default, meaning, f"a whole number from {low} to {high}{also}", ge=low, le=high)


def _switch(default: Any, meaning: str, allowed: str, **limits: Any) -> Any:
    return Field(default, description=meaning, json_schema_extra={"allowed": allowed}, **limits)


class Rules(BaseModel, Shown):
    """Every rule switch. `Rules()` is the `classic` preset.

    A value may also be text, as in `--set`: `"on"`, `"none"`, `"0,1.5"`, `"1,2/1,2,2"`.
    A name that ends in player counts, such as `seat_bonus@2` or `row_size@4-6`, sets a switch for
    those counts alone: see `for_players`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    blind_take: bool = _flag(False, "Take may draw the top card of a deck")
    recycle: bool = _flag(False, "A row may be put under its deck and dealt again")
    exchange_down: int = _count(1, "Levels an Exchange may drop (4 is any)", 0, 4)
    exchange_skip: int = _count(1, "Empty levels an Exchange may jump (2 is any)", 0, 2)
    exchange_same_shape: bool = _flag(False, "An Exchange may take back the returned shape")
    gain_substitute: bool = _flag(False, "Gain gives a larger piece when no 1 is left")
    may_pass: bool = _flag(True, "A turn may be ended early")
    endgame_black_limit: int | None = _count(
        None, "Black Takes per turn once the end is triggered", 0, 10, ", or none"
    )
    unfinished_penalty: bool = _flag(False, "Unfinished puzzles cost their points")
    pieces_per_shape: Stock | Annotated[tuple[Stock, ...], Field(min_length=9, max_length=9)] = (
        _switch(
            15,
            "Copies of each base shape",
            f"a whole number from 1 to 99, or nine of them for {', '.join(BASE_SHAPES)}",
        )
    )
    black_cards: int | None = _count(
        None, "Black cards in play", 1, MAX_CARDS, ", or none for the printed count"
    )
    reward_substitute: bool = _flag(True, "A reward that is out of stock is replaced")
    touch_reuse: bool = _flag(False, "Pieces freed by a Touch can Touch again")
    tie_break: bool = _flag(True, "Ties go to the most puzzles, then the most pieces")
    open_piles: bool = _flag(False, "Completed puzzles stay face up")
    round_limit: int = _count(100, "Last round before a game is cut short", 1, 1000)
    actions_per_turn: int = _count(3, "Actions in a turn", 1, 10)
    puzzle_slots: int = _count(4, "Most unfinished puzzles", 1, 8)
    row_size: int = _count(4, "Cards in a row (3 in Line Clear unless set)", 1, 8)
    masters_per_turn: int = _count(1, "Master actions per turn", 0, 10)
    final_rounds: int = _count(1, "Full rounds after the round that triggers the end", 0, 5)
    touch_cost: int = _count(1, "Points paid for each finishing touch", 0, 10)
    start_pieces: Hand | tuple[Hand, ...] = _switch(
        ("1", "2"),
        "Starting supply",
        "up to 10 base shapes such as 1,2, or one such list per seat with / between them",
    )
    seat_bonus: tuple[Bonus, ...] = _switch(
        (),
        "Points added at scoring to offset turn order",
        "one number per seat from -20 to 20, in halves, such as 0,1.5",
        max_length=MAX_PLAYERS,
    )
    rotate_first_player: bool = _flag(False, "Each round starts one seat further on")
    house_rules: str = _switch(
        "", "Sentences that apply to every player", "sentences such as: each turn: +1 point"
    )
    expansions: Literal["all"] | tuple[str, ...] = _switch(
        "all", "Your own sets of cards that are in play", "all, none, or the names of some sets"
    )
    by_players: str = _switch(
        "",
        "Switches that differ by player count",
        "settings such as seat_bonus@2=0,0.5 or row_size@4-6=5, with | between them",
    )
    solo: Literal["normal", "hard", "unbeatable"] | None = _switch(
        None, "One player against the rulebook's opponent", "normal, hard, unbeatable or none"
    )
    line_clear: bool = _flag(False, "Two players act at once (5 or 6 players)")
    endless_white: bool = _flag(False, "Completed white cards refill the empty white deck")
    ghost: bool = _flag(False, "Ghost Piece: level-5 shapes, Level Up and the Ghost action")
    ambassador: bool = _flag(False, "Ambassador: cards that grant an extra Master")
    phoenix: bool = _flag(False, "Phoenix: black cards worth 6 points")
    finesse: bool = _flag(False, "Finesse: tiles pay Credits, which buy actions")
    finesse_pack: bool = _flag(False, "Finesse Ambassador Pack: ten more tiles")

    def __init__(self, /, **switches: Any) -> None:
        for_counts = [(name, switches.pop(name)) for name in list(switches) if "@" in name]
        switches = {self._known_name(name): value for name, value in switches.items()}
        for_counts[:0] = settings_in(switch_text(switches.pop("by_players", "")))
        try:
            super().__init__(**switches)
        except ValidationError as error:
            problems = {
                name: f"{name} cannot be {switch_text(switches[name])[:40]}: "
                f"it takes {self.allowed(name)}."
                if name not in ("", "house_rules", "expansions")
                else cause
                for name, cause in plain_problems(error)
            }
            raise RulesError(" ".join(problems.values())) from None
        if self.line_clear and "row_size" not in switches:
            object.__setattr__(self, "row_size", 3)
        if for_counts:
            object.__setattr__(self, "by_players", self._checked_for_counts(for_counts))

    @classmethod
    def preset(cls, name: str = "classic", /, **switches: Any) -> Self:
        """A preset with some switches changed."""
        preset = PRESETS.get(name.strip().lower())
        if preset is None:
            raise RulesError(f"There is no preset {name[:40]!r}. Presets: {', '.join(PRESETS)}.")
        return cls(**{**preset, **switches})

    def replace(self, /, **switches: Any) -> Self:
        """A copy with some switches changed."""
        kept = dict(self)
        if self.row_size == (3 if self.line_clear else 4):
            del kept["row_size"]  # so that it follows line_clear
        return type(self)(**{**kept, **switches})

    def for_players(self, players: int) -> Self:
        """The rules as they stand with this many players, with nothing left that depends on it."""
        if not self.by_players:
            return self
        settings = ((*split_counts(name), value) for name, value in settings_in(self.by_players))
        switches = {name: value for name, counts, value in settings if players in counts}
        return self.replace(by_players="", **switches)

    @property
    def sentence(self) -> Sentence:
        """The house rules, as they are played."""
        return parse(self.house_rules, True)

    def with_settings(self, settings: Iterable[str]) -> Self:
        """A copy changed by `NAME=VALUE` texts."""
        switches = {}
        for setting in settings:
            name, equals, value = setting.partition("=")
            if not equals:
                raise RulesError(f"Write a switch as NAME=VALUE, not {setting[:40]!r}.")
            switches[name] = value
        return self.replace(**switches)

    def as_settings(self) -> tuple[str, list[str]]:
        """The nearest preset, and the `NAME=VALUE` texts that turn it into these rules."""
        changes = {}
        for preset in PRESETS:
            changed = self.changes_from(self.preset(preset, line_clear=self.line_clear))
            changes[preset] = {**({"line_clear": True} if self.line_clear else {}), **changed}
        nearest = min(changes, key=lambda preset: len(changes[preset]))
        changes[nearest].pop("by_players", None)
        settings = [*changes[nearest].items(), *settings_in(self.by_players)]
        return nearest, [f"{name}={switch_text(value)}" for name, value in settings]

    def changes_from(self, other: "Rules") -> dict[str, Any]:
        return {name: value for name, value in self if value != getattr(other, name)}

    def to_dict(self) -> dict[str, Any]:
        """Every switch as JSON values; `Rules(**that)` gives these rules again."""
        return self.model_dump(mode="json")

    def to_key(self) -> dict[str, Any]:
        """As `to_dict`, to hash: a switch that the first release lacked counts only once set."""
        unset = set(LATER_SWITCHES) - set(self.changes_from(Rules()))
        return self.model_dump(mode="json", exclude=unset)

    @classmethod
    def allowed(cls, name: str) -> str:
        """The values that a switch takes, in words."""
        extra = cls.model_fields[name].json_schema_extra
        assert isinstance(extra, dict)
        return str(extra["allowed"])

    def stock_of(self, shape: str) -> int:
        """How many pieces of a shape are in the box."""
        if shape not in BASE_SHAPES:
            return 10 if self.ghost else 0
        if isinstance(self.pieces_per_shape, int):
            return self.pieces_per_shape
        return self.pieces_per_shape[BASE_SHAPES.index(shape)]

    def hands(self, players: int) -> list[Hand]:
        """Each seat's starting pieces."""
        per_seat = [hand for hand in self.start_pieces if isinstance(hand, tuple)]
        if not per_seat:
            return [tuple(str(shape) for shape in self.start_pieces)] * players
        if len(per_seat) < players:
            raise RulesError(f"start_pieces lists {len(per_seat)} seats, but {players} play.")
        return per_seat[:players]

    def bonus_of(self, seat: int) -> float:
        """A seat past the end of `seat_bonus` gets nothing."""
        return self.seat_bonus[seat] if seat < len(self.seat_bonus) else 0.0

    def _checked_for_counts(self, settings: Iterable[tuple[str, Any]]) -> str:
        """The one spelling of these settings, without those that make no difference."""
        asked: dict[int, dict[str, Any]] = {}
        for setting, value in settings:
            name, counts = split_counts(setting)
            if self._known_name(name) == "by_players":
                raise RulesError("by_players already says which player counts it is for.")
            for players in counts:
                asked.setdefault(players, {})[self._known_name(name)] = value
        values = {}
        for players, switches in asked.items():
            then = self.replace(**switches)
            changes = then.changes_from(self)
            if "line_clear" in changes:  # row_size follows it, unless it is set
                changes.pop("row_size", None)
                changes |= then.changes_from(self.replace(**changes))
            values[players] = {name: switch_text(value) for name, value in changes.items()}
        return settings_text(values)

    @classmethod
    def _known_name(cls, name: str) -> str:
        known = re.sub(r"[\s-]+", "_", name.strip().lower())
        if known not in cls.model_fields:
            hint = (
                suggestion(known, cls.model_fields) or f" Switches: {', '.join(cls.model_fields)}."
            )
            raise RulesError(f"There is no switch {name.strip()[:40]!r}.{hint}")
        return known

    @field_validator(
        "blind_take", "recycle", "exchange_same_shape", "gain_substitute", "may_pass",
        "unfinished_penalty", "reward_substitute", "touch_reuse", "tie_break", "open_piles",
        "rotate_first_player", *VARIANTS[1:], mode="before",
    )  # fmt: skip
    @classmethod
    def _trimmed(cls, value: Any) -> Any:
        return value.strip() if isinstance(value, str) else value

    @field_validator("endgame_black_limit", "black_cards", "solo", mode="before")
    @classmethod
    def _or_none(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        word = value.strip().lower()
        return None if word in ("none", "off", "null") else word

    @field_validator("pieces_per_shape", mode="before")
    @classmethod
    def _stock(cls, value: Any) -> Any:
        if isinstance(value, Mapping):
            named = {shape_named(shape): count for shape, count in value.items()}
            if not set(named) <= set(BASE_SHAPES):
                raise ValueError("base shapes only")
            return [named.get(shape, 15) for shape in BASE_SHAPES]
        return _items(value) if isinstance(value, str) and "," in value else value

    @field_validator("seat_bonus", mode="before")
    @classmethod
    def _bonuses(cls, value: Any) -> Any:
        return [value] if isinstance(value, int | float) else _items(value)

    @field_validator("seat_bonus")
    @classmethod
    def _no_bonus(cls, bonuses: tuple[float, ...]) -> tuple[float, ...]:
        return bonuses if any(bonuses) else ()

    @field_validator("start_pieces", mode="before")
    @classmethod
    def _hands(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = [_items(hand) for hand in value.split("/")] if "/" in value else _items(value)
        if not isinstance(value, list | tuple):
            value = [value]
        if not any(isinstance(hand, list | tuple) for hand in value):
            return _hand(value)
        if len(value) > MAX_PLAYERS:
            raise ValueError("too many seats")
        hands = tuple(_hand(hand if isinstance(hand, list | tuple) else [hand]) for hand in value)
        return hands[0] if len(hands) == 1 else hands

    @field_validator("house_rules", mode="before")
    @classmethod
    def _sentences(cls, value: Any) -> str:
        text = ("; ".join(map(str, value)) if isinstance(value, list | tuple) else value) or ""
        text = switch_text(text).strip()
        if text.lower() in ("none", "off"):
            return ""
        if fault := fault_in(text, True) or fault_in(str(parse(text, True)), True):
            raise ValueError(
                f"house_rules cannot be “{text[:60]}{'…' * (len(text) > 60)}”. {fault} "
                f"The nearest sentence is: {nearest_sentence(text, True)}"
            )
        return str(parse(text, True))

    @field_validator("expansions", mode="before")
    @classmethod
    def _sets(cls, value: Any) -> Any:
        text = switch_text(value).strip().lower()
        if text in ("all", "on", "none", "off", ""):
            return "all" if text in ("all", "on") else ()
        try:
            names = sorted({expansion_named(name) for name in text.split(",")})
        except ValueError as error:
            raise ValueError(f"In expansions, each set {error}.") from None
        if printed := set(names) & {*PRINTED_EXPANSIONS, "finesse"}:
            raise ValueError(f"expansions lists only your own sets. Write {min(printed)}=on.")
        return tuple(names)

    @model_validator(mode="after")
    def _variants_combine(self) -> Self:
        if self.solo and self.line_clear:
            raise ValueError("Solo does not combine with Line Clear, which needs 5 or 6 players.")
        if self.solo and self.endless_white:
            raise ValueError("Solo does not combine with Endless White: it has no white deck.")
        if self.rotate_first_player and self.line_clear:
            raise ValueError("rotate_first_player does not combine with Line Clear's markers.")
        if self.finesse_pack and not self.finesse:
            raise ValueError("finesse_pack adds tiles to Finesse, so it needs finesse=on.")
        return self


def _items(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return [] if value.strip().lower() == "none" else re.findall(r"[^,\s]+", value)


def _hand(shapes: Iterable[object]) -> Hand:
    hand = tuple(shape_named(shape) for shape in shapes)
    if len(hand) > 10 or not set(hand) <= set(BASE_SHAPES):
        raise ValueError("not a hand")
    return hand


def switch_text(value: Any) -> str:
    """A switch's value as `--set` and game files write it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        joint = "/" if any(isinstance(item, list | tuple) for item in value) else ","
        return joint.join(map(switch_text, value)) or "none"
    if isinstance(value, float):
        return f"{value:g}"
    return "none" if value is None or value == "" else str(value)
