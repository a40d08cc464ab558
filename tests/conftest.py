import json
import logging
import os
from dataclasses import dataclass

import pytest

from projectl.cli import main

os.environ["PROJECTL_JOURNAL"] = "off"  # or tests would fill a workspace that lies beside them
# Enough to run every part of learning. A test that needs a good bot asks for `adapted/games=N`.
os.environ["PROJECTL_LEARNING_GAMES"] = "64"

# These start first, so that no core is left idle at the end while another works through one.
LONGEST_GROUPS = ("dashboard", "test_manual", "test_shipped_notebooks")


def group_of(item):
    """Keep tests that share a costly fixture in one process: each file, and the dashboard's."""
    return "dashboard" if "dashboard" in item.fixturenames else item.path.stem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    items.sort(key=lambda item: group_of(item) not in LONGEST_GROUPS)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a `projectl` command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def logged_faults():
    """Widgets and jobs log their faults instead of raising them; that must still fail a test.

    A test that plants a fault checks this list, and clears it.
    """
    faults = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = faults.append
    logging.getLogger("projectl").addHandler(handler)
    yield faults
    logging.getLogger("projectl").removeHandler(handler)
    assert not faults, "\n".join(map(logging.Formatter().format, faults))
