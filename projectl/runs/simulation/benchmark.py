"""Timing simulations with every table written, each in a fresh process."""

import hashlib
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
import psutil

from projectl.model.deck import Deck
from projectl.model.rules import Rules
from projectl.runs.simulation.entry import simulate
from projectl.runs.simulation.plan import Plan
from projectl.runs.store.manifest import RunError, read_manifest
from projectl.runs.store.run import Run

FEWEST_GAMES = 8
HASHED_AT_ONCE = 5_000
MEMORY_SECONDS = 0.02


def games_for(plan: Plan, games: int) -> int:
    """Fewer for a slow bot, by powers of ten so that a tuned bot keeps its signature."""
    return max(games // 10 ** round(math.log10(plan.cost)), min(games, FEWEST_GAMES))


def measure(plan: Plan, games: int, threads: int) -> dict[str, Any]:
    """The speed, peak memory, size and signature of a run.

    Only a new process can hold Polars to the same threads, and start from unused memory.
    """
    setup = plan.setup
    case = {
        "games": games,
        "bots": [bot.name for bot in plan.bots],
        "rules": setup.rules.to_dict(),
        "deck": setup.deck.to_dict(),
        "seed": plan.seed,
        "workers": threads,
    }
    child = subprocess.run(
        [sys.executable, "-m", __name__],
        input=json.dumps(case),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "POLARS_MAX_THREADS": str(threads)},
    )
    if child.returncode:
        cause = child.stderr.strip().splitlines()[-2:] or [f"exit code {child.returncode}"]
        raise RunError(f"The benchmark failed: {' '.join(cause)}")
    figures = json.loads(child.stdout.splitlines()[-1])
    return {"bot": plan.bots[0].name, "players": setup.players, "threads": threads, **figures}


def play_signature(run: Run) -> str:
    """A hash of every move and score, however the run was cut into shards."""
    digest = hashlib.sha256()
    for first in range(0, len(run), HASHED_AT_ONCE):
        numbers = range(first, first + HASHED_AT_ONCE)
        codes = run.table("actions", numbers).select(pl.col("codes").explode()).collect()
        scores = run.table("seats", numbers).select("score").collect()
        digest.update(codes.to_numpy().astype("<i4").tobytes())
        digest.update(scores.to_numpy().astype("<f8").tobytes())
    return digest.hexdigest()[:12]


@contextmanager
def _watching_memory() -> Iterator[list[int]]:
    """Yield a list whose one item is the most memory in use so far."""
    process, done = psutil.Process(), threading.Event()
    peak = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(MEMORY_SECONDS):
            peak[0] = max(peak[0], process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def _measure_here(games: int, rules: Any, deck: Any, **options: Any) -> dict[str, Any]:
    options |= {"rules": Rules(**rules), "deck": Deck.from_dict(deck), "progress": False}
    with tempfile.TemporaryDirectory(prefix="projectl-") as folder:
        simulate(1, out=Path(folder, "warm-up"), **options)
        began, cpu_began = time.perf_counter(), time.process_time()
        with _watching_memory() as peak:
            run = simulate(games, out=Path(folder, "run"), **options)
        seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
        totals = run.games.select(pl.col("actions").cast(pl.Int64), "cut_short").sum().collect()
        return {
            "games": games,
            "seconds": seconds,
            "cpu_seconds": cpu_seconds,
            "games_per_second": games / seconds,
            "actions_per_second": totals["actions"][0] / seconds,
            "cut_short": totals["cut_short"][0],
            "peak_memory_mb": peak[0] / 1e6,
            "bytes_per_game": read_manifest(Path(folder, "run")).bytes / games,
            "signature": play_signature(run),
        }


if __name__ == "__main__":
    print("\n" + json.dumps(_measure_here(**json.load(sys.stdin))))
