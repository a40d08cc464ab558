"""Matches against the first release's bots, which run in their own installation.

Install commit af0d80c outside this repository, and set PROJECTL_RELEASE to that checkout; its
Python is expected in `.venv`. Both engines follow every step, and this one keeps the score.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from projectl.bots import Bot, adapt, bot
from projectl.bots.driver import choose_steps, extras_if_needed
from projectl.bots.pool import scratch_for
from projectl.bots.scratch import aligned
from projectl.bots.training.adapting import cache_folder, design_key
from projectl.kernel.chance import key_of, mix
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.scoring import win_share
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import NONE, STATE, Stage
from projectl.model.setup import Setup

SEED = 2027  # learning deals from hashed keys, so these games are fresh
END = -1  # of one game's steps, in a message
BATCHES = 20
MOST_STEPS = 2000  # that a game adds to a message

# Given the other side's steps, it returns its own and the seconds that they took.
Side = Callable[[np.ndarray], tuple[np.ndarray, float]]


class Result(NamedTuple):
    win: float
    error: float  # half the 95% interval, clustered by deal
    games: int
    seconds: float  # of thought in a game, for one seat of each side
    released_seconds: float

    def __str__(self) -> str:
        return f"{self.win:.1%} ±{100 * self.error:.1f} in {self.games:,} games"


def release() -> tuple[Path, Path]:
    """Its checkout and its Python."""
    if "PROJECTL_RELEASE" not in os.environ:
        raise SystemExit(__doc__)
    checkout = Path(os.environ["PROJECTL_RELEASE"])
    return checkout, checkout / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"


def refitted(setup: Setup) -> Path:
    """The weights that the release's own fitting gives for a design. They are kept."""
    path = cache_folder().with_name("released") / f"{design_key(setup)}.npy"
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        with _started("released_refit.py") as fitting:
            _send(fitting, (path, *_described(setup)))
            print(fitting.stdout.read().decode(), end="", flush=True)
    return path


@compiled
def _take_turns(scratch, rules, weights, config, extras, tables, chairs, heard, key, said):
    """Follow the other side's steps in each game, and play until it is their turn again."""
    read = written = 0
    for game in range(len(tables)):
        table = tables[game]
        while heard[read] != END:
            advance(table, rules, heard[read])
            read += 1
        while table.stage != Stage.OVER and table.seat == chairs[game]:
            choose_steps(scratch, table, rules, weights, config, mix(key, written), extras)
            for step in scratch.steps[: scratch.n_steps]:
                advance(table, rules, step)
                said[written], written = step, written + 1
        said[written], read, written = END, read + 1, written + 1
    return written


def against_release(
    ours: str | Bot, theirs: str, setup: Setup, games: int, weights: Path | None = None
) -> Result:
    """Our bot in each seat in turn, and the release's, maybe with refitted weights, in the rest."""
    player = adapt(ours, setup, workers=1)
    with _released(theirs, weights, setup, games, in_chair=False) as rival:
        return _match(setup, games, (player._weights(setup), player._config), None, rival)


def refit_against_release(setup: Setup, weights: Path, games: int) -> Result:
    """The release's `quick` with refitted weights, against itself without."""
    with (
        _released("quick", weights, setup, games, in_chair=True) as refit,
        _released("quick", None, setup, games, in_chair=False) as rival,
    ):
        return _match(setup, games, None, refit, rival)


@contextmanager
def _released(
    name: str, weights: Path | None, setup: Setup, games: int, in_chair: bool
) -> Iterator[Side]:
    deals, chairs = np.divmod(np.arange(games), setup.players)
    with _started("released_player.py") as process:
        _send(process, (name, weights, *_described(setup), SEED, deals, chairs, in_chair))

        def answer(heard: np.ndarray) -> tuple[np.ndarray, float]:
            _send(process, heard)
            return pickle.load(process.stdout)

        yield answer
        _send(process, None)


def _match(setup: Setup, games: int, ours: Any, first: Side | None, second: Side) -> Result:
    """This engine plays the chair with `ours`, or else only follows `first` and `second`."""
    players, rules = setup.players, compile_rules(setup)
    deals, chairs = np.divmod(np.arange(games), players)
    tables, said = aligned(STATE, games), np.empty(games * MOST_STEPS, np.int32)
    for table, deal in zip(tables, deals.tolist(), strict=True):
        shuffle(table, rules, key_of(SEED), deal)
        lay_out(table, rules)
    played = chairs if ours else np.full(games, NONE)
    weights, config = ours or (bot("quick")._weights(setup), bot("quick")._config)
    heard, seconds = np.full(games, END, np.int32), np.zeros(2)
    with scratch_for(setup) as scratch:
        thinker = scratch, rules, weights, config, extras_if_needed([config])
        _take_turns(*thinker, tables[:0], played, heard, 0, said)  # loading is not thinking
        for exchange in count():
            began = time.process_time()
            answer = said[: _take_turns(*thinker, tables, played, heard, mix(SEED, exchange), said)]
            seconds[0] += time.process_time() - began
            if (tables["stage"] == Stage.OVER).all():
                break
            if first:
                answer, _ = first(heard)
                _take_turns(*thinker, tables, played, answer, 0, said)
            heard, thought = second(answer)
            seconds[1] += thought / (players - 1)
            assert len(heard) + len(answer) > 2 * games, "the engines disagree about the turn"
    wins = [win_share(table, rules, int(seat)) for table, seat in zip(tables, chairs, strict=True)]
    by_deal = np.reshape(wins, (-1, players)).mean(axis=1)
    error = 1.96 * by_deal.std(ddof=1) / len(by_deal) ** 0.5
    return Result(by_deal.mean(), error, games, *seconds / games)


def thinking_side_by_side(setup: Setup, games: int) -> tuple[float, float]:
    """CPU seconds for a game of `quick`, here and in the release. The two take turns at batches."""
    ours, theirs = [], []
    with _started("timed_batches.py") as old, _started("timed_batches.py", here=True) as new:
        for process in (old, new):
            _send(process, _described(setup))
        for _ in range(BATCHES):
            for process, times in ((old, theirs), (new, ours)):
                _send(process, games // BATCHES)
                times.append(pickle.load(process.stdout))
        for process in (old, new):
            _send(process, None)
    return sum(ours) / games, sum(theirs) / games


def _described(setup: Setup) -> tuple[object, ...]:
    return setup.players, setup.rules.to_dict(), setup.deck.to_dict()


def _started(script: str, here: bool = False) -> subprocess.Popen[bytes]:
    checkout, python = (Path(__file__).parents[2], sys.executable) if here else release()
    return subprocess.Popen(
        [python, "-P", Path(__file__).with_name(script)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"},
    )


def _send(process: subprocess.Popen[bytes], message: object) -> None:
    pickle.dump(message, process.stdin)
    process.stdin.flush()
