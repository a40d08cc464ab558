"""The one look of every figure."""

import plotly.graph_objects as go

from projectl.draw.scene.palette import ACCENT as ACCENT
from projectl.draw.scene.palette import FONT, INK, MUTED, SEAT_COLOURS
from projectl.draw.scene.palette import seat_colour as seat_colour
from projectl.text.words import count

GRID = "#e6e9ee"
NEUTRAL = "#a9b2bf"
ABOVE = "#d55e00"
BELOW = "#0072b2"

SEQUENTIAL = ("#eef4fa", "#b5d3ea", "#5ea3d0", "#1a6fae", "#0a3d66")
DIVERGING = (BELOW, "#8fc1e0", "#f4f4f2", "#efb48a", ABOVE)
COLOUR_BAR = {
    "thickness": 10,
    "outlinewidth": 0,
    "tickfont": {"color": MUTED, "size": 12},
    "title_font": {"color": MUTED, "size": 12},
}

_AXIS = {
    "automargin": True,
    "gridcolor": GRID,
    "linecolor": GRID,
    "zerolinecolor": NEUTRAL,
    "zerolinewidth": 1,
    "tickfont": {"color": MUTED, "size": 12},
    "title": {"font": {"color": MUTED, "size": 12}, "standoff": 8},
}
TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": FONT, "size": 13, "color": INK},
        "title": {
            "font": {"size": 15, "weight": 600},
            "subtitle": {"font": {"size": 12, "color": MUTED}},
            "x": 0,
            "xref": "container",
            "pad": {"l": 6},
        },
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "colorway": SEAT_COLOURS,
        "colorscale": {"sequential": SEQUENTIAL, "diverging": DIVERGING},
        "margin": {"l": 52, "r": 16, "t": 64, "b": 44},
        "hoverlabel": {"bgcolor": "white", "bordercolor": NEUTRAL, "font": {"color": INK}},
        "legend": {"font": {"size": 12}},
        "bargap": 0.15,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
)


def plain(text: object) -> str:
    """Users' text, made safe for Plotly, which reads tags, `%{…}` and `$…$` in labels."""
    text = str(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("%{", "%&#123;").replace("$", "&#36;")


def new_figure(
    title: str = "", x: str = "", y: str = "", *, games: int | None = None, height: int = 320
) -> go.Figure:
    """An empty figure in the theme, with its titles escaped and its game count underneath."""
    heading: dict[str, object] = {"text": plain(title)}
    if games is not None:
        heading["subtitle"] = {"text": count(games, "game")}
    return go.Figure(
        layout={
            "template": TEMPLATE,
            "title": heading,
            "height": height,
            "xaxis": {"title": {"text": plain(x)}},
            "yaxis": {"title": {"text": plain(y)}},
        }
    )
