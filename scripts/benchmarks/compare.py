"""From editing a card to a verdict, and the memory that extreme decks need.

    python scripts/benchmarks/compare.py

The first figures are taken in Chromium, on a dashboard whose engine is already compiled.
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from projectl import Deck, simulate
from projectl.analysis import suggest_shapes

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.serving import chromium, serving, settle

GAMES = 20_000
IDLE_SECONDS = 6  # a designer's pause, in which the server readies its next worker


def edit_to_verdict(folder):
    # Its seed decides the trainings, and a new one finds none of them in the cache.
    seed = random.randrange(10**6)
    simulate(GAMES, seed=seed, out=folder / "runs" / "baseline", progress=False)
    with serving(folder, "--preheat", "0") as server, chromium() as browser:
        tab = browser.new_page()
        tab.set_default_timeout(120_000)
        tab.goto(f"{server.url}?page=design&card=W9")
        settle(tab)
        tab.get_by_label("Games").select_option(f"{GAMES:,}")
        for points, label in (("3", "learning both designs"), ("4", "with the baseline learnt")):
            time.sleep(IDLE_SECONDS)
            began = time.perf_counter()
            tab.get_by_label("Points", exact=True).fill(points)
            tab.get_by_role("button", name="Compare", exact=True).click()
            settle(tab)
            tab.wait_for_selector(".pl-verdict")
            first = time.perf_counter() - began
            tab.wait_for_selector(".pl-verdict[data-state=complete]")
            print(
                f"Edit to verdict on {GAMES:,} paired games, {label}: "
                f"{time.perf_counter() - began:.1f} s (provisional after {first:.1f} s)"
            )


def large_deck():
    """500 cards of different shapes, in the printed deck's proportions."""
    rng, cards = random.Random(1), []
    while len(cards) < 500:
        model = rng.choice(Deck.base().cards)
        shapes = suggest_shapes(
            model.size + 2, deck=Deck(cards or [model]), count=2, seed=len(cards)
        )
        cards += [model.replace(id=f"C{len(cards)}", shape=shape) for shape in shapes[:1]]
    return Deck(cards)


def peak_memory(folder, label, deck):
    deck.write(folder / f"{label}.csv")
    command = ["simulate", "--games", str(GAMES), "--deck", f"{label}.csv", "--out", label]
    began, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", "projectl", *command], cwd=folder, **quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0, f"projectl {' '.join(command)} failed"
    seconds = time.perf_counter() - began
    print(f"{label}: {GAMES:,} games in {seconds:.1f} s, peak memory {peak / 2**20:,.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        edit_to_verdict(Path(scratch))
        peak_memory(Path(scratch), "500-card deck", large_deck())
        full = Deck.base().edit("B1", shape="/".join(["#####"] * 5), points=8)
        peak_memory(Path(scratch), "25-cell card", full)


if __name__ == "__main__":
    main()
