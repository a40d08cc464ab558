"""Stepping through a game, annotating it and exporting it."""

from projectl.widgets.replay.replay import Replay

__all__ = ["Replay"]
