"""The designer's loop in one widget: edit on the left, experiment on the right."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as widgets

from projectl.analysis.challenges.result import Example
from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.divergence import Divergence
from projectl.analysis.measures.measure import Measure
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.setup import set_up
from projectl.text.markup import concat, tag
from projectl.text.words import count
from projectl.widgets.design.challenge_panel import ChallengePanel
from projectl.widgets.design.compare_panel import ComparePanel
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, title_of
from projectl.widgets.design.price_panel import PricePanel
from projectl.widgets.design.sweep_panel import SweepPanel
from projectl.widgets.design.tune_panel import TunePanel
from projectl.widgets.design.verdict import DealViewer, ExampleViewer, notices_html
from projectl.widgets.kit.feedback import guarded
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, panel, toolbar, visible
from projectl.widgets.kit.text import muted

PANELS = (ComparePanel, SweepPanel, TunePanel, PricePanel, ChallengePanel)
KINDS = tuple(one.kind for one in PANELS)


class DesignLab(Stack):
    """Edit `design`, and compare it with `baseline` (by default, with how it began).

    `lab.design` is the design as it stands, ready for `compare`, `simulate` or `write`.
    """

    def __init__(
        self,
        design: Design | None = None,
        baseline: Design | None = None,
        *,
        runner: Callable[[], JobView] = JobView,
        on_change: Callable[[], object] = lambda: None,
        measures: Callable[[], Sequence[Measure]] = tuple,
    ) -> None:
        self._runner, self._report, self._measures = runner, on_change, measures
        self._panels: dict[str, Experiment] = {}
        self.editor = DesignEditor(design, baseline, self._changed, lambda _: self._tell_panels())
        self._changes = widgets.HTML().add_class("pl-grow")
        self.undo = button("Undo", self.editor.undo)
        titles = [one.verb or one.kind.title() for one in PANELS]
        self.tabs = widgets.Tab([Stack() for _ in PANELS], titles=titles)
        self.tabs.observe(guarded(lambda change: self.panel(KINDS[change.new])), "selected_index")
        self.viewer, self.example, self._caption = DealViewer(), ExampleViewer(), muted()
        self._back = toolbar(button("‹ Back to the design", self.close_deal), self._caption)
        self._deal = panel()
        experiments = Stack(
            panel(toolbar(self._changes, self.undo).add_class("pl-changes")), panel(self.tabs)
        )
        self._bench = columns(self.editor, experiments, least=560)
        super().__init__(self._bench, classes="pl-lab")
        visible(self.editor.cards.price_button, self.panel("compare").runner.available)
        self.editor.cards.on_price = self._price_card
        self._draw()

    @property
    def design(self) -> Design:
        return self.editor.design

    def panel(self, kind: str) -> Experiment:
        """Bring the panel of one of the `KINDS` to the front. Each is built on first use."""
        index = KINDS.index(kind)
        if kind not in self._panels:
            openers: dict[str, Any] = {"compare": [self.open_deal], "challenge": [self.open_game]}
            self._panels[kind] = PANELS[index](self.editor, self._runner, *openers.get(kind, ()))
            self.tabs.children[index].children = [self._panels[kind]]
        self.tabs.selected_index = index
        self.follow_measures()
        return self._panels[kind]

    def follow_measures(self) -> None:
        if isinstance(tuning := self._panels.get("tune"), TunePanel):
            with suppress(ProjectLError):  # a damaged one is named by the next experiment
                tuning.own.offer(self._measures())

    def open_deal(self, comparison: Comparison, divergence: Divergence) -> None:
        self.viewer.show(comparison, divergence)
        self._show_games(self.viewer, "")

    def open_game(self, caption: str, example: Example) -> None:
        self.example.show(example)
        self._show_games(self.example, caption)

    def close_deal(self) -> None:
        self.children = [self._bench]

    def _show_games(self, viewer: Stack, caption: str) -> None:
        self._caption.text, self._deal.children = caption, [self._back, viewer]
        self.children = [self._deal]

    def _price_card(self) -> None:
        pricing = self.panel("price")
        assert isinstance(pricing, PricePanel)
        pricing.price_card()

    def _changed(self) -> None:
        self._draw()
        self._tell_panels()
        self._report()

    def _tell_panels(self) -> None:
        for experiment in self._panels.values():
            experiment.follow_design()

    def _draw(self) -> None:
        design, baseline = self.editor.design, self.editor.baseline
        changes = design.changes_from(baseline)
        title = f"{count(len(changes), 'change') if changes else 'No changes'} from "
        self._changes.value = concat(
            tag("div.pl-heading", title, title_of(baseline)),
            tag("ul", (tag("li", change) for change in changes)),
            notices_html(_cautions(design)),
        )
        self.undo.disabled = not self.editor.can_undo


def _cautions(design: Design) -> list[str]:
    try:
        setup = set_up(None, design.rules, design.deck)
    except ProjectLError as error:
        return [str(error)]
    stand_ins = ["Unofficial cards or tiles take part."] * setup.unofficial
    return [*stand_ins, *setup.caveats[:5]]
