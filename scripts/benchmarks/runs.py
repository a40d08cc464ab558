"""What tables cost: recording time, start-up, and memory and disk as a run grows.

Usage: python scripts/benchmarks/runs.py [GAMES]    (a million by default)
`projectl bench` gives speeds by bot, player count and thread count.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from projectl.bots.batch import play_batch
from projectl.jobs.cores import usable_cores
from projectl.runs.recording.frames import Recording, as_parquet
from projectl.runs.simulation.benchmark import measure
from projectl.runs.simulation.plan import SHARD_GAMES, Plan
from projectl.runs.store.schema import TABLES

BILLION = 10**9


def least(clock, work):
    """The shortest of a few tries, of which the first warms the caches."""
    times = []
    for _ in range(4):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def recording(plan):
    games = np.arange(SHARD_GAMES)
    lineups, names = plan.lineups(games), [bot.name for bot in plan.bots]
    steps, ends = play_batch(
        plan.setup, plan.bots, seed=0, bot_seed=0, games=games, deals=games, lineups=lineups
    )

    def record():
        rows = Recording.of_deals(plan.setup, 0, games, steps, ends)
        as_parquet(rows.tables(TABLES, games, games, names, lineups))

    cost = least(time.process_time, record) / SHARD_GAMES
    print(f"Recording and Parquet: {cost * 1e6:.0f} µs of CPU a game")


def start_up():
    def one_game():
        with tempfile.TemporaryDirectory() as folder:
            command = ["-m", "projectl", "simulate", "--games", "1", "--out", Path(folder, "run")]
            subprocess.run([sys.executable, *command], check=True, capture_output=True)

    print(f"`projectl simulate --games 1`: {least(time.perf_counter, one_game):.2f} s")


def growth(plan, most):
    for games in (most // 10, most):
        row = measure(plan, games, usable_cores())
        print(
            "{games:,} games on {threads} threads: {seconds:.1f} s, {peak_memory_mb:.0f} MB at "
            "peak, {bytes_per_game:.0f} bytes a game, {cut_short} cut short".format(**row)
        )
    hours = row["cpu_seconds"] / most * BILLION / 3600
    print(f"A billion games at that rate: {hours:.0f} core-hours, {row['bytes_per_game']:.0f} GB")


if __name__ == "__main__":
    quick = Plan.of("quick")
    recording(quick)
    start_up()
    growth(quick, int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
