"""The `search` bot: propose many ways to play the rest of the turn, then race the best of them.

Proposals are `quick`'s choices under growing noise, with every first option tried. The value
network picks the entrants. They meet the same sampled futures, and each heat drops the worse half.
"""

from projectl.bots.dice import roll
from projectl.bots.machine import copy_table
from projectl.bots.mind import MAX_ACTION_STEPS, MAX_LINE_STEPS, MAX_LINES, Character, Line, Mind
from projectl.bots.playouts import imagine, look_at, play_out
from projectl.bots.quick import BEST, NEAR_TIE, choose_quickly
from projectl.bots.value import estimate, margin
from projectl.kernel.chance import mix
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.state import MAX_POSITIONS, NONE, UNKNOWN, Design, Stage, Table
from projectl.kernel.steps import Step, parts_of

LEANING_WORTH = 0.01


@compiled
def plan_turn(
    mind: Mind, table: Table, design: Design, character: Character, playouts: int, wanted: int
) -> None:
    """Leave `mind.lines`, best first in `mind.ranking`, with at least `wanted` of them raced."""
    look_at(mind, table, design)
    key = roll(mind, 1 << 62)
    _propose(mind, design, character, int(character.tuning[0] * playouts) + 1, key)
    for index in range(mind.n_lines):
        mind.ranking[index] = index
    _rank(mind, character, mind.n_lines)
    entrants = min(mind.n_lines, max(2, wanted, int(playouts ** character.tuning[1])))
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
            imagine(mind, design, mix(key, future))
            for place in range(entrants):
                line = mind.lines[mind.ranking[place]]
                steps = line.steps[: line.n_steps]
                play_out(
                    mind, design, character, steps, mix(key, -future), int(character.tuning[2])
                )
                line.worth += _worth(mind, design, character)
                line.wins += mind.wins[mind.root.seat]
                line.playouts += 1
        playouts -= share * entrants
        _rank(mind, character, entrants)
        entrants = min(entrants, max(wanted, (entrants + 1) // 2))


@compiled
def _worth(mind: Mind, design: Design, character: Character) -> float:
    """The win chance, and a little for the margin so that a decided game is still played well."""
    return mind.wins[mind.root.seat] + character.tuning[3] * margin(mind, design, mind.root.seat)


@compiled
def _propose(mind: Mind, design: Design, character: Character, tries: int, key: int) -> None:
    root, table = mind.root, mind.trial
    imagine(mind, design, key)
    unseen = 0
    for position in range(MAX_POSITIONS):
        unseen |= (root.rows[position] == NONE or root.rows[position] == UNKNOWN) << position
    mind.n_lines = first_options = 0
    for attempt in range(tries):
        if mind.n_lines == MAX_LINES:
            break
        forced, noise = BEST, NEAR_TIE
        if attempt % 2 == 1 and attempt // 2 < first_options <= tries // 2:
            forced = attempt // 2
        elif attempt:
            noise = character.tuning[4] + character.tuning[5] * attempt / tries
        line = mind.lines[mind.n_lines]
        line.n_steps = line.playouts = 0
        line.leaning = line.worth = line.wins = 0.0
        copy_table(table, mind.guess)
        mind.barred = unseen
        while True:
            choose_quickly(mind, table, design, character, noise, forced)
            line.leaning += (
                LEANING_WORTH * character.leaning[mind.habit] - character.tuning[6] * mind.doubt
            )
            if line.n_steps == 0:
                line.n_first_steps, forced = mind.n_steps, BEST
                first_options = mind.n_options if attempt == 0 else first_options
            for index in range(mind.n_steps):
                line.steps[line.n_steps] = mind.steps[index]
                line.n_steps += 1
                advance(table, design, mind.steps[index])
            kind, position, _ = parts_of(mind.steps[0])
            if kind == Step.TAKE:
                mind.barred |= 1 << position
            turn_over = table.turns_played > root.turns_played or table.stage == Stage.TOUCHING
            too_long = line.n_steps + MAX_ACTION_STEPS > MAX_LINE_STEPS
            if turn_over or too_long or kind == Step.DRAW or kind == Step.RECYCLE:
                break
        line.position = _position_key(table, design, root.seat)
        if _is_new(mind, line):
            if table.stage == Stage.TOUCHING:
                play_out(mind, design, character, line.steps[: line.n_steps], mix(key, attempt), 0)
            else:
                estimate(mind, table, design)
            line.estimate = _worth(mind, design, character)
            mind.n_lines += 1
    mind.barred = 0


@compiled
def _position_key(table: Table, design: Design, seat: int) -> int:
    """The same for two orders of the same actions."""
    player = table.players[seat]
    key = mix(table.actions_left * 1024 + player.credits * 16 + player.ambassadors, player.points)
    for shape in range(N_SHAPES):
        key = mix(key, player.supply[shape] * 128 + player.placed[shape])
    for slot in range(design.puzzle_slots):
        if player.puzzles[slot].card != NONE:
            key ^= mix(player.puzzles[slot].open, player.puzzles[slot].card)
    for card in table.rows:
        if card != NONE:
            key ^= mix(card, -1)
    return key


@compiled
def _is_new(mind: Mind, line: Line) -> bool:
    for index in range(mind.n_lines):
        if mind.lines[index].position == line.position:
            return False
    return True


@compiled
def _standing(line: Line, character: Character) -> float:
    """The network's own estimate counts as a few playouts."""
    prior = character.tuning[7]
    return (line.worth + prior * line.estimate) / (line.playouts + prior) + line.leaning


@compiled
def _rank(mind: Mind, character: Character, count: int) -> None:
    for done in range(1, count):
        index, place = mind.ranking[done], done
        standing = _standing(mind.lines[index], character)
        while place and _standing(mind.lines[mind.ranking[place - 1]], character) < standing:
            mind.ranking[place] = mind.ranking[place - 1]
            place -= 1
        mind.ranking[place] = index


@compiled
def _agree_on_first_action(mind: Mind, count: int) -> bool:
    best = mind.lines[mind.ranking[0]]
    for place in range(1, count):
        line = mind.lines[mind.ranking[place]]
        for index in range(best.n_first_steps):
            if line.steps[index] != best.steps[index]:
                return False
    return True
