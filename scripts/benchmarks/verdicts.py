"""Whether verdicts with learning are honest, and how long they take.

    python scripts/benchmarks/verdicts.py time             # from an edit to the full verdict
    python scripts/benchmarks/verdicts.py self [TRAININGS] # a design against itself
    python scripts/benchmarks/verdicts.py tune [SEED]      # fair seats at 2 to 5 players
    python scripts/benchmarks/verdicts.py price [CARD]     # a card with planted points
    python scripts/benchmarks/verdicts.py pair             # a planted pair

Trainings are cached by their seed, so what is timed takes a new seed unless it is given one.
"""

import os
import secrets
import subprocess
import sys
import tempfile
import time

import numpy as np

from projectl import Design, price, simulate
from projectl.analysis import card_pairs, compare, report
from projectl.analysis.experiments.compare import TRAININGS
from projectl.analysis.experiments.pairing import GAMES
from projectl.analysis.experiments.sides import Side
from projectl.analysis.measures.measure import tables_for
from projectl.analysis.stats.differences import DealSums, judge_once, over_trainings
from projectl.analysis.topics.catalogue import measures_for
from projectl.analysis.topics.topic import Scope
from projectl.bots import adapt
from projectl.model.setup import set_up

CLASSIC = Design.preset()
DRAWS = 400
PLANTED_POINTS = 3


class Clock:
    """Its CPU time includes that of the processes which have ended."""

    def __init__(self):
        self.wall, self.cpu = time.perf_counter(), sum(os.times()[:4])

    def __str__(self):
        wall, cpu = time.perf_counter() - self.wall, sum(os.times()[:4]) - self.cpu
        return f"{wall:.1f} s ({cpu:.1f} s CPU)"


def edit_to_verdict():
    seed = secrets.randbelow(10**6)
    for training in range(TRAININGS):
        adapt("adapted", set_up(2), seed + training, progress=False)
    clock = Clock()

    def note(so_far):
        print(f"{'Provisional' if so_far.provisional else 'Adapted'} answer after {clock}")

    edited = CLASSIC.changed({"W9.points": 3})
    result = compare(CLASSIC, edited, seed=seed, on_update=note, progress=False)
    print(f"Full verdict, with casual players, after {clock}\n\n{result}")


def against_itself(trainings="16"):
    """Compare's test, on two sides that are drawn again and again from one pool of trainings.

    Hundreds of whole comparisons would take hours, nearly all of it learning.
    """
    measures = measures_for(Scope([2], [CLASSIC.rules]))
    pool = []
    for seed in range(int(trainings)):
        run = simulate(GAMES, "adapted", bot_seed=seed, tables=tables_for(measures), progress=False)
        side = Side.stored(run, range(GAMES))
        while not side.done:
            side.pull(measures)
        pool.append(side.take(GAMES, len(measures)).astype(np.float32))
    wins = [deals[:, 0, 0].mean() for deals in pool]
    print(f"{measures[0].label}, by training: {' '.join(f'{win:.1%}' for win in sorted(wins))}")
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(DRAWS):
        sides = rng.permutation(len(pool))[: 2 * TRAININGS].reshape(TRAININGS, 2)
        shares = np.array_split(rng.permutation(GAMES), TRAININGS)
        whole, each = DealSums(len(measures), paired=True), []
        for (a, b), deals in zip(sides, shares, strict=True):
            sums = DealSums(len(measures), paired=True)
            sums.add(pool[a][deals].astype(float), pool[b][deals].astype(float))
            whole.include(sums)
            each.append(sums.differences())
        by_deals = whole.differences()
        carried = list(map(over_trainings, by_deals, zip(*each, strict=True)))
        outcomes.append([_alarms(found, measures) for found in (carried, by_deals)])
    for title, (changed, beyond_chance, missed) in zip(
        ("With the spread between trainings", "Without it"), np.mean(outcomes, 0), strict=True
    ):
        print(
            f"{title}: {changed:.1%} of {DRAWS} comparisons report a change, {beyond_chance:.1%} "
            f"would if any size mattered, and {missed:.1%} of the intervals miss zero"
        )


def _alarms(differences, measures):
    usual = judge_once(differences, [measure.matters for measure in measures])
    any_size = judge_once(differences, [0] * len(measures))
    changed = [any(one.status == "changed" for one in judged) for judged in (usual, any_size)]
    return *changed, np.mean([one.low > 0 or one.high < 0 for one in usual])


def fair_seats(seed=""):
    command = "projectl tune --rules revised --fair 2 --players 2..5"
    command += f" --seed {seed or secrets.randbelow(10**6)}"
    print(command, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        clock = Clock()
        subprocess.run([sys.executable, "-m", *command.split(), "--journal", folder], check=True)
    print(f"\nTuned in {clock}")


def planted_points(card="B13"):
    raised = CLASSIC.changed({f"{card}.points": CLASSIC.deck[card].points + PLANTED_POINTS})
    for seed, design in enumerate((CLASSIC, raised)):
        clock, prices = Clock(), price(design, card, seed=100 * seed, progress=False)
        print(f"{prices.headline} Found in {clock}")
    fair = CLASSIC.changed({f"{card}.points": prices.cards["whole"][0]})
    cards = report(simulate(20_000, "adapted", deck=fair.deck, seed=7, progress=False)).cards()
    row = cards.filter(card=card).row(0, named=True)
    print(f"At its whole points: effect {row['effect']:+.1%}, {row['verdict'] or 'not flagged'}")


def planted_pair():
    pair = {
        "W9.ability": "on complete: gain 4O, gain 4O",
        "B13.ability": "at scoring: +2 points per 4O",
    }
    for label, design in (("W9 and B13 planted", CLASSIC.changed(pair)), ("None planted", CLASSIC)):
        tables = ["games", "puzzles"]
        pairs = card_pairs(simulate(75_000, "adapted", deck=design.deck, tables=tables))
        found = pairs.filter("flagged")["card", "other", "points"].rows()
        print(f"{label}: {len(found)} of {len(pairs)} pairs are named. {found}")


if __name__ == "__main__":
    os.environ["PROJECTL_JOURNAL"] = "off"
    parts = {
        "time": edit_to_verdict,
        "self": against_itself,
        "tune": fair_seats,
        "price": planted_points,
        "pair": planted_pair,
    }
    if not sys.argv[1:] or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]](*sys.argv[2:])
