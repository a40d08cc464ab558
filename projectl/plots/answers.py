"""A query's answer as a chart."""

import plotly.graph_objects as go
import polars as pl

from projectl.model.errors import ProjectLError
from projectl.plots.estimates import LEGEND_BELOW
from projectl.plots.theme import new_figure, plain

MOST_SERIES = 8
MOST_POINTS = 2_000


def plot_answer(answer: pl.DataFrame, look: str, title: str, about: str) -> go.Figure:
    """The first column along the bottom, and each later column of numbers as a series.

    Columns `low` and `high` are the first series' interval. `look` is bars, lines or points.
    """
    along, *rest = answer.columns
    numbers = [name for name in rest if answer[name].dtype.is_numeric()]
    ends = ["low", "high"] if {"low", "high"} < set(numbers) else []
    series = [name for name in numbers if name not in ends]
    if not 0 < len(series) <= MOST_SERIES or len(answer) > MOST_POINTS:
        raise ProjectLError(
            f"A chart needs a column of labels, then 1 to {MOST_SERIES} columns of numbers, "
            f"in at most {MOST_POINTS:,} rows."
        )
    figure = new_figure(title, along, series[0] if len(series) == 1 else "")
    labelled = look == "bars" or not answer[along].dtype.is_numeric()
    rows = answer if labelled else answer.sort(along)
    x = [plain(value) for value in rows[along]] if labelled else rows[along].to_list()
    for name in series:
        trace: dict[str, object] = {"x": x, "y": rows[name].to_list(), "name": plain(name)}
        if ends and name == series[0]:
            above, below = rows["high"] - rows[name], rows[name] - rows["low"]
            trace["error_y"] = {"array": above.to_list(), "arrayminus": below.to_list(), "width": 0}
        if look == "bars":
            # Rows of one label would be stacked on each other, and read as their sum.
            if rows[along].is_duplicated().any():
                raise ProjectLError(f"Bars need a different {along} in each row.")
            figure.add_bar(**trace)
        else:
            figure.add_scatter(**trace, mode="lines+markers" if look == "lines" else "markers")
    return figure.update_layout(
        title_subtitle_text=plain(about),
        legend=LEGEND_BELOW,
        showlegend=len(series) > 1,
        xaxis_type="category" if labelled else "linear",
    )
