"""Refit the first release's `quick` to one design, run by that release's own Python.

It uses the release's `scripts/fitting` as it is: see `released.py`.
"""

import pickle
import random
import sys
import time

import numpy as np
from projectl.bots.mind import new_mind
from projectl.bots.minds import mind_for
from projectl.kernel.design import design_of
from scripts.fitting.learning import Adam, policy_gradients, value_gradients
from scripts.fitting.self_play import new_diary, play

from projectl import Deck, Rules
from projectl.kernel.state import TABLE, new
from projectl.model.setup import set_up

UPDATES, PARTS, DECISIONS_PER_PART, RATE, ENTROPY = 300, 4, 1200, 0.003, 0.04


def main() -> None:
    out, players, switches, deck = pickle.load(sys.stdin.buffer)
    known = {switch: switches[switch] for switch in Rules.model_fields}
    setup = set_up(players, Rules(**known), Deck.from_dict(deck))
    design, rng = design_of(setup), random.Random(0)
    mind, table, diary = new_mind(), new(TABLE), new_diary()
    with mind_for(setup) as usual:
        mind.per_point, stored = usual.per_point, np.array([usual.weights])
    weights = {name: stored[name][0].copy() for name in stored.dtype.names}
    adam, began = Adam(weights), 0.0
    for update in range(1, UPDATES + 1):
        for name, array in weights.items():
            mind.weights[name] = stored[name][0] = array
        gradients = {name: np.zeros_like(array) for name, array in weights.items()}
        for _ in range(PARTS):
            lesson = rng.getrandbits(31), DECISIONS_PER_PART, 1.0, 0.0, 0.0, 0.0
            rows, noted, _ = play(mind, table, design, diary, *lesson)
            began = began or time.process_time()  # compiling is not learning
            advantages, _ = value_gradients(weights, diary, rows, players, gradients)
            advantages += ENTROPY * (diary.surprise[:rows] - diary.surprise[:rows].mean())
            policy_gradients(weights, diary, noted, advantages, gradients)
        rate = RATE * min(1, update / 30, 1.3 * (1.005 - update / UPDATES))
        adam.update(gradients, rate, rate / 2)
    np.save(out, stored)
    print(f"  (the release's refit took {time.process_time() - began:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
