"""Whether verdicts with learning are honest, and how long they take.

    python scripts/benchmarks/verdicts.py time            # from an edit to the full verdict
    python scripts/benchmarks/verdicts.py self [REPEATS]  # a design against itself
    python scripts/benchmarks/verdicts.py tune            # fair seats at 2 to 5 players
    python scripts/benchmarks/verdicts.py price           # a planted card and a planted pair

`time` first has the baseline's bots learnt, and picks a new seed so that nothing else is cached.
"""

import os
import secrets
import sys
import time

from projectl import Design, price, simulate
from projectl.analysis import Targets, card_pairs, compare, report, tune
from projectl.analysis.experiments.compare import TRAININGS
from projectl.analysis.stats.intervals import wilson
from projectl.bots import adapt
from projectl.model.setup import set_up

CLASSIC = Design.preset()


class Clock:
    def __init__(self):
        self.wall, self.cpu = time.perf_counter(), time.process_time()

    def __str__(self):
        wall, cpu = time.perf_counter() - self.wall, time.process_time() - self.cpu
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


def against_itself(repeats="100"):
    """Every repeat has deals and trainings of its own."""
    alarms, repeats = 0, int(repeats)
    for repeat in range(1, repeats + 1):
        result = compare(CLASSIC, CLASSIC, seed=10 * repeat, casual=False, progress=False)
        alarms += result.metrics["changed"].any()
        outside = result.metrics.select((result.metrics["low"] > 0) | (result.metrics["high"] < 0))
        low, high = wilson(alarms / repeat, repeat)
        print(
            f"{alarms} of {repeat} reported a change ({low:.0%} to {high:.0%}); this time "
            f"{outside.sum().item()} of {len(outside)} intervals missed zero"
        )


def fair_seats():
    clock = Clock()
    print(tune(Design.preset("revised"), Targets(fair_within=2), players=range(2, 6)))
    print(f"\nTuned in {clock}")


def planted():
    for card, extra in (("W9", 3), ("B13", 3)):
        raised = CLASSIC.changed({f"{card}.points": CLASSIC.deck[card].points + extra})
        for seed, design in enumerate((CLASSIC, raised)):
            clock, prices = Clock(), price(design, card, seed=100 * seed, progress=False)
            print(f"{prices.headline} Found in {clock}")
        fair = CLASSIC.changed({f"{card}.points": round(prices.cards["fair"][0])})
        cards = report(simulate(20_000, "adapted", deck=fair.deck, seed=7, progress=False)).cards()
        print(f"At that price, rounded: {cards.filter(card=card)['verdict'][0] or 'not flagged'}")
    pair = {
        "W9.ability": "on complete: gain 4O, gain 4O",
        "B13.ability": "at scoring: +2 points per 4O",
    }
    for label, design in (("W9 and B13 planted", CLASSIC.changed(pair)), ("None planted", CLASSIC)):
        run = simulate(75_000, deck=design.deck, tables=["games", "puzzles"], progress=False)
        print(label, card_pairs(run).filter("flagged")["card", "other", "points"].rows())


if __name__ == "__main__":
    os.environ["PROJECTL_JOURNAL"] = "off"
    parts = {"time": edit_to_verdict, "self": against_itself, "tune": fair_seats, "price": planted}
    if not sys.argv[1:] or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]](*sys.argv[2:])
