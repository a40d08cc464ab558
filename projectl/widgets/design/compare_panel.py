"""Comparing the design with its baseline, at one click."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.divergence import Divergence
from projectl.formats.spreadsheets.writing import sheet_bytes
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, Order, choose, sent, title_of
from projectl.widgets.design.verdict import Verdict
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import field, visible
from projectl.widgets.kit.text import Notice, muted

THRESHOLDS = {"any size": 0.0, "small": 0.5, "usual": 1.0, "large": 2.0, "very large": 5.0}


class ComparePanel(Experiment):
    kind = "compare"

    def __init__(
        self,
        editor: DesignEditor,
        runner: Callable[[], JobView],
        on_deal: Callable[[Comparison, Divergence], object],
    ) -> None:
        super().__init__(editor, runner, games=20_000, most_games=500_000)
        self.order: Order = {}
        self.threshold = field("Least change", widgets.Dropdown(options=THRESHOLDS, value=1.0))
        self.download = visible(Download("Download", self.result_file), False)
        self._advice = muted(
            "Change a card or a rule, then compare. Both designs are played on the same deals, "
            "and the intervals narrow as the games come in."
        )
        self._stale = Notice()
        self.verdict = Verdict(on_deal=on_deal)
        controls = self.controls(self.threshold, self.download.add_class("pl-push"))
        self.children = [controls, self.runner, self._advice, self._stale, self.verdict]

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

    def expect(self, order: Order) -> None:
        super().expect(order)
        self._stale.clear()
        self.verdict.area.html = ""
        visible(self.download, False)

    def show(self, result: dict[str, Any]) -> None:
        comparison = Comparison.from_dict(result)
        self.verdict.show(comparison)
        visible(self._advice, False)
        visible(self.download, comparison.state != "playing")

    def follow_design(self) -> None:
        now = {"design": self.editor.design.to_dict(), "against": self.editor.baseline.to_dict()}
        stale = self.order and any(
            self.order[side][part] != now[side][part] for side in now for part in ("rules", "deck")
        )
        self._stale.show("These figures are from before your last change." * bool(stale))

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
