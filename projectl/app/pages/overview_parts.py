"""The Overview's thresholds, in links and as controls, and where its charts lead."""

from collections.abc import Callable
from functools import partial
from typing import Any

from projectl.analysis.topics.catalogue import THRESHOLDS, Thresholds
from projectl.app.session import Params
from projectl.model.errors import ProjectLError
from projectl.text.words import listed
from projectl.widgets.kit.layout import Stack, field, number_box, on_change, toolbar

THRESHOLD_PARAMETERS = tuple(dial.parameter for dial in THRESHOLDS.values())


def thresholds_note(thresholds: Thresholds) -> list[str]:
    """A sentence on those that are not the usual ones, if there are any."""
    changed = [
        f"{getattr(thresholds, name) * dial.scale:g} for “{dial.label}”"
        for name, dial in THRESHOLDS.items()
        if getattr(thresholds, name) != dial.default
    ]
    return [f"Flags use the thresholds set on the Overview: {listed(changed)}."] * bool(changed)


def thresholds_from(params: Params) -> Thresholds:
    """Such as `threshold=3`, for three percentage points."""
    given = {}
    for name, dial in THRESHOLDS.items():
        if text := params.get(dial.parameter):
            try:
                given[name] = float(text) / dial.scale
                Thresholds(**given)
            except ValueError:
                raise ProjectLError(
                    f"In this link, {dial.parameter} should be a number from 0 to 100, "
                    f"not {text[:40]!r}."
                ) from None
    return Thresholds(**given)


class ThresholdControls(Stack):
    """`on_set(parameter, value)` gives a link's parameter, and None for its default."""

    def __init__(self, on_set: Callable[[str, str | None], object]) -> None:
        self._on_set, self._showing = on_set, False
        self.boxes = {
            name: number_box(0, 0, 100, whole=False, step=dial.step)
            for name, dial in THRESHOLDS.items()
        }
        for name, box in self.boxes.items():
            on_change(field(THRESHOLDS[name].label, box), partial(self._set, name))
        super().__init__(toolbar(*self.boxes.values()))

    def show(self, thresholds: Thresholds) -> None:
        self._showing = True
        for name, box in self.boxes.items():
            box.value = round(getattr(thresholds, name) * THRESHOLDS[name].scale, 6)
        self._showing = False

    def _set(self, name: str, value: float) -> None:
        if not self._showing:
            usual = value / THRESHOLDS[name].scale == getattr(Thresholds(), name)
            self._on_set(THRESHOLDS[name].parameter, None if usual else f"{value:g}")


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
