"""The Overview's thresholds, in links and as controls, and where its charts lead."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import ipywidgets as widgets

from projectl.analysis.findings.finding import Thresholds
from projectl.app.session import Params
from projectl.model.errors import ProjectLError
from projectl.widgets.kit.layout import Stack, field, on_change, toolbar


class Dial(NamedTuple):
    parameter: str
    label: str
    scale: int  # links and controls give shares in hundredths
    most: float
    step: float


DIALS = {
    "win": Dial("threshold", "Win share, in points", 100, 100, 0.5),
    "rounds": Dial("rounds_over", "Length, in rounds", 1, 100, 0.1),
    "dead": Dial("dead_under", "Dead: % of usual takes", 100, 100, 5),
    "trap": Dial("trap_under", "Trap: % finished", 100, 100, 5),
    "cut_short": Dial("stalls_over", "Stalls: % of games", 100, 100, 0.5),
    "runaway": Dial("runaway_over", "Halfway leader: % won", 100, 100, 5),
}


def thresholds_from(params: Params) -> Thresholds:
    """Such as `threshold=3`, for three percentage points."""
    given = {}
    for name, dial in DIALS.items():
        if text := params.get(dial.parameter):
            try:
                given[name] = float(text) / dial.scale
                Thresholds(**given)
            except ValueError:
                raise ProjectLError(
                    f"In this link, {dial.parameter} should be a number from 0 to {dial.most}, "
                    f"not {text[:40]!r}."
                ) from None
    return Thresholds(**given)


class ThresholdControls(Stack):
    """`on_set(parameter, value)` gives a link's parameter, and None for its default."""

    def __init__(self, on_set: Callable[[str, str | None], object]) -> None:
        self._on_set, self._showing = on_set, False
        self.boxes = {
            name: widgets.BoundedFloatText(max=dial.most, step=dial.step)
            for name, dial in DIALS.items()
        }
        for name, box in self.boxes.items():
            on_change(field(DIALS[name].label, box), partial(self._set, name))
        super().__init__(toolbar(*self.boxes.values()))

    def show(self, thresholds: Thresholds) -> None:
        self._showing = True
        for name, box in self.boxes.items():
            box.value = round(getattr(thresholds, name) * DIALS[name].scale, 6)
        self._showing = False

    def _set(self, name: str, value: float) -> None:
        if not self._showing:
            usual = value / DIALS[name].scale == getattr(Thresholds(), name)
            self._on_set(DIALS[name].parameter, None if usual else f"{value:g}")


def games_behind(chart: str, keys: list[Any]) -> tuple[str, dict[str, Any]]:
    """The run within a study, and Explore's filters, for a click on one of `report_charts`."""
    *values, run = keys
    if chart == "seats":
        players, seat = values
        return run, {"players": players, "winner": seat}
    if chart in ("rounds", "actions", "margin", "lead_changes", "comeback", "decided_round"):
        players, value = values
        return run, {"players": players, chart: f"{value:g}"}
    return run, {"players": values[0]} if values else {}
