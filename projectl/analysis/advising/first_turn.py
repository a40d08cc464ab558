"""Playing a first turn that is made of given kinds of action."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from math import comb

from projectl.analysis.reviewing.plans import same_turn
from projectl.bots.judge import win_chances
from projectl.bots.player import Bot
from projectl.game.game import Game
from projectl.game.moves import KINDS, IllegalMove, Move
from projectl.game.view import View

Opening = tuple[str, ...]  # kinds of action, sorted as in the `opening` column of a run

USUAL_ACTIONS = ("take white", "take black", "gain", "exchange", "place", "master")
MOST_IMAGINED = 150


def opening_of(actions: Iterable[str]) -> Opening:
    return tuple(sorted(actions, key=lambda word: (KINDS.index(word.split()[0]), "black" in word)))


def imaginable(actions: int) -> list[Opening]:
    """Every mix of the usual actions, unless a turn is so long that there are too many."""
    if comb(len(USUAL_ACTIONS) + actions - 1, actions) > MOST_IMAGINED:
        return []
    return list(map(opening_of, combinations_with_replacement(USUAL_ACTIONS, actions)))


class FirstTurn:
    """Finds a good way to play any opening from one position. Openings share their beginnings."""

    def __init__(self, game: Game, judge: Bot) -> None:
        self.start, self._judge = game, judge
        self._reached: dict[Opening, Game | None] = {(): game}
        self._moves: dict[Opening, list[Move]] = {}

    def after(self, opening: Opening) -> Game | None:
        """The position after the best order and choice of these actions, if they can be made."""
        if opening not in self._reached:
            ends = [end for last in dict.fromkeys(opening) if (end := self._ending(opening, last))]
            self._reached[opening] = max(ends, key=self.worth, default=None)
        return self._reached[opening]

    def worth(self, game: Game | View) -> float:
        return win_chances(game, judge=self._judge)[self.start.seat]

    def _ending(self, opening: Opening, last: str) -> Game | None:
        earlier = opening_of((Counter(opening) - Counter([last])).elements())
        before = self.after(earlier)
        if not before or not same_turn(self.start, before) or before.over:
            return None
        if earlier not in self._moves:
            self._moves[earlier] = before.legal_moves()
        moves = [move for move in self._moves[earlier] if _kind_of(move, before) == last]
        blind = before.view()._game  # a move is chosen without the card that it turns up
        move = self._best(blind, moves)
        if last == "master":  # which with one piece is only a Place
            fuller = []
            while move := move and self._best(blind, list(map(move.plus, blind.extensions(move)))):
                fuller.append(move)
            move = self._best(blind, fuller)
        return dict(_tried(before, [move])).get(move) if move else None

    def _best(self, blind: Game, moves: list[Move]) -> Move | None:
        options = dict(_tried(blind, moves))
        if len(options) < 2:
            return next(iter(options), None)
        return max(options, key=lambda move: self.worth(View(options[move])))


def _tried(game: Game, moves: Iterable[Move]) -> Iterator[tuple[Move, Game]]:
    for move in moves:
        after = game.copy()
        try:
            after.play(move)
        except IllegalMove:
            continue
        yield move, after


def _kind_of(move: Move, game: Game) -> str:
    colour = game.setup.card(move.cards[0]).deck if move.kind == "take" else move.colour
    return f"{move.kind} {colour}" if colour else move.kind
