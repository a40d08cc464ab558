"""A position that is being set up. Each change gives a new one, which `game` checks."""

from dataclasses import dataclass, replace
from typing import Any

from projectl.game.game import Game
from projectl.game.moves import Placement
from projectl.game.position import Position, SeatPosition
from projectl.model.cards import COLOURS
from projectl.model.errors import ProjectLError
from projectl.model.shapes import placements


@dataclass(frozen=True)
class Arrangement:
    new_game: Game  # for its players, rules, deck and tiles
    position: Position
    face_up: tuple[str, ...] = ()

    @classmethod
    def of(cls, game: Game) -> "Arrangement":
        hands = game.rules.hands(game.players)
        return cls(game, Position(seats=[SeatPosition(supply=hand) for hand in hands]))

    def game(self) -> Game:
        """With no name for any card that is left to chance."""
        start = self.new_game
        rows = {c: [n for n in self.face_up if start.setup.card(n).deck == c] for c in COLOURS}
        game = Game(
            start.names,
            start.rules,
            start.deck,
            white=rows["white"],
            black=rows["black"],
            tiles=start.deal.tiles,
            position=self.position,
        )
        now = game.snapshot()
        if hidden := set(self.face_up) - {*now.face_up("white"), *now.face_up("black")}:
            raise ProjectLError(f"The rows have no room for {min(hidden)}.")
        return game

    def changed(self, **fields: Any) -> "Arrangement":
        return replace(self, position=Position(**{**dict(self.position), **fields}))

    def with_seat(self, seat: int, **fields: Any) -> "Arrangement":
        seats = list(self.position.seats)
        seats[seat] = SeatPosition(**{**dict(seats[seat]), **fields})
        return self.changed(seats=seats)

    def with_card(self, card: str, where: str, seat: int) -> "Arrangement":
        """`where` is `row`, or the seat's `puzzles` or `done`."""
        things = self.position.seats[seat]
        if where == "row":
            return replace(self, face_up=(*self.face_up, card))
        if where == "done":
            return self.with_seat(seat, done=(*things.done, card))
        return self.with_seat(seat, puzzles={**things.puzzles, card: ()})

    def without_card(self, card: str) -> "Arrangement":
        result = replace(self, face_up=tuple(name for name in self.face_up if name != card))
        for seat, things in enumerate(self.position.seats):
            puzzles = {name: on for name, on in things.puzzles.items() if name != card}
            done = [name for name in things.done if name != card]
            result = result.with_seat(seat, puzzles=puzzles, done=done)
        return result

    def with_piece(self, shape: str, seat: int) -> "Arrangement":
        return self.with_seat(seat, supply=(*self.position.seats[seat].supply, shape))

    def without_piece(self, shape: str, seat: int) -> "Arrangement":
        supply = list(self.position.seats[seat].supply)
        if shape in supply:
            supply.remove(shape)
        return self.with_seat(seat, supply=supply)

    def with_placed(self, piece: Placement, seat: int) -> "Arrangement":
        """Move a piece from a seat's supply to one of its puzzles."""
        puzzles = self.position.seats[seat].puzzles
        on = (*puzzles[piece.card], " ".join([piece.shape, *piece.cells]))
        placed = self.with_seat(seat, puzzles={**puzzles, piece.card: on})
        return placed.without_piece(piece.shape, seat)

    def fits(self, shape: str, seat: int) -> list[Placement]:
        return [
            Placement(puzzle.card.id, shape, mask)
            for puzzle in self.game().snapshot().seats[seat].puzzles
            for mask in placements(shape)
            if puzzle.card and not mask & ~puzzle.open
        ]

    def cards_in_use(self) -> set[str]:
        return {*self.face_up, *self.position.cards_used(self.new_game.setup)}
