"""Finding game plans that pay only when they are seen through, such as digging for one card.

Learning move by move never gets there, as each step alone is a loss. So whole plans are raced on
the same deals, and the bot keeps one that clearly beats its usual play.
"""

from dataclasses import replace
from itertools import chain
from math import ceil, fsum, sqrt
from typing import Any

import numpy as np

from projectl.bots.config import BOT_CONFIG
from projectl.bots.driver import GAME, TASK, extras_if_needed, play_games
from projectl.bots.game_plans import GamePlan
from projectl.bots.networks.learnt import weights_for
from projectl.bots.pool import prepared, scratch_for
from projectl.bots.training.trainer import Course, Trainer
from projectl.jobs.progress import Progress
from projectl.kernel.chance import key_of
from projectl.kernel.state import new
from projectl.model.setup import Setup

SCOUTING_SHARE = 5  # of a course, one part in this many
STEPS_PER_GAME = 240  # of trials, that cost as much as a game of learning
HEATS, SURVIVORS = 3, 1 / 4
FIRST_GAMES = 40  # for each plan; with fewer, a heat is a lottery
TELLING = 0.25  # a plan that changes a smaller share of games is no plan
SURE = 2.5  # standard errors
GAMES_AT_ONCE = 32  # between looks at `stop`

HABITS = [
    *(
        GamePlan("keen", action, *rounds)
        for rounds in [(1, 1), (1, 3), (4, 6)]
        for action in ("gain", "exchange", "white", "black")
    ),
    *(
        GamePlan("shun", action, 1, last)
        for last in (4, 8)
        for action in ("white", "black", "place", "master")
    ),
]
DIGGING_STARTS = {"white": (4, 1, 5), "black": (6, 3, 7)}  # rounds, the usual one first
DIGGING_ROUNDS = 4
MOST_PRIZES = 3  # that are dug for from every start, and before any habit is tried


def follow_and_scout(trainer: Trainer, course: Course, progress: Progress) -> None:
    """Follow most of a course, and spend the rest of its games on looking for a plan."""
    kept = course.games // SCOUTING_SHARE
    taught = course.games - kept
    trainer.follow(replace(course, games=taught), lambda done, _: progress(done, course.games))
    _scout(trainer, kept, course.win_worth, lambda done, _: progress(taught + done, course.games))
    progress(course.games, course.games)


def plans_for(setup: Setup, blind: bool) -> list[GamePlan]:
    """The likeliest first, since a small budget tries only some."""
    facts = prepared(setup)[1]
    surplus = facts["prizes"]["surplus"][int(setup.has_abilities and not blind)]
    cards = sorted(
        (-surplus[number], -card.points / card.mask.bit_count(), card.design_id, card.deck)
        for number, card in enumerate(setup.cards if setup.rules.recycle else ())
        if facts["first_copy"][number] == number
    )
    digs = [
        [GamePlan("dig", card, start, start + DIGGING_ROUNDS - 1) for start in DIGGING_STARTS[deck]]
        for *_, card, deck in cards
    ]
    prizes = sum(less < 0 for less, *_ in cards[:MOST_PRIZES])
    return [*chain(*digs[:prizes]), *HABITS, *(starts[0] for starts in digs[prizes:])]


def _scout(trainer: Trainer, budget: int, win_worth: float, progress: Progress) -> None:
    if budget < HEATS * FIRST_GAMES:
        return
    usual = trainer.plan
    pilot = _trial(trainer, usual, HEATS, 8, win_worth)
    games = budget * STEPS_PER_GAME * len(pilot[0]) // pilot[1] // HEATS
    plans = plans_for(trainer.setups[0], bool(trainer.config.blind))[: games // FIRST_GAMES]
    gains = np.empty((len(plans), 0))
    for heat in range(HEATS):
        if not plans:
            return
        each = games // (len(plans) + 1)
        with trainer.threads() as spread:
            tried = [usual, *plans]
            trials = spread(lambda plan: _trial(trainer, plan, heat, each, win_worth)[0], tried)  # noqa: B023
            plain, *results = trials
        trainer.played += each * len(tried)
        gains = np.hstack([gains, np.array(results) - plain])
        leads = [_lead(row) for row in gains]
        best_first = [n for n in np.argsort(leads, kind="stable")[::-1] if leads[n] > -np.inf]
        kept = best_first[: ceil(len(plans) * SURVIVORS)]
        plans, gains = [plans[n] for n in kept], gains[kept]
        progress(budget * (heat + 1) // HEATS, budget)
    if plans and _lead(gains[0]) > SURE:
        trainer.plan = plans[0]


def _lead(gains: Any) -> float:
    """The mean gain in standard errors. Exact sums make it the same on any machine."""
    if np.count_nonzero(gains) <= TELLING * len(gains):
        return -np.inf
    return fsum(gains) / sqrt(fsum(gains * gains))


def _trial(
    trainer: Trainer, plan: GamePlan | None, heat: int, games: int, win_worth: float
) -> tuple[Any, int]:
    """What each game brings the seat that has the plan, in points; and the steps that all took."""
    setup, learner = trainer.setups[0], trainer.result()
    rules, facts = prepared(setup)
    networks = replace(learner, plan=plan), trainer.rival_networks or learner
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
    return (own - rivals) * facts["per_point"] + win_worth * schedule["wins"][numbers, chairs], work
