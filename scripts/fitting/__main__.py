"""Fit one set of weights by self-play, and store it. docs/bots.md lists the commands to run."""

import argparse
import random
import time
from pathlib import Path

import numpy as np

from projectl.bots.scratch import WEIGHTS, new_scratch
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.state import NONE, STATE, new
from scripts.fitting.learning import Adam, policy_gradients, random_weights, value_gradients
from scripts.fitting.self_play import new_trajectories, play
from scripts.fitting.setups import draw_setup, random_deck

SETUPS_PER_UPDATE, DECISIONS_PER_SETUP = 8, 1200
UPDATES_PER_REPORT = 100


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the weights file to write")
    parser.add_argument("--start", type=Path, help="weights to go on from; default: random")
    parser.add_argument("--solo", action="store_true", help="fit the weights for Solo")
    parser.add_argument("--from-table", action="store_true", help="start Solo from table weights")
    parser.add_argument("--values-only", action="store_true", help="keep quick's moves as they are")
    parser.add_argument("--updates", type=int, default=3000)
    parser.add_argument("--rate", type=float, default=0.004, help="falls steadily to nothing")
    parser.add_argument("--entropy", type=float, default=0.03, help="reward for variety")
    parser.add_argument("--coaching", type=float, default=0, help="for full Masters; ends halfway")
    parser.add_argument("--per-cell", type=float, default=0)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    options = arguments()
    rng, which = random.Random(options.seed), int(options.solo)
    stored = np.load(options.start) if options.start else np.zeros(2, WEIGHTS)
    weights = random_weights(np.random.default_rng(options.seed))
    if options.start:
        weights = {
            name: stored[name][0 if options.from_table else which].copy() for name in weights
        }
    decks = [random_deck(rng) for _ in range(6)]
    designs = [compile_rules(draw_setup(rng, options.solo, decks)) for _ in range(400)]
    scratch, table, trajectories, adam = (
        new_scratch(),
        new(STATE),
        new_trajectories(),
        Adam(weights),
    )
    scratch.per_point = 1
    temperature, exploration = (0.1, 0.2) if options.values_only else (1.0, 0.0)
    seen, began = [], time.process_time()
    for update in range(1, options.updates + 1):
        for name, array in weights.items():
            scratch.weights[name] = stored[name][which] = array
        gradients = {name: np.zeros_like(array) for name, array in weights.items()}
        coaching = options.coaching * max(0.0, 1 - 2 * update / options.updates)
        for rules in rng.sample(designs, SETUPS_PER_UPDATE):
            seed, players = rng.getrandbits(31), int(rules.players)
            rows, noted, cut_short = play(
                scratch,
                table,
                rules,
                trajectories,
                seed,
                DECISIONS_PER_SETUP,
                temperature,
                exploration,
                coaching,
                coaching * options.per_cell,
            )
            advantages, error = value_gradients(weights, trajectories, rows, players, gradients)
            ended, surprise = trajectories.mover[:rows] == NONE, trajectories.surprise[:rows]
            if not options.values_only:
                advantages += options.entropy * (surprise - surprise.mean())
                policy_gradients(weights, trajectories, noted, advantages, gradients)
            games, scores = ended.sum(), trajectories.points[:rows][ended, :players]
            won = trajectories.wins[:rows][ended, 0].mean()
            seen.append((games, cut_short / games, scores.mean(), won, surprise.mean(), error))
        rate = options.rate * min(1, update / 30, 1.3 * (1.005 - update / options.updates))
        adam.update(gradients, rate, rate / 2)
        if update % UPDATES_PER_REPORT == 0 or update == options.updates:
            _, cut, points, won, entropy, error = np.mean(seen[-800:], axis=0)
            print(
                f"{update:5} updates {sum(row[0] for row in seen):8} games "
                f"{time.process_time() - began:4.0f} s  cut short {cut:.3f}  score {points:.2f}  "
                f"seat 0 wins {won:.3f}  entropy {entropy:.2f}  value error {error:.2f}",
                flush=True,
            )
            np.save(options.out, stored)


if __name__ == "__main__":
    main()
