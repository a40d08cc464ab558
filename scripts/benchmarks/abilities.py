"""What abilities cost, and bots make of them: `python -m scripts.benchmarks.abilities [SECTION]`.

The section `kernel` needs the first release: see `released`.
"""

import pickle
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from projectl import Design, arena, bot, simulate
from projectl.analysis import report
from projectl.bots.batch import play_batch
from projectl.model.setup import set_up
from scripts.benchmarks.released import SEED, release
from tests.ability_designs import OUTCOMES, OVERPOWERED, TEN_CARDS_AND_TWO_RULES, on_some_cards

TIMED_GAMES, TRIES = 5_000, 9


def seconds_a_game(design: Design, name: str) -> float:
    began = time.process_time()
    simulate(TIMED_GAMES, name, design=design, seed=SEED, workers=1, progress=False)
    return (time.process_time() - began) / TIMED_GAMES


def kernel() -> None:
    """The bots have changed since the release, so both kernels replay the same games."""
    games = np.arange(TIMED_GAMES)
    dealt = {"games": games, "deals": games, "lineups": np.zeros((TIMED_GAMES, 2), int)}
    steps, ends = play_batch(set_up(2), [bot("quick")], seed=SEED, bot_seed=SEED, **dealt)
    script, pipe = Path(__file__).with_name("kernel_replay.py"), subprocess.PIPE

    def send(child: subprocess.Popen, message: object) -> None:
        pickle.dump(message, child.stdin)
        child.stdin.flush()

    with ExitStack() as running:
        children = [
            running.enter_context(
                subprocess.Popen([python, "-P", script], cwd=folder, stdin=pipe, stdout=pipe)
            )
            for folder, python in (release(), (Path.cwd(), sys.executable))
        ]
        times, scores = [[], []], [None, None]
        for child in children:
            send(child, (SEED, steps, ends))
        for _ in range(5 * TRIES):
            for side, child in enumerate(children):
                send(child, True)
                seconds, scores[side] = pickle.load(child.stdout)
                times[side].append(seconds / TIMED_GAMES)
        for child in children:
            send(child, False)
    (then, now), whole = map(min, times), min(seconds_a_game(Design(), "quick") for _ in range(3))
    print(
        f"The kernel replays a game in {now * 1e6:.2f} µs, and took {then * 1e6:.2f} µs in the "
        f"release: {(now - then) / whole:+.2%} of a simulated game ({whole * 1e6:.0f} µs). "
        f"{(scores[0] == scores[1]).all(axis=1).sum():,} of {TIMED_GAMES:,} games score the same."
    )


def speed() -> None:
    for name in ("quick", "casual"):
        tries = [
            [seconds_a_game(design, name) for design in (Design(), TEN_CARDS_AND_TWO_RULES)]
            for _ in range(TRIES)
        ]
        plain, busy = np.min(tries, axis=0)
        print(
            f"{name}: {1 / busy:,.0f} games a second with ten ability cards and two house rules, "
            f"{plain / busy:.0%} of the {1 / plain:,.0f} without."
        )


def outcomes() -> None:
    others = {"end, on take": on_some_cards("on take: end the game"), "no ability": Design()}
    for outcome, design in (OUTCOMES | others).items():
        for name in ("quick", "adapted"):
            pair = [name, f"{name}/blind"]
            contest = arena(
                pair,
                12_000 if outcome.startswith("end") else 4_000,
                design=design,
                seed=SEED,
                progress=False,
            )
            row = contest.standings.filter(bot=name).row(0, named=True)
            print(
                f"{outcome}: {name} wins {row['win']:.1%} ({row['low']:.1%}-{row['high']:.1%}) "
                f"against {name}/blind",
                flush=True,
            )


def overpowered() -> None:
    for title, design in (("with its ability", OVERPOWERED), ("without", Design())):
        run = simulate(20_000, "adapted", design=design, seed=SEED, progress=False)
        found = [one.text for one in report(run).findings() if one.key == "W12:strong"]
        print(f"W12 {title}: {found[0] if found else 'not flagged as strong'}", flush=True)


SECTIONS = {section.__name__: section for section in (kernel, speed, outcomes, overpowered)}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or SECTIONS:
        SECTIONS[chosen]()
