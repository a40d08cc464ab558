"""The explorer's small charts. What its own filter lets through is in colour, the rest is grey."""

from itertools import pairwise

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.explore.filters import PLAYER_RANGES, Filters
from projectl.analysis.explore.summary import ChartRows
from projectl.plots.balance import DISTRIBUTIONS
from projectl.plots.estimates import estimate_trace, measure_figure
from projectl.plots.theme import ACCENT, MUTED, NEUTRAL
from projectl.text.words import ORDINALS, count, seat_name

HEIGHT = 225
COUNTS = {
    **DISTRIBUTIONS,
    "decided_round": (DISTRIBUTIONS["decided_round"][0], "The winner led from round"),
    "score": ("Final scores", "Points"),
    "taken": ("Cards taken", "Cards taken by a player"),
}


def plot_counts(shown: ChartRows, name: str, filters: Filters) -> go.Figure:
    """One of `Summary.counts`, to be brushed from side to side."""
    title, x = COUNTS[name]
    counted = "Players" if name in PLAYER_RANGES else "Games"
    figure = _small_figure(title, x, counted, shown)
    values, chosen = shown.rows["value"].to_list(), getattr(filters, name)
    if not values:
        return figure
    counts = shown.rows["count"].to_list()
    figure.add_bar(
        x=values,
        y=counts,
        width=0.86 * min([1, *(b - a for a, b in pairwise(values))]),
        marker={
            "color": [ACCENT if not chosen or chosen.holds(v) else NEUTRAL for v in values],
            "line_width": 0,
        },
        hovertemplate=f"%{{x}}: %{{y:,}} {counted.lower()}<extra></extra>",
    )
    return figure.update_layout(
        selectdirection="h",
        hovermode="x",
        xaxis={
            "range": [values[0] - 0.8, values[-1] + 0.8],
            "dtick": 1 if values[-1] - values[0] < 5 else None,
            "zeroline": False,
        },
        yaxis={"dtick": 1 if max(counts) < 5 else None, "tickformat": "~s"},
    )


def plot_seat_shares(shown: ChartRows, filters: Filters) -> go.Figure:
    """`Summary.seats`. A click reports players and seat."""
    rows = shown.rows.with_row_index("place")
    title = "Wins of these players, by seat" if filters.about_a_player else "Wins by seat"
    figure = _small_figure(title, "Seat, in turn order", "Games won", shown)
    if rows.is_empty():
        return figure
    picked = {filters.seat, filters.winner} - {None}
    chosen = pl.col("seat").is_in(list(picked)) if picked else pl.lit(True)
    for colour, part in ((ACCENT, rows.filter(chosen)), (NEUTRAL, rows.filter(~chosen))):
        places = part["players", "seat", "games"].rows()
        trace = estimate_trace(
            part,
            part["place"].to_list(),
            "win",
            ".1%",
            colour=colour,
            captions=[f"{seat_name(s)} of {n}<br>{count(g, 'game')}" for n, s, g in places],
            customdata=[place[:2] for place in places],
        )
        # On one line it would be wider than the chart.
        trace.hovertext = [text.replace(": ", "<br>") for text in trace.hovertext]
        if len(rows) <= 4:
            shares = [f" {share:.1%}" for share in part["win"]]
            trace.update(mode="markers+text", text=shares, textposition="middle right")
        figure.add_trace(trace.update(cliponaxis=False, textfont_size=11))
    for (players,), part in rows.filter(pl.col("players") > 1).group_by("players"):
        ends = [part["place"][0] - 0.35, part["place"][-1] + 0.35]
        line = {"color": MUTED, "dash": "dot", "width": 1}
        figure.add_scatter(x=ends, y=[1 / players] * 2, mode="lines", line=line, hoverinfo="skip")
    several = rows["players"].n_unique() > 1
    labels = [
        ORDINALS[seat] + f"<br>of {n}" * several for n, seat in rows["players", "seat"].rows()
    ]
    return figure.update_layout(
        dragmode=False,
        xaxis={
            "tickvals": rows["place"].to_list(),
            "ticktext": labels,
            "tickangle": 0,
            "range": [-0.5, len(rows) - 0.3],
            "showgrid": False,
            "zeroline": False,
        },
        yaxis_tickformat=".1~%",
    )


def _small_figure(title: str, x: str, y: str, shown: ChartRows) -> go.Figure:
    figure = measure_figure(title, x, y, shown.rows, shown.games, "", HEIGHT)
    margin = {"l": 50, "r": 6, "t": 64, "b": 40}
    return figure.update_layout(margin=margin, title_font_size=14, showlegend=False)
