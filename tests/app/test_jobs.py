import threading
from pathlib import Path

import pytest

from projectl import ProjectLError
from projectl.app.worker import drain, perform
from projectl.jobs.kinds import Kind
from projectl.jobs.progress import ProgressMeter
from projectl.model import errors
from projectl.widgets.kit.job_view import JobView
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import MAX_WAITING, JobQueue


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def queue(workspace):
    return JobQueue(workspace, "Ada")


@pytest.fixture
def submit_work(queue, monkeypatch):
    """Queue a job that calls the given function."""

    def submit(work):
        monkeypatch.setattr(Kind, "load", lambda kind: lambda job, workspace: work(job))
        return queue.submit("tune", "Work")

    return submit


def test_lanes_limit_what_runs_at_once_and_short_jobs_pass_long_ones(queue):
    kinds = ["simulate", "study", "review", "review", "report"]
    jobs = [queue.submit(kind, kind, number=number) for number, kind in enumerate(kinds)]
    assert [job.id for job in iter(queue.claim, None)] == [jobs[0].id, jobs[2].id, jobs[3].id]
    queue.end(queue.get(jobs[0].id), "done")
    assert [job.id for job in iter(queue.claim, None)] == [jobs[1].id]


def test_the_same_job_is_queued_once_and_the_queue_is_bounded(queue):
    jobs = [queue.submit("review", "Review", game=game) for game in range(MAX_WAITING)]
    assert queue.submit("review", "Again", game=0).id == jobs[0].id
    with pytest.raises(ProjectLError, match="already waiting"):
        queue.submit("review", "One more", game=-1)
    queue.cancel(jobs[0].id)
    assert queue.submit("review", "One more", game=-1).state == "queued"


def test_read_only_viewers_may_only_fill_caches(workspace, queue):
    job = queue.submit("simulate", "Run", run="a")
    viewer = JobQueue(Workspace(workspace.root, read_only=True))
    with pytest.raises(ProjectLError, match="read-only"):
        viewer.submit("simulate", "Run", run="b")
    with pytest.raises(ProjectLError, match="read-only"):
        viewer.cancel(job.id)
    assert viewer.submit("report", "Report", run="a").state == "queued"


def test_a_view_gets_a_jobs_progress_and_result(workspace, submit_work):
    def work(job):
        job.progress(3, 4)
        return {"answer": 42}

    view, results = JobView(JobQueue(workspace)), []
    view.follow(submit_work(work), results.append)
    assert view.caption.text == "Work: waiting its turn"
    drain(workspace)
    view.refresh()
    view.refresh()
    assert (view.job.done, view.job.total, results) == (3, 4, [{"answer": 42}])


def test_time_left_leaves_out_start_up_and_resumed_work():
    times = iter([0, 100, 110, 120])
    meter = ProgressMeter(lambda: next(times))
    readings = [meter(done, 1000) or meter.reading[2] for done in (0, 500, 600, 900)]
    assert readings == [None, None, 40, 5]


def test_a_cancelled_job_stops_and_can_be_resumed(workspace, queue, submit_work):
    def work(job):
        if not job.resumed:
            queue.cancel(job.id)
            assert job.stop.wait(60)
        return job.resumed

    job = submit_work(work)
    drain(workspace)
    assert queue.get(job.id).state == "cancelled"
    queue.resume(job.id)
    drain(workspace)
    assert (queue.get(job.id).state, queue.get(job.id).result) == ("done", True)


def test_a_job_goes_back_in_the_queue_when_the_server_stops(workspace, queue, submit_work):
    job, shutdown = submit_work(lambda job: job.stop.wait(60)), threading.Event()
    shutdown.set()
    perform(workspace, queue.claim(), shutdown)
    assert queue.get(job.id).state == "queued"


def test_a_fault_is_logged_and_its_details_stay_out_of_the_page(
    workspace, queue, submit_work, logged_faults
):
    job = submit_work(lambda job: {}["/a/private/path"])
    drain(workspace)
    assert queue.get(job.id).state == "failed"
    assert "private" not in queue.get(job.id).error
    assert logged_faults.pop().exc_info[0] is KeyError


def test_a_failed_job_names_files_as_the_workspace_knows_them(workspace, queue):
    (workspace.runs.path("a")).mkdir()
    (workspace.runs.path("a") / "run.json").write_text("{")
    job = queue.submit("report", "Report", run="a")
    drain(workspace)
    assert queue.get(job.id).error.startswith(f"{Path('runs/a/run.json')} is damaged")


def test_only_whole_folder_names_are_hidden(monkeypatch):
    monkeypatch.setattr(errors, "_hidden_folders", set())
    errors.hide_from_viewers(Path("/srv/lab"), Path("/srv"), Path("/"))
    error = ProjectLError("In /srv/lab/runs/a, '/srv/x' and /srv/lab: 1/srv/2 /srv2/y")
    assert str(error) == "In runs/a, 'x' and the server's folder: 1/srv/2 /srv2/y"
