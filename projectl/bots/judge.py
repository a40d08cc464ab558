"""Judging a position from what its mover can see: win chances, better lines, continuations."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from projectl.bots.batch import play_compiled, play_in_python, schedule_of
from projectl.bots.networks.value import estimate
from projectl.bots.player import OneBot, bot
from projectl.bots.pool import scratch_for
from projectl.bots.search.playouts import sample_outcomes
from projectl.bots.search.race import plan_turn
from projectl.bots.spec import DEFAULT_BUDGET
from projectl.game.game import Game
from projectl.game.moves import Move
from projectl.game.view import View
from projectl.kernel.chance import key_of, mix
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.state import Stage
from projectl.model.errors import ProjectLError


@dataclass(frozen=True)
class Line:
    """A way to play the rest of a turn, up to any blind draw or Recycle, and its win chance."""

    moves: tuple[Move, ...]
    win: float


@dataclass(frozen=True)
class Outcomes:
    """Arrays with a row for each game and a column for each seat."""

    wins: Any
    scores: Any


def win_chances(
    game: Game | View,
    playouts: int = 0,
    seed: int = 0,
    *,
    turns: int | None = None,
    tries: int = 1,
    judge: OneBot = "quick",
) -> list[float]:
    """Each seat's expected share of the win. With no playouts, the value network's alone.

    `judge` is the built-in bot whose networks are used. For `turns` and `tries`, see `try_lines`.
    """
    view = _view_of(game)
    if playouts or view._table.stage == Stage.TOUCHING:
        wins = try_lines(view, [[]], max(1, playouts), seed, turns=turns, tries=tries, judge=judge)
        return wins[0].mean(axis=0).tolist()
    weights = _weights(judge, view)
    with scratch_for(view.setup) as scratch:
        estimate(scratch, view._table, compile_rules(view.setup), weights)
        return scratch.wins[: view.players].tolist()


def best_lines(
    game: Game | View,
    playouts: int = DEFAULT_BUDGET,
    seed: int = 0,
    count: int = 5,
    *,
    judge: OneBot = "quick",
) -> list[Line]:
    """Up to `count` lines, best first. Lines that reach the same position are listed once.

    They are ranked by win chance, and a little by expected margin.
    """
    view = _view_of(game)
    if view.over:
        return []
    if view._table.stage == Stage.TOUCHING:
        return [Line(_best_touches(view), win_chances(view, judge=judge)[view.seat])]
    position = view._table, compile_rules(view.setup), _weights(judge, view)
    with scratch_for(view.setup) as scratch:
        scratch.chance = key_of(seed)
        # With no budget of its own, this config plays ahead no better than its rivals do.
        plan_turn(scratch, *position, scratch.unbiased, playouts, max(1, count))
        found = [scratch.lines[index] for index in scratch.ranking[: min(count, scratch.n_lines)]]
        return [
            Line(_moves_of(view, line.steps[: line.n_steps]), float(line.wins / line.playouts))
            for line in found
        ]


def try_lines(
    game: Game | View,
    lines: Sequence[Sequence[Move | str] | Game],
    playouts: int,
    seed: int = 0,
    *,
    turns: int | None = None,
    tries: int = 1,
    judge: OneBot = "quick",
) -> Any:
    """Win chances by line, sampled future and seat. Every line meets the same futures.

    A line is moves, or a game in which they have been played.
    After a line the turn is finished and `turns` more are played: a round by default, and all that
    remain once the end is triggered. Each is the best of some `tries`, whoever plays it.
    """
    view = _view_of(game)
    position = view._table, compile_rules(view.setup), _weights(judge, view)
    horizon = view.players if turns is None else turns
    chances = np.empty((len(lines), playouts, view.players))
    for wins, moves in zip(chances, lines, strict=True):
        trial = moves if isinstance(moves, Game) else view._game.copy()
        for move in () if isinstance(moves, Game) else moves:
            trial.play(move)
        steps = [step for played in trial.history[len(view.moves) :] for step in played.steps]
        with scratch_for(view.setup) as scratch:
            line = np.array(steps, np.int32)
            sample_outcomes(scratch, *position, line, key_of(seed), horizon, max(1, tries), wins)
    return chances


def play_on(
    game: Game | View,
    bots: Sequence[OneBot],
    games: int,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    stop: threading.Event | None = None,
) -> Outcomes:
    """Let bots (one for all, or one a seat) finish the game, on fresh unseen cards each time."""
    view, players = _view_of(game), [bot(name) for name in bots]
    if len(players) not in (1, view.players):
        raise ProjectLError(f"Name one bot, or one for each of the {view.players} seats.")
    numbers = np.arange(games)
    schedule = schedule_of(numbers, numbers, np.arange(view.players) % len(players))

    def in_python() -> Any:
        for entry in schedule:
            if not (stop and stop.is_set()):
                play_in_python(view.sample(mix(key_of(seed), entry["deal"])), players, entry, seed)
                yield None, [entry]

    compiled = all(player.compiled for player in players)
    parts = play_compiled(view.setup, players, schedule, seed, seed, view._table, stop)
    done = 0
    for _, finished in parts if compiled else in_python():
        done += len(finished)
        if progress:
            progress(done, games)
    return Outcomes(*(schedule[name][:done, : view.players] for name in ("wins", "scores")))


def _view_of(game: Game | View) -> View:
    return game if isinstance(game, View) else game.view()


def _weights(judge: OneBot, view: View) -> Any:
    return bot(judge)._weights(view.setup)


def _moves_of(view: View, steps: Any) -> tuple[Move, ...]:
    trial = view._game.copy()
    trial._play_steps(steps)
    return tuple(trial.moves[len(view.moves) :])


def _best_touches(view: View) -> tuple[Move, ...]:
    trial, solver = view._game.copy(), bot("quick", 0)
    while not trial.over and trial.seat == view.seat:
        trial.play(solver.choose(trial))
    return tuple(trial.moves[len(view.moves) :])
