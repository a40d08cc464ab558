"""Playing one shard. A thread and a Dask worker do exactly the same."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from projectl.bots.batch import play_batch
from projectl.runs.recording.frames import Recording, as_parquet
from projectl.runs.simulation.plan import Plan
from projectl.runs.store.schema import TABLES

# Recording takes most of a shard's memory and little of its time, so only a few threads do it.
_RECORDERS = ThreadPoolExecutor(max(4, (os.cpu_count() or 1) // 4), "projectl-recorder")


class Played(NamedTuple):
    numbers: range
    tables: dict[str, Any]  # DataFrames, or the content of Parquet files


def play_shard(
    plan: Plan,
    tables: Sequence[str] | None,
    numbers: range,
    stop: threading.Event | None = None,
    tick: Callable[[int], object] | None = None,
) -> Played:
    """The named tables of some games, or with None all of them as Parquet.

    Once `stop` is set, it gives the whole deals played so far. `tick` counts games as they end.
    """
    games = np.arange(numbers.start, numbers.stop)
    steps, ends = _play(plan, games, stop, tick)
    count = len(ends)
    if count < len(numbers):
        count = max(count - (numbers.start + count) % plan.games_per_deal, 0)
    if count == 0:
        return Played(numbers[:0], {})
    played = (games[:count], steps[: ends[count - 1]], ends[:count])
    return Played(numbers[:count], _RECORDERS.submit(_record, plan, tables, *played).result())


def _record(
    plan: Plan, tables: Sequence[str] | None, games: Any, steps: Any, ends: Any
) -> dict[str, Any]:
    deals, names = plan.deals(games), [bot.name for bot in plan.bots]
    recording = Recording.of_deals(plan.setup, plan.seed, deals, steps, ends)
    made: dict[str, Any] = {}
    for table in tables or TABLES:  # one at a time, so that only one is ever unpacked
        frame = recording.tables([table], games, deals, names, plan.lineups(games))
        made |= frame if tables else as_parquet(frame)
    return made


def _play(
    plan: Plan, games: Any, stop: threading.Event | None, tick: Callable[[int], object] | None
) -> tuple[Any, Any]:
    all_steps, lengths = [], []
    for start in range(0, len(games), plan.batch_size):
        batch = games[start : start + plan.batch_size]
        steps, ends = play_batch(
            plan.setup,
            plan.bots,
            seed=plan.seed,
            bot_seed=plan.bot_seed,
            # Counted from deal 0, so that a later range of deals has other luck in the bots too.
            games=batch + plan.first_deal * plan.games_per_deal % 2**62,
            deals=plan.deals(batch),
            lineups=plan.lineups(batch),
            stop=stop,
        )
        all_steps.append(steps[: ends[-1] if len(ends) else 0])
        lengths.append(np.diff(ends, prepend=0))
        if tick:
            tick(len(ends))
        if len(ends) < len(batch):
            break
    return np.concatenate(all_steps), np.concatenate(lengths).cumsum()
