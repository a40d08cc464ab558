"""What a drawing is made of. The origin is at the top left and y runs downwards."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from projectl.draw.scene.palette import INK

Anchor = Literal["start", "middle", "end"]


class Layer(IntEnum):
    """Lower layers are painted first. Texts go over them all."""

    TABLE = 0
    PANEL = 1
    SLOT = 2
    GLOW = 3
    CARD = 4
    CELL = 5
    PIECE = 6
    SEAM = 7
    MARK = 8
    BADGE = 9


class Style(NamedTuple):
    layer: Layer
    fill: str = ""
    stroke: str = ""
    width: float = 1
    dashed: bool = False


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


class Label(NamedTuple):
    """One line of plain text, centred vertically on `y`."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: Anchor
    bold: bool

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size


class Target(NamedTuple):
    """A thing on the table: a card, puzzle, deck, reserve or supply piece, seat or unnamed card."""

    kind: str
    name: str
    seat: int | None = None
    cell: str | None = None

    @property
    def whole(self) -> "Target":
        return self._replace(cell=None)


class Region(NamedTuple):
    """Where a target and each of its cells can be clicked."""

    target: Target
    box: Box
    tip: str = ""
    cells: tuple[tuple[str, Box], ...] = ()


@dataclass
class Scene:
    width: float
    height: float
    shapes: list[tuple[Style, str]] = field(default_factory=list)  # each with an SVG path
    labels: list[Label] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)

    def path(self, style: Style, path: str) -> None:
        if path:
            self.shapes.append((style, path))

    def text(
        self,
        x: float,
        y: float,
        text: object,
        size: float = 12,
        colour: str = INK,
        anchor: Anchor = "start",
        bold: bool = False,
    ) -> None:
        label = Label(round(x, 1), round(y, 1), str(text), round(size, 1), colour, anchor, bold)
        self.labels.append(label)

    def in_paint_order(self) -> list[tuple[Style, str]]:
        return sorted(self.shapes, key=lambda shape: shape[0].layer)


def text_width(text: str, size: float) -> float:
    """A generous guess, as only the browser knows its fonts."""
    return size * sum(_letter_width(letter) for letter in text)


def _letter_width(letter: str) -> float:
    if letter in " .,:·'ijlftrI":
        return 0.38
    if letter in "MWmw" or ord(letter) > 0x2500:
        return 1.05
    return 0.74 if letter.isupper() else 0.64


def shortened(text: str, size: float, room: float) -> str:
    """The text on one line, cut to fit `room`."""
    text = "".join(filter(str.isprintable, " ".join(text.split())[:200]))
    if text_width(text, size) <= room:
        return text
    while len(text) > 1 and text_width(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text}…"
