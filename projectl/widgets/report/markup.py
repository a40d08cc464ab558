"""The parts of a report as HTML, shared by the page and the exported file. All text is escaped."""

from html import escape

import polars as pl

from projectl.analysis.findings.finding import Finding, Thresholds
from projectl.analysis.reports.report import Report
from projectl.draw.svg import card_svg
from projectl.model.cards import Card
from projectl.plots.theme import ABOVE

MOST_FACES = 24
EMBLEMS = {
    "solo": "Solo",
    "cut_short": "Stalls",
    "runaway": "Leads",
    "action": "Action",
    "style": "Plan",
    "skill": "Skill",
    "dead": "Dead",
    "trap": "Traps",
}
BADGES = {
    "holds": ("Holds with stronger bots", "pl-success"),
    "shrinks": ("Much smaller with stronger bots", "pl-warning"),
    "flips": ("Reverses with stronger bots", "pl-error"),
    "fades": ("Fades with stronger bots", "pl-warning"),
    "unclear": ("Unclear with stronger bots", "pl-info"),
    "unchecked": ("Not checked with stronger bots", ""),
}


def heading_html(report: Report, thresholds: Thresholds) -> str:
    about = report.about
    caveats = "".join(f'<div class="pl-notice pl-warning">{escape(c)}</div>' for c in about.caveats)
    return (
        f'<div class="pl-report-head"><h1>{escape(report.verdict(thresholds))}</h1>'
        f'<div class="pl-muted">{escape(str(about))}</div>{caveats}</div>'
    )


def finding_html(report: Report, finding: Finding, links: str = "") -> str:
    """`links` is our own HTML. A click inside reports the finding's key."""
    label, tone = BADGES[finding.holds]
    check = "" if finding.holds == "unchecked" else f" {finding.check}"
    faces = [_face(report, card) for card in finding.cards[:MOST_FACES]]
    if finding.kind == "seat":
        emblem = _seat_bars(report.tables["seats"].filter(players=finding.link["players"]))
    else:
        emblem = faces.pop() if len(faces) == 1 else f"<span>{EMBLEMS[finding.kind]}</span>"
    gallery = f'<div class="pl-finding-cards">{"".join(faces)}</div>' if faces else ""
    return (
        f'<article class="pl-finding" data-finding="{escape(finding.key)}">'
        f'<div class="pl-emblem">{emblem}</div><div style="flex: 1">'
        f'<p class="pl-claim">{escape(finding.text)}</p>'
        f'<p class="pl-muted">{escape(finding.evidence + check)}</p>{gallery}<footer>{links}'
        f'<span class="pl-badge {tone}" title="{escape(finding.check)}">{label}</span>'
        "</footer></div></article>"
    )


def _seat_bars(seats: pl.DataFrame) -> str:
    """Each seat's wins as a tiny bar, with a line at the fair share."""
    scale, step = 42 / max(seats["win"]), 44 / len(seats)
    bars = "".join(
        f'<rect x="{8 + seat * step:.1f}" y="{50 - win * scale:.1f}" width="{step - 2:.1f}" '
        f'height="{win * scale:.1f}" rx="1.5" fill="currentColor"/>'
        for seat, win in seats["seat", "win"].rows()
    )
    fair = (
        f'<path d="M4 {50 - seats["fair"][0] * scale:.1f}h50" stroke="{ABOVE}" stroke-width="1.5"/>'
    )
    return f'<span><svg viewBox="0 0 58 58" width="58" aria-hidden="true">{bars}{fair}</svg></span>'


def _face(report: Report, card: str) -> str:
    row = report.tables["cards"].filter(card=card).row(0, named=True)
    face = {name: row[name] for name in ("deck", "points", "reward", "shape", "unofficial")}
    return f'<a data-card="{escape(card)}" tabindex="0">{card_svg(Card(id=card, **face), 58)}</a>'
