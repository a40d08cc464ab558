"""Sweeping one or two settings, and trying the value that looks best."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as widgets

from projectl.analysis.experiments.sweep_result import Sweep
from projectl.formats.spreadsheets.writing import sheet_bytes
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.expansions import own_expansions
from projectl.model.knobs import knob_of, sentence_settings
from projectl.model.rules import MAX_PLAYERS, Rules
from projectl.text.markup import concat, tag
from projectl.widgets.chart import Chart
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, Order, choose, title_of
from projectl.widgets.design.verdict import notices_html
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import (
    Stack,
    columns,
    field,
    offer,
    on_change,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.text import muted

NOTHING = "nothing"
_EXAMPLES = {"start_pieces": "1,2 | 1,2/1,2,1 | 2,2"}
_NOT_SWEPT = ("seat_bonus", "house_rules", "expansions", "by_players")  # but their parts are
_SWITCHES = [
    *(name for name in Rules.model_fields if name not in _NOT_SWEPT),
    *(f"seat_bonus.{seat}" for seat in range(MAX_PLAYERS)),
]


class _Axis(Stack):
    def __init__(self, editor: DesignEditor, label: str, optional: bool) -> None:
        self._editor, self._optional = editor, optional
        self.setting = on_change(field(label, widgets.Dropdown()), self._suggest_values)
        self.values = field("Values", text_box(tooltip="Such as 0..4 or 2,3,5")).add_class(
            "pl-grow"
        )
        super().__init__(toolbar(self.setting, self.values).add_class("pl-axis"))

    @property
    def vary(self) -> list[str]:
        chosen = self.setting.value
        return [] if chosen == NOTHING else [f"{chosen}={self.values.value}"]

    def follow(self, card: str, keep: bool = False) -> None:
        """The card that is being edited comes first. With `keep`, another card stays chosen."""
        design = self._editor.design
        of_card = [f"{card}.{part}" for part in ("points", "reward", "copies")]
        card_before = (self.setting.value or "").partition(".")[0]
        kept = [self.setting.value] * (card_before in design.deck and keep)
        numbers = [
            one for one in sentence_settings(design) if one.split(".")[0] in (card, "house_rules")
        ]
        sets = [f"expansions.{name}" for name in own_expansions(design.deck)]
        options = [*[NOTHING] * self._optional, *of_card, *numbers, *kept, *sets, *_SWITCHES]
        offer(self.setting, list(dict.fromkeys(options)))

    def _suggest_values(self, name: str | None) -> None:
        self.values.disabled = name in (None, NOTHING)
        if name is None or name == NOTHING:
            self.values.value = ""
        else:
            usual = _EXAMPLES.get(name) or ", ".join(knob_of(self._editor.design, name).values)
            self.values.value = usual
            self.setting.tooltip = sentence_settings(self._editor.design).get(name)


class SweepPanel(Experiment):
    kind = "sweep"
    about = (
        "Play the design at each value, to see how the game responds. "
        "One setting gives a curve, and two a heat map."
    )

    def __init__(self, editor: DesignEditor, runner: Callable[[], JobView]) -> None:
        super().__init__(editor, runner, games=5_000, most_games=100_000)
        self.sweep: Sweep | None = None
        self._names: dict[str, str] = {}
        self.axes = (_Axis(editor, "Vary", False), _Axis(editor, "And also", True))
        self.depends_on(*(one for axis in self.axes for one in (axis.setting, axis.values)))
        self.metric = on_change(field("Show", widgets.Dropdown()), lambda _: self._draw())
        self.count = on_change(field("Players", widgets.Dropdown()), lambda _: self._draw())
        self.chart = Chart(on_click=self._try_point, only_keyed=True)
        self._basis = widgets.HTML()
        hint = muted("Click a point to put its values into the design.").add_class("pl-grow")
        self._result = Stack(toolbar(self.metric, self.count, hint), self.chart)
        self.exports.children += (Download("CSV", self.result_file),)
        self.pane.body.children = [self.exports, self._result, self._basis]
        self.children = [
            columns(*self.axes, least=260),
            self.controls(),
            self.runner,
            self.advice,
            self.pane,
        ]
        self.follow_design()

    def follow_design(self) -> None:
        super().follow_design()
        for axis in self.axes:
            axis.follow(self.editor.cards.card_id, keep=axis is self.axes[1])

    def question(self, design: Design) -> object:
        """A sweep still holds after a click on one of its points."""
        with suppress(ProjectLError):  # such as a swept card that is gone
            swept = self.sweep.settings if self.sweep else []
            design = design.changed(dict(map(self.asked_of.setting, swept)))
        return super().question(design)

    def begin(self) -> None:
        design, vary = self.editor.design, [text for axis in self.axes for text in axis.vary]
        names = " and ".join(knob_of(design, text).name for text in vary)
        self.launch(f"Sweep {names} in {title_of(design)}", vary=vary, bots=self.bot.value)

    def restore(self, order: Order) -> None:
        vary = [order["vary"]] if isinstance(order["vary"], str) else order["vary"]
        for axis, text in zip(self.axes, [*vary, NOTHING], strict=False):
            name, _, values = text.partition("=")
            card = name.partition(".")[0]
            if card in self.editor.design.deck:
                axis.follow(card)
                if axis is self.axes[0]:
                    self.editor.cards.select(card)
            choose(axis.setting, name)
            axis.values.value = values or axis.values.value
        super().restore(order)

    def draw(self, result: dict[str, Any]) -> None:
        self.sweep = Sweep.from_dict(result)
        self._names = {label: name for name, label in self.sweep.labels.items()}
        card = self.sweep.settings[0].partition(".")[0]
        offer(self.metric, sorted(self._names, key=lambda label: label != f"{card} effect"))
        offer(self.count, self.sweep.players)
        visible(self.count, bool(self.sweep.players[1:] and self.sweep.settings[1:]))
        visible(self._result, bool(self._names))
        basis = tag(
            "div.pl-notice.pl-warning" if self.sweep.provisional else "div.pl-muted",
            self.sweep.basis,
        )
        self._basis.value = concat(
            basis, notices_html(self.sweep.warnings[:8], self.sweep.provisional)
        )
        self._draw()

    def finished(self) -> Sweep | None:
        return (
            self.sweep
            if self.sweep and self.sweep.complete and not self.sweep.provisional
            else None
        )

    def result_file(self) -> tuple[str, bytes]:
        assert self.sweep
        settings = self.sweep.settings
        points = self.sweep.points.drop("share", *"xy"[len(settings) :])
        header = [*settings, *points.columns[len(settings) :]]
        return "sweep.csv", sheet_bytes(header, points.rows(), "sweep.csv")

    def _draw(self) -> None:
        if self.sweep and self.metric.value in self._names:
            self.chart.show(
                self.sweep.plot(
                    self._names[self.metric.value],
                    self.count.value if self.sweep.settings[1:] else None,
                )
            )

    def _try_point(self, point: dict[str, Any]) -> None:
        if not self.sweep or not point.get("customdata"):
            raise ProjectLError("That point has not been played.")
        values = dict(zip(self.sweep.settings, point["customdata"], strict=False))
        self.editor.edit(self.editor.design.changed(values))
