"""Time the kernel alone on recorded games. `abilities` runs this in both installations.

It reads the games' steps and ends as a pickle, and answers each further one with the CPU seconds
that replaying them took, and their scores.
"""

import pickle
import sys
import time

import numba
import numpy as np

from projectl import Game
from projectl.kernel.chance import key_of
from projectl.kernel.play import advance
from projectl.kernel.scoring import score
from projectl.kernel.start import lay_out, shuffle

try:
    from projectl.kernel.compiled_rules import compile_rules
except ImportError:  # the first release
    from projectl.kernel.design import design_of as compile_rules


@numba.njit
def replay(table, rules, seed_key, steps, ends, scores):
    first = 0
    for deal, end in enumerate(ends):
        shuffle(table, rules, seed_key, deal)
        lay_out(table, rules)
        for step in steps[first:end]:
            advance(table, rules, step)
        first = end
        for seat in range(rules.players):
            scores[deal, seat] = score(table, rules, seat)


if __name__ == "__main__":
    seed, steps, ends = pickle.load(sys.stdin.buffer)
    game, scores = Game(2), np.zeros((len(ends), 2))
    while pickle.load(sys.stdin.buffer):
        began = time.process_time()
        replay(game._table, compile_rules(game.setup), key_of(seed), steps, ends, scores)
        pickle.dump((time.process_time() - began, scores), sys.stdout.buffer)
        sys.stdout.buffer.flush()
