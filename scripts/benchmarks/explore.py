"""How long the Explore page takes to repaint after a filter, and what its viewer costs.

    python scripts/benchmarks/explore.py RUN [--repeats 5]

RUN is a run folder, such as one of a million games. It is left unchanged.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from projectl import open_run
from projectl.app.warmup import compile_engine
from projectl.workspace.folder import Workspace
from scripts.benchmarks.viewers import RUN, SHOWN_ERRORS, link_or_copy, megabytes
from tests.serving import chromium, follow, serving, settle

# The scores chart has every filter used here applied to it, so its count must equal the heading's.
PAINTED = """before => {
  const heading = document.querySelector(".pl-count h1")?.textContent;
  const chart = document.querySelector(".pl-chart-score .gtitle-subtitle")?.textContent;
  return heading && heading !== before && !document.body.hasAttribute("data-busy")
    && chart?.split(" ")[0] === heading.split(" ")[0];
}"""


def repaint(tab, act):
    """Seconds from an action until the new count, charts and table are on the screen."""
    before = tab.evaluate("document.querySelector('.pl-count h1')?.textContent")
    began = time.perf_counter()
    act()
    tab.wait_for_function(PAINTED, arg=before)
    tab.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return time.perf_counter() - began


def measure(tab, server, run, repeats):
    def tell(what, seconds):
        kernel = max(megabytes(server.children("ipykernel_launcher")))
        print(f"{what}: median {statistics.median(seconds):.2f} s,", end=" ")
        print(f"slowest {max(seconds):.2f} s; the kernel holds {kernel:.0f} MB")

    def choose(label, options):
        menu = tab.get_by_label(label, exact=True)
        return [repaint(tab, lambda o=option: menu.select_option(label=o)) for option in options]

    tab.goto(f"{server.url}?page=replay&run={RUN}")  # so that the kernel holds the engine too
    settle(tab)
    opening = repaint(tab, lambda: follow(tab, page="explore", wait=False))
    tell("Opening the run for the first time, with its indexing", [opening])

    taken = run.table("puzzles", range(2_000)).drop_nulls("taker").collect()["card"]
    cards = taken.value_counts(sort=True)["card"].head(repeats).to_list()
    for view in ("games", "cards", "openings"):
        follow(tab, page="explore", view=view)
        tell(f"Winner, beside {view}", choose("Winner", ["1st seat", "any"] * repeats))
        tell(f"Card taken, beside {view}", choose("and the card", cards))

    links = [
        {"card": card, "notable": "closest", "rounds": "8..", "result": "won", "more": 1}
        for card in cards
    ]
    seconds = [
        repaint(tab, lambda link=link: follow(tab, page="explore", wait=False, **link))
        for link in links
    ]
    tell("A link with four filters and eight charts", seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    run = open_run(options.run)
    print(f"A run of {len(run):,} games, on {os.cpu_count()} cores shared with the browser")
    compile_engine()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        copy, hidden = workspace.runs.path(RUN), shutil.ignore_patterns(".*")
        shutil.copytree(options.run, copy, ignore=hidden, copy_function=link_or_copy)
        with serving(workspace.root, "--preheat", "0") as server, chromium() as browser:
            tab = browser.new_page(viewport={"width": 1366, "height": 768})
            tab.set_default_timeout(120_000)
            measure(tab, server, run, options.repeats)
            errors = tab.locator(SHOWN_ERRORS).all_inner_texts()
        stored = sum(file.stat().st_size for file in copy.glob(".index/*"))
        print(f"The index takes {stored / len(run):.0f} bytes a game on disk")
        log = server.log.read_text(encoding="utf-8")
    errors += [log] * ("Traceback" in log)
    print(f"Errors: {len(errors)}", *errors, sep="\n")
    return bool(errors)


if __name__ == "__main__":
    sys.exit(main())
