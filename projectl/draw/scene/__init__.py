"""The table laid out once, as shapes, texts and click targets. SVG and Plotly both draw it."""

from projectl.draw.scene.canvas import Scene, Target
from projectl.draw.scene.marks import Marks, last_move
from projectl.draw.scene.table import scene_of

__all__ = ["Marks", "Scene", "Target", "last_move", "scene_of"]
