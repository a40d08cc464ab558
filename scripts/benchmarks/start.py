"""How long the very first start takes: an empty workspace, and nothing compiled yet.

python scripts/benchmarks/start.py [--picture FILE]
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue
from tests.serving import chromium, serving, wait_until

PATIENCE_SECONDS = 900


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--picture", type=Path, help="save the waiting page here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.environ["PROJECTL_CACHE"] = str(Path(folder, "cache"))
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
            wait_until(lambda: not server.children("projectl.app.warmup"), PATIENCE_SECONDS)
            note("the rest of the engine is compiled")


if __name__ == "__main__":
    main()
