"""What each move of a stretch lost.

A stretch is the moves of a turn between two new cards. Its mover could have planned them together,
so all of its plans meet the same futures, and the chance after one move is that before the next.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from projectl.analysis.reviewing.plans import (
    BLIND,
    Plan,
    Planner,
    holds_unnamed_puzzle,
    led_by,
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
ROUGH, DECIDED = 0.025, 0.98

SEARCH, CANDIDATES = 32, 3  # playouts for each action left, and the plans that a search hands in
# Futures at the usual effort. Plans are chosen on some, and scored on others.
TO_CHOOSE, TO_SCORE, CLOSER_LOOK = 8, 20, 24
# In a playout every seat's turn is the best of some tries, of which a round has this many.
TRIES, LATE_TRIES = 16, 48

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
        chosen, wins = self._look(view, moves, rest)
        found, kept = [], len(moves)
        for step in reversed(range(len(moves))):  # a move is worth the best that can follow it
            gap = wins[step, :, view.seat] - wins[kept, :, view.seat]
            best = step if gap.mean() > 0 else kept
            lines = chosen[best][step:], chosen[kept][step:]
            chances = _mean(wins[best]), _mean(wins[kept])
            found.append(Assessment(view.seat, *lines, *chances, _error(gap)))
            kept = best
        return found[::-1]

    def best(self, game: Game) -> tuple[Plan, Chances]:
        """The best plan for the mover, and each seat's chance by it."""
        if game.over or holds_unnamed_puzzle(game):
            return (), self.chances(game)
        [plan], [wins] = self._look(game.view(), (), ())
        return plan, _mean(wins)

    def chances(self, game: Game) -> Chances:
        """At the start of a turn, as the plans of the turn before it were scored."""
        if holds_unnamed_puzzle(game):
            game = game.dealt(self._seed(game, 4))
        view = game.view()
        return _mean(self._try(view, [view._game], TO_SCORE + CLOSER_LOOK, 5, replying=True)[0])

    def _look(self, view: View, moves: Plan, rest: Plan) -> tuple[list[Plan], Any]:
        """For each step, the best plan that keeps to the moves before it, and its fresh futures."""
        planner = Planner(view._game)
        plans = self._candidates(planner, moves, rest)
        first = self._try(view, list(map(planner.reach, plans)), TO_CHOOSE, 1, hasty=True)
        worth = dict(zip(plans, first[:, :, view.seat].mean(axis=1), strict=True))
        chosen = [
            max((plan for plan, shared in plans.items() if shared >= step), key=worth.__getitem__)
            for step in range(len(moves) + 1)
        ]
        if (first.max(axis=2) > DECIDED).all() and np.ptp(first, axis=(0, 1)).max() < ROUGH:
            return chosen, first[[list(plans).index(plan) for plan in chosen]]
        different = list(dict.fromkeys(chosen))
        ends = list(map(planner.reach, different))
        wins = self._try(view, ends, TO_SCORE, 2)
        if _in_doubt(wins[:, :, view.seat]):
            wins = np.concatenate([wins, self._try(view, ends, CLOSER_LOOK, 3)], axis=1)
        return chosen, wins[[different.index(plan) for plan in chosen]]

    def _candidates(self, planner: Planner, moves: Plan, rest: Plan) -> dict[Plan, int]:
        """Plans that reach different positions, each with how many of `moves` it starts with."""
        plans = [(*moves, *rest), moves]
        for step in range(len(moves) + 1):
            blind = planner.reach(moves[:step])
            if step and (moves[step - 1].kind in BLIND or not same_turn(planner.reach(()), blind)):
                break
            actions = min(max(1, int(blind._table["actions_left"])), 3)
            search = self._playouts(SEARCH * actions), self._seed(blind, 0), CANDIDATES
            found = best_lines(View(blind), *search, judge=self._networks)
            plans += [(*moves[:step], *line.moves) for line in found]
        distinct: dict[Hashable, tuple[Plan, int]] = {}
        seen = set()
        for shared in reversed(range(len(moves) + 1)):  # so the order of actions costs nothing
            for plan in map(planner.playable, led_by(moves[:shared], plans)):
                if plan and plan not in seen and plan[:shared] == moves[:shared]:
                    seen.add(plan)
                    recycled = [move for move in plan if move.kind == "recycle"]  # out of sight
                    position = position_of(planner.reach(plan)), *recycled
                    distinct.setdefault(position, (plan, shared))
        return dict(distinct.values())

    def _try(
        self,
        view: View,
        ends: Sequence[Game],
        usual: int,
        use: int,
        *,
        hasty: bool = False,
        replying: bool = False,
    ) -> Any:
        """Win chances by plan, future and seat.

        Looking on until just before the mover's next turn flatters the rivals, and until just
        after it flatters the mover. So this is the mean of both.
        """
        late = [end._table["triggered"] for end in ends]  # then a playout goes on to the end
        tries = max(2, (LATE_TRIES if any(late) else TRIES) // (max(2, view.players) * (1 + hasty)))
        sample = partial(try_lines, view, ends, self._playouts(usual), self._seed(view._game, use))
        horizons = [view.players - replying - short for short in ((0,) if all(late) else (0, 1))]
        found = [sample(turns=turns, tries=tries, judge=self._networks) for turns in horizons]
        return np.mean(found, axis=0)

    def _playouts(self, usual: int) -> int:
        return max(4, round(usual * self._effort))

    def _seed(self, game: Game, use: int) -> int:
        return int(mix(mix(self._key, len(game.history)), use))


def _mean(wins: Any) -> Chances:
    return tuple(wins.mean(axis=0).tolist())


def _error(wins: Any) -> float:
    return float(wins.std(ddof=1) / len(wins) ** 0.5)


def _in_doubt(wins: Any) -> bool:
    """Whether more futures might change a label, or the chart by much."""
    gaps = [one - other for one, other in pairwise(wins)]
    lost = [(gap.mean(), NOISE * _error(gap)) for gap in gaps]
    least = THRESHOLDS["inaccuracy"]
    unsure = any(loss + noise > least and noise > max(ROUGH, loss / 2) for loss, noise in lost)
    return unsure or _error(wins[0]) > ROUGH
