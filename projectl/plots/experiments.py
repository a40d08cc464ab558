"""Plots of comparisons, tunings and prices."""

from typing import TYPE_CHECKING

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.measures.measure import style_of
from projectl.plots.estimates import estimate_trace, measure_figure, players_label
from projectl.plots.theme import ABOVE, ACCENT, NEUTRAL, plain, seat_colour
from projectl.text.numbers import estimate, number

if TYPE_CHECKING:  # drawing needs no bots, which are slow to load
    from projectl.analysis.experiments.compare_result import Comparison
    from projectl.analysis.experiments.tune_result import Tuning
    from projectl.analysis.pricing.prices import Prices

_BAND = {"fillcolor": NEUTRAL, "opacity": 0.2, "line_width": 0, "layer": "below"}
_WIDEST = 12  # multiples of what matters


def plot_comparison(comparison: "Comparison") -> go.Figure:
    """Each difference as a multiple of the least that would matter. Changes are solid."""
    rows = comparison.metrics
    labels = rows["label"].unique(maintain_order=True).to_list()
    groups = rows.partition_by("players", maintain_order=True)
    figure = measure_figure(
        "{1} against {0}".format(*comparison.names),
        "Difference, in multiples of the least that matters",
        "Measure",
        rows,
        comparison.games[1],
        comparison.bots[1],
        170 + (14 + 8 * len(groups)) * len(labels),
    )
    for place, group in enumerate(groups):
        unit = (
            pl.when(pl.col("matters") > 0)
            .then("matters")
            .otherwise(pl.col("high") - pl.col("diff"))
        )
        scaled = group.with_columns((pl.col("diff", "low", "high") / unit).clip(-_WIDEST, _WIDEST))
        offset, colour = 0.7 * ((place + 0.5) / len(groups) - 0.5), seat_colour(place)
        places = [labels.index(label) + offset for label in group["label"]]
        trace = estimate_trace(scaled, places, "diff", ".1f", colour=colour, sideways=True)
        players = group["players"][0]
        figure.add_trace(
            trace.update(
                name=players_label(players) if players else "All games",
                showlegend=len(groups) > 1,
                hovertext=[_change(row) for row in group.to_dicts()],
                marker_color=[colour if changed else "white" for changed in group["changed"]],
                marker_line={"color": colour, "width": 1.5},
                marker_size=7,
            )
        )
    figure.add_vrect(-1, 1, **_BAND)
    return _rows_named(figure, labels)


def _change(row: dict) -> str:
    before, after = (number(row[side], style_of(row["share"])) for side in "ab")
    change = estimate(row["diff"], row["low"], row["high"], style_of(row["share"], signed=True))
    return f"{plain(row['label'])}: {before} → {after}<br>{change}"


def plot_tuning(tuning: "Tuning") -> go.Figure:
    """Each targeted figure at each stage. The band is its target."""
    checks = [check for check in tuning.checks if check.get("figures")]
    figures = [{**row, "stage": c["stage"]} for c in checks for row in c["figures"]]
    rows = pl.DataFrame([row for row in figures if row["name"] != "cut_short"] or figures)
    games = max((check["games"] for check in checks), default=0)
    title, x = "Before and after, against the targets", "Distance from the middle of the target"
    if rows.is_empty():
        return measure_figure(title, x, "Figure", rows, games, "")
    rows = rows.with_columns(title=pl.format("{}, {} players", "label", "players"))
    labels = rows["title"].unique(maintain_order=True).to_list()
    figure = measure_figure(
        title, x, "Figure", rows, games, checks[0]["bots"], 190 + 44 * len(labels)
    )
    figure.layout.title.subtitle.text = f"Up to {figure.layout.title.subtitle.text}"
    least, most = pl.col("least"), pl.col("most")
    stages = rows.partition_by("stage", maintain_order=True)
    for place, stage in enumerate(stages):
        scaled = stage.with_columns(
            (pl.col("mean", "low", "high") * 2 - least - most) / (most - least)
        )
        offset = 0.7 * ((place + 0.5) / len(stages) - 0.5)
        places = [labels.index(label) + offset for label in stage["title"]]
        trace = estimate_trace(
            scaled, places, "mean", ".1f", colour=seat_colour(place), sideways=True
        )
        hover = [
            f"{plain(title)}: {estimate(mean, low, high, style_of(share))}"
            for title, mean, low, high, share in stage[
                "title", "mean", "low", "high", "share"
            ].rows()
        ]
        name = stage["stage"][0]
        figure.add_trace(trace.update(name=name, showlegend=True, hovertext=hover, marker_size=7))
    figure.add_vrect(-1, 1, **_BAND)
    return _rows_named(figure, labels)


def plot_prices(prices: "Prices") -> go.Figure:
    """How many points each card would have to gain or lose to be fair."""
    rows = prices.cards.drop_nulls("fair").with_columns(
        pl.col("fair", "low", "high") - pl.col("points")
    )
    rows = rows.sort("fair")
    title, y = "Points to add to make each card fair", "Fair points less printed points"
    figure = measure_figure(title, "Card", y, rows, prices.games, prices.bots, 350)
    figure.layout.title.subtitle.text += " at each number of points"
    trace = estimate_trace(rows, [plain(card) for card in rows["card"]], "fair", "+.1f")
    colours = [ABOVE if gap < -0.5 else ACCENT if gap > 0.5 else NEUTRAL for gap in rows["fair"]]
    figure.add_trace(trace.update(marker_color=colours, error_y_color=NEUTRAL))
    figure.add_hrect(-0.5, 0.5, **_BAND)
    return figure.update_xaxes(type="category", tickangle=-90, tickfont_size=10, dtick=1)


def _rows_named(figure: go.Figure, labels: list[str]) -> go.Figure:
    return figure.update_yaxes(
        tickvals=list(range(len(labels))),
        ticktext=[plain(label) for label in labels],
        range=[len(labels) - 0.4, -0.6],
        zeroline=False,
    )
