"""Different ways to play the rest of a turn, each with the value network's opinion of it.

The first is `quick`'s. Each later one leaves an earlier line at one action, and `quick` finishes
it: a limited discrepancy search, which tries likely options and good lines first. A line ends at a
blind draw or a Recycle, and takes no card that has yet to turn up, so it can be played whatever
the unseen cards are.
"""

from projectl.bots.arithmetic import log
from projectl.bots.config import BotConfig
from projectl.bots.networks.value import estimate, worth
from projectl.bots.quick import BEST, NEAR_TIE, choose_quickly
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
from projectl.bots.search.tree import (
    add_alternatives,
    add_branch,
    dequeue,
    enqueue,
    has_room,
    reaches_anew,
)
from projectl.bots.simd import copy_table
from projectl.kernel.chance import mix
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.state import MAX_POSITIONS, NONE, UNKNOWN, CompiledRules, Stage
from projectl.kernel.steps import Step, parts_of

LEANING_WORTH = 0.03  # a style's liking for an action, in win chance
GUIDANCE = 8.0  # the oddness that a whole unit of a line's estimate makes up for
# Beyond this, and a share of the logarithm of the lines wanted, a branch's turn would never come.
ODDEST, ODDEST_GROWTH = 1.3, 0.7


@compiled
def propose(
    scratch: Scratch,
    rules: CompiledRules,
    weights: Weights,
    config: BotConfig,
    wanted: int,
    key: int,
) -> None:
    """Fill `scratch.lines` with up to `wanted` lines that lead to different positions."""
    imagine(scratch, rules, key)
    tree, number, handicap = scratch.tree, NONE, 0.0
    scratch.n_lines = tree.n_branches = tree.n_waiting = tree.n_reached = 0
    tree.oddest = ODDEST + ODDEST_GROWTH * log(float(wanted))
    while True:
        line, first_new = scratch.lines[scratch.n_lines], tree.n_branches
        if _follow(scratch, rules, weights, config, line, number):
            if scratch.trial.stage == Stage.TOUCHING:
                steps, future = line.steps[: line.n_steps], mix(key, scratch.n_lines)
                play_out(scratch, rules, weights, config, steps, future, 0, 1, 1)
            else:
                estimate(scratch, scratch.trial, rules, weights)
            line.estimate = worth(scratch, rules, scratch.root.seat)
            handicap = GUIDANCE * (
                scratch.lines[0].estimate + scratch.lines[0].leaning - line.estimate - line.leaning
            )
            scratch.n_lines += 1
        for new in range(first_new, tree.n_branches):
            if not tree.branches[new].followed:
                enqueue(scratch, new, handicap)
        enough = scratch.n_lines >= min(wanted, MAX_LINES)
        if enough or not tree.n_waiting or not has_room(scratch, MAX_CHOICES):
            return
        number = dequeue(scratch)
        handicap = tree.branches[number].handicap


@compiled
def _follow(
    scratch: Scratch,
    rules: CompiledRules,
    weights: Weights,
    config: BotConfig,
    line: Line,
    number: int,
) -> bool:
    """Play up to a branch, and on as `quick` would. False if that runs into an earlier line."""
    tree, table = scratch.tree, scratch.trial
    _start(scratch, rules, line)
    depth, earlier, going_on = 0, number, True
    while earlier != NONE:
        tree.path[depth], depth, earlier = earlier, depth + 1, tree.branches[earlier].parent
    for place in range(depth - 1, -1, -1):
        going_on = _extend(scratch, rules, config, line, tree.path[place])
    oddness = tree.branches[number].oddness if depth else 0.0
    # The first line is always finished, even if an action of it seems to change nothing.
    while reaches_anew(scratch, table, rules, going_on) or not scratch.n_lines:
        if not going_on:
            return True
        choose_quickly(scratch, table, rules, weights, config, NEAR_TIE, BEST)
        parent, number = number, add_branch(scratch, number, oddness)
        add_alternatives(scratch, table, rules, parent, oddness)
        going_on = _extend(scratch, rules, config, line, number)
    return False


@compiled
def _start(scratch: Scratch, rules: CompiledRules, line: Line) -> None:
    line.n_steps = line.n_choices = line.playouts = 0
    line.leaning = line.worth = line.wins = 0.0
    copy_table(scratch.trial, scratch.guess, rules.players, rules.n_cards)
    scratch.barred = 0
    for position in range(MAX_POSITIONS):
        scratch.barred |= (scratch.root.rows[position] in (NONE, UNKNOWN)) << position


@compiled
def _extend(
    scratch: Scratch, rules: CompiledRules, config: BotConfig, line: Line, number: int
) -> bool:
    """Play a branch's steps and add them to the line. Returns whether it can go on."""
    table, branch = scratch.trial, scratch.tree.branches[number]
    branch.followed = True
    for index in range(branch.n_steps):
        line.steps[line.n_steps] = branch.steps[index]
        line.n_steps += 1
        advance(table, rules, branch.steps[index])
    if line.n_choices == 0:
        line.first_end = line.n_steps
    line.n_choices += 1
    line.leaning += LEANING_WORTH * config.leaning[branch.action_class]
    kind, position, _ = parts_of(branch.steps[0])
    if kind == Step.TAKE:
        scratch.barred |= 1 << position
    turn_over = table.turns_played > scratch.root.turns_played or table.stage == Stage.TOUCHING
    full = line.n_choices == MAX_CHOICES or line.n_steps + MAX_ACTION_STEPS > MAX_LINE_STEPS
    return not (turn_over or full or kind == Step.DRAW or kind == Step.RECYCLE)
