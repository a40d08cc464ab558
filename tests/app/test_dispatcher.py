from contextlib import closing

from projectl.app.server.dispatcher import Dispatcher
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue
from tests.serving import wait_until


def test_a_job_survives_a_restart_and_a_killed_one_frees_its_lane(tmp_path):
    workspace = Workspace(tmp_path)
    queue = JobQueue(workspace)
    job = queue.submit("simulate", "Long", run="a", games=1_000_000)
    first, second = Dispatcher(workspace), Dispatcher(workspace)
    try:
        first.tick()
        second.tick()  # another dashboard on the same workspace leaves the job alone
        wait_until(lambda: queue.get(job.id).done)
        assert queue.get(job.id).attempts == 1
        first.close()
        second.tick()
        assert (queue.get(job.id).state, queue.get(job.id).attempts) == ("running", 2)

        second._busy[job.id].process.kill()
        wait_until(lambda: second.tick() or not queue.active())
        assert "ended unexpectedly" in queue.get(job.id).error
        assert workspace.open_run("a").planned == 1_000_000
    finally:
        first.close()
        second.close()


def test_a_read_only_dashboard_leaves_simulations_to_one_that_may_write(tmp_path):
    queue = JobQueue(Workspace(tmp_path))
    job = queue.submit("simulate", "Long", run="a", games=1_000_000)
    viewing = Dispatcher(Workspace(tmp_path, read_only=True))
    writing = Dispatcher(Workspace(tmp_path))
    try:
        viewing.tick()
        assert queue.get(job.id).state == "queued"
        writing.tick()
        assert queue.get(job.id).state == "running"
        writing._busy[job.id].process.kill()
    finally:
        viewing.close()
        writing.close()


def test_the_worker_of_a_killed_dashboard_cannot_spoil_the_next_attempt(tmp_path):
    queue = JobQueue(Workspace(tmp_path))
    queue.submit("tune", "Work")
    old = queue.claim()
    with closing(Dispatcher(Workspace(tmp_path))) as heir:
        heir._assign = lambda: None
        with queue.lock(old):  # its worker is still winding down
            heir.tick()
            assert queue.is_wanted(old)
        heir.tick()
    new = queue.claim()
    queue.record_progress(old, 5, 10, None)
    queue.record_result(old, "stale")
    assert not queue.end(old, "queued")
    assert (queue.get(new.id), queue.is_wanted(old), queue.is_wanted(new)) == (new, False, True)
