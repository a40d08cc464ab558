import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from projectl import ProjectLError
from projectl.jobs import processes
from tests.serving import wait_until

CALLER = """
import functools, sys
from projectl.jobs.processes import run_isolated
work = f"import time; open({sys.argv[1]!r}, 'w').close(); time.sleep(600)"
run_isolated(functools.partial(exec, work), "It", seconds=600, megabytes=500)
"""


def test_waiting_is_not_held_against_work_but_has_a_limit_of_its_own(monkeypatch):
    monkeypatch.setattr(processes, "_used", lambda _: (0, 0))
    limits = {"what": "It", "seconds": 0.01, "megabytes": 500}
    assert processes.run_isolated(partial(abs, -1), **limits) == 1
    monkeypatch.setattr(processes, "WAITING_SECONDS", 0.1)
    with pytest.raises(ProjectLError, match="stopped at its limit"):
        processes.run_isolated(partial(time.sleep, 600), **limits)


def test_work_ends_when_its_caller_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", CALLER, tmp_path / "begun"]) as caller:
        wait_until((tmp_path / "begun").exists)
        worker = psutil.Process(caller.pid).children(recursive=True)[-1]
        caller.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(ended)
