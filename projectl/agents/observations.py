"""What an agent sees: the face-up table as one vector, laid out as docs/agents.md says."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from projectl.agents.actions import action_mask
from projectl.game.action import Action
from projectl.kernel.credits import current_tile
from projectl.kernel.geometry import N_SHAPES, SHAPE_OF
from projectl.kernel.puzzles import LASTING
from projectl.kernel.state import MAX_ROW, NONE, CompiledRules, Stage, State
from projectl.model.cards import REWARDS
from projectl.model.shapes import CELLS

Observation = dict[str, NDArray[Any]]

HOLDINGS = (
    *("supply", "placed", "points", "n_completed", "touch_points"),
    *("credits", "new_credits", "ambassadors", "new_ambassadors"),
    *("slots", "in_pile", "scoring_points"),
)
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
    offered = table.rows.reshape(-1, MAX_ROW)[: rules.n_rows, : rules.row_size].ravel()
    yield _cards(rules, offered, rules.cards["area"][offered])
    players = np.asarray(table.players)[(seat + np.arange(rules.players)) % rules.players]
    yield np.column_stack([players[name] for name in HOLDINGS]).ravel()
    puzzles = players["puzzles"].ravel()
    yield _cards(rules, puzzles["card"], puzzles["open"])
    yield _pieces_on(puzzles)
    acts_from_pile = rules.cards["ability"]["moments"][: rules.n_cards] & LASTING != 0
    holders = table.whereabouts[: rules.n_cards][acts_from_pile]
    yield (holders[:, None] == (seat + np.arange(rules.players)) % rules.players).ravel()


def _pieces_on(puzzles: NDArray[Any]) -> ArrayLike:
    """How many of each shape lie on each puzzle, which limits and bonuses may depend on."""
    lying = np.arange(CELLS) < (puzzles["n_pieces"] * (puzzles["card"] != NONE))[:, None]
    shapes = np.where(lying, SHAPE_OF[puzzles["pieces"]], NONE)
    return (shapes[:, :, None] == np.arange(N_SHAPES)).sum(axis=1).ravel()


def _cards(rules: CompiledRules, numbers: NDArray[Any], open_cells: NDArray[Any]) -> ArrayLike:
    """A block of values for each card, which is all zeros for a gap."""
    faces = np.asarray(rules.cards)[numbers]
    cells = open_cells[:, None] >> np.arange(CELLS) & 1
    rewards = faces["reward"][:, None] == np.arange(len(REWARDS))
    values = np.column_stack([numbers + 1, faces["colour"], faces["points"], cells, rewards])
    return (values * ((numbers >= 0) & (numbers < rules.n_cards))[:, None]).ravel()
