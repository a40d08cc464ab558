"""Plans: moves of one turn that could be planned together, before any new card is seen."""

from collections.abc import Hashable, Iterable, Sequence

from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.moves import IllegalMove, Move

Plan = tuple[Move, ...]


def rest_of_turn(history: Sequence[Played], step: int) -> Plan:
    first = history[step]
    later = history[step:]
    return tuple(p.move for p in later if (p.turn, p.seat) == (first.turn, first.seat))


def planned(blind: Game, moves: Iterable[Move]) -> tuple[Plan, Game]:
    """As many of the moves as need no unseen card, and the position that they reach.

    `blind` is a position whose unseen cards have no names.
    """
    game, start = blind.copy(), len(blind.history)
    for move in moves:
        try:
            game.play(move)
        except IllegalMove:
            break
        if move.kind in ("draw", "recycle") or not _same_turn(blind, game):
            break
    return tuple(game.moves[start:]), game


def _same_turn(before: Game, after: Game) -> bool:
    return (before.seat, before._table.turns_played) == (after.seat, after._table.turns_played)


def position_of(game: Game) -> Hashable:
    """Equal for any two orders of the same actions, and for two layouts of the same pieces."""
    now = game.snapshot()
    seats = tuple(
        (
            (*seat.supply.values(), seat.score, seat.completed),
            (seat.credits, seat.new_credits, seat.ambassadors, seat.new_ambassadors),
            frozenset(
                (puzzle.card, puzzle.open, *sorted(piece.shape for piece in puzzle.pieces))
                for puzzle in seat.puzzles
            ),
        )
        for seat in now.seats
    )
    rows = tuple(frozenset(row.spots) for row in now.rows)
    turn = (now.phase, now.seat, now.round, now.actions_left, now.masters_left)
    return seats, rows, turn, now.opponent, *now.deck_sizes.values()
