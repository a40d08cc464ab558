"""What a viewer costs, and whether ten at once get any error while a job runs.

    python scripts/benchmarks/viewers.py RUN [--viewers 10] [--rounds 3] [--crowd-only]

RUN is a run folder, such as one of a million games. It is left unchanged.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from projectl.app.pages import TITLES
from projectl.app.warmup import compile_engine
from projectl.runs.store.manifest import read_manifest
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue
from tests.serving import chromium, follow, leave, serving, settle, wait_until

RUN = "measured"
STEPS = 8
FIRST_VISITS = 3
SHOWN_ERRORS = ".pl-notice.pl-error:visible, .pl-body > .pl-empty"
# The page times itself, because it cannot answer us while plotly.js is starting.
NOTE_FIRST_PAINT = """addEventListener("projectl-shown", () => requestAnimationFrame(
    () => setTimeout(() => (window.firstPaint ??= performance.now()))))"""


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def megabytes(processes, kind="uss"):
    """`uss` is the memory that ends with a process. `rss` adds libraries that all of them share."""
    sizes = []
    for process in processes:
        with suppress(psutil.Error):
            sizes.append(getattr(process.memory_full_info(), kind) / 1e6)
    return sizes


def largest(processes):
    return max(megabytes(processes)), max(megabytes(processes, "rss"))


def described(sizes):
    return "{:.0f} MB of its own, {:.0f} MB resident".format(*sizes)


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


class Bench:
    def __init__(self, server, browser, games):
        self.server, self.browser, self.games = server, browser, games
        self.queue = JobQueue(Workspace(server.workspace))
        self.errors = []

    def kernels(self):
        return self.server.children("ipykernel_launcher")

    def wait_for_quiet(self):
        """Until no job is left, the spare kernels are back, and the server has come to rest."""

        def resting():
            family = psutil.Process(self.server.process.pid).children()
            with suppress(psutil.Error):
                before = sum(sum(child.cpu_times()[:2]) for child in family)
                time.sleep(0.5)
                return sum(sum(child.cpu_times()[:2]) for child in family) - before < 0.05

        wait_until(lambda: not self.queue.active() and len(self.kernels()) == 2 and resting(), 600)

    def new_viewer(self):
        """A tab with an empty cache."""
        tab = self.browser.new_page(viewport={"width": 1366, "height": 768})
        tab.set_default_timeout(300_000)
        tab.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        tab.on("pageerror", lambda error: self.errors.append(str(error)))
        return tab

    def check(self, tab):
        settle(tab)
        self.errors += tab.locator(SHOWN_ERRORS).all_inner_texts()

    def first_page(self):
        """Seconds until the Overview shows its findings, and until it has a chart too."""
        self.wait_for_quiet()
        tab = self.new_viewer()
        tab.add_init_script(NOTE_FIRST_PAINT)
        began = time.perf_counter()
        tab.goto(self.server.url)
        tab.wait_for_selector(".pl-chart .main-svg")
        drawn = time.perf_counter() - began
        shown = tab.evaluate("window.firstPaint") / 1000
        self.check(tab)
        leave(tab)
        return shown, drawn

    def one_viewer(self):
        self.first_page()  # has the report computed, as it is once for all viewers
        shown, drawn = zip(*(self.first_page() for _ in range(FIRST_VISITS)), strict=True)
        print(f"First page, median of {FIRST_VISITS}: {statistics.median(shown):.2f} s", end="")
        print(f"; with its charts drawn: {statistics.median(drawn):.2f} s")
        self.wait_for_quiet()
        print(f"A spare kernel: {described(largest(self.kernels()))}")
        tab = self.new_viewer()
        tab.goto(self.server.url)
        for page in TITLES:
            self.check(tab)
            follow(tab, page=page)
            print(f"The viewer's kernel after {page}: {described(largest(self.kernels()))}")
        leave(tab)

    def crowd(self, viewers, rounds):
        self.wait_for_quiet()
        before = sum(megabytes(self.kernels()))
        job = self.queue.submit("simulate", "Load", run="load", games=200_000, bots="search:16")
        tabs = [self.new_viewer() for _ in range(viewers)]
        for tab in tabs:
            tab.goto(f"{self.server.url}?page=replay&run={RUN}", wait_until="commit")
        seconds = {"open a game": [], "step": [], "filter": []}
        server_seconds = {what: [] for what in seconds}
        peak = (0, 0)

        def together(what, act):
            nonlocal peak
            began, used = time.perf_counter(), cpu_seconds(self.kernels())
            for number, tab in enumerate(tabs):
                act(tab, number)
            for tab in tabs:
                self.check(tab)
            seconds[what].append(time.perf_counter() - began)
            server_seconds[what].append(cpu_seconds(self.kernels()) - used)
            peak = tuple(map(max, peak, largest(self.kernels())))

        for tab in tabs:
            self.check(tab)
        for turn in range(rounds):

            def open_game(tab, number, turn=turn):
                game = (number + turn * viewers) * 104_729 % self.games
                follow(tab, page="replay", game=game, wait=False)

            def filter_games(tab, number, turn=turn):
                card = f"W{1 + (number + turn * viewers) % 32}"
                follow(tab, page="explore", winner=number % 2, card=card, wait=False)

            together("open a game", open_game)
            for _ in range(STEPS):
                together("step", lambda tab, _: tab.keyboard.press("ArrowRight"))
            for tab in tabs:
                tab.wait_for_function(
                    f"new URLSearchParams(location.search).get('step') == {STEPS}"
                )
            together("filter", filter_games)

        during = sum(megabytes(self.kernels()))
        job = self.queue.get(job.id)
        print(f"{viewers} viewers, beside a job that is {job.state} at {job.done:,} games:")
        for what, times in seconds.items():
            wall, cpu = statistics.median(times), statistics.median(server_seconds[what])
            print(
                f"  all of them {what}: {wall:.2f} s, of which kernels used {cpu:.2f} CPU-s; "
                f"the first time, {times[0]:.2f} s and {server_seconds[what][0]:.2f} CPU-s"
            )
        print(f"  largest kernel: {described(peak)}")
        self.queue.cancel(job.id)
        for tab in tabs:
            leave(tab)
        self.wait_for_quiet()
        after = sum(megabytes(self.kernels()))
        print(f"All kernels: {before:.0f} MB before, {during:.0f} MB during, {after:.0f} MB after")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run", type=Path)
    parser.add_argument("--viewers", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--crowd-only", action="store_true", help="skip the single viewer")
    options = parser.parse_args()
    games = read_manifest(options.run).games
    print(f"A run of {games:,} games, on {os.cpu_count()} cores shared with the browsers")
    compile_engine()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        shutil.copytree(options.run, workspace.runs.path(RUN), copy_function=link_or_copy)
        with serving(workspace.root, "--preheat", "2") as server, chromium() as browser:
            bench = Bench(server, browser, games)
            if not options.crowd_only:
                bench.one_viewer()
            if options.viewers:
                bench.crowd(options.viewers, options.rounds)
        log = server.log.read_text(encoding="utf-8")
    errors = bench.errors + [log] * log.count("Traceback")
    print(f"Errors: {len(errors)}", *dict.fromkeys(errors), sep="\n")
    return bool(errors)


if __name__ == "__main__":
    sys.exit(main())
