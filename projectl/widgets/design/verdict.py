"""A comparison on the page: the verdict, every metric's interval, and deals that diverged."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from projectl.analysis.experiments.compare_result import STATUS_TITLES, Comparison
from projectl.analysis.experiments.divergence import Divergence
from projectl.text.markup import concat, html, tag
from projectl.text.numbers import interval, number
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack
from projectl.widgets.kit.styles import STATIC, use_styles

_KEY = (
    "Bars are 95% intervals of the difference; shares differ in percentage points. A difference "
    "inside the grey band is too small to matter. “Changed” allows for testing all these at once."
)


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
        self.area.html = _summary(comparison) + _metrics(comparison) + _deals(comparison)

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


def notices_html(warnings: list[str]) -> Markup:
    return concat(tag("div.pl-notice.pl-warning", text) for text in warnings)


def _summary(comparison: Comparison) -> Markup:
    basis = " ".join([" → ".join(comparison.names) + ":", comparison.basis, *comparison.notes])
    verdict = [tag("div.pl-heading", comparison.headline), tag("div.pl-muted", basis)]
    return concat(
        notices_html(comparison.warnings),
        tag("div.pl-verdict", verdict, data_state=comparison.state),
    )


def _metrics(comparison: Comparison) -> Markup:
    if comparison.state == "playing":  # rows keep their places, so the eye can follow each bar
        body = concat(map(_row, comparison.metrics.to_dicts()))
    else:
        body = concat(
            [tag("tr.pl-section", tag("th", title, colspan=6)), map(_row, rows)]
            for status, title in STATUS_TITLES.items()
            if (rows := comparison.with_status(status))
        )
    names = [tag("th.pl-number", name[:12], title=name) for name in comparison.names]
    head = [tag("th"), names, tag("th.pl-number", "Difference"), _headings("", "95% interval")]
    return concat(_table("pl-metrics", head, body), tag("p.pl-muted", _KEY))


def _row(row: dict[str, Any]) -> Markup:
    level, change = (".1%", "+.1%") if row["share"] else (".2f", "+.2f")
    figures = [number(row["a"], level), number(row["b"], level), number(row["diff"], change)]
    return tag(
        f"tr.pl-is-{row['status']}",
        tag("td", row["label"]),
        (tag("td.pl-number", figure) for figure in figures),
        tag("td", _bar(row)),
        tag("td", interval(row["low"], row["high"], change) or "too few games for an interval"),
        title=f"A difference of {number(row['matters'], change).lstrip('+')} would matter",
    )


def _bar(row: dict[str, Any]) -> str:
    if row["low"] is None:
        return ""
    reach = max(4 * row["matters"], 1.3 * abs(row["diff"])) or max(-row["low"], row["high"])

    def x(value: float) -> float:
        return round(55 + 53 * min(max(value / reach, -1), 1), 1)

    band = x(-row["matters"])
    return html(
        '<svg width="110" height="16" aria-hidden="true">'
        '<rect x="{}" width="{:.1f}" height="16" fill="#e9ecf1"/>'
        '<path d="M55 0v16" stroke="#a9b2bf"/>'
        '<path d="M{} 8H{}" stroke="currentColor" stroke-width="2"/>'
        '<circle cx="{}" cy="8" r="3" fill="currentColor"/></svg>',
        *(band, 110 - 2 * band, x(row["low"]), x(row["high"]), x(row["diff"])),
    )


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
    head = _headings("Side by side", "Scores", "They part in", "Move")
    title = tag("div.pl-heading", "Deals that went differently")
    return concat(rows and [title, _table("pl-deals", head, rows)])


def _headings(*titles: str) -> Markup:
    return concat(tag("th", title) for title in titles)


def _table(style: str, head: object, body: object) -> Markup:
    table = tag("table", tag("thead", tag("tr", head)), tag("tbody", body))
    return tag("div.pl-table", table, class_=style)
