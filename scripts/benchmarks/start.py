"""How long the very first start takes: an empty workspace, and nothing compiled yet.

python scripts/benchmarks/start.py [--whole] [--picture FILE]    the dashboard, in a browser
python scripts/benchmarks/start.py --command                     `projectl simulate`, one game
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue
from tests.serving import chromium, serving, wait_until

PATIENCE_SECONDS = 900


def time_command(folder):
    began, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "projectl", "simulate", "--games", "1", "--out", "run"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{time.perf_counter() - began:5.1f} s  the first game is stored ({cpu:.0f} s of CPU)")


def time_dashboard(folder, options):
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1366, "height": 768})
        tab.set_default_timeout(1000 * PATIENCE_SECONDS)
        began = time.perf_counter()

        def note(what):
            print(f"{time.perf_counter() - began:5.1f} s  {what}", flush=True)

        with serving(Path(folder, "workspace")) as server:
            note("the link is printed")
            tab.goto(server.url)
            tab.wait_for_selector("body:not(:has(#pl-splash)) .pl-first-run svg")
            note("the guide and the cards are shown")
            if options.picture:
                tab.screenshot(path=options.picture)
            queue = JobQueue(Workspace(server.workspace))
            wait_until(lambda: queue.get(1).done, PATIENCE_SECONDS)
            note("the first games are played")
            tab.wait_for_selector(".pl-chart .main-svg")
            note("the Overview is drawn")
            if options.whole:
                wait_until(lambda: not server.children("projectl.app.warmup"), PATIENCE_SECONDS)
                note("the rest of the engine is compiled")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--command", action="store_true", help="time a command instead")
    parser.add_argument("--whole", action="store_true", help="wait for the background compiler")
    parser.add_argument("--picture", type=Path, help="save the waiting page here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PROJECTL_CACHE"] = str(Path(folder, "cache"))
        if options.command:
            time_command(folder)
        else:
            time_dashboard(folder, options)


if __name__ == "__main__":
    main()
