"""Listing the legal steps, and the one rule that depends on that list: when a player may pass."""

from typing import Any

import numpy as np

from projectl.kernel.geometry import (
    CELLS_OF,
    FIRST_PLACEMENT,
    N_BASE_SHAPES,
    N_PLACEMENTS,
    N_SHAPES,
    N_SPLITS,
)
from projectl.kernel.jit import compiled
from projectl.kernel.refusals import Refusal, step_refusal
from projectl.kernel.state import (
    BLACK,
    MAX_ROW,
    MAX_SLOTS,
    NONE,
    WHITE,
    CompiledRules,
    Stage,
    State,
)
from projectl.kernel.steps import Step, step_of

MAX_STEPS = MAX_SLOTS * N_PLACEMENTS + 512


@compiled
def refusal(table: State, rules: CompiledRules, step: int) -> Refusal:
    """The rule that a step breaks, or `Refusal.LEGAL`."""
    if step == Step.PASS and table.stage == Stage.ACTING and not rules.may_pass:
        actions = _list_actions(table, rules, np.empty(MAX_STEPS, np.int32))
        return Refusal.MUST_ACT if actions else Refusal.LEGAL
    return step_refusal(table, rules, step)


@compiled
def legal_steps(table: State, rules: CompiledRules, out: Any) -> int:
    """Write every legal step to `out`, of length MAX_STEPS, and return how many there are."""
    count = 0
    if table.stage == Stage.ACTING:
        count = _list_actions(table, rules, out)
        if rules.may_pass or count == 0:
            count = _offer(table, rules, out, count, Step.PASS, 0, 0)
        return _offer(table, rules, out, count, Step.INSERT, 0, 0)
    if table.stage == Stage.TOUCHING:
        count = _list_placements(table, rules, out, count, Step.TOUCH)
        return _offer(table, rules, out, count, Step.DONE, 0, 0)
    if table.stage == Stage.PLACING:
        count = _list_placements(table, rules, out, count, Step.ADD)
    elif table.stage == Stage.LEVEL_UP:
        count = _list_exchanges(table, rules, out, count, Step.LEVEL_UP)
    elif table.stage == Stage.REWARD:
        for shape in range(N_SHAPES):
            count = _offer(table, rules, out, count, Step.REWARD, shape, 0)
    elif table.stage == Stage.RETURNING:
        for place in range(rules.row_size):
            position = table.recycled_row * MAX_ROW + place
            count = _offer(table, rules, out, count, Step.RETURN, position, 0)
    return _offer(table, rules, out, count, Step.FINISH, 0, 0)


@compiled
def _list_actions(table: State, rules: CompiledRules, out: Any) -> int:
    count = 0
    for row in range(rules.n_rows):
        for place in range(rules.row_size):
            count = _offer(table, rules, out, count, Step.TAKE, row * MAX_ROW + place, 0)
    for colour in (WHITE, BLACK):
        count = _offer(table, rules, out, count, Step.DRAW, colour, 0)
    for shape in range(N_BASE_SHAPES):
        count = _offer(table, rules, out, count, Step.GAIN, shape, 0)
    count = _list_exchanges(table, rules, out, count, Step.EXCHANGE)
    before_placements = count
    count = _list_placements(table, rules, out, count, Step.PLACE)
    if count > before_placements:
        count = _offer(table, rules, out, count, Step.MASTER, 0, 0)
        count = _offer(table, rules, out, count, Step.AMBASSADOR, 0, 0)
    for colour in (WHITE, BLACK):
        count = _offer(table, rules, out, count, Step.RECYCLE, colour, 0)
    for split in range(N_SPLITS):
        count = _offer(table, rules, out, count, Step.GHOST, 0, split)
    return count


@compiled
def _list_exchanges(table: State, rules: CompiledRules, out: Any, count: int, kind: int) -> int:
    for given in range(N_SHAPES):
        if table.players[table.seat].supply[given]:
            for taken in range(N_SHAPES):
                count = _offer(table, rules, out, count, kind, given, taken)
    return count


@compiled
def _list_placements(table: State, rules: CompiledRules, out: Any, count: int, kind: int) -> int:
    player = table.players[table.seat]
    for slot in range(rules.puzzle_slots):
        puzzle = player.puzzles[slot]
        for shape in range(N_SHAPES):
            if puzzle.card != NONE and player.supply[shape]:
                for placement in range(FIRST_PLACEMENT[shape], FIRST_PLACEMENT[shape + 1]):
                    if not CELLS_OF[placement] & ~puzzle.open:
                        count = _offer(table, rules, out, count, kind, slot, placement)
    return count


@compiled
def _offer(
    table: State, rules: CompiledRules, out: Any, count: int, kind: int, first: int, second: int
) -> int:
    """Append a step if it is legal, and return the new count."""
    step = step_of(kind, first, second)
    if step_refusal(table, rules, step) != Refusal.LEGAL:
        return count
    out[count] = step
    return count + 1
