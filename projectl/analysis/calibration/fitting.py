"""`calibrate`: play the casual bot at many settings, and keep those that play like the people."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike, cpu_count
from typing import Any

import numpy as np
import polars as pl

from projectl.analysis.calibration.inference import (
    STEPS,
    Array,
    Evidence,
    bounds_of,
    grid,
    weights_of,
)
from projectl.analysis.calibration.result import Calibration
from projectl.analysis.calibration.traits import FROM_SCORES, TRAITS, traits_of
from projectl.analysis.studies.study import open_main_run
from projectl.bots import bot
from projectl.bots.batch import play_batch
from projectl.bots.casual.dials import MEANINGS, USUAL, Dials, casual_name
from projectl.bots.player import check_bot_file
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules
from projectl.model.setup import Setup, set_up
from projectl.runs import Run
from projectl.runs.recording.frames import Recording
from projectl.runs.simulation.plan import whole_number

GAMES = 3000  # at each player count, in each of two rounds
GAMES_A_SETTING = 5
GAMES_AT_ONCE = 250
MOST_GAMES_READ = 20_000
WIDER = 0.25  # the second round is played where the first one's likelihood, to this power, lies
OUT_OF_REACH = 1e-3  # of that wider weight at its peak


def calibrate(
    run: Run | str | PathLike[str],
    out: str | PathLike[str] | None = None,
    *,
    design: Design | None = None,
    rules: Rules | None = None,
    deck: Deck | None = None,
    games: int = GAMES,
    seed: int = 0,
    workers: int | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Calibration:
    """Fit the dials of `casual` to a run of people's games, and with `out` save it as a `.bot`.

    It goes by their moves where those were recorded, and else by scores alone. The bot plays the
    run's own rules and cards, unless others are given, twice `games` times at each player count.
    """
    run = run if isinstance(run, Run) else open_main_run(run)
    whole_number("games", games, 500, 100_000)
    if out is not None:
        check_bot_file(out)
    rules = rules or (design or run).rules
    deck = deck or (design or run).deck
    with_moves = run.source != "scores"
    people = traits_of(lambda name: run.table(name, range(MOST_GAMES_READ)), run.setup, with_moves)
    if people.is_empty():
        raise ProjectLError(
            "No game of this run was played to its end, so there is nothing to fit."
        )
    setups = [set_up(players, rules, deck) for players in people["players"].unique().sort()]
    names = list(TRAITS if with_moves else FROM_SCORES)
    rng, candidates = np.random.default_rng(seed), grid()
    weights, excess = np.full(len(candidates), 1 / len(candidates)), 1.0
    with reporting(progress) as report, ThreadPoolExecutor(workers or cpu_count()) as pool:
        tables = _Tables(pool, seed, with_moves, stop, lambda done: report(done, total))
        total = len(setups) * (2 * games + 2 * (games // 3))
        report(0, total)
        for _ in range(2):
            reach = weights**WIDER
            near = reach > OUT_OF_REACH * reach.max()
            candidates, reach = candidates[near], reach[near]
            evidence = []
            for setup in setups:
                tried = rng.choice(candidates, games // GAMES_A_SETTING, p=reach / reach.sum())
                tried = (tried + rng.uniform(-1, 1, tried.shape) / STEPS).clip(0, 1).round(3)
                settings = np.repeat(tried, GAMES_A_SETTING, axis=0)
                theirs = people.filter(players=setup.players).select(names).to_numpy()
                played = tables.play(setup, settings).select(names).to_numpy()
                evidence.append(Evidence(theirs, settings, played))
            weights, excess = weights_of(evidence, candidates)
        fitted = Dials(*(weights @ candidates).round(2).tolist())
        checks = [
            pl.concat(tables.play(setup, np.tile(dials, (games // 3, 1))) for setup in setups)
            for dials in (fitted, USUAL)
        ]
    dials = [
        {"dial": dial, "meaning": meaning, "value": value}
        | dict(zip(("low", "high"), bounds_of(candidates[:, place], weights), strict=True))
        for place, ((dial, meaning), value) in enumerate(zip(MEANINGS.items(), fitted, strict=True))
    ]
    result = Calibration(
        bot=casual_name(fitted),
        games=len(people),
        from_moves=with_moves,
        fits=excess < 1.5,
        dials=pl.DataFrame(dials),
        traits=_side_by_side(people, checks[0], checks[1], names),
    )
    if out is not None:
        result.save(out)
    return result


class _Tables:
    """Plays games at which every seat has the same dials, each on a deal of its own."""

    def __init__(
        self,
        pool: ThreadPoolExecutor,
        seed: int,
        with_moves: bool,
        stop: threading.Event | None,
        on_played: Callable[[int], object],
    ) -> None:
        self._pool, self._seed, self._with_moves = pool, seed, with_moves
        self._stop, self._on_played, self._played = stop, on_played, 0

    def play(self, setup: Setup, settings: Array) -> pl.DataFrame:
        """The traits of a game at each row of `settings`."""
        first, starts = self._played, range(0, len(settings), GAMES_AT_ONCE)
        parts = []
        for part in self._pool.map(
            lambda start: self._batch(
                setup, settings[start : start + GAMES_AT_ONCE], first + start
            ),
            starts,
        ):
            parts.append(part)
            self._played += len(part)
            self._on_played(self._played)
        return pl.concat(parts)

    def _batch(self, setup: Setup, settings: Array, first: int) -> pl.DataFrame:
        if self._stop and self._stop.is_set():
            raise ProjectLError("The calibration was stopped, and no bot was saved.")
        different, which = np.unique(settings, axis=0, return_inverse=True)
        bots = [bot(casual_name(Dials(*dials)), 0) for dials in different.tolist()]
        numbers = np.arange(first, first + len(settings))
        lineups = np.repeat(which.reshape(-1, 1), setup.players, axis=1)
        seed = self._seed + 1  # not the deals of a run that was simulated with the same seed
        steps, ends = play_batch(
            setup, bots, seed=seed, bot_seed=seed, games=numbers, deals=numbers, lineups=lineups
        )
        recording = Recording.of_deals(setup, seed, numbers, steps, ends)
        wanted = ["games", "seats", *("puzzles", "actions") * self._with_moves]
        tables = recording.tables(wanted, numbers, numbers, [each.name for each in bots], lineups)
        return traits_of(lambda name: tables[name].lazy(), setup, self._with_moves)


def _side_by_side(
    people: pl.DataFrame, fitted: pl.DataFrame, usual: pl.DataFrame, names: list[str]
) -> pl.DataFrame:
    """People's mean of each trait with its interval, beside the two bots' means."""
    from scipy.special import stdtrit  # slow to import

    rows: list[dict[str, Any]] = []
    for name in names:
        for players in people["players"].unique().sort():
            theirs, ours, before = (
                side.filter(players=players)[name].drop_nulls().to_numpy()
                for side in (people, fitted, usual)
            )
            if not (len(theirs) and len(ours) and len(before)):
                continue
            mean, games = theirs.mean(), len(theirs)
            # A few games say little of their own scatter, so the bot's counts as three games more.
            variance = (theirs.var() * games + 3 * ours.var()) / (games + 2)
            half = stdtrit(games + 2, 0.975) * np.sqrt(variance / games)
            low = mean - half if name == "score" else max(0.0, mean - half)
            rows.append(
                {"name": name, "label": TRAITS[name], "players": players, "games": games}
                | {"people": mean, "low": low, "high": mean + half}
                | {"fitted": ours.mean(), "usual": before.mean()}
            )
    return pl.DataFrame(rows)
