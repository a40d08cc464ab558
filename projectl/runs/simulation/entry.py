"""`simulate` and `stream`."""

import tempfile
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from projectl.bots import BotError, LearningStopped
from projectl.jobs.cores import usable_cores
from projectl.jobs.filing import filed
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.designs import Design, parts_of
from projectl.model.rules import Rules
from projectl.model.storage import write_whole
from projectl.runs.simulation.carried_bots import store_bots
from projectl.runs.simulation.compiling import share_compiling
from projectl.runs.simulation.executors import ShardExecutor, Threads, in_order
from projectl.runs.simulation.plan import MAX_GAMES, Bots, Plan, whole_number
from projectl.runs.simulation.resuming import plan_to_resume
from projectl.runs.simulation.shards import Played
from projectl.runs.store.folder import Writer, faults, holds_run, locked
from projectl.runs.store.manifest import GameCount, RunError, Shard, read_manifest
from projectl.runs.store.run import Run
from projectl.runs.store.schema import TABLES

MAX_WORKERS = 1024
FAILED_GAME = "failed-game.plg"


@filed("run")
def simulate(
    games: int | None = None,
    bots: Bots | None = None,
    rules: Rules | None = None,
    deck: Deck | None = None,
    seed: int | None = None,
    out: str | PathLike[str] | None = None,
    *,
    design: Design | None = None,
    players: int | None = None,
    bot_seed: int | None = None,
    first_deal: int | None = None,
    repeats: int | None = None,
    rotate: bool | None = None,
    tables: Sequence[str] | None = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Run:
    """Play games into the folder `out`, or into memory, and return them as a `Run`.

    A `design` stands for `rules` and `deck`, here and wherever else those two are taken.

    `bots` is one bot for every seat ("quick" by default) or one per seat. `seed` (0) decides the
    deals, from `first_deal` on, and `bot_seed` (the seed) the bots' chance. Each deal is played
    `repeats` times, and with `rotate` once more for each rotation of the seats. In memory,
    `tables` names the ones to keep.

    `resume` carries on, extends or repairs the run in `out`, which supplies whatever is left out.
    Once `stop` is set, the games played so far are returned.
    """
    rules, deck = parts_of(design, rules, deck, games)
    options = {
        "bots": bots,
        "rules": rules,
        "deck": deck,
        "seed": seed,
        "players": players,
        "bot_seed": bot_seed,
        "first_deal": first_deal,
        "repeats": repeats,
        "rotate": rotate,
    }
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    work = _Work(workers, scheduler, progress, stop)
    if out is None:
        if resume:
            raise RunError("resume needs the folder to carry on in: give `out`.")
        plan, count = Plan.of(**given), _count(games)
        plan = work.teach(plan)
        shards = work.play(plan, _kept(tables), plan.shards(0, count), count, count)
        return _in_memory(plan, count, list(shards))
    if tables is not None:
        raise RunError("A run folder always has every table, so `tables` goes without `out`.")
    folder = Path(out).expanduser()
    if not (resume and holds_run(folder)):
        if resume and games is None:
            read_manifest(folder)  # says why there is nothing to resume
        Plan.of(**given), _count(games)  # refuse bad input before the folder is made
    with locked(folder, existing=resume):
        return _in_folder(folder, games, given, work)


def stream(
    games: int,
    bots: Bots = "quick",
    rules: Rules | None = None,
    deck: Deck | None = None,
    seed: int = 0,
    *,
    design: Design | None = None,
    tables: Sequence[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
    **options: Any,
) -> Generator[Run, None, None]:
    """The games that `simulate` would play, as a series of small runs in memory.

    Leave the loop at any time. `options` are those of `simulate`, from `players` to `rotate`.
    """
    rules, deck = parts_of(design, rules, deck, games)
    plan, count = Plan.of(bots, rules, deck, seed, **options), _count(games)
    work = _Work(workers, scheduler, progress, stop)
    plan = work.teach(plan)
    with closing(work.play(plan, _kept(tables), plan.shards(0, count), count, count)) as shards:
        for shard in shards:
            yield _in_memory(plan, len(shard.numbers), [shard])


@dataclass(frozen=True)
class _Work:
    """Where games are played, and who is watching. None of it changes the games."""

    workers: int | None
    scheduler: str | None
    progress: ProgressOption
    stop: threading.Event | None

    def __post_init__(self) -> None:
        """Refuse bad options before a folder is made."""
        if self.workers is not None:
            whole_number("workers", self.workers, 1, MAX_WORKERS)
        if self.scheduler is not None:
            from projectl.runs.simulation.cluster import connect

            connect(self.scheduler).close()

    def teach(self, plan: Plan) -> Plan:
        """After a stop the bots are as they were, and `play` starts no game."""
        try:
            return plan.adapted(self.workers, self.progress, self.stop)
        except LearningStopped:
            return plan

    def play(
        self,
        plan: Plan,
        tables: Sequence[str] | None,
        shards: Iterable[range],
        due: int,
        total: int,
        folder: Path | None = None,
    ) -> Generator[Played, None, None]:
        """Play the `due` games that remain of `total`."""
        with reporting(self.progress) as report:
            report(total - due, total)
            try:
                executor = self._executor(plan, tables)
                yield from in_order(
                    executor, shards, lambda n: report(total - due + n, total), self.stop
                )
            except BotError as error:
                _save_failed_game(error, folder)
                raise

    def _executor(self, plan: Plan, tables: Sequence[str] | None) -> ShardExecutor:
        if self.scheduler is None:
            workers = self.workers or usable_cores()
            if workers > 1:
                share_compiling()
            return Threads(plan, tables, workers, self.stop)
        from projectl.runs.simulation.cluster import Cluster

        return Cluster(plan, tables, self.scheduler)


def _in_folder(folder: Path, games: int | None, given: dict[str, Any], work: _Work) -> Run:
    if holds_run(folder):
        manifest = read_manifest(folder)
        planned = manifest.planned if games is None else _count(games)
        if planned < manifest.games:
            raise RunError(f"{folder} already has {manifest.games:,} games, more than {games:,}.")
        repairs = [shard.numbers for shard in manifest.shards if faults(folder, shard)]
        plan = plan_to_resume(folder, manifest, given, bool(repairs) or planned > manifest.games)
        manifest.progress.planned = planned
    else:
        plan, repairs = Plan.of(**given), []
        manifest = plan.manifest(_count(games))
    due = sum(map(len, repairs)) + manifest.planned - manifest.games
    if due:
        plan = work.teach(plan)
        if manifest.games == 0:
            manifest.bot_ids = plan.bot_ids
        elif plan.bot_ids != manifest.bot_ids and not (work.stop and work.stop.is_set()):
            raise RunError(
                f"{folder} was played by other bots of the same names. Leave the bots out to "
                "carry on with those in its `bots` folder, or choose another folder."
            )
    ranges: Iterator[range] = chain(repairs, plan.shards(manifest.games, manifest.planned))
    shards = work.play(plan, None, ranges, due, manifest.planned, folder)
    with Writer(folder, manifest, TABLES) as writer, closing(shards):
        store_bots(folder, plan.bots if due else ())
        for numbers, files in shards:
            if numbers.start == manifest.games or numbers in repairs:  # not a repair cut short
                writer.add(numbers, files)
    return Run(manifest, folder.absolute())


def _in_memory(plan: Plan, planned: int, shards: Sequence[Played]) -> Run:
    manifest = plan.manifest(planned)
    manifest.shards = [Shard(first=numbers.start, games=len(numbers)) for numbers, _ in shards]
    manifest.progress = GameCount(games=sum(len(numbers) for numbers, _ in shards), planned=planned)
    names = shards[0].tables if shards else ()
    return Run(
        manifest, {name: pl.concat(shard.tables[name] for shard in shards) for name in names}
    )


def _count(games: int | None) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def _kept(tables: Sequence[str] | None) -> Sequence[str]:
    tables = [tables] if isinstance(tables, str) else tables or TABLES
    if unknown := [name for name in tables if name not in TABLES]:
        raise RunError(f"There is no table {unknown[0]!r}. Tables: {', '.join(TABLES)}.")
    return tables


def _save_failed_game(error: BotError, folder: Path | None) -> None:
    if error.game is not None:
        path = (folder or Path(tempfile.mkdtemp(prefix="projectl-"))) / FAILED_GAME
        write_whole(path, error.game.to_text())
        error.args = (f"{error}\nThe game so far is saved in {path}",)
