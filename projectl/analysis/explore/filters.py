"""Which games to look at, as a value that survives a trip through a link."""

import re
from collections.abc import Mapping
from math import inf
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from projectl.analysis.selection import Selection
from projectl.model.errors import ProjectLError, plain_problems, suggestion
from projectl.text.words import ORDINALS, count, listed, seat_name

if TYPE_CHECKING:
    from projectl.runs import Run

MOST_CARDS = 20
GAME_RANGES = {
    "rounds": "Rounds",
    "margin": "Winning margin",
    "actions": "Actions",
    "lead_changes": "Lead changes",
    "comeback": "Winner trailed by",
    "decided_round": "Decided in round",
}
PLAYER_RANGES = {"score": "Score", "taken": "Cards taken"}
RANGES = GAME_RANGES | PLAYER_RANGES
FATES = {
    "taken": "Took {}",
    "finished": "Finished {}",
    "unfinished": "Left {} unfinished",
    "seen": "{} turned up",
    "dealt": "{} started the game face up",
    "left": "{} turned up, and nobody took it",
}
GAME_FATES = ("seen", "dealt", "left")  # the others are about a player
NOTABLE = {
    "comebacks": "Biggest comebacks",
    "closest": "Closest games",
    "longest": "Longest games",
    "stalled": "Stalled games",
}

_NUMBER = r"-?\d{1,9}(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})|({_NUMBER})?(?:\.\.|–|to|-|\+)({_NUMBER})?")


class Range(NamedTuple):
    """Both ends count. None leaves an end open."""

    low: float | None
    high: float | None

    def __str__(self) -> str:
        low, high = ("" if end is None else f"{end:f}".rstrip("0").rstrip(".") for end in self)
        return low if low == high else f"{low}..{high}"

    def holds(self, values: Any) -> Any:
        low, high = -inf if self.low is None else self.low, inf if self.high is None else self.high
        return (values >= low) & (values <= high)

    @property
    def words(self) -> str:
        low, _, high = str(self).partition("..")
        if self.low is None or self.high is None:
            return f"{low} or more" if low else f"{high} or less"
        return f"{low} to {high}" if high else low


def read_range(value: Any) -> Range | None:
    if value is None:
        return None
    if isinstance(value, tuple | list) and len(value) == 2:
        value = Range(*(None if end is None else float(end) for end in value))
    found = _RANGE.fullmatch("".join(str(value).replace("−", "-").split()))
    if not found or not any(found.groups()):
        raise ValueError("should be a number or a range, such as 12, 10..14, 10.. or ..14")
    only, *ends = (None if end is None else round(float(end), 6) for end in found.groups())
    low, high = ends if only is None else (only, only)
    return Range(low, high) if low is None or high is None else Range(*sorted((low, high)))


def _cards(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, tuple | list) else re.split(r"[,\s]+", str(value or ""))
    pooled = dict.fromkeys(str(name).upper().partition(".")[0] for name in names if name)
    if len(pooled) > MOST_CARDS:
        raise ValueError(f"should name at most {MOST_CARDS} cards")
    return tuple(pooled)


Fate = Literal["taken", "finished", "unfinished", "seen", "dealt", "left"]
_Range = Annotated[Range | None, BeforeValidator(read_range)]
_Seat = Annotated[int | None, Field(ge=0, lt=len(ORDINALS))]
_Text = Annotated[str | None, Field(max_length=500)]
_any_case = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


class Filters(BaseModel):
    """`Filters(players=2, rounds=(10, 14), card="W12", result="won")`. Seats count from 0.

    A range is a number, a pair of ends (None leaves one open) or text such as `"10..14"`.
    One and the same player must meet all the filters from `seat` to `fate`.
    """

    model_config = ConfigDict(frozen=True)

    players: int | None = Field(None, ge=1, le=len(ORDINALS))
    winner: _Seat = None
    cut_short: bool | None = None
    endless: bool | None = None
    tied: bool | None = None
    rounds: _Range = None
    margin: _Range = None
    actions: _Range = None
    lead_changes: _Range = None
    comeback: _Range = None
    decided_round: _Range = None
    seat: _Seat = None
    bot: _Text = None
    result: Annotated[Literal["won", "lost"] | None, _any_case] = None
    opening: _Text = None
    logged: _Text = None  # one of a play log's own columns, as in `version=2`
    score: _Range = None
    taken: _Range = None
    card: Annotated[tuple[str, ...], BeforeValidator(_cards)] = ()
    fate: Annotated[Fate, _any_case] = "taken"
    notable: Annotated[Literal["comebacks", "closest", "longest", "stalled"] | None, _any_case] = (
        None
    )

    def __init__(self, **given: Any) -> None:
        known = type(self).model_fields
        for name in given.keys() - known.keys():
            raise ProjectLError(f"There is no filter {name!r}.{suggestion(name, known)}")
        try:
            super().__init__(**{k: v for k, v in given.items() if v is not None and v != ""})
        except ValidationError as error:
            name, cause = plain_problems(error)[0]
            cause = cause.partition(", unable")[0]
            raise ProjectLError(f"The filter {name} {cause}, not {given[name]!r:.60}.") from None

    @classmethod
    def from_link(cls, params: Mapping[str, str]) -> "Filters":
        """Parameters that are not filters are ignored."""
        return cls(**{name: text for name, text in params.items() if name in cls.model_fields})

    def to_link(self) -> dict[str, str]:
        return {
            name: ",".join(value) if name == "card" else str(+value if value in (0, 1) else value)
            for name, value in self.active.items()
        }

    def replace(self, **changes: Any) -> "Filters":
        """A copy with some filters changed. None removes one."""
        return Filters(**(self.active | changes))

    def select(self, run: "Run") -> "Selection":
        """The games of a run that pass, for any measure to take in place of the run."""
        from projectl.analysis.explore import matching  # which is built on this module

        return matching.selection(matching.GameIndex(run), self)

    @property
    def active(self) -> dict[str, Any]:
        fields = type(self).model_fields
        return {name: value for name, value in self if value != fields[name].default}

    @property
    def about_a_player(self) -> bool:
        """Whether some players of a game may pass and others not."""
        holds_card = bool(self.card) and self.fate not in GAME_FATES
        return holds_card or not self.active.keys().isdisjoint(
            ("seat", "bot", "result", "opening", *PLAYER_RANGES)
        )

    def in_words(self) -> dict[str, str]:
        """Each active filter as a phrase."""
        return {name: self._phrase(name, v) for name, v in self.active.items() if name != "fate"}

    def _phrase(self, name: str, value: Any) -> str:
        match name:
            case "players":
                return "Solo" if value == 1 else count(value, "player")
            case "winner":
                return f"Won by the {seat_name(value)} alone"
            case "seat":
                return f"In the {seat_name(value)}"
            case "cut_short":
                return "Cut short" if value else "Played to the end"
            case "endless":
                return "A turn had to be stopped" if value else "No turn had to be stopped"
            case "tied":
                return "Shared win" if value else "No shared win"
            case "bot":
                return f"Played by {value}"
            case "result":
                return f"The player {value}"
            case "logged":
                return "Logged with {} {}".format(*value.partition("=")[::2])
            case "opening":
                return f"Opened with {value}"
            case "card":
                return FATES[self.fate].format(listed(value))
            case "notable":
                return NOTABLE[value]
        return f"{RANGES[name]}: {value.words}"

    def __repr__(self) -> str:
        return f"Filters({', '.join(f'{name}={text!r}' for name, text in self.to_link().items())})"

    __str__ = __repr__
