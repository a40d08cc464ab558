"""Matches against the first release's bots, which run in their own installation.

Install commit af0d80c outside this repository, and set PROJECTL_RELEASE to that checkout; its
Python is expected in `.venv`. Both engines follow every step, and this one keeps the score.
"""

import os
import pickle
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from projectl.bots import Bot, adapt
from projectl.bots.driver import choose_steps, extras_if_needed
from projectl.bots.pool import scratch_for
from projectl.kernel.chance import key_of, mix
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.play import advance
from projectl.kernel.scoring import win_share
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import STATE, Stage, new
from projectl.model.setup import Setup

SEED = 2027  # learning deals from hashed keys, so these games are fresh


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


def against_release(
    ours: str | Bot, theirs: str, setup: Setup, games: int, weights: Path | None = None
) -> Result:
    """Our bot in each seat in turn, and the release's, maybe with refitted weights, in the rest."""
    players, rules, player = setup.players, compile_rules(setup), adapt(ours, setup, workers=1)
    deals, chairs = np.divmod(np.arange(games // players * players), players)
    tables = [new(STATE) for _ in deals]
    for table, deal in zip(tables, deals.tolist(), strict=True):
        shuffle(table, rules, key_of(SEED), deal)
        lay_out(table, rules)
    seats = [set(range(players)) - {chair} for chair in chairs.tolist()]
    checkout, python = release()
    command = [python, "-P", Path(__file__).with_name("released_player.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=checkout, **pipes) as rival, scratch_for(setup) as scratch:

        def send(message: object) -> None:
            pickle.dump(message, rival.stdin)
            rival.stdin.flush()

        design = players, setup.rules.to_dict(), setup.deck.to_dict()
        send((theirs, weights, *design, SEED, deals.tolist(), seats))
        thinker = rules, player._weights(setup), player._config
        extras, chosen, key = extras_if_needed([player._config]), scratch.steps, key_of(SEED)
        choose_steps(scratch, tables[0], *thinker, 0, extras)  # loading is not thinking
        replies, thought, their_thought = dict.fromkeys(range(len(tables)), ()), 0.0, 0.0
        while replies:
            news = {}
            for game, steps in replies.items():
                table, played = tables[game], []
                for step in steps:
                    advance(table, rules, step)
                while table["stage"] != Stage.OVER and table["seat"] == chairs[game]:
                    key, began = mix(key, 0), time.process_time()
                    choose_steps(scratch, table, *thinker, key, extras)
                    thought += time.process_time() - began
                    for step in chosen[: scratch["n_steps"]].tolist():
                        advance(table, rules, step)
                        played.append(step)
                if table["stage"] != Stage.OVER:
                    news[game] = played
            send(news)
            replies, seconds = pickle.load(rival.stdout)
            their_thought += seconds
            assert all(replies.values()), "the two engines disagree about whose turn it is"
        send(None)
    wins = [
        win_share(table, rules, int(chair)) for table, chair in zip(tables, chairs, strict=True)
    ]
    by_deal = np.reshape(wins, (-1, players)).mean(axis=1)
    error = 1.96 * by_deal.std(ddof=1) / len(by_deal) ** 0.5
    each = len(tables)
    return Result(by_deal.mean(), error, each, thought / each, their_thought / each / (players - 1))
