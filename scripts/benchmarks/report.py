"""The time and memory of a full report, on 100,000 and on a million games.

    python scripts/benchmarks/report.py [RUN ...]

Without run folders it first simulates the two runs, which takes longer than measuring them. Each
report is made in a fresh process, from the checksums on, and no cache is read or written.
"""

import json
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

SIZES = (100_000, 1_000_000)


def measure_here(folder):
    began, process, peak = time.perf_counter(), psutil.Process(), 0

    def watch():
        nonlocal peak
        while True:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    from projectl import open_run
    from projectl.analysis import Report
    from projectl.analysis.reports.tables import measure, runs_of

    run = open_run(folder)
    run.verify()
    Report(**vars(measure(run, runs_of(run), None, None))).to_dict()
    seconds, cpu = time.perf_counter() - began, time.process_time()
    print(json.dumps({"games": len(run), "seconds": seconds, "cpu": cpu, "peak": peak}))


def measure_all(folders):
    results = []
    for folder in folders:
        found = json.loads(subprocess.check_output([sys.executable, __file__, "--one", folder]))
        results.append(found)
        print(
            f"{found['games']:>10,} games: {found['seconds']:5.1f} s ({found['cpu']:.1f} s CPU), "
            f"peak memory {found['peak'] / 2**20:,.0f} MB"
        )
    first, last = results[0], results[-1]
    if last["games"] > first["games"]:
        games, seconds = (last[name] / first[name] for name in ("games", "seconds"))
        print(f"{games:.1f} times the games took {seconds:.1f} times as long")


def main(arguments):
    if arguments[:1] == ["--one"]:
        measure_here(arguments[1])
    elif arguments:
        measure_all(arguments)
    else:
        from projectl import simulate

        with tempfile.TemporaryDirectory() as scratch:
            measure_all([simulate(games, out=Path(scratch, str(games))).path for games in SIZES])


if __name__ == "__main__":
    main(sys.argv[1:])
