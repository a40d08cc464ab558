"""A real Dask scheduler and workers, each in a folder of its own."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from projectl import open_run, simulate
from projectl.runs import RunError
from projectl.runs.simulation.plan import Plan
from projectl.runs.simulation.shards import play_shard

distributed = pytest.importorskip("distributed")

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


def test_a_worker_of_another_release_is_refused(monkeypatch):
    plan = Plan.of()
    monkeypatch.setattr("projectl.bots.pool.FINGERPRINT", "later")
    with pytest.raises(RunError, match="another release"):
        play_shard(plan, None, range(1))
