"""The annotated games that a library starts with."""

from pathlib import Path

from projectl.workspace.folder import Workspace

LESSONS = Path(__file__).parent / "lesson_games"


def stock_library(workspace: Workspace) -> None:
    """Only once, so that a lesson that the team has deleted stays deleted."""
    stocked = workspace.private / "lessons-added"
    with workspace.lock("lessons"):
        if not stocked.exists():
            for path in sorted(LESSONS.glob("*.plg")):
                workspace.games.add(path.stem, path.read_bytes())
            stocked.touch()
