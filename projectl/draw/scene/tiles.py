"""Finesse: the line of tiles, one for each round."""

from projectl.draw.scene import faces, palette
from projectl.draw.scene.canvas import Box, Layer, Region, Style, Target
from projectl.draw.scene.painter import Painter
from projectl.draw.scene.paths import rectangle
from projectl.model.cards import Tile

PER_LINE = 5
EVENT, TURN_END, GONE = "#fbdce8", "#d6e8fa", "#e4e8ed"

# A tile with shapes shows them as its second line. Its tip has the full wording.
CAPTIONS = {
    "place": "per placed",
    "master": "per piece/by Master",
    "complete": "per puzzle/completed",
    "take": "per Take",
    "upgrade": "per Gain or/Exchange",
    "recycle": "per Recycle",
    "insert": "per Insert",
    "own": "per owned",
    "own_different": "per kind of",
    "own_none": "if none of",
    "puzzles": "per open/puzzle",
    "no_puzzles": "if no open/puzzle",
    "all_levels": "if levels/1 to 4 held",
    "no_twins": "if no two/pieces alike",
}


def draw_tiles(painter: Painter, box: Box) -> None:
    scene, now = painter.scene, painter.now
    painter.panel(box)
    painter.caption(box.x + 10, box.y + 13, "Finesse tiles, by round")
    scene.text(
        box.right - 10, box.y + 13, f"{now.bank} Credits in the bank", 11, palette.MUTED, "end"
    )
    width, height = (box.width - 12) / PER_LINE, (box.height - 28) / 2
    for index, tile in enumerate(now.tiles):
        line, column = divmod(index, PER_LINE)
        place = Box(box.x + 6 + column * width, box.y + 23 + line * height, width, height).grown(-2)
        _draw_tile(painter, place, index + 1, tile)


def _draw_tile(painter: Painter, box: Box, round_number: int, tile: Tile | None) -> None:
    scene, now = painter.scene, painter.now
    current = now.phase == "play" and round_number == now.round
    to_come = now.phase == "play" and round_number > now.round
    live = tile is not None and (current or to_come)
    fill = (TURN_END if tile.at_turn_end else EVENT) if tile and live else GONE
    ink = palette.INK if live else palette.MUTED
    scene.path(Style(Layer.CARD, fill, palette.INK if current else "", 2), rectangle(box, 5))
    scene.text(box.x + 5, box.y + 10, round_number, 10, palette.MUTED, bold=True)
    x = box.centre[0]
    if tile is None:
        scene.text(x, box.y + 26, "face down", 10, palette.MUTED, "middle")
        return
    scene.text(x, box.y + 10, f"+{tile.pays}", 12, ink, "middle", bold=True)
    for line, words in enumerate(CAPTIONS[tile.kind].split("/")):
        scene.text(x, box.y + 24 + 12 * line, words, 10, ink, "middle")
    _draw_shapes(painter, box, tile.shapes)
    when = "At the end of a turn" if tile.at_turn_end else "During a turn"
    tip = f"{tile.id}{' (unofficial)' * tile.unofficial}. {when}: {tile.text}."
    painter.mark(Region(Target("tile", tile.id), box, tip))


def _draw_shapes(painter: Painter, box: Box, shapes: tuple[str, ...]) -> None:
    widths = [faces.extent(faces.mask_of_shape(shape))[0] + 0.6 for shape in shapes]
    cell = min(5.5, (box.width - 4) / max(sum(widths), 1))
    x = box.centre[0] - sum(widths) * cell / 2
    for shape, width in zip(shapes, widths, strict=True):
        faces.draw_loose_piece(painter.scene, shape, x + width * cell / 2, box.y + 38, cell)
        x += width * cell
