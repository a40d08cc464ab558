import numpy as np

from projectl import Rules, bot
from projectl.bots.batch import play_compiled, schedule_of
from projectl.kernel.steps import Step
from projectl.model.setup import set_up

SEED = 1
UNFAMILIAR = {"house_rules": "each turn if unfinished card = 0: +4 points"}  # to `quick`


class Match:
    """The first bot in each seat in turn, against the last in all the others."""

    def __init__(
        self, names, games, players=None, preset="classic", deck=None, setup=None, **switches
    ):
        self.setup = setup or set_up(players, Rules.preset(preset, **switches), deck)
        seats, numbers = self.setup.players, np.arange(games)
        self.lineups = np.minimum((np.arange(seats) + numbers[:, None]) % seats, len(names) - 1)
        self.schedule = schedule_of(numbers, numbers // seats, self.lineups)
        parts = play_compiled(self.setup, list(map(bot, names)), self.schedule, SEED, SEED)
        self.games = [game for steps, ends in parts for game in np.split(steps, ends[:-1])]

    @property
    def win(self):
        return self.schedule["wins"][:, : self.setup.players][self.lineups == 0].mean()

    def per_game(self, kind: Step):
        return np.mean([np.sum(game & 31 == kind) for game in self.games])
