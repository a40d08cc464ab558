"""What the plots of measures share: a subtitle that names the games, and points with intervals."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.measures.measure import style_of
from projectl.plots.theme import ACCENT, MUTED, new_figure, plain
from projectl.text.numbers import estimate

LEGEND_BELOW = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}


def measure_figure(
    title: str, x: str, y: str, rows: pl.DataFrame, games: int, bots: str, height: int = 320
) -> go.Figure:
    """An empty figure for `rows`, which says so if there are none."""
    figure = new_figure(title, x, y, games=games, height=height)
    if bots:
        figure.layout.title.subtitle.text += f" by {plain(bots)}"
    figure.update_layout(legend=LEGEND_BELOW, hovermode="closest", margin_t=72)
    if rows.is_empty():
        figure.add_annotation(
            text="No games show this.",
            showarrow=False,
            font_color=MUTED,
            xref="paper",
            yref="paper",
        )
        blank = {"showticklabels": False, "showgrid": False, "zeroline": False}
        figure.update_layout(xaxis=blank, yaxis=blank)
    return figure


def interval_columns(rows: pl.DataFrame, name: str) -> tuple[str, str]:
    """A table's main figure has plain `low` and `high`."""
    return (f"{name}_low", f"{name}_high") if f"{name}_low" in rows.columns else ("low", "high")


def told(rows: pl.DataFrame, name: str, style: str) -> list[str]:
    """Each estimate with its interval, as hover text."""
    figures = rows.select(name, *interval_columns(rows, name))
    return [estimate(value, low, high, style) for value, low, high in figures.iter_rows()]


def estimate_trace(
    rows: pl.DataFrame,
    labels: Sequence[Any],
    name: str,
    style: str,
    *,
    colour: str = ACCENT,
    sideways: bool = False,
    captions: Sequence[str] | None = None,
    **options: Any,
) -> go.Scatter:
    """The column `name` as points with error bars. `style` formats it, such as `.1%`."""
    low, high = interval_columns(rows, name)
    bars = {
        "array": (rows[high] - rows[name]).fill_null(0).to_list(),
        "arrayminus": (rows[name] - rows[low]).fill_null(0).to_list(),
        "color": colour,
        "thickness": 1.5,
        "width": 0,
    }
    value, place = ("x", "y") if sideways else ("y", "x")
    hover = zip(captions or labels, told(rows, name, style), strict=True)
    trace = {
        value: rows[name].to_list(),
        place: list(labels),
        f"error_{value}": bars,
        "mode": "markers",
        "marker": {"color": colour, "size": 9},
        "hovertext": [f"{caption}: {figure}" for caption, figure in hover],
        "hoverinfo": "text",
        "showlegend": False,
    }
    return go.Scatter(trace).update(options)


def keys_of(rows: pl.DataFrame, *columns: str) -> list[list[Any]]:
    """What a click reports: these columns, then the study's run that the row came from."""
    run = pl.col("run") if "run" in rows.columns else pl.lit("").alias("run")
    return [list(row) for row in rows.select(*columns, run).iter_rows()]


def players_label(players: int) -> str:
    return "Solo" if players == 1 else f"{players} players"


def plot_means(rows: pl.DataFrame, bots: str = "") -> go.Figure:
    """One plain measure at each player count, with the range that is wanted of it."""
    first = rows.row(0, named=True)
    label, style = first["label"], style_of(first["share"])
    figure = measure_figure(label, "Players", label, rows, int(rows["games"].sum()), bots)
    counts = [players_label(players) for players in rows["players"]]
    figure.add_trace(
        estimate_trace(rows, counts, "mean", style, customdata=keys_of(rows, "players"))
    )
    if first["least"] is not None:
        figure.add_hrect(first["least"], first["most"], fillcolor=ACCENT, opacity=0.1, line_width=0)
    return figure.update_yaxes(tickformat=".1~%" if first["share"] else None)
