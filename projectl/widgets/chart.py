"""A Plotly figure on the page.

Plotly's own `FigureWidget` sends 5 MB of script with every figure; this sends it once.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import traitlets

from projectl.widgets.kit.base import Component
from projectl.widgets.kit.styles import STATIC

if TYPE_CHECKING:
    import plotly.graph_objects as go

Point = dict[str, Any]


class Chart(Component):
    """Shows a figure, offers it as PNG and SVG, and reports clicks and brushes.

    `on_click` gets `{"x", "y", "curve", "index", "customdata"}`. With `on_select`, dragging
    draws a box (or the figure's own `dragmode`) and the callback gets `{"x": [low, high],
    "y": [low, high], "points": [...]}`, or None when the selection is cleared.
    With `only_keyed`, points without `customdata` lead nowhere, and show no hand.
    """

    _esm = STATIC / "chart.js"
    spec = traitlets.Unicode().tag(sync=True)
    clickable = traitlets.Bool().tag(sync=True)
    only_keyed = traitlets.Bool().tag(sync=True)
    selectable = traitlets.Bool().tag(sync=True)
    options = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        figure: "go.Figure | None" = None,
        *,
        on_click: Callable[[Point], object] | None = None,
        on_select: Callable[[dict[str, Any] | None], object] | None = None,
        plotly_config: dict[str, Any] | None = None,
        only_keyed: bool = False,
    ) -> None:
        super().__init__(
            spec="" if figure is None else figure.to_json(validate=False),
            clickable=on_click is not None,
            only_keyed=only_keyed,
            selectable=on_select is not None,
            options=plotly_config or {},
        )
        self.figure = figure
        self._click, self._select = on_click, on_select

    def show(self, figure: "go.Figure") -> None:
        self.figure = figure
        self.spec = figure.to_json(validate=False)

    def _on_click(self, point: Point) -> None:
        if self._click:
            self._click(point)

    def _on_select(self, selection: dict[str, Any] | None) -> None:
        if self._select:
            self._select(selection)

    def _on_need_plotly(self) -> None:
        from plotly.offline import get_plotlyjs

        self.send("plotly", [get_plotlyjs().encode()])
