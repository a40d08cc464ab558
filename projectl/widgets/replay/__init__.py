"""Stepping through a game, annotating it and exporting it."""

from projectl.widgets.replay.viewer import Replay

__all__ = ["Replay"]
