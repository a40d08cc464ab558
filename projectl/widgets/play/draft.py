"""A move in the making. The game says what is legal; this only follows the clicks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from projectl.draw.scene import Marks, Target
from projectl.draw.scene.marks import targets_of
from projectl.game.game import Game
from projectl.game.moves import IllegalMove, Move, Placement
from projectl.model.shapes import placements
from projectl.widgets.play.hand import Hand

SEVERAL_PIECES = ("master", "ambassador", "ghost")


class Draft:
    """Methods that can complete the move return it, and otherwise None.

    `move` is a Master, Ambassador, Ghost or Recycle that has been begun, or any move that waits
    for one of `choices` to be made about its rewards.
    """

    hand: Hand | None

    def __init__(self, game: Game) -> None:
        self.game = game
        self.legal = game.legal_moves()
        self.cancel()

    def cancel(self) -> None:
        self.move: Move | None = None
        self.choices: list[Move] = []
        self.row: tuple[str, ...] = ()  # the cards that are being recycled
        self._offer([m.placements[0] for m in self.legal if m.kind in ("place", "touch")])

    def of_kind(self, kind: str) -> list[Move]:
        return [move for move in self.legal if move.kind == kind]

    def trades(self, kind: str) -> list[Move]:
        """The Exchanges or Ghost splits of the piece in hand."""
        held = self.hand.shape if self.hand and not self.move else None
        return [move for move in self.of_kind(kind) if move.shapes[0] == held]

    @property
    def pieces(self) -> dict[str, int]:
        """What can be picked up, and how many of each."""
        move = self.move or Move("place")
        supply = self.game.snapshot().seats[self.game.seat].supply
        if move.kind == "ghost":
            supply = {shape: move.shapes[1:].count(shape) for shape in supply}
        used = [piece.shape for piece in move.placements]
        return {s: left for s, count in supply.items() if (left := count - used.count(s))}

    @property
    def playable(self) -> bool:
        """Whether the move can be played as it stands."""
        with suppress(IllegalMove):
            return bool(self.move and self.game.copy().play(self.move))
        return False

    def begin(self, move: Move) -> Move | None:
        """Start an action, or make it if there is nothing more to say about it."""
        hand = self.hand if move.kind != "ghost" else None
        self.cancel()
        if move.kind == "recycle":
            self.row = move.cards
            return self._return_cards(())
        if move.kind not in SEVERAL_PIECES:
            return self.choose(move)
        made = self._extend(move)
        if hand and not made:
            self.hand = Hand.holding(hand.shape, self.fits).held_as(hand.mask)
        return made

    def pick(self, shape: str) -> None:
        """Pick a piece up, or put it down again."""
        same = self.hand and self.hand.shape == shape
        self.hand = None if same or shape not in self.pieces else Hand.holding(shape, self.fits)

    def finish(self) -> Move | None:
        """Add no more pieces, cards or arrows."""
        if self.move and self.row:
            rest = tuple(card for card in self.row if card not in self.move.cards)
            return self._return_cards((*self.move.cards, *rest))
        return self.move if self.choices or not self.move else self.choose(self.move)

    def choose(self, move: Move) -> Move | None:
        self._offer([])
        self.move, self.choices = move, self.game.reward_choices(move)
        return None if self.choices else move

    def take_back(self) -> None:
        """Undo the last click that counted."""
        move = self.move
        if self.hand:
            self.hand = None
        elif move and self.row and move.cards:
            self._return_cards(move.cards[:-1])
        elif move and move.placements and move.kind in SEVERAL_PIECES:
            self.choices = []
            self._extend(replace(move, placements=tuple(map(_bare, move.placements[:-1]))))
        else:
            self.cancel()

    def click(self, target: Target) -> Move | None:
        """A click on something that cannot be used comes back as a move that the rules refuse."""
        kind, name, move = target.kind, target.name, self.move
        if move and self.row:
            fresh = kind == "card" and name in self.row and name not in move.cards
            return self._return_cards((*move.cards, name)) if fresh else None
        if self.choices:
            return None
        if kind == "supply" and target.seat == self.game.seat:
            self.pick(name)
        elif kind == "puzzle":
            return self._put(target)
        elif kind == "reserve" and not move:
            held = (self.hand.shape,) if self.hand else ()
            return Move("exchange" if held else "gain", shapes=(*held, name))
        elif kind in ("card", "deck") and not move:
            return self._take(name) if kind == "card" else Move("draw", colour=name)
        return None

    def marked(self, marks: Marks, pointed: Target | None) -> Marks:
        """Show what can be clicked, the move so far, and where the piece in hand would land."""
        move, seat = self.move or Move("place"), self.game.seat
        if self.hand and (landing := self.hand.landing(pointed)):
            move = move.plus(landing)
        ghosts = [Move("take", (card,)) for card in move.cards] or [move]
        held = {Target("supply", self.hand.shape, seat)} if self.hand else set()
        marks = replace(marks, selectable=set(self._selectable()), selected=held)
        return replace(marks, ghosts=ghosts, ghost_seat=None) if self.move or held else marks

    def _selectable(self) -> Iterator[Target]:
        seat, move = self.game.seat, self.move
        if move and self.row:
            yield from (Target("card", card) for card in self.row if card not in move.cards)
        elif not self.choices:
            yield from (Target("supply", shape, seat) for shape in self.pieces)
            yield from self.hand.targets() if self.hand else ()
            yield from (Target("reserve", trade.shapes[1]) for trade in self.trades("exchange"))
            for simple in () if move or self.hand else self.legal:
                if simple.kind in ("take", "draw", "gain"):
                    yield from targets_of(simple, seat)

    def _offer(self, pieces: list[Placement]) -> None:
        self.fits = list(dict.fromkeys(map(_bare, pieces)))
        self.hand = None

    def _take(self, card: str) -> Move | None:
        """A card's ability may ask for a choice of pieces."""
        move = Move("take", (card,))
        chooses = any(legal.cards == move.cards and legal.choices for legal in self.of_kind("take"))
        return self.choose(move) if chooses else move

    def _refuse(self, hand: Hand, target: Target) -> None:
        """If the piece would fit but for a rule, such as a card's limit, the rules say so."""
        puzzles = self.game.snapshot().seats[self.game.seat].puzzles
        room = sum(p.open for p in puzzles if p.card and p.card.id == target.name)
        masks = [mask for mask in placements(hand.shape) if not mask & ~room]
        fits = tuple(Placement(target.name, hand.shape, mask) for mask in masks)
        if piece := replace(hand, fits=fits).landing(target):
            self.game.copy().play(self._with(piece))

    def _with(self, piece: Placement) -> Move:
        return (self.move or Move("touch" if self.of_kind("done") else "place")).plus(piece)

    def _put(self, target: Target) -> Move | None:
        if not self.hand:
            raise IllegalMove("Pick one of your pieces first, and then click where it goes.")
        if not (piece := self.hand.landing(target)):
            self._refuse(self.hand, target)
            if any(fit.card == target.name for fit in self.hand.fits):
                raise IllegalMove(f"The {self.hand.shape} cannot cover that cell.")
            raise IllegalMove(f"The {self.hand.shape} cannot go on {target.name} in this action.")
        return (self._extend if self.move else self.choose)(self._with(piece))

    def _extend(self, move: Move) -> Move | None:
        self.move = move
        self._offer(self.game.extensions(move))
        return None if self.fits else self.choose(move)

    def _return_cards(self, cards: tuple[str, ...]) -> Move | None:
        rest = tuple(card for card in self.row if card not in cards)
        self.move = Move("recycle", cards)
        return Move("recycle", cards + rest) if len(rest) <= 1 else None


def _bare(piece: Placement) -> Placement:
    return Placement(piece.card, piece.shape, piece.mask)
