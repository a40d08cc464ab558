"""How to play a run's design well."""

import threading
from dataclasses import dataclass, fields
from functools import partial
from os import PathLike
from typing import Any

import polars as pl

from projectl.analysis.advising.habits import MOST_GAMES, SCHEMA, habits
from projectl.analysis.advising.openings import GAMES_PER_DEAL, chosen_in, play_openings, ranked
from projectl.analysis.reports.report import open_source
from projectl.analysis.reports.tables import runs_of
from projectl.analysis.reviewing.hints import judge_for, suited
from projectl.analysis.stats.intervals import mean_by
from projectl.analysis.studies.study import Study
from projectl.bots.player import Bot, bot
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.caveats import UNOFFICIAL
from projectl.model.errors import ProjectLError
from projectl.model.setup import Setup, set_up
from projectl.runs.simulation.entry import simulate
from projectl.runs.store.run import Run
from projectl.text.numbers import estimate
from projectl.text.shown import Shown
from projectl.text.words import count, listed, seat_name

MAX_DEALS = 100_000
CASUAL, STRONG = "casual", "search:16"
MATCH_GAMES_PER_DEAL = 4
HABITS_TOLD, CLOSE_NAMED = 5, 3
STOPPED = "The advice was stopped before it was ready."


@dataclass(frozen=True)
class Advice(Shown):
    """`openings` and `habits` are tables, and `sentences` says what they show."""

    players: int
    seat: int
    bot: str  # who finished the games after each opening
    openings: pl.DataFrame
    strong: str
    weak: str
    habits: pl.DataFrame
    habit_games: int
    caveats: tuple[str, ...] = ()

    @property
    def opening_sentences(self) -> list[str]:
        best, *others = self.openings.to_dicts()
        wins = estimate(best["win"], best["low"], best["high"])
        close = [_quoted(row) for row in others if not row["behind"]]
        said = [f"The best opening found for the {seat_name(self.seat)} is {_quoted(best)}."]
        said[0] += f" It wins {wins}."
        if len(close) > CLOSE_NAMED:
            close = [f"{len(close)} of the others"]
        said += [f"These games cannot tell it from {listed(close, 'or')}."] * bool(close)
        usual = max([best, *others], key=lambda row: row["chosen"])
        if usual["behind"]:
            gain = estimate(
                best["change"], best["change_low"], best["change_high"], "+.1%", "points"
            )
            said.append(f"Against the run's usual {_quoted(usual)}, that is {gain}.")
        if best["casual_behind"]:
            casual = max(others, key=lambda row: row["casual_change"])
            said.append(f"Among casual players, {_quoted(casual)} does better.")
        return said

    def against_the_usual(self, row: dict[str, Any]) -> str:
        """A row's `change` in points, with its interval."""
        change = row["change"], row["change_low"], row["change_high"]
        usual = row["chosen"] == self.openings["chosen"].max() and not any(change)
        return "the usual opening" if usual else estimate(*change, "+.1%")

    @property
    def habit_sentences(self) -> list[str]:
        told = self.habits.filter("clear", pl.col("holds").fill_null(True)).head(HABITS_TOLD)
        none = f"No habit clearly separates {self.strong} from {self.weak} in these games."
        return [f"Strong play {words} for weak play." for words in told["sentence"]] or [none]

    @property
    def sentences(self) -> list[str]:
        return [*self.opening_sentences, *self.habit_sentences]

    @property
    def opening_basis(self) -> str:
        deals = count(self.openings["deals"].max(), "deal")  # type: ignore[arg-type]
        return (
            f"Each opening was played from the same {deals} for {count(self.players, 'player')}, "
            f"and {self.bot} finished each of those games {GAMES_PER_DEAL} times. So did {CASUAL}."
        )

    @property
    def habit_basis(self) -> str:
        return (
            f"Strong play is {self.strong} and weak play is {self.weak}, in "
            f"{count(self.habit_games, 'game')}. A habit goes with winning; it need not cause it."
        )

    def to_dict(self) -> dict[str, Any]:
        tables = {"openings": self.openings.to_dicts(), "habits": self.habits.to_dicts()}
        return {**vars(self), **tables, "sentences": self.sentences}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Advice":
        parts = {field.name: stored[field.name] for field in fields(cls)}
        parts["openings"] = pl.DataFrame(stored["openings"])
        parts["habits"] = pl.DataFrame(stored["habits"], {**SCHEMA, "holds": pl.Boolean})
        return cls(**{**parts, "caveats": tuple(stored["caveats"])})

    def __repr__(self) -> str:
        return "\n".join(self.sentences)


