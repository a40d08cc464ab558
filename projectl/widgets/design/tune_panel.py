"""Setting targets, and reading what the tuner made of them."""

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from projectl.analysis.experiments.tune_result import Tuning
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.text.markup import concat, tag
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, Order, choose, title_of
from projectl.widgets.design.merging import carry_over
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import button, field, number_box, text_box, toolbar, visible
from projectl.widgets.kit.text import muted
from projectl.workspace.contents import content_key

_TONES = {"met": "success", "unclear": "info", "missed": "error"}
_OUTCOME_TONES = {"confirmed": "success", "unconfirmed": "warning", "unreachable": "warning"}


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
        self.want_rounds = widgets.Checkbox(False, description="Games last")
        self.effect = number_box(2, 0.5, 50, whole=False, step=0.5, tooltip="Card effect")
        self.fair = number_box(1, 0.1, 50, whole=False, step=0.1, tooltip="Seat fairness")
        self.rounds = [
            number_box(n, 0, 1000, whole=False, step=0.5, tooltip="Rounds") for n in (10, 12)
        ]
        placeholder = (
            "Default: points of flagged cards, seat bonuses or black_cards, to suit the targets"
        )
        self.vary = field(
            "What may change, such as: cards; seat_bonus; W9.points=0..2; actions_per_turn=2..4",
            text_box(placeholder=placeholder),
        )
        self.trials = field("Trials", widgets.Dropdown(options=(10, 20, 40, 100, 300), value=40))
        self.adopt = visible(button("Use this change", self._adopt, kind="primary"), False)
        self._report = widgets.HTML()
        self.pane.body.children = [self._report]
        targets = (
            toolbar(self.want_cards, self.effect, muted("points,"), self.printed_too),
            toolbar(self.want_fair, self.fair, muted("points of a fair share")),
            toolbar(
                self.want_rounds,
                self.rounds[0],
                muted("to"),
                self.rounds[1],
                muted("rounds on average"),
            ),
        )
        self.children = [
            *(line.add_class("pl-target") for line in targets),
            self.vary,
            self.controls(self.trials, self.adopt.add_class("pl-push")),
            self.runner,
            self.pane,
        ]

    def begin(self) -> None:
        if not any(box.value for box in (self.want_cards, self.want_fair, self.want_rounds)):
            raise ProjectLError("Tick at least one target.")
        stronger = {"search:16": "search:64", "search:64": "search:256"}.get(self.bot.value)
        self.launch(
            f"Tune {title_of(self.editor.design)}",
            targets={
                "fair_within": self.fair.value if self.want_fair.value else None,
                "rounds": [end.value for end in self.rounds] if self.want_rounds.value else None,
                "no_flagged": self.want_cards.value,
                "printed_too": self.printed_too.value,
                "card_effect": self.effect.value,
            },
            vary=[text.strip() for text in self.vary.value.split(";") if text.strip()],
            bot=self.bot.value,
            trials=self.trials.value,
            **({"stronger": stronger, "stronger_games": 500} if stronger else {}),
        )

    def restore(self, order: Order) -> None:
        from projectl.analysis.experiments.targets import Targets

        targets = Targets(**order.get("targets") or {})
        self.want_cards.value, self.printed_too.value = targets.no_flagged, targets.printed_too
        self.want_fair.value = targets.fair_within is not None
        self.want_rounds.value = targets.rounds is not None
        numbers = (targets.card_effect, targets.fair_within, *(targets.rounds or ()))
        for box, number in zip((self.effect, self.fair, *self.rounds), numbers, strict=False):
            box.value = box.value if number is None else number
        vary = order.get("vary", ())
        self.vary.value = vary if isinstance(vary, str) else "; ".join(vary)
        choose(self.trials, order.get("trials"))
        super().restore(order)

    def expect(self, order: Order) -> None:
        super().expect(order)
        self.tuning = None
        visible(self.adopt, False)

    def question(self, design: Design) -> object:
        """A tuning still holds after its change has been used."""
        used = self.tuning and content_key(design) == content_key(self.tuning.design)
        return content_key(self.asked_of if used else design)

    def draw(self, result: dict[str, Any]) -> None:
        self.tuning = tuning = Tuning.from_dict(result)
        self._report.value = tuning_html(tuning)
        visible(self.adopt, bool(tuning.changes) and tuning.outcome != "searching")
        self.adopt.description = f"Use {'this change' if tuning.on_target else 'the nearest'}"

    def _adopt(self) -> None:
        if self.tuning:
            self.editor.edit(carry_over(self.asked_of, self.tuning.design, self.editor.design))


def tuning_html(tuning: Tuning) -> Markup:
    checks = [
        [_group(f"{stage}: {games:,} games by {bots}"), map(_check_row, list(rows))]
        for (stage, games, bots), rows in groupby(
            tuning.checks, itemgetter("stage", "games", "bots")
        )
    ]
    trials = [
        _row(", ".join(trial["changes"]) or "no change", "; ".join(trial["missed"]) or "on target")
        for trial in tuning.trials[-100:]
    ]
    return concat(
        tag(f"div.pl-notice.pl-{_OUTCOME_TONES.get(tuning.outcome, 'info')}", tuning.summary),
        tag("div.pl-table.pl-checks", tag("table", checks)),
        tag("div.pl-table.pl-checks", tag("table", _group("Every trial"), trials)),
    )


def _check_row(check: dict[str, Any]) -> Markup:
    badge = tag(f"span.pl-badge.pl-{_TONES[check['status']]}", check["status"])
    return _row(check["target"], badge, check["reading"])


def _row(*cells: object) -> Markup:
    return tag("tr", (tag("td", cell) for cell in cells))


def _group(title: str) -> Markup:
    return tag("tr.pl-section", tag("th", title, colspan=3))
