"""Setting targets, and reading what the tuner made of them."""

from collections.abc import Callable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from projectl.analysis.experiments.tune_result import Tuning
from projectl.analysis.measures.measure import Measure
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.text.markup import concat, tag
from projectl.text.words import count
from projectl.widgets.chart import Chart
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, Order, choose, title_of
from projectl.widgets.design.merging import carry_over
from projectl.widgets.design.verdict import notices_html
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import (
    button,
    field,
    number_box,
    offer,
    on_change,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.text import muted
from projectl.workspace.contents import content_key

_NO_MEASURE = "no target"  # a measure's name holds no space
_TONES = {"met": "success", "unclear": "info", "missed": "error"}
_OUTCOME_TONES = {"confirmed": "success", "searching": "info", "stopped": "info"}
_STRONGER = {"search:16": "search:64", "search:16/adapted": "search:64", "search:64": "search:256"}


class _Range(widgets.HBox):
    """A target that a mean should lie between two numbers."""

    def __init__(self, label: str, unit: str, low: float, high: float) -> None:
        self.wanted = widgets.Checkbox(False, description=label)
        self.ends = [
            number_box(end, 0, 1000, whole=False, step=0.5, tooltip=f"{label}: {which}")
            for end, which in ((low, "least"), (high, "most"))
        ]
        parts = [self.wanted, self.ends[0], muted("to"), self.ends[1], muted(unit)]
        super().__init__(parts, _dom_classes=("pl", "pl-toolbar", "pl-target"))

    def asked(self) -> list[float] | None:
        return [end.value for end in self.ends] if self.wanted.value else None

    def restore(self, ends: list[float] | None) -> None:
        self.wanted.value = ends is not None
        for box, end in zip(self.ends, ends or (), strict=False):
            box.value = end


class _OwnRange(widgets.HBox):
    """The same for one of the team's own measures. It is hidden while there are none."""

    def __init__(self) -> None:
        self._measures: dict[str, Measure] = {}
        self.measure = on_change(widgets.Dropdown(description="Own measure"), self._suggest)
        self.ends = [
            number_box(end, whole=False, tooltip=f"Own measure: {which}")
            for end, which in ((0, "least"), (1, "most"))
        ]
        self._unit = muted()
        parts = [self.measure, self.ends[0], muted("to"), self.ends[1], self._unit]
        super().__init__(parts, _dom_classes=("pl", "pl-toolbar", "pl-target"))
        self.offer([])

    def offer(self, measures: Sequence[Measure]) -> None:
        self._measures = {one.name: one for one in measures}
        offer(self.measure, [_NO_MEASURE, *self._measures])
        visible(self, bool(measures))

    def asked(self) -> dict[str, list[float]]:
        chosen = self._measures.get(self.measure.value)
        return {chosen.name: [end.value / _scale(chosen) for end in self.ends]} if chosen else {}

    def restore(self, within: dict[str, list[float]]) -> None:
        name = self.measure.value = next((n for n in within if n in self._measures), _NO_MEASURE)
        self._suggest(name, within.get(name))

    def _suggest(self, name: str | None, ends: Sequence[float] | None = None) -> None:
        chosen = self._measures.get(name or "")
        self._unit.text = "%" * chosen.share + f" ({chosen.label})" if chosen else ""
        for box, end in zip(self.ends, ends or (chosen and chosen.within) or (0, 1), strict=True):
            box.value, box.disabled = round(end * _scale(chosen), 9), chosen is None


def _scale(measure: Measure | None) -> int:
    return 100 if measure and measure.share else 1


class TunePanel(Experiment):
    kind = "tune"

    def __init__(self, editor: DesignEditor, runner: Callable[[], JobView]) -> None:
        super().__init__(editor, runner, games=20_000, most_games=50_000)
        self.tuning: Tuning | None = None
        self.want_cards = widgets.Checkbox(True, description="No card flagged at an effect of")
        self.printed_too = widgets.Checkbox(
            False,
            description="printed cards too",
            tooltip="Otherwise only your own cards count, if you have any",
        )
        self.want_fair = widgets.Checkbox(False, description="Every seat within")
        self.effect = number_box(2, 0.5, 50, whole=False, step=0.5, tooltip="Card effect")
        self.fair = number_box(2, 0.1, 50, whole=False, step=0.1, tooltip="Seat fairness")
        self.ranges = {
            "rounds": _Range("Games last", "rounds on average", 10, 12),
            "margin": _Range("Games are won by", "points on average", 0, 3),
            "comebacks": _Range("Comebacks in", "% of games", 20, 100),
        }
        self.own = _OwnRange()
        self.vary = field(
            "What may change, such as: cards; turn_order; W9.points=0..2; actions_per_turn=2..4",
            text_box(placeholder="Default: whatever bears on the targets"),
        )
        self.trials = field("Trials", widgets.Dropdown(options=(10, 20, 40, 100, 300), value=40))
        self.depends_on(self.want_cards, self.effect, self.printed_too, self.want_fair, self.fair)
        for line in self.ranges.values():
            self.depends_on(line.wanted, *line.ends)
        self.depends_on(self.own.measure, *self.own.ends, self.vary)
        self.adopt = visible(button("Use this change", self._adopt, kind="primary"), False)
        self._verdict, self._details, self.chart = widgets.HTML(), widgets.HTML(), Chart()
        verdict = toolbar(self._verdict.add_class("pl-grow"), self.adopt).add_class("pl-tuned")
        self.pane.body.children = [verdict, self.exports, self.chart, self._details]
        targets = (
            toolbar(self.want_cards, self.effect, muted("points,"), self.printed_too),
            toolbar(self.want_fair, self.fair, muted("points of a fair share")),
        )
        self.children = [
            *(line.add_class("pl-target") for line in targets),
            *self.ranges.values(),
            self.own,
            self.vary,
            self.controls(self.trials),
            self.runner,
            self.pane,
        ]

    def begin(self) -> None:
        targets = {
            "no_flagged": self.want_cards.value,
            "fair_within": self.fair.value if self.want_fair.value else None,
            **{name: line.asked() for name, line in self.ranges.items()},
            "within": self.own.asked(),
        }
        if not any(targets.values()):
            raise ProjectLError("Tick at least one target.")
        stronger = _STRONGER.get(self.bot.value)
        self.launch(
            f"Tune {title_of(self.editor.design)}",
            targets=targets
            | {"printed_too": self.printed_too.value, "card_effect": self.effect.value},
            vary=[text.strip() for text in self.vary.value.split(";") if text.strip()],
            bot=self.bot.value,
            trials=self.trials.value,
            **({"stronger": stronger, "stronger_games": 500} if stronger else {}),
        )

    def restore(self, order: Order) -> None:
        targets, vary = order["targets"], order.get("vary", ())
        self.want_cards.value = bool(targets.get("no_flagged"))
        self.printed_too.value = bool(targets.get("printed_too"))
        self.want_fair.value = targets.get("fair_within") is not None
        self.fair.value = targets.get("fair_within") or self.fair.value
        self.effect.value = targets.get("card_effect") or self.effect.value
        for name, line in self.ranges.items():
            line.restore(targets.get(name))
        self.own.restore(targets.get("within") or {})
        self.vary.value = vary if isinstance(vary, str) else "; ".join(vary)
        choose(self.trials, order.get("trials"))
        super().restore(order)
        if self.own.asked().keys() != (targets.get("within") or {}).keys():
            self.mark_as_asked_otherwise()

    def expect(self, order: Order) -> None:
        super().expect(order)
        self.tuning = None

    def question(self, design: Design) -> object:
        """A tuning still holds after its change has been used."""
        used = self.tuning and content_key(design) == content_key(self.tuning.design)
        return content_key(self.asked_of if used else design)

    def draw(self, result: dict[str, Any]) -> None:
        self.tuning = tuning = Tuning.from_dict(result)
        tone = _OUTCOME_TONES.get(tuning.outcome, "warning")
        summary = tag(f"div.pl-notice.pl-{tone}", tuning.summary, data_outcome=tuning.outcome)
        self._verdict.value = concat(summary, notices_html(tuning.warnings, tuning.provisional))
        self._details.value = _details_html(tuning)
        figures = {row["name"] for check in tuning.checks for row in check.get("figures", ())}
        plotted = bool(figures - {"cut_short"}) and tuning.outcome != "searching"
        if plotted:
            self.chart.show(tuning.plot())
        visible(self.chart, plotted)
        visible(self.adopt, bool(tuning.changes) and tuning.outcome != "searching")
        self.adopt.description = f"Use {'this change' if tuning.on_target else 'the nearest'}"

    def finished(self) -> Tuning | None:
        ended = self.tuning and self.tuning.outcome not in ("searching", "stopped")
        return self.tuning if ended else None

    def _adopt(self) -> None:
        if self.tuning:
            self.editor.edit(carry_over(self.asked_of, self.tuning.design, self.editor.design))


def _details_html(tuning: Tuning) -> Markup:
    stages = groupby(tuning.checks, itemgetter("stage", "games", "bots"))
    checks = [
        [
            tag(
                "tr.pl-section", tag("th", f"{stage}: {count(games, 'game')} by {bots}", colspan=3)
            ),
            [_row(one["target"], _badge(one["status"]), tuning.reading_of(one)) for one in rows],
        ]
        for (stage, games, bots), rows in stages
    ]
    trials = [
        _row(", ".join(trial["changes"]) or "no change", "; ".join(trial["missed"]) or "on target")
        for trial in tuning.trials[-100:]
    ]
    searching = tuning.outcome == "searching"
    return concat(
        checks and _folded("Every check", checks, unfolded=tuning.start is None),
        trials and _folded("Every trial", trials, unfolded=searching),
    )


def _folded(title: str, rows: object, unfolded: bool) -> Markup:
    table = tag("div.pl-table.pl-checks", tag("table", rows))
    return tag("details", tag("summary", title), table, open=unfolded)


def _badge(status: str) -> Markup:
    return tag(f"span.pl-badge.pl-{_TONES[status]}", status)


def _row(*cells: object) -> Markup:
    return tag("tr", (tag("td", cell) for cell in cells))
