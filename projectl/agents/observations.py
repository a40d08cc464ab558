"""What an agent sees: the face-up table as one vector, laid out as docs/agents.md says."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from projectl.agents.actions import action_mask
from projectl.game.action import Action
from projectl.kernel.credits import current_tile
from projectl.kernel.state import MAX_ROW, CompiledRules, Player, Stage, State
from projectl.model.cards import REWARDS
from projectl.model.shapes import CELLS

Observation = dict[str, NDArray[Any]]

CARD_SIZE = 3 + CELLS + len(REWARDS)
CHOICES = (
    Stage.ACTING,
    Stage.TOUCHING,
    Stage.PLACING,
    Stage.RETURNING,
    Stage.REWARD,
    Stage.LEVEL_UP,
)


def observe(action: Action, seat: int) -> Observation:
    """`action` is the move in the making, on a table whose secrets are already concealed."""
    table = action.table
    parts = _parts(table, action.compiled_rules, seat)
    to_move = seat == table.seat and table.stage != Stage.OVER
    return {
        "observation": np.concatenate([np.asarray(part, np.float32) for part in parts]),
        "action_mask": action_mask(action if to_move else None),
    }


def _parts(table: State, rules: CompiledRules, seat: int) -> Iterator[ArrayLike]:
    yield [table.stage == stage for stage in CHOICES]
    yield [seat, (table.seat - seat) % rules.players, table.round_number]
    yield [table.actions_left, table.masters_used, table.black_takes, table.arrows]
    yield [table.triggered, table.triggered and table.last_round - table.round_number]
    yield table.deck_size
    yield table.reserve
    yield [table.side, current_tile(table, rules) + 1, table.bank]
    yield [*table.locks, table.lock_stock, table.opponent_points]
    for row in range(rules.n_rows):
        for card in table.rows[row * MAX_ROW :][: rules.row_size]:
            yield _card(rules, card, rules.cards[card].area)
    for offset in range(rules.players):
        yield from _player(rules, table.players[(seat + offset) % rules.players])


def _player(rules: CompiledRules, player: Player) -> Iterator[ArrayLike]:
    yield player.supply
    yield player.placed
    yield [player.points, player.n_completed, player.touch_points]
    yield [player.credits, player.new_credits, player.ambassadors, player.new_ambassadors]
    for puzzle in player.puzzles:
        yield _card(rules, puzzle["card"], puzzle["open"])


def _card(rules: CompiledRules, number: int, open_cells: int) -> NDArray[np.float32]:
    values = np.zeros(CARD_SIZE, np.float32)
    if 0 <= number < rules.n_cards:
        card = rules.cards[number]
        values[:3] = number + 1, card["colour"], card["points"]
        values[3 : 3 + CELLS] = open_cells >> np.arange(CELLS) & 1
        values[3 + CELLS + card["reward"]] = 1
    return values
