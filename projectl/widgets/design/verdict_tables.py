"""A comparison's figures as HTML: one player count with bars, or several side by side."""

from collections import defaultdict
from typing import Any

from markupsafe import Markup

from projectl.analysis.experiments.compare_result import STATUS_TITLES, Comparison, by_measure
from projectl.analysis.measures.measure import style_of
from projectl.text.markup import concat, html, tag
from projectl.text.numbers import interval, number
from projectl.text.words import count

Row = dict[str, Any]

_KEY = (
    "Intervals are for the difference, at 95%; shares differ in percentage points. “Changed” "
    "allows for testing all these at once. "
)
_BARS_KEY = "A difference inside the grey band is too small to matter."
_COUNTS_KEY = "A change is in bold."
_CASUAL_TONES = {"holds": "success", "unclear": "info"}
_BAR_WIDTH = 90


def metrics_html(comparison: Comparison) -> Markup:
    measures: dict[str, list[Row]] = defaultdict(list)
    for row in by_measure(comparison.metrics).to_dicts():
        measures[row["name"]].append(row)
    # Counts that are still to be played have a column already. Pooled ones have none.
    counts = comparison.counts and sorted({*comparison.players, *comparison.counts})
    if several := counts[1:] and counts:
        head = [tag("th.pl-number", count(players, "player")) for players in several]
    else:
        head = [tag("th.pl-number", name[:12], title=name) for name in comparison.names]
        head += [tag("th.pl-number", "Difference"), tag("td"), tag("th", "Interval")]
    sections: dict[str, list[Markup]] = {status: [] for status in ("", *STATUS_TITLES)}
    for rows in measures.values():
        status = next(one for one in STATUS_TITLES if any(row["status"] == one for row in rows))
        # While games come in, rows keep their places, so that the eye can follow each one.
        section = sections["" if comparison.state == "playing" else status]
        section.append(_side_by_side(rows, several) if several else _with_bars(rows[0]))
    same = sections.pop("same") if sections["changed"] else []
    body = [
        [status and tag("tr.pl-section", tag("th", STATUS_TITLES[status], colspan=7)), rows]
        for status, rows in sections.items()
        if rows
    ]
    key = tag("p.pl-muted", _KEY, _COUNTS_KEY if several else _BARS_KEY)
    title = tag("summary", f"{STATUS_TITLES['same']}: {count(len(same), 'measure')}")
    folded = same and tag("details", title, table_html("pl-metrics", [tag("td"), head], same))
    return concat(table_html("pl-metrics", [tag("td"), head], body), folded, key)


def table_html(style: str, head: object, body: object) -> Markup:
    table = tag("table", tag("thead", tag("tr", head)), tag("tbody", body))
    return tag("div.pl-table", table, class_=style)


def _with_bars(row: Row) -> Markup:
    """The row, and under a change what casual players made of it."""
    least = number(row["matters"], style_of(row["share"], signed=True)).lstrip("+")
    reach = max(4 * row["matters"], 1.3 * abs(row["diff"]), 1.3 * abs(row["casual_diff"] or 0))
    cells = [tag("td", row["label"]), _figures(row, "", reach)]
    main = tag(f"tr.pl-is-{row['status']}", cells, title=f"A difference of {least} would matter")
    if not row["casual"]:
        return main
    label = tag("td", "casual players ", _casual_badge(row))
    return concat(main, tag("tr.pl-casual", label, _figures(row, "casual_", reach)))


def _figures(row: Row, prefix: str, reach: float) -> Markup:
    a, b, diff, low, high = (row[prefix + name] for name in ("a", "b", "diff", "low", "high"))
    plain, signed = style_of(row["share"]), style_of(row["share"], signed=True)
    return concat(
        (
            tag("td.pl-number", text)
            for text in (number(a, plain), number(b, plain), number(diff, signed))
        ),
        tag("td", low is not None and _bar(low, diff, high, row["matters"], reach)),
        tag("td.pl-interval", interval(low, high, signed) or "too few games"),
    )


def _bar(low: float, diff: float, high: float, matters: float, reach: float) -> Markup:
    middle, reach = _BAR_WIDTH / 2, reach or max(-low, high) or 1

    def x(value: float) -> float:
        return round(middle + (middle - 3) * min(max(value / reach, -1), 1), 1)

    return html(
        '<svg width="{}" height="16" aria-hidden="true">'
        '<rect x="{}" width="{:.1f}" height="16" fill="#e9ecf1"/>'
        '<path d="M{} 0v16" stroke="#a9b2bf"/>'
        '<path d="M{} 8H{}" stroke="currentColor" stroke-width="2"/>'
        '<circle cx="{}" cy="8" r="3" fill="currentColor"/></svg>',
        *(_BAR_WIDTH, x(-matters), x(matters) - x(-matters), middle, x(low), x(high), x(diff)),
    )


def _side_by_side(rows: list[Row], counts: list[int]) -> Markup:
    at = {row["players"]: row for row in rows}
    cells = (_cell(at[players]) if players in at else tag("td") for players in counts)
    return tag("tr.pl-counts", tag("td", rows[0]["label"]), cells)


def _cell(row: Row) -> Markup:
    plain, signed = style_of(row["share"]), style_of(row["share"], signed=True)
    casual = f"Casual players: {number(row['casual_a'], plain)} → {number(row['casual_b'], plain)}"
    return tag(
        f"td.pl-number.pl-is-{row['status']}",
        tag("span", f"{number(row['a'], plain).rstrip('%')} → {number(row['b'], plain)}"),
        tag("div.pl-interval", interval(row["low"], row["high"], signed)),
        row["casual"] and tag("div.pl-interval", "casual ", _casual_badge(row), title=casual),
    )


def _casual_badge(row: Row) -> Markup:
    return tag(f"span.pl-badge.pl-{_CASUAL_TONES.get(row['casual'], 'warning')}", row["casual"])
