"""Plots of what abilities and house rules do."""

import plotly.graph_objects as go
import polars as pl

from projectl.plots.estimates import estimate_trace, measure_figure
from projectl.plots.theme import plain

MOST_DRAWN = 30
LONGEST_LABEL = 44


def plot_ability_use(abilities: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `ability_use`: the clauses that fire most."""
    rows = abilities.drop_nulls("fired").sort("fired", descending=True, maintain_order=True)
    rows = rows.unique(["card", "clause"], keep="first", maintain_order=True).head(MOST_DRAWN)
    games, height = rows["games"][0] if len(rows) else 0, 150 + 24 * max(len(rows), 6)
    figure = measure_figure("How often each fires", "Times a game", "", rows, games, bots, height)
    captions = [f"{card or 'House'}: {clause}" for card, clause in rows["card", "clause"].rows()]
    labels = [text[:LONGEST_LABEL] + "…" * (len(text) > LONGEST_LABEL) for text in captions]
    places = list(range(len(rows)))
    figure.add_trace(
        estimate_trace(
            rows, places, "fired", ".2f", sideways=True, captions=list(map(plain, captions))
        )
    )
    figure.update_yaxes(tickvals=places, ticktext=list(map(plain, labels)), zeroline=False)
    return figure.update_yaxes(autorange="reversed").update_xaxes(rangemode="tozero")
