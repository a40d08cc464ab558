"""The rulebook's solo opponent. The grid is three rows of three; a column's locks guard it."""

from projectl.kernel.decks import refill
from projectl.kernel.jit import compiled
from projectl.kernel.state import MAX_ROW, NONE, CompiledRules, Event, State
from projectl.kernel.steps import note
from projectl.model.cards import MAX_POINTS

GRID = 3


@compiled
def unlock_after_take(table: State, position: int) -> None:
    column = position % MAX_ROW
    if table.locks[column] > 0:
        table.locks[column] -= 1
        table.lock_stock += 1


@compiled
def opponent_target(table: State, rules: CompiledRules) -> int:
    """The position of the first card with the most points in an unlocked column, or NONE."""
    target, most = NONE, -MAX_POINTS - 1
    for row in range(GRID):
        for column in range(GRID):
            card = table.rows[row * MAX_ROW + column]
            if card != NONE and table.locks[column] == 0 and rules.cards[card].points > most:
                target, most = row * MAX_ROW + column, rules.cards[card].points
    return target


@compiled
def opponent_turn(table: State, rules: CompiledRules) -> None:
    if table.locks[0] and table.locks[1] and table.locks[2]:
        for column in range(GRID):
            table.locks[column] -= 1
        note(table, Event.UNLOCKED, NONE, NONE)
        return
    target = opponent_target(table, rules)
    if target == NONE:
        return
    column = target % MAX_ROW
    _opponent_takes(table, rules, target)
    if rules.finesse:
        second = _cheapest_in_column(table, rules, column)
        if second != NONE:
            _opponent_takes(table, rules, second)
    _move_locks_to(table, column)
    for row in range(GRID):
        refill(table, rules, row * MAX_ROW + column)


@compiled
def _opponent_takes(table: State, rules: CompiledRules, position: int) -> None:
    table.opponent_points += rules.cards[table.rows[position]].points
    note(table, Event.OPPONENT_TOOK, table.rows[position], position)
    table.rows[position] = NONE


@compiled
def _cheapest_in_column(table: State, rules: CompiledRules, column: int) -> int:
    target, fewest = NONE, 0
    for row in range(GRID):
        card = table.rows[row * MAX_ROW + column]
        if card != NONE and (target == NONE or rules.cards[card].points < fewest):
            target, fewest = row * MAX_ROW + column, rules.cards[card].points
    return target


@compiled
def _move_locks_to(table: State, column: int) -> None:
    table.locks[column] += table.lock_stock
    table.lock_stock = 0
    for other in range(GRID):
        if other != column and table.locks[other] > 0:
            table.locks[other] -= 1
            table.locks[column] += 1
