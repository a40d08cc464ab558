"""The explorer's heading, chips and tabs as HTML. All text is escaped."""

from collections.abc import Mapping
from html import escape

from projectl.analysis.explore.filters import NOTABLE, Filters
from projectl.analysis.explore.summary import Summary
from projectl.analysis.findings.wording import count, percent
from projectl.analysis.reports.report import About


def heading_html(about: About, found: Summary, filters: Filters) -> str:
    title = count(about.games, "game")
    if filters.active:
        title = f"{found.games:,} of {title}"
    facts = [f"{found.games / about.games:.1%}"] if filters.active and about.games else []
    if found.win:
        facts.append(f"these players won {percent(found.win)}")
    if found.games and about.source != "scores":
        facts.append(f"{found.cut_short:,} cut short" if found.cut_short else "none cut short")
    return (
        f'<div class="pl-count"><h1>{title}</h1> <span>{escape(" · ".join(facts))}</span></div>'
        f'<div class="pl-muted">Played by {escape(str(about).partition(" by ")[2])}</div>'
    )


def chips_html(filters: Filters) -> str:
    chips = [
        f'<button class="pl-filter-chip" data-remove="{name}" title="Remove this filter">'
        f'{escape(words)}<span aria-hidden="true">×</span></button>'
        for name, words in filters.in_words().items()
    ]
    if len(chips) > 1:
        chips.append('<a data-remove="all" tabindex="0">Remove all</a>')
    hint = '<span class="pl-muted">Drag across a chart, or click in it, to filter the rest.</span>'
    return f'<div class="pl-chips">{"".join(chips) or hint}</div>'


def tabs_html(views: Mapping[str, str], view: str, filters: Filters, notable: bool) -> str:
    def buttons(key: str, labels: Mapping[str, str], chosen: str | None) -> str:
        return "".join(
            f'<button data-{key}="{name}" aria-pressed="{str(name == chosen).lower()}">'
            f"{label}</button>"
            for name, label in labels.items()
        )

    offered = buttons("notable", NOTABLE, filters.notable) * (notable and view == "games")
    return f'<div class="pl-views"><nav>{buttons("view", views, view)}</nav>{offered}</div>'
