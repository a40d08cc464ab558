"""A check that learning has not run away.

Where scores are far larger than the printed game's, the value network can start to swing, and the
policy then learns nonsense from it. Self-play alone never shows that, as all seats decay alike.
"""

from dataclasses import replace

from projectl.bots.training.trainer import Course, Trainer
from projectl.bots.training.trials import SURE, lead, trial
from projectl.jobs.progress import Progress

CHECKING_SHARE, MOST_CHECKED = 20, 400  # games of a course for each that checks it, and the most
SLOWER = 4


def follow_with_care(trainer: Trainer, course: Course, progress: Progress) -> None:
    """A learner that ends up clearly weaker starts again more slowly, or else stays as it was."""
    start, games = trainer.result(), min(course.games // CHECKING_SHARE, MOST_CHECKED)
    rates = ("policy_rate", "value_rate", "card_rate")
    slowly = replace(course, **{rate: getattr(course, rate) / SLOWER for rate in rates})
    for attempt in (course, slowly):
        trainer.follow(attempt, progress if attempt is course else None)
        before, after = (
            trial(trainer, entrant, start, -1, games, course.win_worth).worth
            for entrant in (start, trainer.result())
        )
        if lead(after - before) > -SURE:
            return
        trainer.go_back_to(start)
