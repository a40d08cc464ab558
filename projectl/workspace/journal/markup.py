"""The journal's one table, for the page and for notebooks."""

from collections.abc import Mapping, Sequence
from time import localtime, strftime

from markupsafe import Markup

from projectl.text.markup import tag
from projectl.text.numbers import number
from projectl.text.words import count
from projectl.workspace.journal.records import Reading
from projectl.workspace.journal.tree import Entry
from projectl.workspace.versions import Version

DEEPEST_INDENT = 8
TONES = {"kept": "success", "rejected": "error"}


def date_text(moment: float) -> str:
    return strftime("%Y-%m-%d", localtime(moment)) if moment else ""


def change_text(entry: Entry) -> str:
    if not entry.parent:
        return "the printed game"
    first, *others = entry.version.changes or ["no change"]
    origin = f", from {entry.parent.label}" * (entry.depth > DEEPEST_INDENT)
    return first + f" and {len(others)} more" * bool(others) + origin


def figure_text(reading: Reading | None, name: str) -> str:
    figure = reading and reading.figures.get(name)
    return number(figure.value, ".1%" if figure.share else ".2f") if figure else ""


def decision_badge(version: Version) -> Markup | None:
    if version.decision:
        return tag(
            f"span.pl-badge.pl-{TONES[version.decision]}", version.decision, title=version.reason
        )
    return tag("span.pl-badge", "deleted") if version.standing == "deleted" else None


def table_html(
    entries: Sequence[Entry],
    readings: Mapping[str, Reading],
    measures: Mapping[str, str],
    picked: int = 0,
) -> Markup:
    """`measures` gives each one's label. With `picked`, a version's id, the rows can be chosen."""
    head = [
        (tag("th", title) for title in ("Design", "Change", "Made")),
        (tag("th.pl-number", label) for label in measures.values()),
        tag("th", "Decision"),
    ]
    rows = [_row(entry, readings.get(entry.version.content), measures, picked) for entry in entries]
    return tag(
        "div.pl-table.pl-journal", tag("table", tag("thead", tag("tr", head)), tag("tbody", rows))
    )


def _row(entry: Entry, reading: Reading | None, measures: Mapping[str, str], picked: int) -> Markup:
    version = entry.version
    indent = f"text-align:left;padding-left:{10 + 14 * min(entry.depth, DEEPEST_INDENT)}px"
    branch = entry.depth > 0 and tag("span.pl-muted", "└ ", aria_hidden="true")
    games = reading and f"From {count(reading.games, 'game')}"
    return tag(
        "tr",
        tag("td", branch, tag("a.pl-link" if picked else "b", version.label), style=indent),
        tag("td", change_text(entry), title=version.intent or None),
        tag("td.pl-muted", " ".join([date_text(version.created), version.author])),
        (tag("td.pl-number", figure_text(reading, name), title=games) for name in measures),
        tag("td", decision_badge(version)),
        data_row=version.ref if picked else None,
        class_="pl-picked pl-current" * (version.id == picked),
    )
