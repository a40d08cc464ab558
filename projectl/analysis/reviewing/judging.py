"""What one move lost, and what the cards that it turned up were worth."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from projectl.analysis.reviewing.plans import Plan, planned, position_of
from projectl.bots.judge import best_lines, play_on, try_lines, win_chances
from projectl.game.game import Game
from projectl.game.moves import IllegalMove, Move
from projectl.game.view import View
from projectl.kernel.chance import key_of, mix

THRESHOLDS = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
NOISE, REFUTED = 2, 3  # standard errors
WORTH_A_CLOSER_LOOK = 0.03

# Playouts at the usual effort. A look has a sample to choose lines on, and one to score them on.
SEARCH, CHANCES = 1024, 512
FIRST_LOOK, CLOSER_LOOK = (96, 192), (384, 768)
OTHER_DEALS, PER_DEAL, SEARCH_PER_DEAL = 20, 24, 64
CANDIDATES = 4
STRONGER, GAMES_PER_DEAL = "search:16", 3


@dataclass(frozen=True)
class Assessment:
    best: Plan
    played: Plan  # the move, and the best way on from it
    best_win: float
    played_win: float
    error: float = 0.0  # the standard error of the loss

    @property
    def loss(self) -> float:
        return max(0.0, self.best_win - self.played_win)

    @property
    def label(self) -> str:
        loss = round(self.loss, 4)
        labels = (label for label, least in THRESHOLDS.items() if loss >= least)
        return next(labels, "") if loss > NOISE * self.error else ""


class Judge:
    """Every answer depends only on the seed, the effort and what the mover could see."""

    def __init__(self, effort: float, seed: int) -> None:
        self._effort, self._key = effort, key_of(seed)

    def chances(self, game: Game) -> list[float]:
        """Each seat's chance if `quick` plays on."""
        seed = self._seed(game, 0)
        game = game.dealt(seed) if holds_unnamed_puzzle(game) else game
        return win_chances(game, self._playouts(CHANCES), seed)

    def promising_lines(self, game: Game) -> list[Plan]:
        if holds_unnamed_puzzle(game):
            return []
        found = best_lines(game, self._playouts(SEARCH), self._seed(game, 1), CANDIDATES)
        return [line.moves for line in found]

    def weigh(
        self, game: Game, played: Plan, promising: Sequence[Plan], sequels: Sequence[Plan]
    ) -> Assessment:
        """Judge the first move of `played` by the best way on from it, not by what followed.

        `promising` are the promising lines before that move, and `sequels` those after it.
        """
        view, move = game.view(), played[0]
        starts = [played, *((move, *line) for line in sequels[:3]), (move,)]
        starts += [_led_by(move, line) for line in promising if move in line]
        ours = _distinct(view, starts)
        others = [line for place, line in _distinct(view, promising).items() if place not in ours]
        assessment = self._look(game, list(ours.values()), others, FIRST_LOOK, 2)
        if assessment.loss >= WORTH_A_CLOSER_LOOK:
            assessment = self._look(game, list(ours.values()), others, CLOSER_LOOK, 4)
        if assessment.loss >= THRESHOLDS["mistake"]:
            return self._second_opinion(game, assessment)
        return assessment

    def luck(self, game: Game, move: Move) -> float:
        """The mover's chance after a move, less its mean over the cards that it might turn up."""
        real = game.copy()
        real.play(move)
        others = list(self._other_deals(game, [(move,)], 6))
        if not others:
            return 0.0
        usual = np.mean([_prospects(after, seed)[game.seat] for seed, [after] in others])
        found = np.mean([_prospects(real, seed)[game.seat] for seed, _ in others[::2]])
        return float(found - usual)

    def _second_opinion(self, game: Game, first: Assessment) -> Assessment:
        """A line may only look good because `quick` misses the answer to it.

        A stronger bot is too slow to measure a loss finely, but it overrules one that it refutes.
        """
        deals = [
            [
                play_on(end, [STRONGER], GAMES_PER_DEAL, seed).wins[:, game.seat].mean()
                for end in ends
            ]
            for seed, ends in self._other_deals(game, [first.best, first.played], 7)
        ]
        if len(deals) < 2:
            return first
        second = _scored(first.best, first.played, np.transpose(deals))
        return second if first.loss - second.loss > REFUTED * second.error else first

    def _other_deals(
        self, game: Game, lines: Sequence[Plan], use: int
    ) -> Iterator[tuple[int, list[Game]]]:
        """For each guess at the unseen cards, a seed and the position after each line."""
        view = game.view()
        for deal in range(self._playouts(OTHER_DEALS)):
            seed = int(mix(self._seed(game, use), deal))
            with suppress(IllegalMove):  # a guess at an unnamed card may not suit the record
                other = view.sample(seed)
                yield seed, [planned(other, line)[1] for line in lines]

    def _look(
        self, game: Game, ours: list[Plan], others: list[Plan], sizes: tuple[int, int], use: int
    ) -> Assessment:
        view, lines = game.view(), [*ours, *others]
        to_choose, to_score = map(self._playouts, sizes)
        worth = try_lines(view, lines, to_choose, self._seed(game, use))[..., view.seat].mean(
            axis=1
        )
        played, best = lines[worth[: len(ours)].argmax()], lines[worth.argmax()]
        pair = list(dict.fromkeys([best, played]))
        fresh = try_lines(view, pair, to_score, self._seed(game, use + 1))[..., view.seat]
        return _scored(best, played, fresh)

    def _playouts(self, usual: int) -> int:
        return max(4, round(usual * self._effort))

    def _seed(self, game: Game, use: int) -> int:
        return int(mix(mix(self._key, len(game.history)), use))


