"""The casual bot against real plays, and how often calibration's intervals hold the true dials."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from projectl import Rules, calibrate, simulate
from projectl.bots.casual.dials import Dials, casual_name
from projectl.runs import Run, import_run

RULES = Rules.preset("revised")


def scores_and_speed(games: int) -> None:
    for players in (2, 3, 4):
        for name in ("casual", "quick"):
            simulate(500, [name] * players, rules=RULES, workers=1, progress=False)  # to warm up
            began = time.process_time()
            run = simulate(games, [name] * players, rules=RULES, seed=1, workers=1, progress=False)
            speed = games / (time.process_time() - began)
            margin, rounds = run.games.select(pl.mean("margin", "rounds")).collect().row(0)
            score, first = (
                run.seats.select(pl.mean("score"), pl.col("win").filter(seat=0).mean())
                .collect()
                .row(0)
            )
            print(
                f"{players} x {name}: score {score:.1f}, margin {margin:.1f}, {rounds:.1f} rounds, "
                f"first seat wins {first:.1%}, {speed:,.0f} games a CPU-second"
            )


def as_score_sheet(run: Run) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        run.seats.select("game", "seat", "score").collect().write_csv(Path(folder, "scores.csv"))
        return import_run(Path(folder, "scores.csv"), rules=run.rules)


def recovery(trials: int) -> None:
    for label, games in (("200 games' scores", 200), ("20 recorded games", 20)):
        rng, found = np.random.default_rng(1), []
        began = time.process_time()
        for trial in range(trials):
            truth = Dials(*rng.uniform(size=len(Dials._fields)).round(2).tolist())
            run = simulate(games, casual_name(truth), rules=RULES, seed=100 + trial, progress=False)
            fitted = calibrate(
                as_score_sheet(run) if games > 20 else run, seed=trial, workers=1, progress=False
            )
            found.append(fitted.dials.with_columns(truth=pl.Series(truth), fits=fitted.fits))
        print(f"{label}: {(time.process_time() - began) / trials:.1f} CPU-seconds a calibration")
        figures = {
            "held": pl.col("truth").is_between("low", "high").mean(),
            "width": (pl.col("high") - pl.col("low")).mean(),
            "error": (pl.col("value") - pl.col("truth")).abs().mean(),
            "fits": pl.mean("fits"),
        }
        print(pl.concat(found).group_by("dial", maintain_order=True).agg(**figures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--trials", type=int, default=25)
    options = parser.parse_args()
    if options.games:
        scores_and_speed(options.games)
    if options.trials:
        recovery(options.trials)
