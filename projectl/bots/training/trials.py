"""Short matches during learning, which tell whether a change is really for the better."""

from math import fsum, sqrt
from typing import Any, NamedTuple

import numpy as np

from projectl.bots.config import BOT_CONFIG
from projectl.bots.driver import GAME, TASK, extras_if_needed, play_games
from projectl.bots.networks.learnt import Networks, weights_for
from projectl.bots.pool import prepared, scratch_for
from projectl.bots.training.trainer import Trainer
from projectl.kernel.chance import key_of
from projectl.kernel.state import new

SURE = 2.5  # standard errors
GAMES_AT_ONCE = 32  # between looks at `stop`


class Trial(NamedTuple):
    worth: Any  # what each game brought the entrant, in points
    steps: int  # that all the games took


def lead(gains: Any) -> float:
    """The mean gain in standard errors. Exact sums make it the same on any machine."""
    return fsum(gains) / (sqrt(fsum(gains * gains)) or 1)


def trial(
    trainer: Trainer, entrant: Networks, others: Networks, heat: int, games: int, win_worth: float
) -> Trial:
    """The entrant takes each seat in turn. Its rivals are the trainer's own, or else `others`."""
    setup, networks = trainer.setups[0], (entrant, trainer.rival_networks or others)
    rules, facts = prepared(setup)
    weights = weights_for.__wrapped__(networks, setup)  # used once, so not for the cache
    configs = np.array([trainer.config, trainer.rival], BOT_CONFIG)
    configs["networks"] = 0, 1
    task, schedule, numbers = new(TASK), np.zeros(games, GAME), np.arange(games)
    task.from_start = True
    task.seed_key = task.bot_key = key_of(("trial", trainer.seed, heat))
    chairs = numbers % setup.players
    schedule["number"] = schedule["deal"] = numbers
    schedule["lineup"] = 1
    schedule["lineup"][numbers, chairs] = 0
    steps, extras, done, work = np.empty(1 << 15, np.int32), extras_if_needed(configs), 0, 0
    with scratch_for(setup) as scratch:
        while done < games:
            trainer.heed_stop()
            part = schedule[done : done + GAMES_AT_ONCE]
            if played := play_games(scratch, rules, weights, configs, task, part, steps, extras):
                done, work = done + played, work + int(part["end"][played - 1])
            else:
                steps = np.empty(2 * len(steps), np.int32)
    own = schedule["scores"][numbers, chairs]
    rivals = (schedule["scores"].sum(axis=1) - own) / max(1, setup.players - 1)
    wins = schedule["wins"][numbers, chairs]
    return Trial((own - rivals) * facts["per_point"] + win_worth * wins, work)
