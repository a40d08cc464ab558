"""The `.plg` game file, described in docs/game-files.md."""

from projectl.formats.game_files.limits import MAX_BYTES, GameFileError

__all__ = ["MAX_BYTES", "GameFileError"]
