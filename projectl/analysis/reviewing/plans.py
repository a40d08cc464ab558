"""Plans: moves of one turn that could be planned together, before any new card is seen."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby

from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.moves import IllegalMove, Move

Plan = tuple[Move, ...]


def turns(history: Sequence[Played]) -> Iterator[list[Played]]:
    for _, turn in groupby(history, lambda played: (played.turn, played.seat)):
        yield list(turn)


def stretches(turn: Sequence[Played]) -> Iterator[list[Played]]:
    """A turn cut after each move that may show its mover a new card."""
    stretch = []
    for played in turn:
        stretch.append(played)
        if shows_a_card(played) or played.move.kind in ("draw", "recycle"):
            yield stretch
            stretch = []
    if stretch:
        yield stretch


def shows_a_card(played: Played) -> bool:
    return any(event.kind == "revealed" and event.card for event in played.events)


def led_by(first: Plan, plan: Plan) -> Plan | None:
    """The same moves with `first` at their head, if the plan holds them all."""
    rest = list(plan)
    for move in first:
        if move not in rest:
            return None
        rest.remove(move)
    return (*first, *rest)


def holds_unnamed_puzzle(game: Game) -> bool:
    """A card that was drawn blind and never entered: the players saw it, but we cannot."""
    return any(not puzzle.card for seat in game.snapshot().seats for puzzle in seat.puzzles)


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
        if move.kind in ("draw", "recycle") or not same_turn(blind, game):
            break
    return tuple(game.moves[start:]), game


def same_turn(before: Game, after: Game) -> bool:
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
    turn = (now.phase, now.seat, now.round, now.actions_left, now.masters_left, now.choice)
    return seats, rows, turn, now.opponent, *now.deck_sizes.values()
