"""`scripts/run.py`, on computers and Pythons that it is only told about."""

import subprocess
import sys
from pathlib import Path

import pytest

LAUNCHER = Path(__file__).parent.parent / "scripts" / "run.py"
AS_IF = """
import platform, runpy, sys
choose = runpy.run_path(sys.argv[1])["suitable_python"]
platform.system, platform.machine = lambda: sys.argv[2], lambda: sys.argv[3]
sys.version_info = (3, int(sys.argv[4]))
print(choose())
"""


def launch_as_if(system, machine, minor):
    command = [sys.executable, "-c", AS_IF, LAUNCHER, system, machine, str(minor)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("system", "machine", "minor", "is_kept"),
    [
        ("Darwin", "arm64", 14, True),
        ("Darwin", "arm64", 9, False),
        ("Darwin", "x86_64", 13, True),
        ("Darwin", "x86_64", 14, False),
        ("Windows", "ARM64", 11, False),
        ("Linux", "x86_64", 15, False),
    ],
)
def test_a_python_without_wheels_gives_way_to_one_that_has_them(system, machine, minor, is_kept):
    chosen = launch_as_if(system, machine, minor).stdout.strip()
    assert chosen == (sys.executable if is_kept else "3.13")


def test_a_computer_without_wheels_is_told_at_once():
    refusal = launch_as_if("Linux", "armv7l", 12)
    assert refusal.returncode
    assert "needs 64-bit" in refusal.stderr and "armv7l" in refusal.stderr
