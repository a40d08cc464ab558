"""The casual bot's scores and speed, calibration's recovery of known dials, and huge game files."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from projectl import Game, Rules, arena, calibrate, simulate
from projectl.bots.casual.dials import Dials, casual_name
from projectl.runs import Run, import_run

T = TypeVar("T")

RULES = Rules.preset("revised")


def timed(work: Callable[..., T], *arguments: object, **options: object) -> tuple[T, float]:
    began = time.process_time()
    return work(*arguments, **options), time.process_time() - began


def scores_and_speed(games: int) -> None:
    options = {"rules": RULES, "seed": 1, "workers": 1, "progress": False}
    for players in (2, 3, 4):
        for name in ("casual", "quick"):
            timed(simulate, 500, [name] * players, **options)  # to warm up
            run, seconds = timed(simulate, games, [name] * players, **options)
            margin, rounds = run.games.select(pl.mean("margin", "rounds")).collect().row(0)
            longest = run.games.select(pl.max("rounds")).collect().item()
            of_seats = (pl.mean("score"), pl.col("win").filter(seat=0).mean())
            score, first = run.seats.select(of_seats).collect().row(0)
            print(
                f"{players} x {name}: score {score:.1f}, margin {margin:.1f}, {rounds:.1f} rounds "
                f"(at most {longest}), first seat wins {first:.1%}, "
                f"{games / seconds:,.0f} games a CPU-second"
            )
    for rival in ("random", "quick"):
        contest = timed(arena, bots=["casual", rival], games=games // 10, **options)[0]
        print(contest.standings.select("bot", "games", "win", "low", "high", "score"))


def as_score_sheet(run: Run) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        run.seats.select("game", "seat", "score").collect().write_csv(Path(folder, "scores.csv"))
        return import_run(Path(folder, "scores.csv"), rules=run.rules)


def recovery(trials: int) -> None:
    for label, games in (("200 games' scores", 200), ("20 recorded games", 20)):
        rng, found, seconds = np.random.default_rng(1), [], 0.0
        for trial in range(trials):
            truth = Dials(*rng.uniform(size=len(Dials._fields)).round(2).tolist())
            run = simulate(games, casual_name(truth), rules=RULES, seed=100 + trial, progress=False)
            people = as_score_sheet(run) if games > 20 else run
            fitted, taken = timed(calibrate, people, seed=trial, workers=1, progress=False)
            found.append(fitted.dials.with_columns(truth=pl.Series(truth), fits=fitted.fits))
            seconds += taken
        print(f"{label}: {seconds / trials:.1f} CPU-seconds a calibration")
        figures = {
            "held": pl.col("truth").is_between("low", "high").mean(),
            "width": (pl.col("high") - pl.col("low")).mean(),
            "error": (pl.col("value") - pl.col("truth")).abs().mean(),
            "fits": pl.mean("fits"),
        }
        print(pl.concat(found).group_by("dial", maintain_order=True).agg(**figures), flush=True)


def game_files(moves: int) -> None:
    """Six players who never take a black card play ten actions a turn until the round limit."""
    rules = RULES.replace(black_cards=20, actions_per_turn=10, round_limit=moves // 60)
    run = simulate(1, ["random/no-black/no-draw/no-gain"] * 6, rules=rules, progress=False)
    game, replaying = timed(run.game, 0)
    text, writing = timed(game.to_text)
    reading = timed(Game.from_text, text)[1]
    print(
        f"{len(game.history):,} moves: export {replaying + writing:.1f} s, of which writing "
        f"{writing:.1f} s; reading {reading:.1f} s"
    )
    for comments in (25_000, 250_000):
        noted = Game(seed=1).to_text() + "gain 1 " + "{}" * comments
        print(f"{comments:,} comments on one move: {timed(Game.from_text, noted)[1]:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="0 leaves a part out.")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--moves", type=int, default=60_000)
    chosen = parser.parse_args()
    parts = {scores_and_speed: chosen.games, recovery: chosen.trials, game_files: chosen.moves}
    for part, size in parts.items():
        if size:
            part(size)
