"""The chart of a game's scores or win chances. A click anywhere on it jumps to that move."""

from collections.abc import Callable, Sequence
from math import ceil

import ipywidgets as widgets

from projectl.game.annotated import AnnotatedGame
from projectl.game.stepping import scores_along, wins_along
from projectl.game.tree import Node
from projectl.plots.timeline import MARGIN, Series, plot_scores, plot_win_chances
from projectl.text.markup import concat, tag
from projectl.widgets.chart import Chart
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack

MOST_STRIPS = 400
_INSET = "inset:{t}px {r}px {b}px {l}px".format_map(MARGIN)


class Timeline(Stack):
    def __init__(self, on_step: Callable[[int], object]) -> None:
        self._on_step = on_step
        self._line: Sequence[Node] = ()
        self._wants_scores = False
        self.chart = Chart(plotly_config={"staticPlot": True})
        self._cursor = widgets.HTML()
        self._strips = ClickArea(on_click=self._clicked)
        super().__init__(self.chart, self._cursor, self._strips, classes="pl-timeline")

    def show(self, game: AnnotatedGame, line: Sequence[Node], step: int) -> None:
        self._game = game
        if line != self._line:
            self._line = line
            self._redraw()
        left = f"{(step + 0.5) / len(line):.2%}"
        self._cursor.value = tag("div.pl-cursor", tag("i", style=f"left:{left}"), style=_INSET)

    def forget(self) -> None:
        """Have the next `show` draw the chart again, as the notes on the line may have changed."""
        self._line = ()

    def _redraw(self) -> None:
        game, line = self._game, self._line
        reviewed = any(node.review and node.review.wins for node in line)
        series: Series
        if reviewed and not self._wants_scores:
            series, style, other = wins_along(line, len(game.names)), ".0%", "Scores"
            self.chart.show(plot_win_chances(game.names, line))
        else:
            series, style, other = scores_along(game, line), "g", "Win chances"
            self.chart.show(plot_scores(game.names, series))
        switch = reviewed and tag("a.pl-switch", other, data_switch=1, tabindex=0)
        strips = tag("div.pl-strips", self._strips_html(series, style), style=_INSET)
        self._strips.html = concat(switch, strips)

    def _strips_html(self, series: Series, style: str) -> str:
        strips = []
        for step in range(0, len(series), ceil(len(series) / MOST_STRIPS)):
            figures = zip((*self._game.names, "Opponent"), series[step], strict=False)
            lines = [f"{name}: {value:{style}}" for name, value in figures if value is not None]
            strips.append(tag("i", data_step=step, title="\n".join([f"Move {step}", *lines])))
        return concat(strips)

    def _clicked(self, data: dict[str, str]) -> None:
        if "step" in data:
            self._on_step(int(data["step"]))
        else:
            self._wants_scores = not self._wants_scores
            self._redraw()
