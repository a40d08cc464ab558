"""Looking ahead: play a line on a sampled deal, let `quick` play on, and see who is winning."""

from typing import Any

from projectl.bots.config import BotConfig
from projectl.bots.networks.value import estimate, worth
from projectl.bots.quick import BEST, NEAR_TIE, choose_quickly
from projectl.bots.scratch import Scratch, Weights
from projectl.bots.simd import copy_table
from projectl.kernel.chance import mix
from projectl.kernel.hidden import conceal, deal_unknown
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.state import CompiledRules, Stage, State

RETRY_NOISE = 3.0


@compiled
def look_at(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Make `scratch.root` the table without its secrets. All planning starts from there."""
    copy_table(scratch.root, table, rules.players, rules.n_cards)
    conceal(scratch.root, rules)


@compiled
def imagine(scratch: Scratch, rules: CompiledRules, future: int) -> None:
    """Make `scratch.guess` the root with the unseen cards dealt."""
    copy_table(scratch.guess, scratch.root, rules.players, rules.n_cards)
    deal_unknown(scratch.guess, rules, future)


@compiled
def play_out(
    scratch: Scratch,
    rules: CompiledRules,
    weights: Weights,
    config: BotConfig,
    steps: Any,
    future: int,
    turns: int,
    tries: int,
    rival_tries: int,
) -> None:
    """Play `steps` from `scratch.guess`, the rest of that turn and some more, and `estimate`.

    Once the end is triggered the game is played out, as that is both short and exact. Each turn is
    the best of some tries.
    """
    table = scratch.trial
    copy_table(table, scratch.guess, rules.players, rules.n_cards)
    for step in steps:
        advance(table, rules, step)
    scratch.chance, scratch.barred = future, 0
    last_turn = scratch.root.turns_played + turns
    while table.stage != Stage.OVER and (
        table.turns_played <= last_turn or table.triggered or table.stage == Stage.TOUCHING
    ):
        seat = table.seat + 0
        attempts = tries if seat == scratch.root.seat else rival_tries
        if attempts == 1 or table.stage == Stage.TOUCHING:
            _play_turn(scratch, rules, weights, config, NEAR_TIE)
            continue
        copy_table(scratch.turn_start, table, rules.players, rules.n_cards)
        most = -1e9
        for attempt in range(attempts):
            copy_table(table, scratch.turn_start, rules.players, rules.n_cards)
            _play_turn(scratch, rules, weights, config, RETRY_NOISE if attempt else NEAR_TIE)
            estimate(scratch, table, rules, weights)
            if worth(scratch, rules, seat) > most:
                most = worth(scratch, rules, seat)
                copy_table(scratch.best_turn, table, rules.players, rules.n_cards)
        copy_table(table, scratch.best_turn, rules.players, rules.n_cards)
    estimate(scratch, table, rules, weights)


@compiled
def _play_turn(
    scratch: Scratch, rules: CompiledRules, weights: Weights, config: BotConfig, noise: float
) -> None:
    """Finish the turn under way in `scratch.trial`, and the finishing touches if they follow."""
    table, turn = scratch.trial, scratch.trial.turns_played
    while table.stage == Stage.TOUCHING or (
        table.stage != Stage.OVER and table.turns_played == turn
    ):
        mover = config if table.seat == scratch.root.seat else scratch.unbiased
        choose_quickly(scratch, table, rules, weights, mover, noise, BEST)
        for index in range(scratch.n_steps):
            advance(table, rules, scratch.steps[index])


@compiled
def sample_outcomes(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    weights: Weights,
    steps: Any,
    key: int,
    turns: int,
    tries: int,
    wins: Any,
) -> None:
    """Fill each row of `wins` with the seats' chances after `steps`, in a future of its own."""
    look_at(scratch, table, rules)
    for future in range(len(wins)):
        imagine(scratch, rules, mix(key, future))
        play_out(
            scratch,
            rules,
            weights,
            scratch.unbiased,
            steps,
            mix(key, -1 - future),
            turns,
            tries,
            tries,
        )
        for seat in range(rules.players):
            wins[future, seat] = scratch.wins[seat]
