"""The components themselves: pieces, card faces and decks."""

from collections.abc import Iterable
from functools import cache

from projectl.draw.scene import palette
from projectl.draw.scene.canvas import Box, Layer, Scene, Style, shortened
from projectl.draw.scene.lettering import LINE_HEIGHT, WIDTH, lettering_of
from projectl.draw.scene.paths import (
    cell_boxes,
    disc,
    piece_outline,
    polygon,
    rectangle,
    seams,
    squares,
)
from projectl.model.cards import Card
from projectl.model.shapes import DRAWINGS, SIDE, cell_names, mask_of_drawing, points_of
from projectl.text.numbers import number
from projectl.text.words import count

# A card's measures, in cells.
MARGIN = 0.4
CARD_WIDTH = SIDE + 2 * MARGIN
CARD_HEIGHT = CARD_WIDTH * 1.25
HEADER = CARD_HEIGHT - SIDE - MARGIN

# By deck: the card, its rim, the cells to fill, its points and its small print.
_INKS = {
    "white": ("#fffefb", "#aab3c0", "#c8d0da", palette.INK, palette.MUTED),
    "black": ("#232932", "#11151b", "#dde2e9", palette.WHITE, "#b4bdca"),
    "": ("#9aa4b2", "#7b8696", "", palette.WHITE, palette.WHITE),
}
PLAYED, ONLY_PRINTED = "#ffe9a8", "#e6e9ee"  # behind a card's words
_REWARD_WORDS = {
    "none": "no reward",
    "ambassador": "an Ambassador action",
    "up1": "one Level Up",
    "up2": "two Level Ups",
}


def card_box(x: float, y: float, cell: float) -> Box:
    return Box(x, y, CARD_WIDTH * cell, CARD_HEIGHT * cell)


def grid_of(box: Box) -> tuple[float, float, float]:
    """The corner of a card's grid, and the size of its cells."""
    cell = box.width / CARD_WIDTH
    return box.x + MARGIN * cell, box.y + HEADER * cell, cell


def named_cells(box: Box, mask: int) -> tuple[tuple[str, Box], ...]:
    return tuple(zip(cell_names(mask), cell_boxes(mask, *grid_of(box)), strict=True))


def corner_radius(box: Box) -> float:
    return box.width * 0.08


def card_words(card: Card) -> str:
    reward = _REWARD_WORDS.get(card.reward, f"reward {card.reward}")
    unofficial = " (unofficial)" if card.unofficial else ""
    words = f". {card.text[:300]}{' (not simulated)' * (not card.sentence)}" * bool(card.text)
    return f"{card.id}: {count(card.points, 'point')}, {reward}{unofficial}{words}"


@cache
def mask_of_shape(shape: str) -> int:
    return mask_of_drawing(DRAWINGS[shape])


@cache
def extent(mask: int) -> tuple[int, int]:
    """The columns and rows that a piece at the top left takes up."""
    rows, columns = zip(*points_of(mask), strict=True)
    return max(columns) + 1, max(rows) + 1


def draw_piece(
    scene: Scene, shape: str, mask: int, x: float, y: float, cell: float, on: str = "white"
) -> None:
    """Dark pieces need a light edge `on` a black card."""
    edge = palette.INK if on == "white" else _INKS["black"][2]
    style = Style(Layer.PIECE, palette.PIECE_COLOURS[shape], edge, 0.7)
    scene.path(style, piece_outline(mask, x, y, cell))
    if cell >= 8:
        scene.path(Style(Layer.SEAM, stroke="#00000026", width=0.7), seams(mask, x, y, cell))


def centred(shape: str, x: float, y: float, cell: float) -> tuple[int, float, float, float]:
    """The mask, corner and cell size of a piece that lies flat around (x, y)."""
    mask = mask_of_shape(shape)
    columns, rows = extent(mask)
    return mask, x - columns * cell / 2, y - rows * cell / 2, cell


def draw_loose_piece(
    scene: Scene, shape: str, x: float, y: float, cell: float, on: str = "white"
) -> None:
    draw_piece(scene, shape, *centred(shape, x, y, cell), on)


def draw_blank(scene: Scene, box: Box, colour: str, layer: Layer = Layer.CARD) -> None:
    body, rim = _INKS[colour][:2]
    scene.path(Style(layer, body, rim), rectangle(box, corner_radius(box)))


def draw_gap(scene: Scene, box: Box) -> None:
    style = Style(Layer.SLOT, stroke=palette.LINE, dashed=True)
    scene.path(style, rectangle(box, corner_radius(box)))


