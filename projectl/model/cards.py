"""Puzzle cards and Finesse tiles."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from projectl.model.abilities.hints import fault_in
from projectl.model.abilities.parsing import parse
from projectl.model.abilities.sentences import Sentence
from projectl.model.errors import ComponentError, plain_problems, suggestion
from projectl.model.shapes import SHAPES, drawing_of, mask_of_drawing, shape_named
from projectl.text.shown import Shown
from projectl.text.words import listed

MAX_POINTS = 99
MAX_COPIES = 100
MAX_ID_LENGTH = 40

Colour = Literal["white", "black"]
COLOURS: tuple[Colour, ...] = get_args(Colour)
PRINTED_EXPANSIONS = ("ghost", "ambassador", "phoenix")
# Other columns whose text is printed on a card but never played. The first release kept its
# `ability` column among those, and what it stored must play as it did.
TEXT_COLUMNS = ("ability", "ability text")

# Besides a shape: nothing, an Ambassador action, or one or two Level Up arrows.
REWARDS = (*SHAPES, "none", "ambassador", "up1", "up2")

# What a tile pays for. `{}` stands for its shapes.
TILE_KINDS = {
    "place": "per piece placed among {}",
    "master": "per piece placed by Master or Ambassador",
    "complete": "per puzzle completed",
    "take": "per Take",
    "upgrade": "per Gain, Exchange or Level Up arrow",
    "recycle": "per Recycle",
    "insert": "after each Insert",
    "own": "per piece owned among {}",
    "own_different": "per different shape owned among {}",
    "own_none": "with no piece owned among {}",
    "puzzles": "per unfinished puzzle",
    "no_puzzles": "with no unfinished puzzle",
    "all_levels": "with a piece of each level from 1 to 4",
    "no_twins": "with no two pieces of the same shape",
}
TURN_END_KINDS = tuple(TILE_KINDS)[tuple(TILE_KINDS).index("own") :]


def _checked_id(text: str) -> str:
    # The `.2` ending is how a deck names the copies of a card.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*(\.\d+)?", text):
        raise ValueError("should be a letter followed by letters, digits, _ or -")
    if len(text.partition(".")[0]) > MAX_ID_LENGTH:
        raise ValueError(f"should be at most {MAX_ID_LENGTH} characters long")
    return text.upper()


def expansion_named(text: str) -> str:
    """A set's name as switches write it: `Deep Sea` is `deep_sea`."""
    name = "_".join(re.findall(r"[^\W_]+", text.lower()))
    if not 0 < len(name) <= MAX_ID_LENGTH or name in ("all", "none"):
        raise ValueError(f"should be a name of up to {MAX_ID_LENGTH} letters, but not all or none")
    return name


Id = Annotated[str, AfterValidator(_checked_id)]

_WHAT_TO_WRITE = {
    "id": "should be text, such as X1",
    "points": f"should be a whole number from -{MAX_POINTS} to {MAX_POINTS}",
    "copies": f"should be a whole number from 1 to {MAX_COPIES}",
    "shape": "should be rows of # and . marks joined by /, such as '###/.#.'",
    "ability": "should be text, such as 'on complete: +1 action'",
    "expansion": "should be the name of a set",
    "notes": "should be pairs of a column and its text",
    **dict.fromkeys(("unofficial", "every_game", "pack"), "should be yes or no"),
}


def _is_jargon(cause: str) -> bool:
    return cause.startswith(("should be a valid", "should be less", "should be greater"))


