"""A report as one HTML file that opens offline."""

from plotly.offline import get_plotlyjs

from projectl.analysis.reports.report import Report
from projectl.analysis.topics.catalogue import TOPICS, Thresholds
from projectl.plots.card_measures import CARD_MEASURES
from projectl.plots.report_charts import charts
from projectl.text.markup import Markup, concat, render, tag
from projectl.widgets.cards.markup import interval_text, value_text, verdict_badge
from projectl.widgets.kit.styles import STATIC
from projectl.widgets.report.markup import finding_html, heading_html

CARD_COLUMNS = ("effect", "take_rate", "completion", "points_per_action", "taker_win")


def report_html(report: Report, thresholds: Thresholds | None = None) -> str:
    """The findings, every chart and the card table, with Plotly's script inside."""
    thresholds = thresholds or Thresholds()
    findings = [finding_html(report, finding) for finding in report.findings(thresholds)]
    sections = [
        ("Findings", concat(tag("p.pl-answer.pl-muted", report.reach(thresholds)), findings))
    ]
    for topic, answer in report.answers().items():
        figures = [
            tag("div", data_figure=figure.to_json(), style=f"height: {figure.layout.height}px")
            for _, figure in charts(report, topic, thresholds)
        ]
        grid = tag("div.pl-report-charts", figures, class_=f"pl-about-{topic}")
        sections.append((TOPICS[topic].question, tag("p.pl-answer", answer) + grid))
    if report.tables["cards"]["offered"].sum():
        sections.append(("Every card, with 95% intervals", _card_table(report, thresholds)))
    return render(
        STATIC / "report.html",
        name=report.about.name,
        heading=heading_html(report, thresholds),
        sections=sections,
        plotly=Markup(get_plotlyjs()),
    )


def _card_table(report: Report, thresholds: Thresholds) -> Markup:
    cards = report.cards(thresholds)
    columns = {
        name.title(): cards[name].to_list() for name in ("card", "points", "cells", "reward")
    }
    columns["Verdict"] = [verdict_badge(row) for row in cards.iter_rows(named=True)]
    for name in CARD_COLUMNS:
        columns[CARD_MEASURES[name].label + ", in percentage points" * (name == "effect")] = [
            concat(value_text(row[name], name), tag("small", interval_text(row, name)))
            for row in cards.iter_rows(named=True)
        ]
    head = tag("tr", (tag("th", label) for label in columns))
    rows = zip(*columns.values(), strict=True)
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows)
    return tag("div.pl-table", tag("table", head, body))
