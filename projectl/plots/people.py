"""People beside bots: two runs side by side, and a calibration's traits."""

from collections.abc import Sequence

import plotly.graph_objects as go
import polars as pl
from plotly.subplots import make_subplots

from projectl.plots.estimates import LEGEND_BELOW, estimate_trace, players_label
from projectl.plots.theme import ABOVE, BELOW, NEUTRAL, new_figure, plain
from projectl.text.words import count, seat_name

SIDE_COLOURS = (ABOVE, BELOW)
PANELS_ACROSS = 4


def plot_spreads(rows: pl.DataFrame, label: str, names: Sequence[str]) -> go.Figure:
    """How often each `value` came up on each `side`, as a share of that side's `count`."""
    figure = new_figure(label, "", "Share", height=280)
    for side, name in enumerate(names):
        own = rows.filter(side=side)
        figure.add_bar(
            x=own["value"].to_list(),
            y=(own["count"] / own["count"].sum()).to_list(),
            name=plain(name),
            marker_color=SIDE_COLOURS[side],
            customdata=own.select("side", "value").rows(),
            hovertext=[
                f"{value:g}: {count(times, 'time')}"
                for value, times in own["value", "count"].rows()
            ],
            hoverinfo="text",
        )
    figure.update_layout(legend=LEGEND_BELOW, showlegend=True, margin={"t": 40, "b": 60})
    return figure.update_yaxes(tickformat=".0%")


def plot_seats_of_two(rows: pl.DataFrame, names: Sequence[str]) -> go.Figure:
    """Each seat's wins on each `side`, from `seat_balance` at one player count."""
    figure = new_figure("Wins by seat", "", "Games won", height=280)
    for side, name in enumerate(names):
        own = rows.filter(side=side)
        seats = [seat_name(seat) for seat in own["seat"]]
        keys = own.select("side", "seat").rows()
        trace = estimate_trace(own, seats, "win", ".1%", colour=SIDE_COLOURS[side], customdata=keys)
        figure.add_trace(trace.update(name=plain(name), showlegend=True, offsetgroup=str(side)))
    figure.add_hline(rows["fair"][0] or 0.5, line={"color": NEUTRAL, "width": 1, "dash": "dot"})
    figure.update_layout(
        legend=LEGEND_BELOW, scattermode="group", scattergap=0.7, margin={"t": 40, "b": 60}
    )
    return figure.update_yaxes(tickformat=".0%")


def plot_traits(traits: pl.DataFrame, games: int) -> go.Figure:
    """A panel for each of a calibration's traits: people with their interval, and the two bots."""
    panels = traits.partition_by("name", maintain_order=True)
    across = min(PANELS_ACROSS, len(panels))
    down = -(-len(panels) // across)
    figure = new_figure("People and the bot", games=games, height=150 + 170 * down)
    titles = [panel["label"][0] for panel in panels]
    make_subplots(down, across, figure=figure, subplot_titles=titles, vertical_spacing=0.4 / down)
    for place, panel in enumerate(panels):
        counts = [players_label(players) for players in panel["players"]]
        traces = {"People": estimate_trace(panel, counts, "people", ".2f", colour=ABOVE)}
        for name, column, colour in (("Fitted bot", "fitted", BELOW), ("casual", "usual", NEUTRAL)):
            marker = {"color": colour, "size": 9, "symbol": "diamond"}
            traces[name] = go.Scatter(
                x=counts, y=panel[column].round(2).to_list(), mode="markers", marker=marker
            )
        for name, trace in traces.items():
            trace.update(name=name, legendgroup=name, offsetgroup=name, showlegend=place == 0)
            figure.add_trace(trace, place // across + 1, place % across + 1)
    figure.update_annotations(font_size=12).update_yaxes(rangemode="tozero")
    return figure.update_layout(
        legend=LEGEND_BELOW, scattermode="group", scattergap=0.5, margin={"t": 96, "b": 64}
    )
