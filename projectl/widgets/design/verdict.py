"""A comparison on the page: the verdict, every metric's interval, and deals that diverged."""

from collections.abc import Callable

import ipywidgets as widgets
from markupsafe import Markup

from projectl.analysis.challenges.result import Example
from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.divergence import Divergence
from projectl.analysis.learning import LEARNS_FIRST
from projectl.text.markup import concat, tag
from projectl.widgets.design.verdict_tables import metrics_html, table_html
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack, visible
from projectl.widgets.kit.styles import STATIC, use_styles


class Verdict(Stack):
    """With `on_deal`, a click on a diverged deal goes there; otherwise it opens underneath."""

    def __init__(
        self,
        comparison: Comparison | None = None,
        on_deal: Callable[[Comparison, Divergence], object] | None = None,
    ) -> None:
        use_styles(STATIC / "design.css")
        self.area = ClickArea(on_click=self._clicked)
        self._viewer = DealViewer()
        self._open = on_deal or self._viewer.show
        self.comparison = comparison
        super().__init__(self.area, *[self._viewer] * (on_deal is None))
        if comparison:
            self.show(comparison)

    def show(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.area.html = _summary(comparison) + metrics_html(comparison) + _deals(comparison)

    def _clicked(self, data: dict[str, str]) -> None:
        if self.comparison and "example" in data:
            self._open(self.comparison, self.comparison.divergences[int(data["example"])])


class DealViewer(Stack):
    """One deal under both designs. It is empty, and costs nothing, until it is shown."""

    def __init__(self) -> None:
        super().__init__()
        self.boards: widgets.Widget | None = None

    def show(self, comparison: Comparison, divergence: Divergence) -> None:
        from projectl.widgets.replay.side_by_side import SideBySide

        one, other = comparison.replay(divergence)
        titles = [f"{name}, deal {divergence.deal}" for name in comparison.names]
        step = None if divergence.moves else divergence.step
        if self.boards is None:
            self.boards = SideBySide(one, other, titles, step)
            self.children = [self.boards]
        else:
            self.boards.show(one, other, titles, step)


class ExampleViewer(Stack):
    """One game that shows a habit, likewise."""

    def show(self, example: Example) -> None:
        from projectl.widgets.replay.viewer import Viewer

        if not self.children:  # type: ignore[has-type]
            self.children = [viewer := Viewer(None)]
            visible(viewer.tools, False)  # what was written here would be kept nowhere
        self.children[0].show(example.game, example.step)


def notices_html(warnings: list[str], provisional: bool = False) -> Markup:
    """A provisional answer already says that its bots have not learnt the design."""
    news = (text for text in warnings if not (provisional and text.endswith(LEARNS_FIRST)))
    return concat(tag("div.pl-notice.pl-warning", text) for text in news)


def headline_html(
    headline: str, *details: str, provisional: bool = False, state: str = ""
) -> Markup:
    badge = provisional and tag("span.pl-badge.pl-warning", "provisional")
    lines = [
        tag("div.pl-heading", badge, " ", headline),
        (tag("div.pl-muted", one) for one in details if one),
    ]
    return tag("div.pl-verdict", lines, data_state="provisional" if provisional else state)


def _summary(comparison: Comparison) -> Markup:
    basis = " ".join([" → ".join(comparison.names) + ":", comparison.basis, *comparison.notes])
    told = (comparison.headline, basis, comparison.skill)
    headline = headline_html(*told, provisional=comparison.provisional, state=comparison.state)
    return concat(headline, notices_html(comparison.warnings, comparison.provisional))


def _deals(comparison: Comparison) -> Markup:
    rows = [
        tag(
            "tr",
            tag("td.pl-link", f"Deal {one.deal}"),
            (tag("td", text) for text in (one.results, f"round {one.round}", one.parting)),
            data_example=place,
            tabindex=0,
        )
        for place, one in enumerate(comparison.divergences)
    ]
    head = [tag("th", one) for one in ("Side by side", "Scores", "They part in", "Move")]
    title = tag("div.pl-heading", "Deals that went differently")
    return concat(rows and [title, table_html("pl-deals", head, rows)])
