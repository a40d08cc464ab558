"""Comparing the design with its baseline, at one click."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.divergence import Divergence
from projectl.formats.spreadsheets.writing import sheet_bytes
from projectl.model.designs import Design
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, Order, choose, described, sent, title_of
from projectl.widgets.design.verdict import Verdict
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import field
from projectl.workspace.contents import content_key

THRESHOLDS = {"any size": 0.0, "small": 0.5, "usual": 1.0, "large": 2.0, "very large": 5.0}


class ComparePanel(Experiment):
    kind = "compare"
    about = (
        "Change a card or a rule, then compare. Both designs are played on the same deals. A first "
        "answer comes in seconds, and the full one when the bots have learnt both designs."
    )

    def __init__(
        self,
        editor: DesignEditor,
        runner: Callable[[], JobView],
        on_deal: Callable[[Comparison, Divergence], object],
    ) -> None:
        super().__init__(editor, runner, games=20_000, most_games=500_000)
        self.threshold = field("Least change", widgets.Dropdown(options=THRESHOLDS, value=1.0))
        self.depends_on(self.threshold)
        self.verdict = Verdict(on_deal=on_deal)
        self.exports.children += (Download("CSV", self.result_file),)
        self.pane.body.children = [self.exports, self.verdict]
        self.children = [self.controls(self.threshold), self.runner, self.advice, self.pane]

    def begin(self) -> None:
        design, baseline = self.editor.design, self.editor.baseline
        self.launch(
            f"Compare {title_of(design)} with {title_of(baseline)}",
            against=sent(baseline),
            bots=self.bot.value,
            threshold=self.threshold.value,
        )

    def restore(self, order: Order) -> None:
        choose(self.threshold, order.get("threshold"))
        super().restore(order)

    def draw(self, result: dict[str, Any]) -> None:
        self.verdict.show(Comparison.from_dict(result))

    def finished(self) -> Comparison | None:
        shown = self.verdict.comparison
        return shown if shown and shown.state != "playing" else None

    def answered(self) -> tuple[object, str]:
        assert self.verdict.comparison
        baseline, design = self.verdict.comparison.designs
        keys = content_key(design), content_key(baseline)
        return keys, f"{described(design)} against {described(baseline)}"

    def question(self, design: Design) -> object:
        return content_key(design), content_key(self.editor.baseline)

    def follow_design(self) -> None:
        super().follow_design()
        shown, designs = self.verdict.comparison, [self.editor.baseline, self.editor.design]
        if shown and self.is_about_the_design:
            # A draft that has been saved since it was compared goes by its name now.
            named = [one.replace(name=title_of(one)) for one in designs]
            if [one.name for one in named] != shown.names:
                self.verdict.show(replace(shown, designs=named))

    def result_file(self) -> tuple[str, bytes]:
        """A row for each metric, each saying what was compared, so that files can be stacked."""
        comparison = self.verdict.comparison
        assert comparison
        metrics = comparison.metrics.drop("share")
        about = {
            "design_a": comparison.names[0],
            "design_b": comparison.names[1],
            "changes": "; ".join(comparison.changes[:20]),
            "basis": " ".join([*comparison.warnings, comparison.basis, *comparison.notes]),
        }
        rows = [[*row, *about.values()] for row in metrics.rows()]
        return "comparison.csv", sheet_bytes([*metrics.columns, *about], rows, "comparison.csv")
