"""Scores and win chances along one game."""

from collections.abc import Sequence

import plotly.graph_objects as go

from projectl.draw.scene.palette import LABEL_COLOURS
from projectl.game.annotated import AnnotatedGame
from projectl.game.stepping import wins_along
from projectl.game.tree import Node
from projectl.plots.theme import INK, new_figure, plain, seat_colour

HEIGHT = 150
# Fixed, so that a cursor can be laid over the figure without drawing it again.
MARGIN = {"l": 52, "r": 10, "t": 26, "b": 32}

Series = Sequence[Sequence[float | None]]  # for each step, a figure for each seat


def plot_scores(names: Sequence[str], scores: Series) -> go.Figure:
    """A figure beyond the named seats is the solo opponent's."""
    figure = _lines("Scores", "Points", names, scores, "hv")
    return figure.update_yaxes(rangemode="tozero", nticks=4)


def plot_review(game: AnnotatedGame) -> go.Figure:
    """The win chances of the main line, as a chart that stands by itself."""
    figure = plot_win_chances(game.names, game.main_line()).update_traces(
        showlegend=False, selector={"mode": "markers"}
    )
    return figure.update_layout(height=280, showlegend=True, margin_t=40)


def plot_win_chances(names: Sequence[str], line: Sequence[Node]) -> go.Figure:
    wins = wins_along(line, len(names))
    labelled = {
        node.step: (node.played.seat, node.review.label)
        for node in line
        if node.played and node.review and node.review.label
    }
    figure = _lines("Win chances", "Chance", names, wins, "linear")
    figure.add_scatter(
        x=list(labelled),
        y=[wins[step][seat] for step, (seat, _) in labelled.items()],
        text=[label for _, label in labelled.values()],
        mode="markers",
        marker={
            "size": 9,
            "color": [LABEL_COLOURS[label] for _, label in labelled.values()],
            "line": {"color": "white", "width": 1},
        },
        cliponaxis=False,
    )
    return figure.update_yaxes(range=[-0.03, 1.03], tickvals=[0, 0.5, 1], tickformat=".0%")


def _lines(title: str, unit: str, names: Sequence[str], series: Series, shape: str) -> go.Figure:
    figure = new_figure(title, "Move", unit, height=HEIGHT)
    for seat, values in enumerate(zip(*series, strict=True)):
        seated = seat < len(names)
        figure.add_scatter(
            y=values,
            name=plain(names[seat]) if seated else "Opponent",
            mode="lines",
            connectgaps=True,
            line={"color": seat_colour(seat) if seated else INK, "width": 2, "shape": shape},
        )
    small = {"automargin": False, "tickfont_size": 11, "title_font_size": 11, "title_standoff": 2}
    figure.update_xaxes(range=[-0.5, len(series) - 0.5], showgrid=False, zeroline=False, **small)
    figure.update_yaxes(**small)
    return figure.update_layout(
        margin=MARGIN, showlegend=False, title={"font_size": 13, "y": 0.95, "pad_l": 0}
    )
