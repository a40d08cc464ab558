"""The table as a Plotly figure."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go

from projectl.draw.scene import Marks, Scene, scene_of
from projectl.draw.scene.canvas import Label, Style
from projectl.draw.scene.palette import FONT
from projectl.draw.svg import DASHES
from projectl.plots.theme import plain

if TYPE_CHECKING:
    from projectl.game.snapshot import Snapshot

CLEAR = "rgba(0,0,0,0)"
_POSITIONS = {"start": "middle right", "middle": "middle center", "end": "middle left"}


def plot_board(snapshot: "Snapshot", marks: Marks | None = None) -> go.Figure:
    """Draw everything on the table, such as `plot_board(game.snapshot())`."""
    return plot_scene(scene_of(snapshot, marks))


def plot_scene(scene: Scene) -> go.Figure:
    # Plotly's time goes by the number of shapes, so all that look alike become one.
    paths: dict[Style, list[str]] = defaultdict(list)
    for style, path in scene.in_paint_order():
        paths[style].append(path)
    axis = {"visible": False, "fixedrange": True}
    layout = {
        "template": {},
        "width": scene.width,
        "height": scene.height,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "xaxis": {**axis, "range": [0, scene.width]},
        "yaxis": {**axis, "range": [scene.height, 0]},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"family": FONT},
        "shapes": [_shape(style, "".join(parts)) for style, parts in paths.items()],
    }
    # Checking every property would take longer than all the rest of a step.
    return go.Figure({"data": [_texts(scene.labels)], "layout": layout}, _validate=False)


def _shape(style: Style, path: str) -> dict[str, Any]:
    return {
        "type": "path",
        "layer": "below",
        "path": path,
        "fillcolor": _colour(style.fill),
        "fillrule": "nonzero",
        "line": {
            "color": _colour(style.stroke),
            "width": style.width if style.stroke else 0,
            "dash": DASHES if style.dashed else "solid",
        },
    }


def _colour(colour: str) -> str:
    """Plotly's Python side does not read #rrggbbaa."""
    if len(colour) < 9:
        return colour or CLEAR
    red, green, blue, alpha = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha / 255:.2f})"


def _texts(labels: list[Label]) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "text",
        "hoverinfo": "skip",
        "x": [label.x for label in labels],
        # Plotly puts the baseline a quarter of the font's size below the point.
        "y": [round(label.baseline - label.size / 4, 1) for label in labels],
        "text": [plain(label.text) for label in labels],
        "textposition": [_POSITIONS[label.anchor] for label in labels],
        "textfont": {
            "size": [label.size for label in labels],
            "color": [label.colour for label in labels],
            "weight": [600 if label.bold else 400 for label in labels],
        },
    }
