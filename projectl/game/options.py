"""What the mover may do, as lists of moves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from projectl.game.action import Action, move_with, placement_of
from projectl.game.moves import KINDS, Move, Placement
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.legal import MAX_STEPS, legal_steps
from projectl.kernel.state import MAX_ROW, NONE, UNKNOWN, Stage, State
from projectl.kernel.steps import Step, parts_of
from projectl.model.setup import Setup

MOST_CHOICES_LISTED = 200  # for one card: abilities can ask for many choices in a row


def _steps(table: State, setup: Setup) -> list[int]:
    out = np.empty(MAX_STEPS, np.int32)
    return out[: legal_steps(table, compile_rules(setup), out)].tolist()


def legal_moves(table: State, setup: Setup) -> list[Move]:
    moves: list[Move] = []
    single_pieces: list[Placement] = []
    for step in _steps(table, setup):
        kind, first, second = parts_of(step)
        if kind == Step.PLACE:
            pieces = _with_substitutes(table, setup, Move("place"), table, first, second)
            single_pieces += pieces
            moves += [Move("place").plus(piece) for piece in pieces]
        elif kind in (Step.MASTER, Step.AMBASSADOR):
            moves += [Move(KINDS[kind]).plus(piece) for piece in single_pieces]
        elif kind == Step.TAKE and setup.has_abilities:
            moves += _with_choices(table, setup, move_with(None, table, setup, step))
        elif kind == Step.RECYCLE:
            row = [card for card in table.rows[first * MAX_ROW :][:MAX_ROW] if card != NONE]
            if UNKNOWN not in row:
                moves.append(Move("recycle", cards=tuple(setup.cards[card].id for card in row)))
        else:
            moves.append(move_with(None, table, setup, step))
    return moves


def extensions(table: State, setup: Setup, move: Move) -> list[Placement]:
    action = Action(table, setup, move)
    action.lay_pieces()
    if action.table.stage != Stage.PLACING:
        return []
    return [
        piece
        for kind, slot, number in map(parts_of, _steps(action.table, setup))
        if kind == Step.ADD
        for piece in _with_substitutes(table, setup, move, action.table, slot, number)
    ]


def reward_choices(table: State, setup: Setup, move: Move) -> list[Move]:
    # Arrows are offered from the last puzzle that already uses one, so choices only move forward.
    started = max((i for i, piece in enumerate(move.placements) if piece.level_ups), default=0)
    choices: dict[Move, None] = {}
    for card in [*(piece.card for piece in move.placements[started:]), None]:
        action = Action(table, setup, move)
        action.lay_pieces()
        action.make_choices(pause_at_arrows_of=card)
        if not action.complete:
            index = action.table.n_resolved - 1
            for step in _steps(action.table, setup):
                if move.kind == "take":
                    choices[move_with(action.move, action.table, setup, step)] = None
                elif parts_of(step)[0] != Step.FINISH:
                    chosen = move_with(action.move, action.table, setup, step).placements[index]
                    # This choice changes the reserve, so later substitutes are chosen afresh.
                    later = [piece.choosing() for piece in move.placements[index + 1 :]]
                    pieces = (*move.placements[:index], chosen, *later)
                    choices[replace(move, placements=pieces)] = None
    return list(choices)


def _with_substitutes(
    table: State, setup: Setup, move: Move, placing: State, slot: int, number: int
) -> list[Placement]:
    """A placement that may follow `move`: once for each choice of pieces that it calls for."""
    piece = placement_of(placing, setup, slot, number)
    if piece.mask != placing.players[placing.seat].puzzles[slot].open:
        return [piece]
    return [chosen.placements[-1] for chosen in _with_choices(table, setup, move.plus(piece))]


def _with_choices(table: State, setup: Setup, move: Move) -> list[Move]:
    """The move with each way to make the choices that its last card calls for."""

    def ways(so_far: Move) -> Iterator[Move]:
        action = Action(table, setup, so_far)
        action.lay_pieces()
        action.make_choices()
        if action.complete or action.table.n_resolved < len(move.placements):
            yield action.move
        else:
            for step in _steps(action.table, setup):
                yield from ways(move_with(action.move, action.table, setup, step))

    return list(islice(ways(move), MOST_CHOICES_LISTED))
