"""One side of a match, run by the first release's own Python: see `released.py`.

It keeps its own table for each game, so the two sides share nothing but the steps played.
"""

import pickle
import sys
import time

import numpy as np
from projectl.bots.minds import mind_for
from projectl.kernel.design import design_of

from projectl import Deck, Rules, bot
from projectl.bots.driver import choose_steps
from projectl.kernel.chance import key_of, mix
from projectl.kernel.play import advance
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import TABLE, Stage, new
from projectl.model.setup import set_up


def main() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    name, weights, players, switches, deck, seed, deals, seats = pickle.load(requests)
    known = {switch: switches[switch] for switch in Rules.model_fields}
    setup = set_up(players, Rules(**known), Deck.from_dict(deck))
    design, character, tables = design_of(setup), bot(name)._character, []
    for deal in deals:
        tables.append(new(TABLE))
        shuffle(tables[-1], design, key_of(seed), deal)
        lay_out(tables[-1], design)
    with mind_for(setup) as mind:
        if weights:
            mind.weights = np.load(weights)[0]
        choose_steps(mind, tables[0], design, character, 0)  # loading is not thinking
        key, chosen = key_of(seed), mind.steps
        while (news := pickle.load(requests)) is not None:
            answers, thought = {}, 0.0
            for game, steps in news.items():
                table, answers[game] = tables[game], []
                for step in steps:
                    advance(table, design, step)
                while table["stage"] != Stage.OVER and table["seat"] in seats[game]:
                    key, began = mix(key, 1), time.process_time()
                    choose_steps(mind, table, design, character, key)
                    thought += time.process_time() - began
                    for step in chosen[: mind["n_steps"]].tolist():
                        advance(table, design, step)
                        answers[game].append(step)
            pickle.dump((answers, thought), replies)
            replies.flush()


if __name__ == "__main__":
    main()
