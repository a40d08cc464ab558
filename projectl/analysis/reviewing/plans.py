"""Plans: moves of one turn that could be planned together, before any new card is seen."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.moves import IllegalMove, Move

Plan = tuple[Move, ...]
BLIND = ("draw", "recycle")  # no plan goes on after these


def turns(history: Sequence[Played]) -> Iterator[list[Played]]:
    for _, turn in groupby(history, lambda played: (played.turn, played.seat)):
        yield list(turn)


def stretches(turn: Sequence[Played]) -> Iterator[list[Played]]:
    """A turn cut after each move that may show its mover a new card."""
    stretch = []
    for played in turn:
        stretch.append(played)
        if shows_a_card(played) or played.move.kind in BLIND:
            yield stretch
            stretch = []
    if stretch:
        yield stretch


def shows_a_card(played: Played) -> bool:
    return any(event.kind == "revealed" and event.card for event in played.events)


def led_by(first: Plan, plans: Sequence[Plan]) -> Iterator[Plan]:
    """Each plan that holds all the moves of `first`, with those at its head."""
    for plan in plans:
        rest = list(plan)
        with suppress(ValueError):
            for move in first:
                rest.remove(move)
            yield (*first, *rest)


def holds_unnamed_puzzle(game: Game) -> bool:
    """A card that was drawn blind and never entered: the players saw it, but we cannot."""
    return any(not puzzle.card for seat in game.snapshot().seats for puzzle in seat.puzzles)


class Planner:
    """Tries plans from one position, whose unseen cards have no names. They share beginnings."""

    def __init__(self, blind: Game) -> None:
        self._start = blind
        self._reached: dict[Plan, Game | None] = {(): blind}

    def reach(self, moves: Plan) -> Game:
        """The position after as many of the moves as need no unseen card."""
        game = self._start
        for step, move in enumerate(moves, start=1):
            if moves[:step] not in self._reached:
                self._reached[moves[:step]] = _after(game, move)
            if not (after := self._reached[moves[:step]]):
                break
            game = after
            if move.kind in BLIND or not same_turn(self._start, game):
                break
        return game

    def playable(self, moves: Plan) -> Plan:
        return tuple(
            played.move for played in self.reach(moves).history[len(self._start.history) :]
        )


def _after(game: Game, move: Move) -> Game | None:
    after = game.copy()
    try:
        after.play(move)
    except IllegalMove:
        return None
    return after


def same_turn(before: Game, after: Game) -> bool:
    return (
        before.seat == after.seat and before._table["turns_played"] == after._table["turns_played"]
    )


def stops_within_turn(before: Game, end: Game) -> bool:
    return same_turn(before, end) and not end.over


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
