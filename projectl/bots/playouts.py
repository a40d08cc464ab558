"""Looking ahead: play a line on a sampled deal, let `quick` play on, and see who is winning."""

from typing import Any

from projectl.bots.machine import copy_table
from projectl.bots.mind import Character, Mind
from projectl.bots.quick import BEST, NEAR_TIE, choose_quickly
from projectl.bots.value import estimate, worth
from projectl.kernel.chance import mix
from projectl.kernel.hidden import conceal, deal_unknown
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.state import CompiledRules, Stage, State

RETRY_NOISE = 3.0


@compiled
def look_at(mind: Mind, table: State, rules: CompiledRules) -> None:
    """Make `mind.root` the table without its secrets. All planning starts from there."""
    copy_table(mind.root, table)
    conceal(mind.root, rules)


@compiled
def imagine(mind: Mind, rules: CompiledRules, future: int) -> None:
    """Make `mind.guess` the root with the unseen cards dealt."""
    copy_table(mind.guess, mind.root)
    deal_unknown(mind.guess, rules, future)


@compiled
def play_out(
    mind: Mind, rules: CompiledRules, character: Character, steps: Any, future: int, tries: int
) -> None:
    """Play `steps` from `mind.guess`, then to the end of the mover's next turn, and `estimate`.

    Once the end is triggered the game is played out, as that is both short and exact. Each of the
    mover's own turns is the best of some `tries`.
    """
    table, seat = mind.trial, mind.root.seat
    copy_table(table, mind.guess)
    for step in steps:
        advance(table, rules, step)
    mind.chance, mind.barred = future, 0
    last_turn = mind.root.turns_played + rules.players
    while table.stage != Stage.OVER and (
        table.turns_played <= last_turn or table.triggered or table.stage == Stage.TOUCHING
    ):
        if tries == 1 or table.seat != seat or table.stage == Stage.TOUCHING:
            _play_turn(mind, rules, character, NEAR_TIE)
            continue
        copy_table(mind.turn_start, table)
        most = -1e9
        for attempt in range(tries):
            copy_table(table, mind.turn_start)
            _play_turn(mind, rules, character, RETRY_NOISE if attempt else NEAR_TIE)
            estimate(mind, table, rules)
            if worth(mind, rules, seat) > most:
                most = worth(mind, rules, seat)
                copy_table(mind.best_turn, table)
        copy_table(table, mind.best_turn)
    estimate(mind, table, rules)


@compiled
def _play_turn(mind: Mind, rules: CompiledRules, character: Character, noise: float) -> None:
    """Finish the turn under way in `mind.trial`, and the finishing touches if they follow."""
    table, turn = mind.trial, mind.trial.turns_played
    while table.stage == Stage.TOUCHING or (
        table.stage != Stage.OVER and table.turns_played == turn
    ):
        mover = character if table.seat == mind.root.seat else mind.unbiased
        choose_quickly(mind, table, rules, mover, noise, BEST)
        for index in range(mind.n_steps):
            advance(table, rules, mind.steps[index])


@compiled
def sample_outcomes(
    mind: Mind, table: State, rules: CompiledRules, steps: Any, key: int, wins: Any
) -> None:
    """Fill each row of `wins` with the seats' chances after `steps`, in a future of its own."""
    look_at(mind, table, rules)
    for future in range(len(wins)):
        imagine(mind, rules, mix(key, future))
        play_out(mind, rules, mind.unbiased, steps, mix(key, -1 - future), 1)
        for seat in range(rules.players):
            wins[future, seat] = mind.wins[seat]
