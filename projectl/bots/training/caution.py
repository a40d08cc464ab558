"""A check that learning has done good. Self-play never shows harm, as all seats decay alike.

Where there was little to learn, the noise of learning can outweigh it. And where scores are far
larger than the printed game's, the value network can start to swing, and teach the policy nonsense.
"""

from dataclasses import replace
from math import fsum
from typing import Any

from projectl.bots.networks.learnt import Networks
from projectl.bots.training.trainer import Course, Trainer
from projectl.bots.training.trials import lead, trial
from projectl.jobs.progress import Progress

CHECKING_SHARE, FEWEST_CHECKED = 8, 50  # games learnt from for each that checks them
DOUBTFUL = -1.0  # standard errors
RUINOUS = -2.0  # points a game
SLOWER = 4


def follow_with_care(trainer: Trainer, course: Course, progress: Progress) -> None:
    """A learner that ends up weaker stays as it was. If far weaker, it first tries more slowly."""
    start = trainer.result()
    rates = ("policy_rate", "value_rate", "card_rate")
    slowly = replace(course, **{rate: getattr(course, rate) / SLOWER for rate in rates})
    for attempt in (course, slowly):
        played = trainer.played
        trainer.follow(attempt, progress if attempt is course else None)
        if course.games < CHECKING_SHARE * FEWEST_CHECKED:
            return
        games = max((trainer.played - played) // CHECKING_SHARE, FEWEST_CHECKED)
        gains = _gains_over(start, trainer, games, course.win_worth)
        if lead(gains) > DOUBTFUL:
            return
        trainer.go_back_to(start)
        if fsum(gains) / games > RUINOUS:
            return


def _gains_over(start: Networks, trainer: Trainer, games: int, win_worth: float) -> Any:
    def worth(entrant: Networks) -> Any:
        return trial(trainer, entrant, start, -1, games, win_worth).worth

    with trainer.threads() as spread:
        before, after = spread(worth, (start, trainer.result()))
    return after - before
