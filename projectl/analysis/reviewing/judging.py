"""What each move of a stretch lost.

A stretch is the moves of a turn between two new cards. Its mover could have planned them together,
so all of its plans meet the same futures, and the chance after one move is that before the next.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from projectl.analysis.reviewing.plans import (
    Plan,
    holds_unnamed_puzzle,
    led_by,
    planned,
    position_of,
    same_turn,
)
from projectl.bots.judge import best_lines, try_lines
from projectl.bots.player import Bot
from projectl.game.game import Game
from projectl.game.view import View
from projectl.kernel.chance import key_of, mix

THRESHOLDS = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
NOISE = 2  # standard errors
WORTH_A_CLOSER_LOOK = 0.04

# Playouts at the usual effort. A look has a sample to choose plans on, and one to score them on.
SEARCH, CANDIDATES = 256, 3
FIRST_LOOK, CLOSER_LOOK = (32, 160), (128, 384)
# In a playout, every seat's turn is the best of so many, so replies are as strong as the mover.
TRIES = 4

Chances = tuple[float, ...]  # for each seat


@dataclass(frozen=True)
class Assessment:
    """Of one move. `after` is expected before any card that it turns up is seen."""

    seat: int
    best: Plan
    played: Plan  # the move, and the best way on from it
    before: Chances
    after: Chances
    error: float = 0.0  # the standard error of the loss

    @property
    def loss(self) -> float:
        return self.before[self.seat] - self.after[self.seat]

    @property
    def label(self) -> str:
        loss = round(self.loss, 4)
        labels = (label for label, least in THRESHOLDS.items() if loss >= least)
        return next(labels, "") if loss > NOISE * self.error else ""


class Judge:
    """Every answer depends only on the seed, the effort and what the mover could see."""

    def __init__(self, networks: Bot, effort: float = 1.0, seed: int = 0) -> None:
        self._networks, self._effort, self._key = networks, effort, key_of(seed)

    def weigh(self, game: Game, moves: Plan, rest: Plan = ()) -> list[Assessment]:
        """Assess the stretch that starts at `game`. `rest` followed it in the same turn."""
        view = game.view()
        plans = self._candidates(view, moves, rest)
        chosen, wins = self._look(view, plans, len(moves), FIRST_LOOK, 1)
        means = wins[:, :, view.seat].mean(axis=1)
        if means.max() - means[-1] >= WORTH_A_CLOSER_LOOK:
            chosen, wins = self._look(view, plans, len(moves), CLOSER_LOOK, 3)
        found, kept = [], len(moves)
        for step in reversed(range(len(moves))):  # a move is worth the best that can follow it
            gap = wins[step, :, view.seat] - wins[kept, :, view.seat]
            best = step if gap.mean() > 0 else kept
            lines = chosen[best][step:], chosen[kept][step:]
            error = float(gap.std(ddof=1) / len(gap) ** 0.5)
            found.append(Assessment(view.seat, *lines, _mean(wins[best]), _mean(wins[kept]), error))
            kept = best
        return found[::-1]

    def best(self, game: Game) -> tuple[Plan, Chances]:
        """The best plan for the mover, and each seat's chance by it."""
        if game.over or holds_unnamed_puzzle(game):
            return (), self.chances(game)
        view = game.view()
        [plan], [wins] = self._look(view, self._candidates(view, (), ()), 0, FIRST_LOOK, 1)
        return plan, _mean(wins)

    def chances(self, game: Game) -> Chances:
        """At the start of a turn, as the plans of the turn before it were scored."""
        seed = self._seed(game, 5)
        view = (game.dealt(seed) if holds_unnamed_puzzle(game) else game).view()
        return _mean(self._try(view, [()], 2 * FIRST_LOOK[1], seed, replying=True)[0])

    def _candidates(self, view: View, moves: Plan, rest: Plan) -> dict[Plan, int]:
        """Plans that reach different positions, each with how many of `moves` it starts with."""
        blind, plans = view._game.copy(), [(*moves, *rest), *[moves] * bool(moves)]
        for step in range(len(moves) + 1):
            if step:
                blind.play(moves[step - 1])
                if moves[step - 1].kind in ("draw", "recycle") or not same_turn(view._game, blind):
                    break
            seed = self._seed(blind, 0)
            found = best_lines(
                View(blind), self._playouts(SEARCH), seed, CANDIDATES, judge=self._networks
            )
            plans += [(*moves[:step], *line.moves) for line in found]
        distinct: dict[Hashable, tuple[Plan, int]] = {}
        for shared in reversed(range(len(moves) + 1)):  # so the order of actions costs nothing
            for plan in dict.fromkeys(filter(None, (led_by(moves[:shared], p) for p in plans))):
                plan, reached = planned(view._game, plan)
                recycled = [move for move in plan if move.kind == "recycle"]  # out of sight
                if plan and plan[:shared] == moves[:shared]:
                    distinct.setdefault((position_of(reached), *recycled), (plan, shared))
        return dict(distinct.values())

    def _look(
        self, view: View, plans: dict[Plan, int], moves: int, sizes: tuple[int, int], use: int
    ) -> tuple[list[Plan], Any]:
        """For each step, the best plan that keeps to the moves before it, and its fresh futures."""
        first = self._try(view, list(plans), sizes[0], self._seed(view._game, use))
        worth = dict(zip(plans, first[:, :, view.seat].mean(axis=1), strict=True))
        chosen = [
            max((plan for plan, shared in plans.items() if shared >= step), key=worth.__getitem__)
            for step in range(moves + 1)
        ]
        different = list(dict.fromkeys(chosen))
        fresh = self._try(view, different, sizes[1], self._seed(view._game, use + 1))
        return chosen, fresh[[different.index(plan) for plan in chosen]]

    def _try(
        self, view: View, plans: Sequence[Plan], usual: int, seed: int, replying: bool = False
    ) -> Any:
        turns = view.players - replying
        return try_lines(
            view, plans, self._playouts(usual), seed, tries=TRIES, turns=turns, judge=self._networks
        )

    def _playouts(self, usual: int) -> int:
        return max(4, round(usual * self._effort))

    def _seed(self, game: Game, use: int) -> int:
        return int(mix(mix(self._key, len(game.history)), use))


def _mean(wins: Any) -> Chances:
    return tuple(wins.mean(axis=0).tolist())
