"""Play batches of `quick` on request, and time them. It runs in this tree and in the release."""

import pickle
import sys
import time

import numpy as np

from projectl import Deck, Rules, bot
from projectl.bots.batch import play_compiled, schedule_of
from projectl.model.setup import set_up

WARM_UP = 3000  # games, which build most of the recipe lists


def main() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    players, switches, deck = pickle.load(requests)
    known = {switch: switches[switch] for switch in Rules.model_fields}
    setup = set_up(players, Rules(**known), Deck.from_dict(deck))

    def seconds_for(first: int, games: int) -> float:
        numbers, began = np.arange(first, first + games), time.process_time()
        schedule = schedule_of(numbers, numbers, np.zeros(players, int))
        for _ in play_compiled(setup, [bot("quick")], schedule, 1, 1):
            pass
        return time.process_time() - began

    seconds_for(0, played := WARM_UP)
    while (games := pickle.load(requests)) is not None:
        pickle.dump(seconds_for(played, games), replies)
        replies.flush()
        played += games


if __name__ == "__main__":
    main()
