"""Playing many games, as kernel steps."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from projectl.bots.config import BOT_CONFIG
from projectl.bots.driver import GAME, TASK, extras_if_needed, play_games
from projectl.bots.networks.learnt import weights_for
from projectl.bots.player import Bot, bot
from projectl.bots.pool import scratch_for
from projectl.game.game import Game
from projectl.kernel.chance import key_of, mix
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.jit import is_cached
from projectl.kernel.state import State, new
from projectl.model.setup import Setup

QUICK_GAMES_AT_ONCE = 1000  # between looks at `stop`
STEPS_AT_ONCE = 1 << 18


def is_ready() -> bool:
    """Whether games can start without a wait for the compiler."""
    return is_cached(play_games)


def play_batch(
    setup: Setup,
    bots: Sequence[Bot],
    *,
    seed: int,
    bot_seed: int,
    games: Any,
    deals: Any,
    lineups: Any,
    stop: threading.Event | None = None,
) -> tuple[Any, Any]:
    """The steps of all games, and where each game's steps end. `lineups` indexes `bots`."""
    schedule = schedule_of(games, deals, lineups)
    parts = []
    if all(player.compiled for player in bots):
        parts = list(play_compiled(setup, bots, schedule, seed, bot_seed, stop=stop))
    else:
        for entry in schedule:
            if stop and stop.is_set():
                break
            game = Game(setup.players, setup.rules, setup.deck, seed, deal=int(entry["deal"]))
            play_in_python(game, bots, entry, bot_seed)
            steps = [step for played in game.history for step in played.steps]
            parts.append((np.array(steps, np.int32), np.array([len(steps)])))
    offsets = np.cumsum([0, *(len(steps) for steps, _ in parts)])
    return (
        np.concatenate([np.empty(0, np.int32), *(steps for steps, _ in parts)]),
        np.concatenate([offsets[:0], *(ends + offsets[i] for i, (_, ends) in enumerate(parts))]),
    )


def schedule_of(games: Any, deals: Any, lineups: Any) -> Any:
    schedule = np.zeros(len(games), GAME)
    schedule["number"], schedule["deal"] = games, deals
    schedule["lineup"][:, : np.shape(lineups)[-1]] = lineups
    return schedule


def play_compiled(
    setup: Setup,
    bots: Sequence[Bot],
    schedule: Any,
    seed: int,
    bot_seed: int,
    start: State | None = None,
    stop: threading.Event | None = None,
) -> Iterator[tuple[Any, Any]]:
    """Play the schedule, filling in its results, and yield steps and ends a part at a time."""
    configs = np.array([player._config for player in bots], BOT_CONFIG)
    networks = [player._networks_for(setup) for player in bots]
    different = tuple(dict.fromkeys(networks))
    configs["networks"] = [different.index(each) for each in networks]
    players = compile_rules(setup), weights_for(different, setup), configs
    task, extras = new(TASK), extras_if_needed(configs)
    task.seed_key, task.bot_key, task.from_start = key_of(seed), key_of(bot_seed), start is None
    if start is not None:
        task.start = start
    at_once = max(1, int(QUICK_GAMES_AT_ONCE / max(player.cost for player in bots)))
    steps, done = np.empty(STEPS_AT_ONCE, np.int32), 0
    with scratch_for(setup) as scratch:
        while done < len(schedule) and not (stop and stop.is_set()):
            part = schedule[done : done + at_once]
            played = play_games(scratch, *players, task, part, steps, extras)
            if played:
                ends = part["end"][:played].copy()
                yield steps[: ends[-1]].copy(), ends
            else:
                steps = np.empty(2 * len(steps), np.int32)
            done += played


def play_in_python(game: Game, bots: Sequence[Bot], entry: Any, bot_seed: int) -> None:
    """Play to the end, and fill in the schedule entry's results."""
    key = mix(key_of(bot_seed), int(entry["number"]))
    seats = [bot(bots[entry["lineup"][seat]], mix(key, seat)) for seat in range(game.players)]
    while not game.over:
        game.play(seats[game.seat].choose(game))
    entry["scores"][: game.players] = game.scores
    entry["wins"][game.winners] = 1 / max(1, len(game.winners))
