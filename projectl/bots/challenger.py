"""A challenger: a bot that learns to beat one particular bot at one design."""

import threading
from dataclasses import replace

from projectl.bots.player import Bot, OneBot, adapt
from projectl.bots.spec import Spec, learning_budget
from projectl.bots.training.adapting import design_key, usual_budget
from projectl.bots.training.scouting import follow_and_scout
from projectl.bots.training.trainer import Course, Trainer
from projectl.bots.training.trajectories import Seating
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.errors import ProjectLError
from projectl.model.setup import Setup

TIMES_THE_USUAL = 4


def challenger_games() -> int:
    """The games that a challenger learns from, unless it is told otherwise."""
    return TIMES_THE_USUAL * usual_budget()


def train_challenger(
    setup: Setup,
    rival: OneBot = "adapted",
    seed: int = 0,
    games: int | None = None,
    workers: int | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Bot:
    """A bot that has practised in one seat against `rival` in all the others.

    It starts from what the rival knows. An `adapted` rival that has yet to learn does so first,
    with the same seed. Once `stop` is set, this raises `LearningStopped`.
    """
    if setup.rules.solo:
        raise ProjectLError("A challenger needs a rival, and a solo game has none.")
    games = challenger_games() if games is None else learning_budget(str(games), "A challenge")
    rival = adapt(rival, setup, seed, workers, progress, stop)
    if not rival.compiled:
        raise ProjectLError(
            f"{rival.name} is Python code, which is too slow to practise against. "
            "Challenge a built-in or a saved bot."
        )
    known = rival._networks_for(setup)
    trainer = Trainer(
        known,
        [setup],
        ("challenge", seed),
        rival=rival._config,
        rival_networks=known,
        workers=workers,
        stop=stop,
    )
    with reporting(progress, "games of learning") as report:
        follow_and_scout(trainer, Course(games, Seating.CHALLENGE), report)
    # Its own value network has learnt who is the underdog, which suits no other use.
    networks = trainer.result().with_value_of(known)
    networks = replace(networks, design=design_key(setup), games=trainer.played)
    challenger = Bot("challenger", Spec("quick"), seed, networks)
    challenger.notes = {"against": rival.name, "games": trainer.played}
    return challenger
