"""The explorer's heading, chips and tabs as HTML. All text is escaped."""

from collections.abc import Mapping

from projectl.analysis.explore.filters import NOTABLE, Filters
from projectl.analysis.explore.summary import Summary
from projectl.analysis.reports.report import About
from projectl.text.markup import Markup, tag
from projectl.text.numbers import estimate
from projectl.text.words import count
from projectl.widgets.kit.text import link, toggle


def heading_html(about: About, found: Summary, filters: Filters) -> Markup:
    title = count(about.games, "game")
    if filters.active:
        title = f"{found.games:,} of {title}"
    facts = [f"{found.games / about.games:.1%}"] if filters.active and about.games else []
    if found.win:
        facts.append(
            f"these players won {estimate(*(found.win[k] for k in ('win', 'low', 'high')))}"
        )
    if found.games and about.source != "scores":
        facts.append(f"{found.cut_short:,} cut short" if found.cut_short else "none cut short")
    top = tag("div.pl-count", tag("h1", title), " ", tag("span", " · ".join(facts)))
    return top + tag("div.pl-muted", "Played by ", str(about).partition(" by ")[2])


def chips_html(filters: Filters) -> Markup:
    cross = tag("span", "×", aria_hidden="true")
    chips = [
        tag("button.pl-filter-chip", words, cross, data_remove=name, title="Remove this filter")
        for name, words in filters.in_words().items()
    ]
    hint = tag("span.pl-muted", "Drag across a chart, or click in it, to filter the rest.")
    return tag("div.pl-chips", chips or hint, len(chips) > 1 and link("Remove all", remove="all"))


def tabs_html(views: Mapping[str, str], view: str, filters: Filters, notable: bool) -> Markup:
    tabs = [toggle(label, name == view, view=name) for name, label in views.items()]
    kinds = [
        toggle(label, name == filters.notable, notable=name) for name, label in NOTABLE.items()
    ]
    return tag(
        "div.pl-views", tag("nav", tabs, aria_label="Views"), notable and view == "games" and kinds
    )