def draw_card(scene: Scene, box: Box, card: Card, pieces: Iterable[tuple[str, int]] = ()) -> None:
    """A face, with pieces given as (shape, mask)."""
    x, y, cell = grid_of(box)
    recess, strong, faint = _INKS[card.deck][2:]
    draw_blank(scene, box, card.deck)
    empty = card.mask
    for shape, mask in pieces:
        draw_piece(scene, shape, mask, x, y, cell, card.deck)
        empty &= ~mask
    scene.path(Style(Layer.CELL, recess), squares(empty, x, y, cell, cell * 0.045))
    if card.text:
        _draw_words(scene, box, card, empty)

    middle = box.y + HEADER * cell * 0.52
    points = number(card.points, "d")
    scene.text(x, middle, points, cell * (1.3, 0.85, 0.62)[len(points) - 1], strong, bold=True)
    _draw_reward(scene, card, box.right - MARGIN * cell, middle, cell)
    size = min(cell * 0.78, 3 + cell * 0.5) * min(1, 3.3 / min(len(card.id), 7))
    name_x = x + cell * 2.2
    name_y = middle - cell * 0.25 * card.unofficial
    scene.text(name_x, name_y, shortened(card.id, size, cell * 2.3), size, faint, "middle")
    if card.unofficial:
        scene.text(name_x, middle + cell * 0.45, "unofficial", cell * 0.44, faint, "middle")


def _draw_words(scene: Scene, box: Box, card: Card, empty: int) -> None:
    _, y, cell = grid_of(box)
    top, height, size, lines, _ = lettering_of(card.text, card.mask)
    band = Box(box.centre[0] - WIDTH * cell / 2, y + top * cell, WIDTH * cell, height * cell)
    fill = PLAYED if card.sentence else ONLY_PRINTED
    scene.path(Style(Layer.CELL, fill), rectangle(band, min(band.height / 2, cell * 0.25)))
    for index, line in enumerate(lines):
        down = (index - (len(lines) - 1) / 2) * size * LINE_HEIGHT * cell
        scene.text(band.centre[0], band.centre[1] + down, line, size * cell, anchor="middle")
    kept = {limit.subject: "/".join(limit.shapes) for limit in card.sentence.limits}
    for name, square in named_cells(box, empty) if kept else ():
        if shapes := kept.get(name):
            scene.path(Style(Layer.PIECE, PLAYED), rectangle(square.grown(-cell * 0.045), 1))
            size = min(0.6, 1.3 / len(shapes))
            scene.text(*square.centre, shapes, size * cell, anchor="middle", bold=True)


def _draw_reward(scene: Scene, card: Card, right: float, y: float, cell: float) -> None:
    if card.reward in DRAWINGS:
        columns, _ = extent(mask_of_shape(card.reward))
        size = cell * min(0.55, (1.6 if len(card.id) < 4 else 1.4) / columns)
        draw_loose_piece(scene, card.reward, right - columns * size / 2, y, size, card.deck)
    elif card.reward == "ambassador":
        radius = cell * 0.6
        scene.path(Style(Layer.PIECE, palette.ACCENT), disc(right - radius, y, radius))
        scene.text(right - radius, y, "A", cell * 0.85, palette.WHITE, "middle", bold=True)
    elif card.reward != "none":
        arrow = [(0, -6), (4, -1), (1.5, -1), (1.5, 6), (-1.5, 6), (-1.5, -1), (-4, -1)]
        unit = cell / 11
        for index in range(int(card.reward.removeprefix("up"))):
            x = right - (4 + 9 * index) * unit
            corners = [(x + across * unit, y + down * unit) for across, down in arrow]
            scene.path(Style(Layer.PIECE, _INKS[card.deck][3]), polygon(corners))


def draw_unnamed(scene: Scene, box: Box, colour: str) -> None:
    """A card that lies face up on a real table but has not been entered yet."""
    draw_blank(scene, box, colour)
    scene.text(*box.centre, "?", box.width * 0.45, _INKS[colour][4], "middle", bold=True)


def draw_deck(scene: Scene, box: Box, colour: str, size: int) -> None:
    x, y = box.centre
    strong, faint = _INKS[colour][3:] if size else (palette.MUTED, palette.MUTED)
    if size > 1:
        draw_blank(scene, box._replace(x=box.x - 2.5, y=box.y + 2.5), colour, Layer.SLOT)
    if size:
        draw_blank(scene, box, colour)
        frame = box.grown(-box.width * 0.09)
        scene.path(Style(Layer.CELL, stroke=faint, width=0.6), rectangle(frame, box.width * 0.04))
    else:
        draw_gap(scene, box)
    scene.text(x, y - box.height * 0.06, size, box.width * 0.3, strong, "middle", bold=True)
    scene.text(x, y + box.height * 0.16, "in deck", 4 + box.width * 0.075, faint, "middle")


def draw_pile_card(scene: Scene, box: Box, card: Card) -> None:
    """A completed card, too small for more than its colour and points."""
    draw_blank(scene, box, card.deck)
    size = min(11, box.width * 1.3 / len(str(card.points)))
    points = number(card.points, "d")
    scene.text(*box.centre, points, size, _INKS[card.deck][3], "middle", bold=True)
    if card.sentence.lasts:
        strip = Box(box.x + 1.5, box.bottom - 4, max(box.width - 3, 1), 2.5)
        scene.path(
            Style(Layer.CELL, palette.CAUTION_SOFT, palette.CAUTION, 0.5), rectangle(strip, 1)
        )


def draw_highlighted_cells(scene: Scene, box: Box, mask: int) -> None:
    x, y, cell = grid_of(box)
    style = Style(Layer.MARK, f"{palette.HIGHLIGHT}55", palette.HIGHLIGHT, 1.8)
    scene.path(style, squares(mask, x, y, cell, cell * 0.1))
