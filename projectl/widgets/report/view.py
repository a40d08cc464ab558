"""A report's findings, and its questions with their answers and charts."""

from collections.abc import Callable, Mapping
from functools import partial

import ipywidgets as widgets

from projectl.analysis.findings.finding import Finding
from projectl.analysis.reports.report import Report
from projectl.analysis.topics.catalogue import TOPICS, Thresholds
from projectl.plots.report_charts import charts
from projectl.text.markup import Markup, concat, tag
from projectl.text.words import count
from projectl.widgets.chart import Chart, Point
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack, columns, visible
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import link, toggle
from projectl.widgets.report.markup import finding_html

FIRST_FEW = 6


class FindingList(Stack):
    """With `on_action(action, finding)`, each finding offers `games` and `comments`."""

    def __init__(
        self,
        report: Report | None = None,
        thresholds: Thresholds | None = None,
        *,
        on_action: Callable[[str, Finding], object] | None = None,
        on_card: Callable[[str], object] | None = None,
    ) -> None:
        use_styles(STATIC / "report.css")
        self._on_action, self._on_card = on_action, on_card
        # In two parts, so that a widget can open between them.
        self._upper, self._lower = (
            ClickArea(on_click=self._clicked),
            ClickArea(on_click=self._clicked),
        )
        super().__init__(self._upper, classes="pl-findings")
        self.findings: list[Finding] = []
        self._all = False
        self._opened: tuple[str, widgets.Widget] | None = None
        if report:
            self.show(report, thresholds or Thresholds())

    def show(
        self, report: Report, thresholds: Thresholds, comments: Mapping[str, int] | None = None
    ) -> None:
        """`comments` counts them by a finding's key."""
        self._report, self._comments = report, comments or {}
        self.findings = report.findings(thresholds)
        self._draw()

    def open_below(self, key: str, widget: widgets.Widget | None) -> None:
        """Put a widget under one finding, or with None take it away."""
        self._opened = (key, widget) if widget else None

    def _draw(self) -> None:
        keys = [finding.key for finding in self.findings]
        split = keys.index(self._opened[0]) + 1 if self._opened and self._opened[0] in keys else 0
        shown = self.findings if self._all or split > FIRST_FEW else self.findings[:FIRST_FEW]
        parts = [finding_html(self._report, finding, *self._links(finding)) for finding in shown]
        if hidden := len(keys) - len(shown):
            more = tag("button.pl-button", f"Show {hidden} more", data_action="all")
            parts.append(tag("div.pl-more", more))
        self._upper.html = concat(parts[: split or None])
        self._lower.html = concat(parts[split:]) if split else ""
        below = [self._opened[1], self._lower] if self._opened else []
        self.children = (self._upper, *below)

    def _links(self, finding: Finding) -> list[Markup]:
        comments = self._comments.get(finding.key)
        talk = link(count(comments, "comment") if comments else "Comment", action="comments")
        return [link("See the games", action="games"), talk] if self._on_action else []

    def _clicked(self, data: dict[str, str]) -> None:
        if data.get("action") == "all":
            self._all = True
            self._draw()
        elif self._on_card and "card" in data:
            self._on_card(data["card"])
        elif self._on_action and "action" in data:
            for finding in self.findings:
                if finding.key == data.get("finding"):
                    self._on_action(data["action"], finding)
                    return


class Questions(Stack):
    """One question at a time. `on_point(chart, keys)` tells of a click on what a chart shows."""

    def __init__(
        self,
        report: Report | None = None,
        topic: str = "",
        *,
        on_topic: Callable[[str], object] | None = None,
        on_point: Callable[[str, list], object] | None = None,
    ) -> None:
        use_styles(STATIC / "report.css")
        self._on_topic, self._on_point = on_topic, on_point
        self._menu = ClickArea(on_click=self._choose)
        self._grid = columns(least=470)
        self._charts: list[Chart] = []
        self._names: list[str] = []
        super().__init__(self._menu, self._grid, classes="pl-panel")
        if report:
            self.show(report, Thresholds(), topic)

    def show(self, report: Report, thresholds: Thresholds, topic: str = "") -> None:
        self._report, self._thresholds, answers = report, thresholds, report.answers()
        self.topic = topic if topic in TOPICS else next(iter(answers), "seats")
        buttons = [
            toggle(
                TOPICS[name].question,
                name == self.topic,
                "pl-button" + " pl-unanswered" * (name not in answers),
                topic=name,
            )
            for name in sorted(TOPICS, key=lambda name: name not in answers)
            if name in answers or name == self.topic or TOPICS[name].needs_study
        ]
        answer = answers.get(self.topic) or (
            "This takes games of its own, which a full study plays."
            if TOPICS[self.topic].needs_study
            else "These games do not say."
        )
        self._menu.html = tag("div.pl-questions", buttons) + tag("div.pl-answer", answer)
        drawn = list(charts(report, self.topic, thresholds)) if self.topic in answers else []
        self._names = [name for name, _ in drawn]
        for place in range(len(self._charts), len(drawn)):
            click = partial(self._clicked, place) if self._on_point else None
            self._charts.append(Chart(on_click=click, only_keyed=True))
        for chart, (_, figure) in zip(self._charts, drawn, strict=False):
            chart.show(figure)
        self._grid._dom_classes = ("pl", "pl-columns", f"pl-about-{self.topic}")
        self._grid.children = self._charts[: len(drawn)]
        visible(self._grid, bool(drawn))

    def _choose(self, data: dict[str, str]) -> None:
        if "topic" in data:
            self.show(self._report, self._thresholds, data["topic"])
            if self._on_topic:
                self._on_topic(self.topic)

    def _clicked(self, place: int, point: Point) -> None:
        keys = point["customdata"]
        if self._on_point and keys is not None and place < len(self._names):
            self._on_point(self._names[place], keys if isinstance(keys, list) else [keys])
