"""A sweep as a curve, or with two settings as a heat map."""

from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.measures.measure import style_of
from projectl.model.errors import ProjectLError, suggestion
from projectl.plots.estimates import estimate_trace, measure_figure, players_label
from projectl.plots.theme import (
    ACCENT,
    COLOUR_BAR,
    INK,
    MUTED,
    NEUTRAL,
    SEQUENTIAL,
    plain,
    seat_colour,
)
from projectl.text.numbers import interval, number
from projectl.text.words import listed

if TYPE_CHECKING:
    from projectl.analysis.experiments.sweep_result import Sweep

_MOST_LABELLED_CELLS = 49


def plot_sweep(sweep: "Sweep", metric: str = "rounds", players: int | None = None) -> go.Figure:
    """One of `sweep.labels`. The design's own value is marked; `customdata` holds a point's."""
    labels = sweep.labels
    if metric not in labels:
        hint = suggestion(metric, labels) or f" It has {', '.join(labels)}."
        raise ProjectLError(f"This sweep has no measure {metric!r}.{hint}")
    rows = sweep.points.filter(name=metric)
    counts = rows["players"].unique().sort().to_list() if sweep.players[1:] else []
    if counts and (players or sweep.settings[1:]):
        if (players := players or counts[0]) not in counts:
            raise ProjectLError(f"This sweep has {metric} for {listed(map(str, counts))} players.")
        rows, labels[metric] = rows.filter(players=players), f"{labels[metric]} ({players} players)"
    title = (
        f"{labels[metric]} by {' and '.join(sweep.settings)}{' (unofficial)' * sweep.unofficial}"
    )
    y = sweep.settings[1] if sweep.settings[1:] else labels[metric]
    games = max(rows["games"])
    figure = measure_figure(title, sweep.settings[0], y, rows, games, sweep.bots, height=360)
    figure.layout.title.subtitle.text += " at each point, with 95% intervals"
    figure.update_xaxes(_axis(sweep.values[0]))
    return _heat_map(figure, sweep, rows) if sweep.settings[1:] else _curve(figure, sweep, rows)


def _axis(values: list[str]) -> dict[str, Any]:
    """Values sit at 0, 1, 2 and so on, as they need not be numbers."""
    return {
        "tickvals": list(range(len(values))),
        "ticktext": [plain(value) for value in values],
        "range": [-0.5, len(values) - 0.5],
        "showgrid": False,
        "zeroline": False,
    }


def _curve(figure: go.Figure, sweep: "Sweep", rows: pl.DataFrame) -> go.Figure:
    values, share = sweep.values[0], rows["share"][0]
    ordered = all(value[-1].isdigit() and "," not in value for value in values)
    several = bool(sweep.players[1:])
    for part in rows.partition_by("players") if several else [rows]:
        players = part["players"][0]
        trace = estimate_trace(
            part,
            [values.index(value) for value in part["x"]],
            "mean",
            style_of(share),
            colour=seat_colour(max(players - 2, 0)) if several else ACCENT,
            captions=[plain(f"{sweep.settings[0]}={value}") for value in part["x"]],
            mode="lines+markers" if ordered else "markers",
            customdata=[[value] for value in part["x"]],
        )
        figure.add_trace(trace.update(name=players_label(players), showlegend=several))
    if sweep.present[0] in values:
        figure.add_vline(
            values.index(sweep.present[0]),
            line={"color": NEUTRAL, "dash": "dot", "width": 1},
            annotation={"text": "now", "font_color": MUTED},
        )
    return figure.update_yaxes(tickformat=".1~%" if share else None)


def _heat_map(figure: go.Figure, sweep: "Sweep", rows: pl.DataFrame) -> go.Figure:
    (across, down), share = sweep.values, rows["share"][0]
    found = {(row["x"], row["y"]): row for row in rows.to_dicts()}
    grid = [[found.get((x, y)) for x in across] for y in down]

    def cells(read: Any, missing: Any = None) -> list[list[Any]]:
        return [[read(row) if row else missing for row in line] for line in grid]

    def caption(row: dict[str, Any]) -> str:
        style = style_of(share)
        return f"<b>{number(row['mean'], style)}</b><br>{interval(row['low'], row['high'], style)}"

    figure.add_heatmap(
        z=cells(lambda row: row["mean"]),
        text=cells(caption, ""),
        customdata=cells(lambda row: [row["x"], row["y"]]),
        texttemplate="%{text}" if len(across) * len(down) <= _MOST_LABELLED_CELLS else None,
        hovertemplate="%{text}<extra></extra>",
        hoverongaps=False,
        colorscale=SEQUENTIAL[:3],  # light enough for dark text throughout
        textfont={"color": INK},
        colorbar={"tickformat": ".1~%" if share else None, **COLOUR_BAR},
        xgap=2,
        ygap=2,
    )
    if sweep.present[0] in across and sweep.present[1] in down:
        x, y = across.index(sweep.present[0]), down.index(sweep.present[1])
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        figure.add_shape(type="rect", line={"color": INK, "width": 2}, **corners)
    return figure.update_yaxes(_axis(down))
