"""The parts of a report as HTML, shared by the page and the exported file. All text is escaped."""

import polars as pl

from projectl.analysis.findings.finding import Finding
from projectl.analysis.reports.report import Report
from projectl.analysis.topics.catalogue import Thresholds
from projectl.plots.theme import ABOVE
from projectl.text.markup import Markup, html, tag
from projectl.widgets.cards.markup import face, holds_badge
from projectl.widgets.kit.text import link

MOST_FACES = 24
EMBLEMS = {"cut_short": "Stalls", "runaway": "Leads", "style": "Plan", "trap": "Traps"}


def heading_html(report: Report, thresholds: Thresholds) -> Markup:
    caveats = [tag("div.pl-notice.pl-warning", caveat) for caveat in report.about.caveats]
    about = tag("div.pl-muted", str(report.about))
    return tag("div.pl-report-head", tag("h1", report.verdict(thresholds)), about, caveats)


def finding_html(report: Report, finding: Finding, *links: Markup) -> Markup:
    """A click inside reports the finding's key."""
    check = "" if finding.holds == "unchecked" else f" {finding.check}"
    faces = [_face(report, card) for card in finding.cards[:MOST_FACES]]
    if finding.kind == "seat":
        emblem = _seat_bars(report.tables["seats"].filter(players=finding.link["players"]))
    else:
        word = EMBLEMS.get(finding.kind, finding.kind.title())
        emblem = faces.pop() if len(faces) == 1 else tag("span", word)
    words = tag(
        "div.pl-grow",
        tag("p.pl-claim", finding.text),
        tag("p.pl-muted", finding.evidence + check),
        faces and tag("div.pl-finding-cards", faces),
        tag("footer", links, holds_badge(finding)),
    )
    return tag("article.pl-finding", tag("div.pl-emblem", emblem), words, data_finding=finding.key)


def _seat_bars(seats: pl.DataFrame) -> Markup:
    """Each seat's wins as a tiny bar, with a line at the fair share."""
    scale, step = 42 / max(seats["win"]), 44 / len(seats)
    bar = '<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="1.5"/>'
    bars = [
        html(bar, 8 + seat * step, 50 - win * scale, step - 2, win * scale)
        for seat, win in seats["seat", "win"].rows()
    ]
    fair = tag("path", d=f"M4 {50 - seats['fair'][0] * scale:.1f}h50", stroke=ABOVE)
    look = {"fill": "currentColor", "stroke_width": 1.5, "aria_hidden": "true"}
    return tag("span", tag("svg", bars, fair, viewBox="0 0 58 58", width=58, **look))


def _face(report: Report, card: str) -> Markup:
    row = report.tables["cards"].filter(card=card).row(0, named=True)
    return link(face(row, 58), card=card)
