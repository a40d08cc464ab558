"""Playing one of the many designs that a sweep or the tuner tries."""

import threading
from contextlib import closing

import polars as pl

from projectl.analysis.experiments.endings import never_ends
from projectl.jobs.progress import Progress
from projectl.runs import Run, stream
from projectl.runs.simulation.joining import joined
from projectl.runs.simulation.plan import Plan

MAX_HELD_GAMES = 100_000


def play_held(
    plan: Plan,
    games: int,
    cards: bool,
    workers: int | None,
    stop: threading.Event | None,
    progress: Progress,
) -> Run | None:
    """A run in memory, with the puzzles table if `cards`, or None if it was stopped.

    It is left short when its games turn out never to end.
    """
    tables = ["games", "seats", *["puzzles"] * cards]
    setup, parts = plan.setup, []
    played = stream(
        games,
        plan.bots,
        setup.rules,
        setup.deck,
        plan.seed,
        players=setup.players,
        first_deal=plan.first_deal,
        tables=tables,
        workers=workers,
        stop=stop,
        progress=progress,
    )
    with closing(played):
        for part in played:
            parts.append(part)
            if never_ends(share_cut_short(part), len(part)):
                break
    return None if stop and stop.is_set() else joined(parts, tables)


def share_cut_short(run: Run) -> float:
    return run.games.select(pl.col("cut_short").mean()).collect().item()


def counting_on(report: Progress, done: int, total: int) -> Progress:
    """Progress for a piece of work that starts `done` into a `total`."""
    return lambda played, _: report(min(done + played, total), total)
