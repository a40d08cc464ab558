"""Different ways to play the rest of a turn, each with the value network's opinion of it.

They come from three sources: every first option in turn, `quick` under growing noise, and good
lines with one action changed. A line ends at a blind draw or a Recycle, and takes no card that
has yet to turn up, so it can be played whatever the unseen cards are.
"""

from projectl.bots.config import BotConfig
from projectl.bots.networks.value import estimate, worth
from projectl.bots.quick import ANY, BEST, NEAR_TIE, add_step, choose_quickly
from projectl.bots.rng import roll
from projectl.bots.scratch import (
    MAX_ACTION_STEPS,
    MAX_CHOICES,
    MAX_LINE_STEPS,
    MAX_LINES,
    Line,
    Scratch,
    Weights,
)
from projectl.bots.search.playouts import imagine, play_out
from projectl.bots.simd import copy_table
from projectl.kernel.chance import mix
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.state import MAX_POSITIONS, NONE, UNKNOWN, CompiledRules, Stage, State
from projectl.kernel.steps import Step, parts_of

LEAST_NOISE, MOST_NOISE = 2.0, 8.0
LEANING_WORTH = 0.03  # a style's liking for an action, in win chance
TOURNAMENT = 6  # a line to vary is the best of this many


@compiled
def propose(
    scratch: Scratch,
    rules: CompiledRules,
    weights: Weights,
    config: BotConfig,
    tries: int,
    key: int,
) -> None:
    """Fill `scratch.lines` with lines that lead to different positions."""
    imagine(scratch, rules, key)
    scratch.n_lines = first_options = 0
    for attempt in range(tries):
        parent, kept, forced, noise = scratch.lines[0], 0, BEST, NEAR_TIE
        if attempt % 2 == 1 and attempt // 2 < first_options <= tries // 2:
            forced = attempt // 2
        elif attempt % 2 == 1 and scratch.n_lines > TOURNAMENT:
            parent = _good_line(scratch)
            kept, forced = min(1 + roll(scratch, parent.n_choices), parent.n_choices - 1), ANY
        elif attempt:
            noise = LEAST_NOISE + (MOST_NOISE - LEAST_NOISE) * attempt / tries
        line = scratch.lines[scratch.n_lines]
        _start(scratch, rules, line)
        while True:
            if line.n_choices < kept:
                _repeat_choice(scratch, parent, line)
            else:
                choose_quickly(scratch, scratch.trial, rules, weights, config, noise, forced)
                forced = BEST
            if attempt == line.n_choices == 0:
                first_options = scratch.n_options
            if not _extend(scratch, rules, config, line):
                break
        line.position = _position_key(scratch.trial, rules, scratch.root.seat)
        if _is_new(scratch, line):
            if scratch.trial.stage == Stage.TOUCHING:
                play_out(
                    scratch,
                    rules,
                    weights,
                    config,
                    line.steps[: line.n_steps],
                    mix(key, attempt),
                    0,
                    1,
                    1,
                )
            else:
                estimate(scratch, scratch.trial, rules, weights)
            line.estimate = worth(scratch, rules, scratch.root.seat)
            scratch.n_lines += 1
            if scratch.n_lines == MAX_LINES:
                return


@compiled
def _good_line(scratch: Scratch) -> Line:
    best = 0
    for entrant in range(TOURNAMENT):
        index = roll(scratch, scratch.n_lines)
        if entrant == 0 or scratch.lines[index].estimate > scratch.lines[best].estimate:
            best = index
    return scratch.lines[best]


@compiled
def _start(scratch: Scratch, rules: CompiledRules, line: Line) -> None:
    line.n_steps = line.n_choices = line.playouts = 0
    line.leaning = line.worth = line.wins = 0.0
    copy_table(scratch.trial, scratch.guess, rules.players, rules.n_cards)
    scratch.barred = 0
    for position in range(MAX_POSITIONS):
        scratch.barred |= (scratch.root.rows[position] in (NONE, UNKNOWN)) << position


@compiled
def _repeat_choice(scratch: Scratch, parent: Line, line: Line) -> None:
    choice = parent.choices[line.n_choices]
    scratch.n_steps, scratch.action_class = 0, choice.action_class
    for index in range(line.n_steps, choice.end):
        add_step(scratch, parent.steps[index])


@compiled
def _extend(scratch: Scratch, rules: CompiledRules, config: BotConfig, line: Line) -> bool:
    """Play the steps that were chosen and add them to the line. Returns whether it can go on."""
    table = scratch.trial
    for index in range(scratch.n_steps):
        line.steps[line.n_steps] = scratch.steps[index]
        line.n_steps += 1
        advance(table, rules, scratch.steps[index])
    choice = line.choices[line.n_choices]
    choice.end, choice.action_class = line.n_steps, scratch.action_class
    line.n_choices += 1
    line.leaning += LEANING_WORTH * config.leaning[scratch.action_class]
    kind, position, _ = parts_of(scratch.steps[0])
    if kind == Step.TAKE:
        scratch.barred |= 1 << position
    turn_over = table.turns_played > scratch.root.turns_played or table.stage == Stage.TOUCHING
    full = line.n_choices == MAX_CHOICES or line.n_steps + MAX_ACTION_STEPS > MAX_LINE_STEPS
    return not (turn_over or full or kind == Step.DRAW or kind == Step.RECYCLE)


@compiled
def _position_key(table: State, rules: CompiledRules, seat: int) -> int:
    """The same for two orders of the same actions."""
    player = table.players[seat]
    key = mix(table.actions_left * 1024 + player.credits * 16 + player.ambassadors, player.points)
    for shape in range(N_SHAPES):
        key = mix(key, player.supply[shape] * 128 + player.placed[shape])
    for slot in range(rules.puzzle_slots):
        if player.puzzles[slot].card != NONE:
            key ^= mix(player.puzzles[slot].open, player.puzzles[slot].card)
    for card in table.rows:
        if card != NONE:
            key ^= mix(card, -1)
    return key


@compiled
def _is_new(scratch: Scratch, line: Line) -> bool:
    index = 0
    while scratch.lines[index].position != line.position:
        index += 1
    return index == scratch.n_lines  # it found only itself
