"""Puts things on the table together with their marks and click targets."""

from collections.abc import Sequence

from projectl.draw.scene import faces, palette
from projectl.draw.scene.canvas import Box, Layer, Region, Scene, Style, Target, text_width
from projectl.draw.scene.marks import LastMove, Marks, on_card, targets_of
from projectl.draw.scene.paths import cell_boxes, disc, piece_outline, rectangle
from projectl.game.moves import Placement
from projectl.game.snapshot import Snapshot
from projectl.model.cards import Card

PILL_SIZE = 10.5


class Painter:
    def __init__(self, scene: Scene, now: Snapshot, marks: Marks) -> None:
        self.scene, self.now, self.marks = scene, now, marks
        self.last = marks.last or LastMove(-1, frozenset(), (), ())
        seat = now.seat if marks.ghost_seat is None else marks.ghost_seat
        self._ghost_numbers: dict[Target, int] = {}
        for number, move in enumerate(marks.ghosts, start=1):
            for target in targets_of(move, seat):
                self._ghost_numbers.setdefault(target, number)

    def panel(self, box: Box, accent: str = "") -> None:
        plain = Style(Layer.PANEL, palette.PANEL)
        style = Style(Layer.PANEL, palette.WHITE, accent, 2) if accent else plain
        self.scene.path(style, rectangle(box, 9))

    def caption(self, x: float, y: float, text: str) -> None:
        self.scene.text(x, y, text, 11, palette.MUTED, bold=True)

    def pill(self, right: float, y: float, text: str, ink: str, fill: str) -> float:
        """Draw a small label that ends at `right`, and return where the next one may end."""
        width = text_width(text, PILL_SIZE) + 10
        box = Box(right - width, y - 8, width, 16)
        rim = palette.INK if fill == palette.WHITE else ""
        self.scene.path(Style(Layer.BADGE, fill, rim), rectangle(box, 8))
        self.scene.text(*box.centre, text, PILL_SIZE, ink, "middle", bold=True)
        return box.x - 4

    def card(
        self, box: Box, kind: str, card: Card, pieces: Sequence[Placement] = (), done: bool = False
    ) -> None:
        target = Target(kind, card.id)
        faces.draw_card(self.scene, box, card, [(piece.shape, piece.mask) for piece in pieces])
        cells = faces.named_cells(box, card.mask)
        self.mark(Region(target, box, faces.card_words(card), cells))
        for piece in on_card(self.last.placements, card.id) if pieces else ():
            for square in cell_boxes(piece.mask, *faces.grid_of(box)):
                self._dot(square, palette.WHITE, palette.INK)
        for name, square in cells if self.marks.selectable else ():
            if target._replace(cell=name) in self.marks.selectable:
                self._dot(square, palette.ACCENT)
        # A ghost of another way to play the last move may lie where that move's piece does.
        earlier = [piece for piece in pieces if piece not in self.last.placements]
        placed = pieces if self.marks.ghost_seat is None else earlier
        self._ghost_pieces(box, card.id, card.mask & ~sum(piece.mask for piece in placed))
        if cells_picked := self.marks.cells.get(card.id):
            faces.draw_highlighted_cells(self.scene, box, cells_picked)
        if done:
            self.pill(box.centre[0] + 22, box.bottom, "✓ done", palette.INK, palette.LAST_MOVE)

    def unnamed(self, box: Box, colour: str) -> None:
        faces.draw_unnamed(self.scene, box, colour)
        self.mark(Region(Target("unnamed", colour), box, "A card that has not been named yet"))

    def pile(self, box: Box, cards: Sequence[Card]) -> None:
        """Completed cards in a line, in the order in which they came."""
        pitch = min(20, box.width / max(len(cards), 1))
        for index, card in enumerate(cards):
            place = Box(box.x + index * pitch, box.y, pitch * 0.85, box.height)
            faces.draw_pile_card(self.scene, place, card)
            self.mark(Region(Target("pile", card.id), place, faces.card_words(card)), 2)

    def mark(self, region: Region, margin: float = 3) -> None:
        """Make a thing clickable, and ring it in each way that the marks ask for."""
        self.scene.regions.append(region)
        target, box, marks = region.target, region.box, self.marks
        rings = []
        if target in self.last.targets:
            solid = target.kind not in ("supply", "reserve", "card")
            fill = palette.LAST_MOVE if solid else f"{palette.LAST_MOVE}66"
            rings.append(Style(Layer.GLOW, fill))
        if target in marks.selected:
            rings.append(Style(Layer.GLOW, f"{palette.ACCENT}33", palette.ACCENT, 3))
        elif target in marks.selectable:
            rings.append(Style(Layer.GLOW, f"{palette.ACCENT}14", f"{palette.ACCENT}aa", 1.2))
        if target.kind in ("card", "puzzle", "pile") and target.name in marks.cards:
            rings.append(Style(Layer.MARK, stroke=palette.HIGHLIGHT, width=3))
        if number := self._ghost_numbers.get(target):
            rings.append(Style(Layer.MARK, stroke=palette.GHOST, width=2.5, dashed=True))
            self._number(box.right, box.y, number)
        for style in rings:
            self.scene.path(style, rectangle(box.grown(margin), min(9, box.width / 3)))

    def _ghost_pieces(self, box: Box, card: str, free: int) -> None:
        grid = faces.grid_of(box)
        for number, move in enumerate(self.marks.ghosts, start=1):
            for piece in on_card(move.placements, card):
                fits = not piece.mask & ~free
                fill = f"{palette.PIECE_COLOURS[piece.shape]}b0" if fits else f"{palette.MISFIT}22"
                style = Style(Layer.MARK, fill, palette.GHOST if fits else palette.MISFIT, 2, True)
                self.scene.path(style, piece_outline(piece.mask, *grid))
                self._number(*cell_boxes(piece.mask, *grid)[0].centre, number)

    def _number(self, x: float, y: float, number: int) -> None:
        if len(self.marks.ghosts) > 1:
            self.scene.path(Style(Layer.BADGE, palette.GHOST, palette.WHITE), disc(x, y, 6.5))
            self.scene.text(x, y, number, 9.5, palette.WHITE, "middle", bold=True)

    def _dot(self, square: Box, fill: str, rim: str = "") -> None:
        style = Style(Layer.MARK, fill, rim, 0.7)
        self.scene.path(style, disc(*square.centre, square.width * 0.16))
