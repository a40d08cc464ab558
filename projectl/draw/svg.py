"""Tables, cards and pieces as SVG text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil

from projectl.draw.scene import Marks, Scene, faces, last_move, scene_of
from projectl.draw.scene.canvas import Box, Label, Style
from projectl.draw.scene.palette import FONT
from projectl.game.game import Game
from projectl.game.moves import Placement
from projectl.game.snapshot import Snapshot
from projectl.model.cards import Card
from projectl.model.shapes import CELLS, points_of, shape_named, shape_of
from projectl.text.markup import Markup, concat, html

__all__ = ["card_svg", "deck_svg", "game_svg", "piece_svg", "table_svg"]

CARD_ASPECT = faces.CARD_HEIGHT / faces.CARD_WIDTH
CELL_SHARE = 1 / faces.CARD_WIDTH
DASHES = "4px,3px"
_TABLE_WIDTH = 880  # fits a notebook's cell
_CELL = 16  # faces are drawn at one size, and scaled
_CELL_TARGET = '<rect data-cell="{}" {} fill="transparent" stroke="#8892a055" stroke-width="0.5"/>'
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {:g} {:g}" {} font-family="{}" '
    'role="img" aria-label="{}">{}</svg>'
)


class Svg(str):
    """Text that `text.markup` takes as it is. Unlike `Markup`, it escapes nothing added to it."""

    def __html__(self) -> str:
        return self


def game_svg(game: Game) -> str:
    """The table as it stands, with the last move highlighted."""
    return table_svg(game.snapshot(), Marks(last=last_move(game)))


def table_svg(snapshot: Snapshot, marks: Marks | None = None) -> str:
    scene = scene_of(snapshot, marks)
    return _svg(scene, _fluid(_TABLE_WIDTH), "The table")


def card_svg(
    card: Card | None,
    width: float | str = 96,
    *,
    pieces: Iterable[int | Placement] = (),
    highlight: int = 0,
    cells: bool = False,
) -> str:
    """One face, `width` pixels wide or a CSS length such as "62mm".

    `pieces` lie on it and the cells of the mask `highlight` are ringed. With `cells`, each of the
    25 cells carries its name as `data-cell`.
    """
    box = faces.card_box(0, 0, _CELL)
    scene = Scene(box.width, box.height)
    if card:
        faces.draw_card(scene, box, card, map(_shape_and_mask, pieces))
    else:
        faces.draw_unnamed(scene, box, "")
    faces.draw_highlighted_cells(scene, box, highlight)
    grid = faces.named_cells(box, (1 << CELLS) - 1 if cells else 0)
    targets = concat(html(_CELL_TARGET, name, box_attributes(square)) for name, square in grid)
    length = width if isinstance(width, str) else f"{width:g}px"
    size = html('style="width:{};aspect-ratio:1/{:g};overflow:visible"', length, CARD_ASPECT)
    return _svg(scene, size, faces.card_words(card) if card else "An unnamed card", targets)


def piece_svg(shape: str, cell: float = 10, *, mask: int | None = None) -> str:
    """One piece at `cell` pixels a square; `mask` is an orientation at the top left."""
    shape = shape_named(shape)
    mask = mask or faces.mask_of_shape(shape)
    columns, rows = faces.extent(mask)
    scene = Scene(columns * cell, rows * cell)
    faces.draw_piece(scene, shape, mask, 0, 0, cell)
    return _svg(scene, html('width="{:g}" height="{:g}"', scene.width, scene.height), shape)


def layout_svg(masks: Sequence[int], cell: float = 22) -> str:
    """Pieces as they lie together, at `cell` pixels a square."""
    rows, columns = zip(*points_of(sum(masks)), strict=True)
    left, top = 1 - min(columns) * cell, 1 - min(rows) * cell
    scene = Scene(left + (max(columns) + 1) * cell + 1, top + (max(rows) + 1) * cell + 1)
    for mask in masks:
        faces.draw_piece(scene, shape_of(mask), mask, left, top, cell)
    return _svg(scene, _fluid(scene.width), "A layout")


def deck_svg(cards: Iterable[Card], columns: int = 8, width: float = 96) -> str:
    """A sheet of faces, each `width` pixels wide if there is room."""
    cards, gap = list(cards), 8
    face = faces.card_box(0, 0, _CELL)
    across, down = face.width + gap, face.height + gap
    scene = Scene(min(columns, len(cards)) * across, ceil(len(cards) / columns) * down)
    for index, card in enumerate(cards):
        line, column = divmod(index, columns)
        place = face._replace(x=column * across + gap / 2, y=line * down + gap / 2)
        faces.draw_card(scene, place, card)
    return _svg(scene, _fluid(scene.width * width / face.width), f"{len(cards)} cards")


def elements_of(scene: Scene) -> list[Markup]:
    """The scene's SVG elements, in the order in which they are painted."""
    return [*(_path(*shape) for shape in scene.in_paint_order()), *map(_text, scene.labels)]


def box_attributes(box: Box) -> Markup:
    return html('x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"', *box)


def _svg(scene: Scene, size: Markup, description: str, extra: str = "") -> Svg:
    content = concat(elements_of(scene), extra)
    return Svg(html(_SVG, scene.width, scene.height, size, FONT, description, content))


def _fluid(width: float) -> Markup:
    return html('width="{:.0f}" style="max-width:100%;height:auto"', width)


@lru_cache(maxsize=4096)  # positions have most of their shapes and labels in common
def _path(style: Style, path: str) -> Markup:
    stroke = html(' stroke="{}" stroke-width="{:g}"', style.stroke, style.width) * bool(
        style.stroke
    )
    dashes = html(' stroke-dasharray="{}"', DASHES) * style.dashed
    return html('<path d="{}" fill="{}"{}{}/>', path, style.fill or "none", stroke, dashes)


@lru_cache(maxsize=4096)
def _text(label: Label) -> Markup:
    return html(
        '<text x="{0.x:g}" y="{0.baseline:.1f}" font-size="{0.size:g}" fill="{0.colour}"{1}{2}>'
        "{0.text}</text>",
        label,
        html(' text-anchor="{}"', label.anchor) * (label.anchor != "start"),
        html(' font-weight="600"') * label.bold,
    )


def _shape_and_mask(piece: int | Placement) -> tuple[str, int]:
    if isinstance(piece, Placement):
        return piece.shape, piece.mask
    return shape_of(piece), int(piece)
