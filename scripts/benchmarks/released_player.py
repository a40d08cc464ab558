"""One side of a match, run by the first release's own Python: see `released.py`.

It keeps its own table for each game, so the two sides share nothing but the steps played.
"""

import pickle
import sys
import time

import numpy as np
from numba import njit
from projectl.bots.minds import mind_for
from projectl.kernel.design import design_of

from projectl import Deck, Rules, bot
from projectl.bots.driver import choose_steps
from projectl.kernel.chance import key_of, mix
from projectl.kernel.play import advance
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import TABLE, Stage
from projectl.model.setup import set_up

END, MOST_STEPS = -1, 2000


@njit(cache=True)
def take_turns(mind, design, character, tables, chairs, in_chair, heard, key, said):
    """As in `released.py`, for the chair or for all other seats."""
    read = written = 0
    for game in range(len(tables)):
        table = tables[game]
        while heard[read] != END:
            advance(table, design, heard[read])
            read += 1
        while table.stage != Stage.OVER and (table.seat == chairs[game]) == in_chair:
            choose_steps(mind, table, design, character, mix(key, written))
            for step in mind.steps[: mind.n_steps]:
                advance(table, design, step)
                said[written], written = step, written + 1
        said[written], read, written = END, read + 1, written + 1
    return written


def main() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    name, weights, players, switches, deck, seed, deals, chairs, in_chair = pickle.load(requests)
    known = {switch: switches[switch] for switch in Rules.model_fields}
    setup = set_up(players, Rules(**known), Deck.from_dict(deck))
    design, tables, said = (
        design_of(setup),
        np.zeros(len(deals), TABLE),
        np.empty(len(deals) * MOST_STEPS, np.int32),
    )
    for table, deal in zip(tables, deals.tolist(), strict=True):
        shuffle(table, design, key_of(seed), deal)
        lay_out(table, design)
    with mind_for(setup) as mind:
        if weights:
            mind.weights = np.load(weights)[0]
        thinker, key = (mind, design, bot(name)._character), 1 + in_chair
        take_turns(*thinker, tables[:0], chairs, in_chair, said, key, said)  # loads the code
        while (heard := pickle.load(requests)) is not None:
            key, began = mix(key, 1), time.process_time()
            count = take_turns(*thinker, tables, chairs, in_chair, heard, key, said)
            pickle.dump((said[:count], time.process_time() - began), replies)
            replies.flush()


if __name__ == "__main__":
    main()
