"""Correcting the record of a real game without losing what was recorded later."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from projectl.game.deal import Order
from projectl.game.game import Game
from projectl.game.moves import IllegalMove, Move
from projectl.game.unnamed_cards import turned_up, unnamed_cards
from projectl.model.errors import ProjectLError


@dataclass(frozen=True)
class Recorded:
    """A move as it was written down: `1: take W9 = W20` is the 2nd seat's, and turned up W20."""

    move: Move
    seat: int | None = None  # None for whoever is to move
    cards: tuple[str, ...] = ()

    def __str__(self) -> str:
        seat = "" if self.seat is None else f"{self.seat}: "
        return f"{seat}{self.move}" + f" = {' '.join(self.cards)}" * bool(self.cards)

    @classmethod
    def parse(cls, text: str) -> "Recorded":
        move, _, cards = text.strip().partition("=")
        if seated := re.match(r"([0-5]):", move):
            return cls(Move.parse(move[2:]), int(seated[1]), tuple(cards.split()))
        return cls(Move.parse(move), None, tuple(cards.split()))


@dataclass(frozen=True)
class Recording:
    """A game as far as its record can be played, and the later moves that are `waiting`.

    A move keeps its player and the cards that it turned up, so that a correction never hands
    either to another move in silence. Each correction plays on as far as the moves fit.
    """

    game: Game
    waiting: tuple[Recorded, ...] = ()

    @property
    def misfit(self) -> str:
        """Why the first waiting move cannot be played, if it cannot."""
        if not self.waiting or unnamed_cards(self.game):
            return ""
        try:
            _after(self.game, self.waiting[0])
        except ProjectLError as error:
            return str(error)
        return ""

    def rewound(self, step: int) -> "Recording":
        """As it stood after `step` moves, with the others waiting."""
        game = self.game
        later = [
            Recorded(played.move, played.seat, cards)
            for played, cards in zip(game.history, turned_up(game), strict=True)
        ]
        before = game.at(step)
        return Recording(before._replayed(before.view()._game.deal), (*later[step:], *self.waiting))

    def played_on(self) -> "Recording":
        game, waiting = self.game, self.waiting
        while waiting and not unnamed_cards(game):
            try:
                game, waiting = _after(game, waiting[0]), waiting[1:]
            except ProjectLError:
                break
        return Recording(game, waiting)

    def changed(self, move: Move | str) -> "Recording":
        """With this in place of the first waiting move."""
        cards = self.waiting[0].cards if self.waiting else ()
        made = Recorded(Move.parse(str(move)), None, cards)
        return Recording(_after(self.game, made), self.waiting[1:]).played_on()

    def inserted(self, move: Move | str) -> "Recording":
        """With this ahead of the waiting moves."""
        made = Recorded(Move.parse(str(move)))
        return Recording(_after(self.game, made), self.waiting).played_on()

    def deleted(self) -> "Recording":
        """Without the first waiting move."""
        return Recording(self.game, self.waiting[1:]).played_on()

    def shifted(self) -> "Recording":
        """With each waiting move given to whoever is to move by then."""
        waiting = tuple(replace(later, seat=None) for later in self.waiting)
        return Recording(self.game, waiting).played_on()

    def named(self, cards: Sequence[str]) -> "Recording":
        """With the cards that have just turned up, in the order in which they did."""
        game = self.game.copy()
        for name in cards:
            card = game.setup.card(name)
            if card.deck not in unnamed_cards(game):
                raise ProjectLError(f"{card.id} is {card.deck}, and no such card needs a name now.")
            game.reveal(card.id)
        return Recording(game, self.waiting).played_on()

    def renamed(self, wrong: str, right: str) -> "Recording":
        """With one card in place of another throughout. If both turned up, they change places."""
        old, new = map(self.game.setup.card, (wrong, right))
        if old.deck != new.deck:
            raise ProjectLError(f"{old.id} came from the {old.deck} deck, but {new.id} cannot.")
        swap = {old.id: new.id, new.id: old.id}
        if used := set(swap) & set(self.game._cards_used()):
            raise ProjectLError(f"{min(used)} is part of the position that this game starts from.")

        def swapped(cards: Order) -> Order:
            return tuple(card and swap.get(card, card) for card in cards)

        history = self.game.history
        seen = (n for n, cards in enumerate(turned_up(self.game), 1) if set(swap) & set(cards))
        at_the_start = set(swap) & set(first_cards(self.game))
        start = self.rewound(0 if at_the_start else next(seen, len(history)))
        deal = start.game.deal
        deal = replace(deal, white=swapped(deal.white), black=swapped(deal.black))
        waiting = tuple(_with_cards(later, swap) for later in start.waiting)
        return Recording(start.game._replayed(deal), waiting).played_on()


def first_cards(game: Game) -> list[str]:
    """The named cards that lay face up before the first move."""
    return [spot.card.id for row in game.at(0).snapshot().rows for spot in row.spots if spot.card]


def _after(game: Game, recorded: Recorded) -> Game:
    if recorded.seat not in (None, game.seat) and not game.over:
        assert recorded.seat is not None
        whose = game.names[recorded.seat % game.players]
        raise IllegalMove(f"It was made by {whose}, but now {game.names[game.seat]} is to move.")
    game = game.copy()
    game.play(recorded.move)
    for card in map(game.setup.card, recorded.cards):
        if card.deck in unnamed_cards(game):
            try:
                game.reveal(card.id)
            except ProjectLError:
                break  # it has turned up earlier since, so the recorder is asked for this one
    return game


def _with_cards(recorded: Recorded, swap: dict[str, str]) -> Recorded:
    move = recorded.move
    pieces = tuple(replace(p, card=swap.get(p.card, p.card)) for p in move.placements)
    cards, shown = (tuple(swap.get(c, c) for c in ids) for ids in (move.cards, recorded.cards))
    return Recorded(replace(move, cards=cards, placements=pieces), recorded.seat, shown)
