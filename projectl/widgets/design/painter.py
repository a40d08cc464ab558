"""A 5×5 grid whose cells are painted by clicking or dragging."""

from collections.abc import Callable

import traitlets

from projectl.model.shapes import CELLS
from projectl.widgets.kit.base import Component
from projectl.widgets.kit.styles import STATIC


class Painter(Component):
    """`on_paint(mask)` should set `mask`; if it raises instead, the stroke is taken back."""

    _esm = STATIC / "painter.js"
    mask = traitlets.Int().tag(sync=True)

    def __init__(self, on_paint: Callable[[int], object]) -> None:
        super().__init__()
        self._paint = on_paint

    def _on_stroke(self, cells: int, opens: bool) -> None:
        cells = int(cells) % (1 << CELLS)
        try:
            self._paint(self.mask | cells if opens else self.mask & ~cells)
        finally:
            self.send("redraw")