class Component(BaseModel):
    """What cards and tiles have in common: one row of a deck file."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    id: Id
    unofficial: bool = False
    notes: tuple[tuple[str, str], ...] = Field((), description="The row's other columns.")

    _example: ClassVar[str]

    def __init__(self, /, *unnamed: Any, **fields: Any) -> None:
        if unnamed:
            raise ComponentError(f"Give each value with its name, as in {self._example}.")
        try:
            super().__init__(**fields)
        except ValidationError as error:
            problems = [
                (field, _WHAT_TO_WRITE.get(field, cause) if _is_jargon(cause) else cause)
                for field, cause in plain_problems(error)
            ]
            raise ComponentError(self._explained(problems, fields), problems) from None

    @classmethod
    def _explained(cls, problems: list[tuple[str, str]], given: dict[str, Any]) -> str:
        known, causes = cls.model_fields, []
        for field, cause in problems:
            if field and field not in known:
                hint = suggestion(field, known) or f" The fields are {', '.join(known)}."
                causes.append(f"there is no field {field[:40]}.{hint}")
            elif field in given:
                causes.append(f"{field} {cause}, not {given[field]!r:.40}.")
            elif not field:
                causes.append(f"{cause}.")
        if missing := [field for field, _ in problems if field and field not in given]:
            causes.append(f"it needs {listed(missing)}, as in {cls._example}.")
        name = str(given.get("id") or f"A {cls.__name__.lower()}")[:MAX_ID_LENGTH]
        return f"{name}: {' '.join(causes)}"

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed; raises `DeckError` if that is not valid."""
        return type(self)(**{**dict(self), **changes})


class Card(Component, Shown):
    """A puzzle: an area to fill, points and a reward."""

    _example = 'Card(id="X1", deck="white", points=1, reward="3L", shape="###/.#.")'

    deck: Colour
    points: int = Field(ge=-MAX_POINTS, le=MAX_POINTS)
    reward: str
    shape: str
    copies: int = Field(1, ge=1, le=MAX_COPIES)
    expansion: Annotated[str, AfterValidator(expansion_named)] = "base"
    ability: str = Field("", description="A sentence. Any other text is printed but not played.")
    every_game: bool = Field(False, description="Never among the cards left out of a game.")

    @field_validator("deck", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("reward", mode="before")
    @classmethod
    def _known_reward(cls, value: object) -> str:
        for reward in REWARDS:
            if reward.lower() == str(value).strip().lower():
                return reward
        raise ValueError(f"should be one of {', '.join(REWARDS)}")

    @field_validator("shape")
    @classmethod
    def _five_by_five(cls, drawing: str) -> str:
        if not re.fullmatch(r"[#.]{0,5}(/[#.]{0,5}){0,4}", drawing):
            raise ValueError("should be up to five rows of up to five # or . marks, joined by /")
        if "#" not in drawing:
            raise ValueError("should have at least one # cell to fill")
        return drawing_of(mask_of_drawing(drawing))

    @property
    def mask(self) -> int:
        return mask_of_drawing(self.shape)

    @property
    def size(self) -> int:
        """The number of cells to fill."""
        return self.shape.count("#")

    @property
    def sentence(self) -> Sentence:
        """What the ability does in play: nothing, if it is not a sentence."""
        return Sentence() if fault_in(self.ability) else parse(self.ability)

    @property
    def text(self) -> str:
        """The words on the card's face, whether they are played or not."""
        noted = (note for column, note in self.notes if column.strip().lower() in TEXT_COLUMNS)
        return self.ability or next(filter(None, map(str.strip, noted)), "")

    @property
    def design_id(self) -> str:
        """The id that copies share: `W12` for `W12.2`."""
        return self.id.partition(".")[0]


class Tile(Component):
    """A Finesse tile: pays Credits for something done, or held at the end of a turn."""

    _example = 'Tile(id="F1", group="C", kind="take")'

    group: Literal["A", "B", "C"]
    kind: str
    shapes: tuple[str, ...] = ()
    pays: int = Field(1, ge=1, le=10)
    pack: bool = Field(False, description="From the Finesse Ambassador Pack.")

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        if kind.lower() not in TILE_KINDS:
            raise ValueError(f"should be one of {', '.join(TILE_KINDS)}")
        return kind.lower()

    @field_validator("shapes")
    @classmethod
    def _known_shapes(cls, shapes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({shape_named(shape) for shape in shapes}, key=SHAPES.index))

    @model_validator(mode="after")
    def _shapes_match_kind(self) -> Self:
        needs_shapes = "{}" in TILE_KINDS[self.kind]
        if needs_shapes != bool(self.shapes):
            needs = "needs a list of shapes" if needs_shapes else "takes no shapes"
            raise ValueError(f"a tile of kind {self.kind} {needs}")
        return self

    @property
    def at_turn_end(self) -> bool:
        return self.kind in TURN_END_KINDS

    @property
    def text(self) -> str:
        return f"{self.pays} {TILE_KINDS[self.kind].format(', '.join(self.shapes))}"
