"""A real Dask scheduler and workers, each in a folder of its own."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest

from projectl import open_run, simulate
from projectl.model.sources import imported_by
from projectl.runs import RunError
from projectl.runs.simulation.plan import Plan

distributed = pytest.importorskip("distributed")
remote = pytest.importorskip("projectl.runs.simulation.cluster")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address and its two worker processes."""
    with ExitStack() as stack:

        def start(name, *arguments):
            (tmp_path / name).mkdir()
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, cwd=tmp_path / name, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "at.json")
        announcement = tmp_path / "scheduler" / "at.json"
        while not (announcement.exists() and announcement.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(announcement.read_text())["address"]
        alone = ("--no-nanny", "--nthreads", "1", "--local-directory", ".")
        workers = [start(name, "worker", address, *alone) for name in ("one", "two")]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, scheduler, workers


def test_a_cluster_that_loses_a_worker_gives_the_local_tables(
    tmp_path, cli, monkeypatch, cluster, small_shards, assert_same_tables
):
    address, scheduler, workers = cluster
    killed_at = []

    def kill_once(process, after):
        def progress(done, total):
            if done >= after and process.poll() is None:
                process.kill()
                process.wait()
                killed_at.append(done)

        return progress

    out = tmp_path / "run"
    simulate(300, out=out, seed=6, scheduler=address, progress=kill_once(workers[0], 60))
    assert killed_at[0] < 300
    assert not [path for path in tmp_path.rglob("*.parquet") if out not in path.parents]
    extend = ("simulate", "--resume", "--games", 340, "--out", out, "--scheduler", address)
    assert cli(*extend, "--json").json["games"] == 340
    assert_same_tables(open_run(out), simulate(340, seed=6))

    monkeypatch.setattr(
        "projectl.runs.simulation.cluster.CONNECT_SECONDS", 2
    )  # the wait to reconnect
    with pytest.raises(RunError, match="Lost the Dask scheduler"):
        simulate(900, out=out, resume=True, scheduler=address, progress=kill_once(scheduler, 400))
    assert 340 <= len(open_run(out)) < 900


def test_a_worker_of_another_release_is_refused():
    with pytest.raises(RunError, match="another release"):
        remote.play_on_worker("later", Plan.of(), None, range(1))
    covered = imported_by(remote.__name__)
    for module in ("kernel.play", "runs.recording.recorder", "runs.store.schema", "bots.driver"):
        assert f"projectl.{module}" in covered


def test_a_worker_plays_python_bots_on_one_thread():
    threads = set()

    def first_move(view):
        threads.add(threading.get_ident())
        return view.legal_moves()[0]

    plan = Plan.of([first_move, "quick"])
    with ThreadPoolExecutor(3) as dask_threads:
        play = partial(remote.play_on_worker, remote.RELEASE, plan, ["games"])
        list(dask_threads.map(play, [range(n, n + 1) for n in range(3)]))
    assert len(threads) == 1
