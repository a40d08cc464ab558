"""Compiled entry points: one action by any bot, and whole games."""

from typing import Any

from projectl.bots.casual.choosing import choose_casually
from projectl.bots.quick import BEST, NEAR_TIE, SECOND_BEST, add_step, choose_quickly
from projectl.bots.random_bot import random_step
from projectl.bots.rng import happens
from projectl.bots.scratch import MAX_ACTION_STEPS, BotConfig, Method, Scratch
from projectl.bots.search.race import plan_turn
from projectl.bots.simd import copy_table
from projectl.kernel.chance import mix
from projectl.kernel.hidden import deal_unknown
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.scoring import score, win_share
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import CompiledRules, Stage, State

SLIP_NOISE = 1.5


@compiled
def choose_steps(
    scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig, key: int
) -> None:
    """Leave in `scratch.steps` an action, or as much of one as can be chosen yet."""
    scratch.chance, scratch.barred, scratch.n_steps = key, 0, 0
    if config.method == Method.RANDOM:
        add_step(scratch, random_step(scratch, table, rules, config))
    elif config.method == Method.CASUAL:
        choose_casually(scratch, table, rules, config)
    elif config.error_rate > 0 and happens(scratch, config.error_rate):
        # People slip into moves that look plausible, not into random ones.
        choose_quickly(scratch, table, rules, config, SLIP_NOISE, SECOND_BEST)
    elif config.method == Method.QUICK or table.stage == Stage.TOUCHING:
        choose_quickly(scratch, table, rules, config, NEAR_TIE, BEST)
    else:
        # The turn is planned again after each action, which may have turned up a card.
        actions = rules.actions_per_turn
        share = min(max(1, table.actions_left), actions) / (actions * (actions + 1) // 2)
        plan_turn(scratch, table, rules, config, max(1, round(config.budget * share)), 0)
        line = scratch.lines[scratch.ranking[0]]
        scratch.n_steps = 0
        for step in line.steps[: line.choices[0].end]:
            add_step(scratch, step)


@compiled
def play_games(
    scratch: Scratch, rules: CompiledRules, configs: Any, task: Any, games: Any, steps: Any
) -> int:
    """Play each of `games` and fill in its results. Returns how many fitted into `steps`."""
    table, used = task.table, 0
    for number in range(len(games)):
        game = games[number]
        if task.from_start:
            shuffle(table, rules, task.seed_key, game.deal)
            lay_out(table, rules)
        else:
            copy_table(table, task.start)
            deal_unknown(table, rules, mix(task.seed_key, game.deal))
        first, game_key = used, mix(task.bot_key, game.number)
        while table.stage != Stage.OVER:
            if used + MAX_ACTION_STEPS > len(steps):
                return number
            scratch.casual.person = mix(game_key, table.seat)
            key = mix(scratch.casual.person, used - first)
            choose_steps(scratch, table, rules, configs[game.lineup[table.seat]], key)
            for index in range(scratch.n_steps):
                steps[used] = scratch.steps[index]
                advance(table, rules, steps[used])
                used += 1
        game.end = used
        for seat in range(rules.players):
            game.wins[seat] = win_share(table, rules, seat)
            game.scores[seat] = score(table, rules, seat)
    return len(games)
