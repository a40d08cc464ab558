"""A report as one HTML file that opens offline."""

from html import escape

from plotly.offline import get_plotlyjs

from projectl.analysis.findings.answers import QUESTIONS
from projectl.analysis.findings.finding import Thresholds
from projectl.analysis.reports.report import Report
from projectl.plots.card_measures import CARD_MEASURES
from projectl.plots.estimates import told
from projectl.plots.report_charts import charts
from projectl.widgets.kit.styles import STATIC
from projectl.widgets.report.markup import finding_html, heading_html

CARD_COLUMNS = ("effect", "take_rate", "completion", "points_per_action", "taker_win")
# One at a time and after the text, so that the findings can be read at once.
DRAW_CHARTS = """
const waiting = [...document.querySelectorAll("[data-figure]")];
const config = { responsive: true, displaylogo: false, showSendToCloud: false,
                 modeBarButtons: [["toImage", "resetScale2d"]] };
(function drawNext() {
  const place = waiting.shift();
  if (!place) return;
  Plotly.newPlot(place, { ...JSON.parse(place.dataset.figure), config });
  setTimeout(drawNext);
})();
"""


def report_html(report: Report, thresholds: Thresholds | None = None) -> str:
    """The findings, every chart and the card table, with Plotly's script inside."""
    thresholds = thresholds or Thresholds()
    findings = "".join(finding_html(report, finding) for finding in report.findings(thresholds))
    reach = f'<p class="pl-answer pl-muted">{escape(report.reach(thresholds))}</p>'
    sections = [_section("Findings", reach + findings)]
    for topic, answer in report.answers().items():
        figures = "".join(
            f'<div data-figure="{escape(figure.to_json())}" '
            f'style="height: {figure.layout.height}px"></div>'
            for _, figure in charts(report, topic, thresholds)
        )
        grid = f'<div class="pl-report-charts pl-about-{topic}">{figures}</div>'
        body = f'<p class="pl-answer">{escape(answer)}</p>{grid}'
        sections.append(_section(QUESTIONS[topic], body))
    if report.tables["cards"]["offered"].sum():
        sections.append(_section("Every card, with 95% intervals", _card_table(report, thresholds)))
    styles = "".join(
        (STATIC / n).read_text(encoding="utf-8") for n in ("projectl.css", "report.css")
    )
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(report.about.name or 'Project L')}: balance report</title>"
        f"<style>{styles}body {{ margin: 0; background: var(--pl-page); }}</style>"
        '</head><body><main class="pl pl-report">'
        f"{heading_html(report, thresholds)}{''.join(sections)}</main>"
        f"<script>{get_plotlyjs()}</script><script>{DRAW_CHARTS}</script></body></html>"
    )


def _section(title: str, body: str) -> str:
    return f'<section class="pl-panel"><h2>{title}</h2>{body}</section>'


def _card_table(report: Report, thresholds: Thresholds) -> str:
    cards = report.cards(thresholds)
    columns = {
        name.title(): cards[name].to_list() for name in ("card", "points", "cells", "reward")
    }
    columns["Verdict"] = cards["verdict"].fill_null("").to_list()
    for name in CARD_COLUMNS:
        columns[CARD_MEASURES[name].label] = told(cards, name, CARD_MEASURES[name].format)
    head = "".join(f"<th>{escape(label)}</th>" for label in columns)
    rows = "".join(
        f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in row)}</tr>"
        for row in zip(*columns.values(), strict=True)
    )
    return f'<div class="pl-table"><table><tr>{head}</tr>{rows}</table></div>'
