"""The parts of a report as HTML, shared by the page and the exported file. All text is escaped."""

from html import escape

from projectl.analysis.findings.finding import Finding, Thresholds
from projectl.analysis.reports import Report
from projectl.game.svg import card_svg
from projectl.model.cards import Card

MOST_FACES = 24
EMBLEMS = {
    "seat": "Seats",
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
    "flips": ("Reverses with stronger bots", "pl-error"),
    "fades": ("Fades with stronger bots", "pl-warning"),
    "unclear": ("Unclear with stronger bots", "pl-info"),
    "unchecked": ("Not checked with stronger bots", ""),
}


def heading_html(report: Report, thresholds: Thresholds) -> str:
    about = report.about
    caveats = "".join(f'<div class="pl-notice pl-warning">{escape(c)}</div>' for c in about.caveats)
    return (
        f'<div class="pl-verdict"><h1>{escape(report.verdict(thresholds))}</h1>'
        f'<div class="pl-muted">{escape(str(about))}</div>{caveats}</div>'
    )


def finding_html(report: Report, finding: Finding, links: str = "") -> str:
    """`links` is our own HTML. A click inside reports the finding's key."""
    label, tone = BADGES[finding.holds]
    check = "" if finding.holds == "unchecked" else f" {finding.check}"
    faces = [_face(report, card) for card in finding.cards[:MOST_FACES]]
    emblem = faces.pop() if len(faces) == 1 else f"<span>{EMBLEMS[finding.kind]}</span>"
    gallery = f'<div class="pl-faces">{"".join(faces)}</div>' if faces else ""
    return (
        f'<article class="pl-finding" data-finding="{escape(finding.key)}">'
        f'<div class="pl-emblem">{emblem}</div><div style="flex: 1">'
        f'<p class="pl-claim">{escape(finding.text)}</p>'
        f'<p class="pl-muted">{escape(finding.evidence + check)}</p>{gallery}<footer>{links}'
        f'<span class="pl-badge {tone}" title="{escape(finding.check)}">{label}</span>'
        "</footer></div></article>"
    )


def _face(report: Report, card: str) -> str:
    row = report.tables["cards"].filter(card=card).row(0, named=True)
    face = {name: row[name] for name in ("deck", "points", "reward", "shape", "unofficial")}
    return f'<a data-card="{escape(card)}" tabindex="0">{card_svg(Card(id=card, **face), 58)}</a>'
