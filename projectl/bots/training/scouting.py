"""Finding game plans that pay only when they are seen through, such as digging for one card.

Learning move by move never gets there, as each step alone is a loss. So whole plans are raced on
the same deals, and the bot keeps one that clearly beats its usual play.
"""

from dataclasses import replace
from functools import partial
from itertools import chain
from math import ceil
from typing import Any

import numpy as np

from projectl.bots.game_plans import GamePlan
from projectl.bots.pool import prepared
from projectl.bots.training.caution import follow_with_care
from projectl.bots.training.trainer import Course, Trainer
from projectl.bots.training.trials import SURE, lead, trial
from projectl.jobs.progress import Progress
from projectl.model.setup import Setup

SCOUTING_SHARE = 5  # of a course, one part in this many
STEPS_PER_GAME = 240  # of trials, that cost as much as a game of learning
HEATS, SURVIVORS = 3, 1 / 4
FIRST_GAMES = 40  # for each plan; with fewer, a heat is a lottery
TELLING = 0.25  # a plan that changes a smaller share of games is no plan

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
    practice = replace(course, games=taught)
    follow_with_care(trainer, practice, lambda done, _: progress(done, course.games))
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
    usual = trainer.result()

    def worth(heat: int, games: int, plan: GamePlan | None) -> Any:
        return trial(trainer, replace(usual, plan=plan), usual, heat, games, win_worth).worth

    pilot = trial(trainer, usual, usual, HEATS, 8, win_worth)
    games = budget * STEPS_PER_GAME * len(pilot.worth) // pilot.steps // HEATS
    plans = plans_for(trainer.setups[0], bool(trainer.config.blind))[: games // FIRST_GAMES]
    gains = np.empty((len(plans), 0))
    for heat in range(HEATS):
        if not plans:
            return
        each = games // (len(plans) + 1)
        with trainer.threads() as spread:
            tried = [usual.plan, *plans]
            plain, *results = spread(partial(worth, heat, each), tried)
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
    return lead(gains) if np.count_nonzero(gains) > TELLING * len(gains) else -np.inf
