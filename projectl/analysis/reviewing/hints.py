"""The judge that suits a design, and its advice on a game under way."""

import threading
from typing import NamedTuple

from projectl.analysis.reviewing.judging import Judge
from projectl.analysis.reviewing.plans import Plan
from projectl.analysis.reviewing.sentences import in_words
from projectl.bots.player import Bot, OneBot, adapt, bot
from projectl.bots.training.trainer import LearningStopped
from projectl.game.game import Game
from projectl.jobs.progress import Progress
from projectl.model.errors import ProjectLError
from projectl.model.setup import Setup


class Hint(NamedTuple):
    moves: Plan
    sentence: str


def suited(setup: Setup, name: str = "quick") -> Bot:
    """`quick` or `search` with the judge's networks: on a changed design, those of `adapted`."""
    return bot(name if bot(name).has_learnt(setup) else f"{name}/adapted", 0)


def judge_for(
    setup: Setup,
    name: OneBot | None = None,
    *,
    workers: int | None = None,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> Bot | None:
    """The bot whose networks judge a design: by default one that has learnt it. None if stopped."""
    judge = bot(name, 0) if name else suited(setup)
    if not judge.compiled:
        raise ProjectLError(f"{judge.name} has no networks to judge with. Name a built-in bot.")
    try:
        return adapt(judge, setup, 0, workers, progress or False, stop)
    except LearningStopped:
        return None


def hint(
    game: Game, progress: Progress | None = None, stop: threading.Event | None = None
) -> Hint | None:
    """What a review would call the best way on."""
    if not (networks := judge_for(game.setup, progress=progress, stop=stop)):
        return None
    plan, chances = Judge(networks, effort=4).best(game)
    words = in_words(plan)
    return Hint(plan, f"{words[:1].upper()}{words[1:]}: about {chances[game.seat]:.0%} to win.")
