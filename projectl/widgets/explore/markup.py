"""The explorer's heading, chips and tabs as HTML. All text is escaped."""

from collections.abc import Mapping

import polars as pl

from projectl.analysis.explore.filters import NOTABLE, RANGES, Filters
from projectl.analysis.explore.index import GameIndex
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
    seat = found.seats.rows.filter(
        pl.col("seat") == (-1 if filters.winner is None else filters.winner)
    )
    if len(seat) == 1 and not (filters.about_a_player or filters.tied is not None):
        share = seat["win"][0]
        if f"{share:.1%}" != f"{found.games / found.seats.games:.1%}":
            facts.append(f"with its part of shared wins, this seat wins {share:.1%}")
    if found.games and about.source != "scores":
        facts.append(f"{found.cut_short:,} cut short" if found.cut_short else "none cut short")
    top = tag("div.pl-count", tag("h1", title), " ", tag("span", " · ".join(facts)))
    return top + tag("div.pl-muted", "Played by ", str(about).partition(" by ")[2])


def chips_html(index: GameIndex, filters: Filters) -> Markup:
    phrases = filters.in_words()
    if filters.notable and filters.notable in index.extremes:
        measure, extreme = index.extremes[filters.notable]
        phrases["notable"] += f" ({RANGES[measure].lower()}: {extreme.words})"
    cross = tag("span", "×", aria_hidden="true")
    chips = [
        tag("button.pl-filter-chip", words, cross, data_remove=name, title="Remove this filter")
        for name, words in phrases.items()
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
