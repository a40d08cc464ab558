"""How long a review takes, and how far its labels can be trusted.

python scripts/benchmarks/review.py [GAMES]
"""

import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median

import polars as pl

from projectl import Rules
from projectl.analysis import review
from projectl.analysis.stats.intervals import wilson

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.planted import TRUE_LOSS, labels_from, played_by, wasted_turns

PLANTED_PER_GAME = 6


def share(name: str, hits: int, tries: int, target: str) -> None:
    low, high = wilson(hits / max(tries, 1), tries)
    print(f"{name}: {hits} of {tries}, {hits / max(tries, 1):.1%} ({low:.1%}–{high:.1%}); {target}")


def main(games: int) -> None:
    presets = [Rules.preset(("classic", "revised")[seed % 2]) for seed in range(games)]
    review(played_by("quick", 0).at(3))  # loads the compiled code
    seconds, cpu, moves = [], time.process_time(), []
    for game in [played_by("search", seed, rules) for seed, rules in enumerate(presets)]:
        began = time.perf_counter()
        moves.append(review(game, workers=2).moves)
        seconds.append(time.perf_counter() - began)
    print(
        f"Two-player review on two threads: median {median(seconds):.1f} s, longest "
        f"{max(seconds):.1f} s, {(time.process_time() - cpu) / games:.1f} CPU s; target under 10 s"
    )
    labels = pl.concat(moves)["label"]
    share(
        "Moves of search called blunders", (labels == "blunder").sum(), len(labels), "target < 2%"
    )

    planted = list(islice(wasted_turns(), PLANTED_PER_GAME * games))
    found = sum("blunder" in labels_from(game, step) for game, step in planted)
    name = f"Wasted turns that cost {TRUE_LOSS:.0%} or more, called blunders"
    share(name, found, len(planted), "target ≥ 90%")

    again = []
    for seed, rules in enumerate(presets):
        game = played_by("quick/error=0.15", seed, rules)
        turns = [played.turn for played in game.history]
        for step in review(game).moves.filter(label="blunder")["step"]:
            start = turns.index(turns[step])
            again.append(labels_from(game, start, seed=1)[step - start])
    held = sum(label in ("mistake", "blunder") for label in again)
    share(
        "Blunders that are at least mistakes under another seed", held, len(again), "target ≥ 90%"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8)
