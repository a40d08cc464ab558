"""Review a game of the library, and add the review to whatever has been written on it since."""

from projectl.analysis.reviewing.main_line import copy_review, review
from projectl.jobs.job import JobContext
from projectl.workspace.folder import Workspace
from projectl.workspace.library import OpenGame


def review_game(job: JobContext, workspace: Workspace, saved: str) -> dict[str, str]:
    game = OpenGame.saved(workspace, saved).annotated
    found = review(game, progress=job.progress, stop=job.stop)
    if not job.stop.is_set():
        with OpenGame.saved(workspace, saved).editing() as newest:
            copy_review(found.annotated, newest)
    return {"saved": saved}
