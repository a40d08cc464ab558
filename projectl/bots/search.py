"""The `search` bot: propose many ways to play the rest of the turn, then race the best of them.

The value network picks the entrants. They meet the same sampled futures, and each heat drops the
worse half.
"""

from math import sqrt

from projectl.bots.dice import roll
from projectl.bots.mind import Character, Line, Mind
from projectl.bots.playouts import imagine, look_at, play_out
from projectl.bots.proposals import propose
from projectl.bots.value import worth
from projectl.kernel.chance import mix
from projectl.kernel.jit import compiled
from projectl.kernel.state import CompiledRules, State

PROPOSALS_PER_PLAYOUT = 3
# Past a point, better playouts help more than further ones: see `tries` in `play_out`.
BUDGET_PER_TRY, MOST_TRIES = 32, 16
ESTIMATE_WEIGHT = 0.7  # the network's own estimate of a line, counted in playouts
# However many they are, playouts repeat `quick`'s blind spots, so the estimate always keeps a say.
ESTIMATE_SHARE = 1 / 3


@compiled
def plan_turn(
    mind: Mind, table: State, rules: CompiledRules, character: Character, playouts: int, wanted: int
) -> None:
    """Leave `mind.lines`, best first in `mind.ranking`, with at least `wanted` of them raced."""
    look_at(mind, table, rules)
    key = roll(mind, 1 << 62)
    propose(mind, rules, character, PROPOSALS_PER_PLAYOUT * playouts + 1, key)
    for index in range(mind.n_lines):
        mind.ranking[index] = index
    _rank(mind, mind.n_lines)
    tries = max(1, min(character.budget // BUDGET_PER_TRY, MOST_TRIES))
    playouts = playouts * 4 // (3 + tries)  # a further try counts as a quarter of a playout
    entrants = min(mind.n_lines, max(2, wanted, int(sqrt(playouts * sqrt(playouts)))))
    heats = 1
    while 1 << heats < entrants:
        heats += 1
    future = 0
    for heat in range(heats):
        if not wanted and _agree_on_first_action(mind, entrants):
            return
        share = max(1, playouts // (heats - heat) // entrants)
        for _ in range(share):
            future += 1
            imagine(mind, rules, mix(key, future))
            for place in range(entrants):
                line = mind.lines[mind.ranking[place]]
                steps = line.steps[: line.n_steps]
                play_out(mind, rules, character, steps, mix(key, -future), tries)
                line.worth += worth(mind, rules, mind.root.seat)
                line.wins += mind.wins[mind.root.seat]
                line.playouts += 1
        playouts -= share * entrants
        _rank(mind, entrants)
        entrants = min(entrants, max(wanted, (entrants + 1) // 2))


@compiled
def _standing(line: Line) -> float:
    played = (line.worth + ESTIMATE_WEIGHT * line.estimate) / (line.playouts + ESTIMATE_WEIGHT)
    return played + ESTIMATE_SHARE * (line.estimate - played) + line.leaning


@compiled
def _rank(mind: Mind, count: int) -> None:
    for done in range(1, count):
        index, place = mind.ranking[done], done
        standing = _standing(mind.lines[index])
        while place and _standing(mind.lines[mind.ranking[place - 1]]) < standing:
            mind.ranking[place] = mind.ranking[place - 1]
            place -= 1
        mind.ranking[place] = index


@compiled
def _agree_on_first_action(mind: Mind, count: int) -> bool:
    best = mind.lines[mind.ranking[0]]
    for place in range(1, count):
        line = mind.lines[mind.ranking[place]]
        for index in range(best.choices[0].end):
            if line.steps[index] != best.steps[index]:
                return False
    return True
