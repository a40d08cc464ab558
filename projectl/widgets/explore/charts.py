"""The explorer's linked charts."""

from collections.abc import Callable
from functools import partial
from math import ceil, floor
from typing import Any

import ipywidgets as widgets

from projectl.analysis.explore.filters import Filters, Range
from projectl.analysis.explore.summary import Summary
from projectl.plots.explore import plot_counts, plot_seat_shares
from projectl.widgets.chart import Chart, Point

FIRST_CHARTS = ("rounds", "score", "margin")
ALL_CHARTS = (*FIRST_CHARTS, "taken", "lead_changes", "comeback", "decided_round")


class LinkedCharts(widgets.GridBox):
    """A brush or click calls `on_filter(name=value)`. A second click takes the filter off."""

    def __init__(self, on_filter: Callable[..., object]) -> None:
        super().__init__(_dom_classes=("pl", "pl-linked"))
        self._on_filter = on_filter
        self.charts = {"seats": Chart(on_click=self._seat_clicked, only_keyed=True)}

    def show(self, found: Summary, filters: Filters) -> None:
        self._found, self._filters = found, filters
        self.charts["seats"].show(plot_seat_shares(found.seats, filters))
        for name, rows in found.counts.items():
            if name not in self.charts:
                self.charts[name] = Chart(
                    on_click=partial(self._bar_clicked, name),
                    on_select=partial(self._brushed, name),
                )
                self.charts[name].add_class(f"pl-chart-{name}")
            self.charts[name].show(plot_counts(rows, name, filters))
        self.children = [self.charts[name] for name in ("seats", *found.counts)]

    def _seat_clicked(self, point: Point) -> None:
        if point["customdata"]:
            players, seat = point["customdata"]
            name = "seat" if self._filters.about_a_player else "winner"
            changes = {name: None if getattr(self._filters, name) == seat else seat}
            if self._found.seats.rows["players"].n_unique() > 1:
                changes["players"] = players
            self._on_filter(**changes)

    def _bar_clicked(self, name: str, point: Point) -> None:
        only = Range(point["x"], point["x"])
        self._on_filter(**{name: None if getattr(self._filters, name) == only else only})

    def _brushed(self, name: str, brush: dict[str, Any] | None) -> None:
        if not brush or not brush["x"]:
            self._on_filter(**{name: None})
            return
        low, high = sorted(brush["x"])
        values = self._found.counts[name].rows["value"]
        inside = values.filter(values.is_between(low, high))
        ends = (inside[0], inside[-1]) if len(inside) else (floor(low), ceil(high))
        self._on_filter(**{name: ends})
