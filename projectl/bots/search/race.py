"""The `search` bot: propose many ways to play the rest of the turn, then race the best of them.

The value network picks the entrants. They meet the same sampled futures, and each heat drops the
worse half.
"""

from math import sqrt

from projectl.bots.config import BotConfig
from projectl.bots.networks.value import worth
from projectl.bots.quick import add_step
from projectl.bots.rng import roll
from projectl.bots.scratch import Line, Scratch, Weights
from projectl.bots.search.playouts import imagine, look_at, play_out
from projectl.bots.search.proposals import propose
from projectl.kernel.chance import mix
from projectl.kernel.jit import compiled
from projectl.kernel.state import CompiledRules, State
from projectl.kernel.steps import Step, parts_of

LINES_PER_PLAYOUT = 2
# Past a point, better playouts help more than further ones: see `tries` in `play_out`.
BUDGET_PER_TRY, MOST_TRIES = 32, 16
ESTIMATE_WEIGHT = 0.7  # the network's own estimate of a line, counted in playouts
# However many they are, playouts repeat `quick`'s blind spots, so the estimate always keeps a say.
ESTIMATE_SHARE = 1 / 3


@compiled
def choose_by_search(
    scratch: Scratch, table: State, rules: CompiledRules, weights: Weights, config: BotConfig
) -> None:
    """The turn is planned again after each action, which may have turned up a card."""
    actions = rules.actions_per_turn
    share = min(max(1, table.actions_left), actions) / (actions * (actions + 1) // 2)
    plan_turn(scratch, table, rules, weights, config, max(1, round(config.budget * share)), 0)
    usual = scratch.lines[0]
    # Digging for one card pays rarely but richly: learning sees that, and a few playouts do not.
    digs = parts_of(usual.steps[0])[0] == Step.RECYCLE
    line = usual if digs else scratch.lines[scratch.ranking[0]]
    scratch.n_steps = 0
    for index in range(line.first_end):
        add_step(scratch, line.steps[index])


@compiled
def plan_turn(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    weights: Weights,
    config: BotConfig,
    playouts: int,
    wanted: int,
) -> None:
    """Leave `scratch.lines`, best first in `ranking`, with at least `wanted` of them raced."""
    look_at(scratch, table, rules)
    key = roll(scratch, 1 << 62)
    propose(scratch, rules, weights, config, LINES_PER_PLAYOUT * playouts + 2, key)
    for index in range(scratch.n_lines):
        scratch.ranking[index] = index
    _rank(scratch, scratch.n_lines)
    if playouts < 2 and not wanted:
        return
    tries = max(1, min(config.budget // BUDGET_PER_TRY, MOST_TRIES))
    playouts = playouts * 4 // (3 + tries)  # a further try counts as a quarter of a playout
    entrants = min(scratch.n_lines, max(2, wanted, int(sqrt(playouts * sqrt(playouts)))))
    heats = 1
    while 1 << heats < entrants:
        heats += 1
    future = 0
    for heat in range(heats):
        if not wanted and _agree_on_first_action(scratch, entrants):
            return
        share = max(1, playouts // (heats - heat) // entrants)
        for _ in range(share):
            future += 1
            imagine(scratch, rules, mix(key, future))
            for place in range(entrants):
                line = scratch.lines[scratch.ranking[place]]
                steps = line.steps[: line.n_steps]
                play_out(
                    scratch,
                    rules,
                    weights,
                    config,
                    steps,
                    mix(key, -future),
                    rules.players,
                    tries,
                    1,
                )
                line.worth += worth(scratch, rules, scratch.root.seat)
                line.wins += scratch.wins[scratch.root.seat]
                line.playouts += 1
        playouts -= share * entrants
        _rank(scratch, entrants)
        entrants = min(entrants, max(wanted, (entrants + 1) // 2))


@compiled
def _standing(line: Line) -> float:
    played = (line.worth + ESTIMATE_WEIGHT * line.estimate) / (line.playouts + ESTIMATE_WEIGHT)
    return played + ESTIMATE_SHARE * (line.estimate - played) + line.leaning


@compiled
def _rank(scratch: Scratch, count: int) -> None:
    for done in range(1, count):
        index, place = scratch.ranking[done], done
        standing = _standing(scratch.lines[index])
        while place and _standing(scratch.lines[scratch.ranking[place - 1]]) < standing:
            scratch.ranking[place] = scratch.ranking[place - 1]
            place -= 1
        scratch.ranking[place] = index


@compiled
def _agree_on_first_action(scratch: Scratch, count: int) -> bool:
    best = scratch.lines[scratch.ranking[0]]
    for place in range(1, count):
        line = scratch.lines[scratch.ranking[place]]
        for index in range(best.first_end):
            if line.steps[index] != best.steps[index]:
                return False
    return True
