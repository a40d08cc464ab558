"""The `.plg` game file, described in docs/game-files.md."""

from projectl.game.notation.limits import MAX_BYTES, GameFileError

__all__ = ["MAX_BYTES", "GameFileError"]
