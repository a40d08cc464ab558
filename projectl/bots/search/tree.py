"""The tree of ways to play a turn: its branches, the order to try them in, and where they lead."""

from projectl.bots.arithmetic import log
from projectl.bots.features.placing import compose
from projectl.bots.quick import SHUNNED, best_option, spell_out
from projectl.bots.scratch import MAX_BRANCHES, MAX_CHOICES, Scratch
from projectl.kernel.chance import mix
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, CompiledRules, Stage, State

# Passing over the best option is this odd, and more so with the gap in log-odds.
LEAST_ODDNESS, ODDNESS, USUAL_GAP = 0.4, 1.5, 4.0
INSISTENCE = 500.0  # added to a piece's score, it puts that piece in any Master
GRAIN = 1024  # of a branch's place in the queue


@compiled
def add_branch(scratch: Scratch, parent: int, oddness: float) -> int:
    """For the action in `scratch.steps`."""
    tree = scratch.tree
    branch = tree.branches[tree.n_branches]
    branch.parent, branch.oddness, branch.followed = parent, oddness, False
    branch.action_class, branch.n_steps = scratch.action_class, scratch.n_steps
    for index in range(scratch.n_steps):
        branch.steps[index] = scratch.steps[index]
    tree.n_branches += 1
    return tree.n_branches - 1


@compiled
def add_alternatives(
    scratch: Scratch, table: State, rules: CompiledRules, parent: int, oddness: float
) -> None:
    """Add the options that `quick` has just passed over, and other ways to make its Master."""
    if scratch.n_options == 0 or table.stage in (Stage.PLACING.value, Stage.RETURNING.value):
        return
    options, best, master = scratch.options, best_option(scratch), scratch.master
    for index in range(scratch.n_options):
        if index != best:
            gap = options[best].score - options[index].score
            _add_option(scratch, table, rules, parent, oddness, index, gap)
    if master == NONE or scratch.n_placings < 2:
        return
    gap = options[best].score - options[master].score
    if not _is_kept(scratch, oddness + _oddness(gap)):
        return
    most, usual = compose(scratch, scratch.free, 1), 0
    for pick in range(scratch.n_picked):
        usual |= 1 << scratch.picked[pick]
    for index in range(scratch.n_placings):
        score, left_out = options[index].score_in_master, usual >> index & 1
        options[index].score_in_master = score + (-INSISTENCE if left_out else INSISTENCE)
        less = most - compose(scratch, scratch.free, 1) + (0 if left_out else INSISTENCE)
        options[index].score_in_master = score
        if scratch.n_picked > 1:
            _add_option(scratch, table, rules, parent, oddness, master, gap + max(0.0, less))


@compiled
def _oddness(gap: float) -> float:
    return LEAST_ODDNESS + ODDNESS * log(1 + gap / USUAL_GAP)


@compiled
def _is_kept(scratch: Scratch, oddness: float) -> bool:
    return oddness < scratch.tree.oddest and has_room(scratch, 2 * MAX_CHOICES)


@compiled
def has_room(scratch: Scratch, branches: int) -> bool:
    return scratch.tree.n_branches + branches < MAX_BRANCHES


@compiled
def _add_option(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    parent: int,
    oddness: float,
    index: int,
    gap: float,
) -> None:
    oddness += _oddness(gap)
    if gap < -SHUNNED / 2 and _is_kept(scratch, oddness):
        spell_out(scratch, table, rules, index)
        add_branch(scratch, parent, oddness)


@compiled
def enqueue(scratch: Scratch, number: int, handicap: float) -> None:
    tree, branch = scratch.tree, scratch.tree.branches[number]
    branch.handicap = handicap
    entry, place = int(GRAIN * (branch.oddness + handicap)) * MAX_BRANCHES + number, tree.n_waiting
    tree.n_waiting += 1
    while place and tree.waiting[(place - 1) // 2] > entry:
        tree.waiting[place], place = tree.waiting[(place - 1) // 2], (place - 1) // 2
    tree.waiting[place] = entry


@compiled
def dequeue(scratch: Scratch) -> int:
    """The waiting branch whose oddness and handicap add up to least."""
    tree, waiting = scratch.tree, scratch.tree.waiting
    tree.n_waiting -= 1
    first, last = waiting[0], waiting[tree.n_waiting]
    place = 0
    while 2 * place + 1 < tree.n_waiting:
        child = 2 * place + 1
        if child + 1 < tree.n_waiting and waiting[child + 1] < waiting[child]:
            child += 1
        if last <= waiting[child]:
            break
        waiting[place], place = waiting[child], child
    waiting[place] = last
    return first % MAX_BRANCHES


@compiled
def reaches_anew(scratch: Scratch, table: State, rules: CompiledRules, going_on: bool) -> bool:
    """Note a position. False if another order of actions has led there already."""
    tree, player = scratch.tree, table.players[scratch.root.seat]
    key = mix(table.actions_left * 1024 + player.credits * 16 + player.ambassadors, player.points)
    key = mix(key, (going_on * table.masters_used * 16 + table.stage) * 2 + going_on)
    for shape in range(N_SHAPES):
        key = mix(key, player.supply[shape] * 128 + player.placed[shape])
    for slot in range(rules.puzzle_slots):
        if player.puzzles[slot].card != NONE:
            key ^= mix(player.puzzles[slot].open, player.puzzles[slot].card)
    for card in table.rows:
        if card != NONE:
            key ^= mix(card, -1)
    seen = 0
    for other in tree.reached[: tree.n_reached]:
        seen += other == key
    tree.reached[tree.n_reached] = key
    tree.n_reached += seen == 0
    return seen == 0
