"""What the mover may see."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from projectl.game.moves import Move, Placement
from projectl.game.snapshot import Snapshot
from projectl.kernel.state import State
from projectl.text.words import seat_name

if TYPE_CHECKING:
    from projectl.game.game import Game


class View:
    """A position without its secrets. It holds no unseen card, so a bot cannot cheat with it.

    `moves` lists every action so far, so a bot that counts can work out the face-down piles.
    """

    def __init__(self, concealed: "Game") -> None:
        self._game = concealed
        self.setup = concealed.setup
        self.rules = concealed.rules
        self.deck = concealed.deck
        self.players = concealed.players
        self.seat = concealed.seat
        self.round = concealed.round
        self.over = concealed.over

    @property
    def moves(self) -> list[Move]:
        return self._game.moves

    @property
    def _table(self) -> State:
        return self._game._table

    def legal_moves(self) -> list[Move]:
        return self._game.legal_moves()

    def extensions(self, move: Move | str) -> list[Placement]:
        return self._game.extensions(move)

    def reward_choices(self, move: Move | str) -> list[Move]:
        return self._game.reward_choices(move)

    def sample(self, seed: int | None = None) -> "Game":
        """A game that matches this view, with the unseen cards dealt at random."""
        return self._game.dealt(seed)

    def snapshot(self) -> Snapshot:
        """The table, without the cards and scores of other players' face-down piles."""
        snapshot = self._game.snapshot()
        seats = tuple(
            state if self._sees_pile(seat) else replace(state, done=None, score=None)
            for seat, state in enumerate(snapshot.seats)
        )
        return replace(snapshot, seats=seats)

    def to_dict(self) -> dict[str, Any]:
        """As `Game.to_dict`, with None for each card and score that is hidden."""
        summary = self._game.to_dict()
        for seat, state in enumerate(summary["seats"]):
            if not self._sees_pile(seat):
                state.update(done=[None] * len(state["done"]), score=None)
        return summary

    def _sees_pile(self, seat: int) -> bool:
        return seat == self.seat or self.rules.open_piles or self.over

    def __repr__(self) -> str:
        return f"<View of the {seat_name(self.seat)} in round {self.round}>"