def advice(
    run: Run | Study | str | PathLike[str],
    *,
    players: int | None = None,
    seat: int = 0,
    deals: int = 100,
    seed: int = 0,
    workers: int | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Advice:
    """The best openings of a run's design, and the habits that separate strong play from weak.

    The run's commonest openings, and a few that look promising, are each played from the same
    `deals`. Habits compare the run's best and worst players, or two bots if it has no such pair.
    """
    run = runs_of(open_source(run))[""]
    setup = set_up(players or run.players[0], run.rules, run.deck)
    if not 0 <= seat < setup.players:
        raise ProjectLError(f"Seats count from 0 to {setup.players - 1}, so there is no {seat}.")
    if not 2 <= deals <= MAX_DEALS:
        raise ProjectLError(f"Openings are played from 2 to {MAX_DEALS:,} deals, not {deals}.")
    chosen = chosen_in(run, setup.players, seat)
    with reporting(progress, "deals") as advance:
        judge = judge_for(setup, workers=workers, progress=advance, stop=stop)
        played = judge and play_openings(
            setup,
            seat,
            chosen["opening"].to_list(),
            [judge, bot(CASUAL, 0)],
            deals=deals,
            seed=seed,
            workers=workers,
            progress=advance,
            stop=stop,
        )
    if not judge or not isinstance(played, pl.DataFrame) or (stop and stop.is_set()):
        raise ProjectLError(STOPPED)
    if played.is_empty():
        raise ProjectLError("No opening could be played under these rules.")
    casual = ranked(played.filter(bot=1)).select(
        "opening", casual_change="change", casual_behind="behind"
    )
    openings = ranked(played.filter(bot=0))
    for more in (casual, chosen):
        openings = openings.join(more, on="opening", how="left", maintain_order="left")

    strong, weak, found, games = _habits(run, setup, judge, deals, seed, workers, progress, stop)
    caveats = (*setup.caveats, *[UNOFFICIAL] * setup.unofficial)
    openings = openings.with_columns(pl.col("chosen").fill_null(0))
    return Advice(setup.players, seat, judge.name, openings, strong, weak, found, games, caveats)


def _habits(
    run: Run,
    setup: Setup,
    judge: Bot,
    deals: int,
    seed: int,
    workers: int | None,
    progress: ProgressOption,
    stop: threading.Event | None,
) -> tuple[str, str, pl.DataFrame, int]:
    """`holds` says that a habit also sets the strong one apart from a middling one."""
    if run.source != "scores":
        wins = mean_by(run.seats, "win", "bot", share=True).sort("mean")
        if len(wins) > 1 and wins["low"][-1] > wins["high"][0]:
            strong, weak = wins["bot"][-1], wins["bot"][0]
            if len(found := habits(run, strong, weak)):
                unchecked = found.with_columns(holds=pl.lit(None, pl.Boolean))
                return strong, weak, unchecked, min(len(run), MOST_GAMES)
    expert = suited(setup, STRONG)

    def against(rival: Bot) -> pl.DataFrame:
        tables = (
            [[expert, *[rival] * (setup.players - 1)]] if setup.players > 1 else [[expert], [rival]]
        )
        play = partial(simulate, rotate=True, workers=workers, progress=progress, stop=stop)
        runs = [play(games, seats, run.rules, run.deck, seed) for seats in tables]
        if stop and stop.is_set():
            raise ProjectLError(STOPPED)
        return habits(runs, expert.name, rival.name)

    games = deals * MATCH_GAMES_PER_DEAL
    check = against(judge).select("name", again="diff")
    found = against(bot(CASUAL)).join(check, on="name", how="left", maintain_order="left")
    holds = (pl.col("diff") * pl.col("again") > 0).fill_null(False)
    return expert.name, CASUAL, found.with_columns(holds=holds).drop("again"), games


def _quoted(row: dict[str, Any]) -> str:
    return f"“{row['opening']}”"
