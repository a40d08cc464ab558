"""A comparison on the page: the verdict, every metric's interval, and deals that diverged."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from projectl.analysis.experiments.compare_result import STATUS_TITLES, Comparison
from projectl.analysis.experiments.divergence import Divergence
from projectl.analysis.experiments.figures import figure_text, range_text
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


def notices_html(warnings: list[str]) -> str:
    return "".join(f'<div class="pl-notice pl-warning">{escape(text)}</div>' for text in warnings)


def _summary(comparison: Comparison) -> str:
    basis = " ".join([" → ".join(comparison.names) + ":", comparison.basis, *comparison.notes])
    return (
        f"{notices_html(comparison.warnings)}"
        f'<div class="pl-verdict" data-state="{comparison.state}">'
        f'<div class="pl-heading">{escape(comparison.headline)}</div>'
        f'<div class="pl-muted">{escape(basis)}</div></div>'
    )


def _metrics(comparison: Comparison) -> str:
    if comparison.state == "playing":  # rows keep their places, so the eye can follow each bar
        body = "".join(map(_row, comparison.metrics.to_dicts()))
    else:
        body = "".join(
            f'<tr class="pl-section"><th colspan="6">{title}</th></tr>{"".join(map(_row, rows))}'
            for status, title in STATUS_TITLES.items()
            if (rows := comparison.with_status(status))
        )
    a, b = (
        f'<th class="pl-number" title="{escape(n)}">{escape(n[:12])}</th>' for n in comparison.names
    )
    head = f'<th></th>{a}{b}<th class="pl-number">Difference</th><th></th><th>95% interval</th>'
    return (
        f'<div class="pl-table pl-metrics"><table><thead><tr>{head}</tr></thead>'
        f'<tbody>{body}</tbody></table></div><p class="pl-muted">{_KEY}</p>'
    )


def _row(row: dict[str, Any]) -> str:
    share = row["share"]
    figures = (figure_text(row[name], share, signed=name == "diff") for name in ("a", "b", "diff"))
    least = figure_text(row["matters"], share, signed=True).lstrip("+")
    return (
        f'<tr class="pl-is-{row["status"]}" title="A difference of {least} would matter">'
        f"<td>{escape(row['label'])}</td>"
        + "".join(f'<td class="pl-number">{figure}</td>' for figure in figures)
        + f"<td>{_bar(row)}</td><td>{range_text(row['low'], row['high'], share, True)}</td></tr>"
    )


def _bar(row: dict[str, Any]) -> str:
    if row["low"] is None:
        return ""
    reach = max(4 * row["matters"], 1.3 * abs(row["diff"])) or max(-row["low"], row["high"])

    def x(value: float) -> float:
        return round(55 + 53 * min(max(value / reach, -1), 1), 1)

    band = x(-row["matters"])
    return (
        f'<svg width="110" height="16" aria-hidden="true">'
        f'<rect x="{band}" width="{110 - 2 * band:.1f}" height="16" fill="#e9ecf1"/>'
        f'<path d="M55 0v16" stroke="#a9b2bf"/>'
        f'<path d="M{x(row["low"])} 8H{x(row["high"])}" stroke="currentColor" stroke-width="2"/>'
        f'<circle cx="{x(row["diff"])}" cy="8" r="3" fill="currentColor"/></svg>'
    )


def _deals(comparison: Comparison) -> str:
    rows = "".join(
        f'<tr data-example="{number}" tabindex="0"><td class="pl-link">Deal {one.deal}</td>'
        f"<td>{one.results}</td><td>round {one.round}</td><td>{escape(one.parting)}</td></tr>"
        for number, one in enumerate(comparison.divergences)
    )
    return rows and (
        '<div class="pl-heading">Deals that went differently</div><div class="pl-table pl-deals">'
        "<table><thead><tr><th>Side by side</th><th>Scores</th><th>They part in</th><th>Move</th>"
        f"</tr></thead><tbody>{rows}</tbody></table></div>"
    )
