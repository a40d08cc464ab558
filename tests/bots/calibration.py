"""Setting the value network's win chances against what happened."""

from typing import NamedTuple

import numpy as np

from projectl import bot
from projectl.bots.networks.value import estimate
from projectl.bots.pool import scratch_for
from projectl.kernel.chance import key_of
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import Stage
from tests.bots.matches import SEED


class Forecasts(NamedTuple):
    """A row for the start of each turn, and a column for each seat, the mover's first."""

    chances: np.ndarray
    results: np.ndarray
    changes: np.ndarray  # in the mover's chance, by the start of the next turn or the game's end

    def tenths(self, seats):
        """For each tenth of predicted win chance: its mean, the share really won, and the count."""
        chances, results = self.chances[:, seats].ravel(), self.results[:, seats].ravel()
        tenths = np.minimum(9, (chances * 10).astype(int))
        return [
            (chances[tenths == n].mean(), results[tenths == n].mean(), int((tenths == n).sum()))
            for n in np.unique(tenths)
        ]

    def largest_gap(self, seats):
        return max(abs(predicted - won) for predicted, won, _ in self.tenths(seats))


@compiled
def _follow(scratch, rules, weights, key, deal, steps, movers, chances):
    table, turns = scratch.trial, 0
    shuffle(table, rules, key, deal)
    lay_out(table, rules)
    for step in steps:
        if table.turns_played >= turns and table.stage == Stage.ACTING:
            estimate(scratch, table, rules, weights)
            movers[turns] = table.seat
            for seat in range(rules.players):
                chances[turns, seat] = scratch.wins[seat]
            turns += 1
        advance(table, rules, step)
    return turns


def forecasts(match, judge="quick"):
    setup, found = match.setup, []
    players, judging = setup.players, (compile_rules(setup), bot(judge)._weights(setup))
    with scratch_for(setup) as scratch:
        for steps, entry in zip(match.games, match.schedule, strict=True):
            movers, chances = np.zeros(len(steps), int), np.zeros((len(steps), players))
            turns = _follow(scratch, *judging, key_of(SEED), entry["deal"], steps, movers, chances)
            chances[turns] = entry["wins"][:players]
            rows = np.arange(turns)[:, None]
            seats = (movers[:turns, None] + np.arange(players)) % players
            changes = (chances[rows + 1, seats] - chances[rows, seats])[:, 0]
            found.append((chances[rows, seats], chances[turns][seats], changes))
    return Forecasts(*map(np.concatenate, zip(*found, strict=True)))