def _prospects(game: Game, seed: int) -> Sequence[float]:
    """A cheaper `standing`, so that luck is measured as the chart is."""
    game = game.dealt(seed) if holds_unnamed_puzzle(game) else game
    view = game.view()
    chances, lines = win_chances(view, PER_DEAL, seed), best_lines(view, SEARCH_PER_DEAL, seed, 1)
    return standing(game, chances, lines[0].win) if lines else chances


def standing(game: Game, chances: Sequence[float], own: float) -> tuple[float, ...]:
    """Each seat's win chance, given `Judge.chances` and the mover's `own` by its best line.

    The best line flatters the mover, as only `quick` answers it, and the other two estimates do
    the opposite. So while a reply is still to come, their mean predicts best.
    """
    others = np.array(chances) + 1e-9
    others[game.seat] = 0
    by_best_line = (1 - own) * others / (others.sum() or 1)
    by_best_line[game.seat] = own
    now = game.snapshot()
    last_turn = (now.round, now.seat) == (now.last_round, game.players - 1)
    if last_turn or now.phase == "touches" or now.opponent:
        return tuple(by_best_line.tolist())
    return tuple(np.mean([by_best_line, chances, win_chances(game)], axis=0).tolist())


def holds_unnamed_puzzle(game: Game) -> bool:
    """A card that was drawn blind and never entered: the players saw it, but we cannot."""
    return any(not puzzle.card for seat in game.snapshot().seats for puzzle in seat.puzzles)


def _scored(best: Plan, played: Plan, wins: Any) -> Assessment:
    """`wins` has a column for each future. Its first row is the best line, its last the other."""
    error = (wins[0] - wins[-1]).std(ddof=1) / wins.shape[1] ** 0.5
    return Assessment(best, played, float(wins[0].mean()), float(wins[-1].mean()), float(error))


def _led_by(move: Move, line: Plan) -> Plan:
    index = line.index(move)
    return (move, *line[:index], *line[index + 1 :])


def _distinct(view: View, lines: Iterable[Plan]) -> dict[Hashable, Plan]:
    found: dict[Hashable, Plan] = {}
    for line in dict.fromkeys(lines):
        line, reached = planned(view._game, line)
        recycled = [move for move in line if move.kind == "recycle"]  # its order is out of sight
        found.setdefault((position_of(reached), *recycled), line)
    return found
