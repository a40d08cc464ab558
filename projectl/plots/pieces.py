"""Plots of how the pieces are used."""

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.measures.pieces import exchange_flows, piece_use
from projectl.draw.scene.palette import PIECE_COLOURS
from projectl.model.shapes import SHAPES
from projectl.plots.estimates import estimate_trace, measure_figure
from projectl.plots.of_runs import draws
from projectl.plots.theme import COLOUR_BAR, INK, SEQUENTIAL

PIECE_MEASURES = {
    "placed": ("How often each shape is placed", "Placements in a game", ".2f"),
    "idle": ("How much each shape lies idle", "Turns spent unused", ".1%"),
    "ran_out": ("How often the reserve runs out", "Share of games", ".1%"),
}


@draws(piece_use)
def plot_piece_use(pieces: pl.DataFrame, measure: str = "placed", bots: str = "") -> go.Figure:
    """Draw one of `PIECE_MEASURES` from `piece_use`."""
    title, y, style = PIECE_MEASURES[measure]
    rows = pieces.drop_nulls(measure)
    figure = measure_figure(title, "Shape", y, rows, rows["games"][0] if len(rows) else 0, bots)
    shapes = rows["shape"].to_list()
    colours = [PIECE_COLOURS[shape] for shape in shapes]
    figure.add_bar(
        x=shapes,
        y=rows[measure].to_list(),
        marker_color=colours,
        hoverinfo="skip",
        showlegend=False,
    )
    figure.add_trace(estimate_trace(rows, shapes, measure, style, colour=INK, marker_size=4))
    figure.update_xaxes(type="category")
    if measure == "ran_out":  # often never, and an axis must not magnify that
        figure.update_yaxes(range=[-0.02, 1])
    return figure.update_yaxes(tickformat=".1~%" if "%" in style else "", rangemode="tozero")


@draws(exchange_flows)
def plot_exchange_flows(flows: pl.DataFrame, bots: str = "", games: int = 0) -> go.Figure:
    """Draw `exchange_flows`. `games` is for when nobody exchanged, and there are no rows."""
    games = flows["games"][0] if len(flows) else games
    figure = measure_figure("Exchanges in a game", "Shape taken", "Shape given", flows, games, bots)
    figure.add_heatmap(
        x=flows["new_shape"].to_list(),
        y=flows["shape"].to_list(),
        z=flows["per_game"].to_list(),
        text=[f"{count:,}" for count in flows["count"]],
        hovertemplate="%{y} for %{x}: %{z:.3f} a game, %{text} in all<extra></extra>",
        hoverongaps=False,
        zmin=0,
        colorscale=SEQUENTIAL,
        colorbar={"title": "Per game", **COLOUR_BAR},
        xgap=2,
        ygap=2,
    )
    used = [shape for shape in SHAPES if shape in {*flows["shape"], *flows["new_shape"]}]
    axis = {"type": "category", "categoryarray": used, "showgrid": False}
    return figure.update_layout(xaxis=axis, yaxis=axis)
