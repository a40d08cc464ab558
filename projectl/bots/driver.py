"""Compiled entry points: one action by any bot, and whole games."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from projectl.bots.casual.choosing import choose_casually
from projectl.bots.config import BotConfig, Method
from projectl.bots.quick import BEST, NEAR_TIE, SECOND_BEST, add_step, choose_quickly
from projectl.bots.random_bot import random_step
from projectl.bots.rng import happens
from projectl.bots.scratch import INT, MAX_ACTION_STEPS, Scratch, Weights
from projectl.bots.search.race import choose_by_search
from projectl.bots.simd import copy_table
from projectl.kernel.chance import mix
from projectl.kernel.hidden import deal_unknown
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.scoring import score, win_share
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import MAX_SEATS, STATE, CompiledRules, Stage, State, record

SLIP_NOISE = 1.5

# Games to play, from their start or from a position whose unseen cards are dealt afresh.
TASK = record(from_start=np.bool_, seed_key=INT, bot_key=INT, start=STATE, table=STATE)
GAME = record(
    number=INT,
    deal=INT,
    lineup=(INT, MAX_SEATS),
    end=INT,  # of its steps
    wins=(np.float64, MAX_SEATS),
    scores=(np.float64, MAX_SEATS),
)


def extras_if_needed(configs: Iterable[BotConfig]) -> bool | None:
    """The `extras` argument below. With None, Numba leaves `search` and `casual` out."""
    return any(config["method"] in (Method.SEARCH, Method.CASUAL) for config in configs) or None


@compiled
def look_as(scratch: Scratch, config: BotConfig) -> None:
    scratch.sees_abilities = scratch.deck.has_abilities and not config.blind


@compiled
def choose_steps(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    weights: Weights,
    config: BotConfig,
    key: int,
    extras: bool | None,
) -> None:
    """Leave in `scratch.steps` an action, or as much of one as can be chosen yet."""
    scratch.chance, scratch.barred, scratch.n_steps = key, 0, 0
    look_as(scratch, config)
    if config.method == Method.RANDOM:
        add_step(scratch, random_step(scratch, table, rules, config))
    elif config.method == Method.CASUAL:
        if extras is not None:
            choose_casually(scratch, table, rules, config)
    elif config.error_rate > 0 and happens(scratch, config.error_rate):
        # People slip into moves that look plausible, not into random ones.
        choose_quickly(scratch, table, rules, weights, config, SLIP_NOISE, SECOND_BEST)
    elif config.method == Method.QUICK or table.stage == Stage.TOUCHING:
        choose_quickly(scratch, table, rules, weights, config, NEAR_TIE, BEST)
    elif extras is not None:
        choose_by_search(scratch, table, rules, weights, config)


@compiled
def play_games(
    scratch: Scratch,
    rules: CompiledRules,
    networks: Any,
    configs: Any,
    task: Any,
    games: Any,
    steps: Any,
    extras: bool | None,
) -> int:
    """Play each of `games` and fill in its results. Returns how many fitted into `steps`."""
    table, used = task.table, 0
    for number in range(len(games)):
        game = games[number]
        if task.from_start:
            shuffle(table, rules, task.seed_key, game.deal)
            lay_out(table, rules)
        else:
            copy_table(table, task.start, rules.players, rules.n_cards)
            deal_unknown(table, rules, mix(task.seed_key, game.deal))
        first, game_key = used, mix(task.bot_key, game.number)
        while table.stage != Stage.OVER:
            if used + MAX_ACTION_STEPS > len(steps):
                return number
            scratch.casual.person = mix(game_key, table.seat)
            key = mix(scratch.casual.person, used - first)
            config = configs[game.lineup[table.seat]]
            choose_steps(scratch, table, rules, networks[config.networks], config, key, extras)
            for index in range(scratch.n_steps):
                steps[used] = scratch.steps[index]
                advance(table, rules, steps[used])
                used += 1
        game.end = used
        for seat in range(rules.players):
            game.wins[seat] = win_share(table, rules, seat)
            game.scores[seat] = score(table, rules, seat)
    return len(games)
