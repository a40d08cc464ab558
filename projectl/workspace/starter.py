"""The run that an empty workspace starts with."""

from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

STARTER_GAMES = 20_000


def queue_starter_run(workspace: Workspace) -> bool:
    """Queue it if there is no run and none on the way, and say whether that was so."""
    queue = JobQueue(workspace)
    if workspace.run_names() or any(job.writes_run for job in queue.active()):
        return False
    name = workspace.runs.free_name("starter")
    queue.submit("simulate", "Starter run", run=name, games=STARTER_GAMES)
    return True
