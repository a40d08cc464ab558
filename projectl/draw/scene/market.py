"""What all players share: the rows or the solo grid, the decks and the reserve."""

from projectl.draw.scene import faces, palette
from projectl.draw.scene.canvas import Box, Layer, Region, Style, Target, shortened
from projectl.draw.scene.layout import GAP, LOCKS, SIDE_TITLES, Layout
from projectl.draw.scene.painter import Painter
from projectl.draw.scene.paths import piece_outline, rectangle
from projectl.game.snapshot import Row
from projectl.model.cards import COLOURS
from projectl.model.shapes import LEVELS


def draw_market(painter: Painter, layout: Layout) -> None:
    now = painter.now
    painter.panel(layout.market)
    if now.opponent:
        _draw_grid(painter, layout, now.opponent.locks)
        return
    length = now.setup.rules.row_size
    titles = SIDE_TITLES if now.markers else 0
    for row in now.rows:
        line = COLOURS.index(row.colour)
        if layout.sides_abreast:  # the decks lie between the sides
            first, deck, top = row.side * (length + 1), length, titles
        else:
            first, deck, top = 1, 0, titles * (row.side + 1)
            line += 2 * row.side
        places = [_place(layout, first + index, line, top) for index in range(length)]
        _draw_row(painter, row, places)
        if row.colour and not row.side:
            _draw_deck(
                painter, _place(layout, deck, line, top), row.colour, now.deck_sizes[row.colour]
            )
        if now.markers and row.colour == "white":
            holder = now.seats[now.markers[row.side]].name
            title = f"{('Left', 'Right')[row.side]}, {COLOURS[row.side]} marker: {holder}"
            room = max(places[-1].right - places[0].x, 150)
            painter.caption(places[0].x, places[0].y - 12, shortened(title, 11, room))


def _place(layout: Layout, column: int, line: int, top: float) -> Box:
    card = faces.card_box(0, 0, layout.market_cell)
    return card._replace(
        x=layout.market.x + GAP + column * (card.width + GAP),
        y=layout.market.y + GAP + top + line * (card.height + GAP),
    )


def _draw_row(painter: Painter, row: Row, places: list[Box]) -> None:
    for spot, place in zip(row.spots, places, strict=True):
        if spot.card:
            painter.card(place, "card", spot.card)
        elif spot.unknown:
            painter.unnamed(place, row.colour or "")
        else:
            faces.draw_gap(painter.scene, place)


def _draw_deck(painter: Painter, place: Box, colour: str, size: int) -> None:
    faces.draw_deck(painter.scene, place, colour, size)
    painter.mark(Region(Target("deck", colour), place, f"Cards left in the deck: {size}"))


def _draw_grid(painter: Painter, layout: Layout, locks: tuple[int, ...]) -> None:
    sizes = painter.now.deck_sizes
    on_top = "white" if sizes["white"] else "black"
    _draw_deck(painter, _place(layout, 0, 0, LOCKS), on_top, sum(sizes.values()))
    for line, row in enumerate(painter.now.rows):
        _draw_row(painter, row, [_place(layout, column, line, LOCKS) for column in (1, 2, 3)])
    for column, count in enumerate(locks, start=1):
        x, y = _place(layout, column, 0, LOCKS).centre[0], layout.market.y + 17
        if count:
            draw_locks(painter, x - 16, y, count)
        else:
            painter.scene.text(x, y, "unlocked", 11, palette.MUTED, "middle")


def draw_locks(painter: Painter, x: float, y: float, count: int) -> None:
    """A padlock and a number, starting at `x`."""
    scene = painter.scene
    scene.path(Style(Layer.CELL, "", palette.INK, 1.8), rectangle(Box(x + 3, y - 8, 8, 12), 4))
    scene.path(Style(Layer.PIECE, palette.INK), rectangle(Box(x, y - 2, 14, 10), 2))
    scene.text(x + 19, y + 1, count, 14, bold=True)


def draw_reserve(painter: Painter, box: Box) -> None:
    scene, reserve = painter.scene, painter.now.reserve
    painter.panel(box)
    painter.caption(box.x + 10, box.y + 13, "Reserve")
    by_size = [[s for s in reserve if max(LEVELS[s], 3) == level] for level in (3, 4, 5)]
    lines = [shapes for shapes in by_size if shapes]
    room = box.height - 24
    if room < 42 * len(lines):
        lines = [list(reserve)]
    width, height = (box.width - GAP) / max(map(len, lines)), room / len(lines)
    cell = min(16, (width - 8) / 4, (height - 22) / 2)
    for line, shapes in enumerate(lines):
        for column, shape in enumerate(shapes):
            x = box.centre[0] + (column - (len(shapes) - 1) / 2) * width
            y = box.y + 20 + (line + 0.5) * height
            if reserve[shape]:
                faces.draw_loose_piece(scene, shape, x, y - 8, cell)
            else:
                outline = piece_outline(*faces.centred(shape, x, y - 8, cell))
                scene.path(Style(Layer.PIECE, "", palette.MUTED, dashed=True), outline)
            below = y + cell + 2
            if width > 60:
                scene.text(x - 3, below, shape, 11, palette.MUTED, "end")
                scene.text(x + 1, below, f"×{reserve[shape]}", 12, bold=True)
            else:
                scene.text(x, below, reserve[shape], 11, anchor="middle", bold=True)
            half = min(width / 2 - 2, 38)
            place = Box(x - half, y - cell - 11, 2 * half, 2 * cell + 22)
            tip = f"{shape}: {reserve[shape]} in the reserve"
            painter.mark(Region(Target("reserve", shape), place, tip), 0)
