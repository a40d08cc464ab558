"""Measuring bots: against each other on shared deals, and against the solo opponent."""

import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from typing import TYPE_CHECKING, Any

import polars as pl

from projectl.analysis.stats.elo import Sprt, elo_ratings, head_to_head
from projectl.analysis.stats.elo import sprt as sequential_test
from projectl.analysis.stats.intervals import mean_by, wilson
from projectl.bots import LearningStopped, adapt
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.designs import Design, parts_of
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS, Rules
from projectl.model.setup import set_up, usual_players
from projectl.runs import simulate, stream
from projectl.runs.simulation.plan import MAX_GAMES, Bots, OneBot, bots_from, whole_number
from projectl.text.shown import Shown

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MAX_BOTS = 16
SPRT_BOUNDS = (0.0, 20.0)
MAX_SPRT_ELO = 1000
_SEATS = {
    "match": pl.Int32,
    "game": pl.Int32,
    "deal": pl.Int64,
    "bot": pl.String,
    "score": pl.Float64,
    "rank": pl.Int32,
    "win": pl.Float64,
}


@dataclass(frozen=True)
class Contest(Shown):
    """What `arena` found. Intervals are 95% and clustered by deal."""

    standings: pl.DataFrame  # bot, games, win, low, high, score, elo, elo_low, elo_high
    pairs: pl.DataFrame  # bot, opponent, games, win, low, high: how often `bot` finished ahead
    players: int
    games: int
    cut_short: int
    unofficial: bool
    sprt: Sprt | None

    def plot(self) -> "Figure":
        """Each bot's share of wins with its interval, against an even share."""
        from projectl.plots.matches import plot_contest

        return plot_contest(self.standings, self.players, self.games)


def arena(
    bots: Bots,
    games: int = 1000,
    players: int | None = None,
    rules: Rules | None = None,
    deck: Deck | None = None,
    seed: int = 0,
    *,
    design: Design | None = None,
    sprt: bool | tuple[float, float] = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Contest:
    """Play each deal with every bot in every seat.

    By default each bot gets one seat. With fewer `players`, every group of them plays `games`
    (a round-robin); with more, the last bot fills the spare seats. A bot's `win` is its share of
    wins per seat, so an even match gives 1 / players.

    `sprt` stops as soon as it is clear whether the first of two bots is the stronger. It may be
    the two Elo leads to tell apart.
    """
    rules, deck = parts_of(design, rules, deck, bots)
    entrants = bots_from(bots)
    entrants *= 2 if len(entrants) == 1 else 1
    labels = _labels([entrant.name for entrant in entrants])
    setup = set_up(_seat_count(len(entrants), players, rules or Rules()), rules, deck)
    bounds = _sprt_bounds(sprt, len(entrants))
    lineups, deals = _schedule(
        len(entrants), setup.players, whole_number("games", games, 1, MAX_GAMES)
    )
    each = deals * setup.players
    seats, cut_short, test = pl.DataFrame(schema=_SEATS), [], None
    with reporting(progress) as report:
        with suppress(LearningStopped):  # then no game starts either
            entrants = [adapt(one, setup, seed, workers, report, stop) for one in entrants]
        for match, lineup in enumerate(lineups):
            parts = stream(
                each,
                [entrants[entrant] for entrant in lineup],
                rules,
                deck,
                seed,
                rotate=True,
                bot_seed=(seed + match) % 2**64,
                tables=("games", "seats"),
                workers=workers,
                scheduler=scheduler,
                progress=lambda done, _, m=match: report(m * each + done, len(lineups) * each),  # type: ignore[misc]
                stop=stop,
            )
            label = pl.lit(pl.Series([labels[entrant] for entrant in lineup])).gather("entrant")
            with closing(parts):
                for part in parts:
                    rows = part.seats.with_columns(match=match, bot=label).select(*_SEATS)
                    seats.vstack(rows.collect(), in_place=True)
                    cut_short += part.games.filter("cut_short").collect()["deal"].to_list()
                    test = _tested(seats, labels[0], bounds) if bounds else None
                    if test and test.verdict != "unclear":
                        seats = seats.filter(pl.col("deal") < test.deals)
                        cut_short = [deal for deal in cut_short if deal < test.deals]
                        break
    standings, pairs = _standings(seats.lazy(), labels), _pairs(seats.lazy())
    played = len(seats) // setup.players
    return Contest(standings, pairs, setup.players, played, len(cut_short), setup.unofficial, test)


def solo(
    bot: OneBot = "quick",
    level: str = "normal",
    games: int = 1000,
    rules: Rules | None = None,
    deck: Deck | None = None,
    seed: int = 0,
    *,
    design: Design | None = None,
    **options: Any,
) -> pl.DataFrame:
    """One row: how often a bot beats the rulebook's opponent. `options` go to `simulate`."""
    rules, deck = parts_of(design, rules, deck, bot)
    rules = (rules or Rules()).replace(solo=level)
    if rules.solo is None:
        raise ProjectLError("The level should be normal, hard or unbeatable.")
    run = simulate(games, [bot], rules, deck, seed, tables=["games"], **options)
    played = run.games.collect()
    win = played["winner"].count() / len(run) if len(run) else None
    low, high = wilson(win or 0, len(run))
    found = {"bot": run.bots[0], "level": rules.solo, "games": len(run)}
    return pl.DataFrame({**found, "win": win, "low": low, "high": high}).with_columns(
        score=played["top_score"].mean(),
        opponent_score=played["opponent_score"].mean(),
        cut_short=played["cut_short"].sum(),
        unofficial=run.unofficial,
    )


def _labels(names: Sequence[str]) -> list[str]:
    """A name that is entered twice becomes `quick` and `quick #2`."""
    if len(names) > MAX_BOTS:
        raise ProjectLError(f"An arena takes at most {MAX_BOTS} bots, not {len(names)}.")
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return labels


def _seat_count(entrants: int, players: int | None, rules: Rules) -> int:
    if rules.solo:
        raise ProjectLError("Solo has one seat, so bots cannot meet in it. Use `projectl solo`.")
    if players is not None:
        return players
    fewest = usual_players(rules)
    return entrants if fewest <= entrants <= MAX_PLAYERS else fewest


def _sprt_bounds(sprt: bool | tuple[float, float], entrants: int) -> tuple[float, float] | None:
    if not sprt:
        return None
    if entrants != 2:
        raise ProjectLError(f"The early stop compares two bots, but {entrants} are named.")
    low, high = SPRT_BOUNDS if sprt is True else sprt
    if not -MAX_SPRT_ELO <= low < high <= MAX_SPRT_ELO:
        raise ProjectLError(
            f"The early stop needs two Elo leads within ±{MAX_SPRT_ELO}, the smaller first, "
            f"not {low:g} and {high:g}."
        )
    return low, high


def _schedule(entrants: int, players: int, games: int) -> tuple[list[tuple[int, ...]], int]:
    """Each order of entrants round the table, and the deals that each plays in all rotations."""
    seated = [*range(entrants), *[entrants - 1] * (players - entrants)]
    groups = list(combinations(seated, players))
    # Rotating keeps who follows whom, so three or more bots also sit the other way round.
    ways = (1, -1) if min(entrants, players) > 2 else (1,)
    return [group[::way] for group in groups for way in ways], ceil(games / players / len(ways))


def _tested(seats: pl.DataFrame, first: str, bounds: tuple[float, float]) -> Sprt:
    results = head_to_head(seats.lazy()).filter(pl.col("bot") == first)
    by_deal = results.group_by("deal").agg(pl.col("ahead").mean()).sort("deal").collect()
    return sequential_test(by_deal["ahead"].to_numpy(), *bounds)


def _standings(seats: pl.LazyFrame, labels: Sequence[str]) -> pl.DataFrame:
    totals = seats.group_by("bot").agg(
        games=pl.struct("match", "game").n_unique().cast(pl.Int64), score=pl.col("score").mean()
    )
    wins = mean_by(seats, "win", "bot", share=True).select("bot", "low", "high", win="mean")
    ratings = elo_ratings(seats, "match").rename({"low": "elo_low", "high": "elo_high"})
    standings = pl.DataFrame({"bot": labels})
    for figures in (totals.collect(), wins, ratings):
        standings = standings.join(figures, on="bot", how="left", maintain_order="left")
    games = pl.col("games").fill_null(0)
    return standings.select("bot", games, "win", "low", "high", "score", pl.col("^elo.*$"))


def _pairs(seats: pl.LazyFrame) -> pl.DataFrame:
    by_game = (
        head_to_head(seats, "match").group_by("match", "game", "deal", "bot", "opponent").mean()
    )
    found = mean_by(by_game, "ahead", ["bot", "opponent"], share=True)
    return found.select("bot", "opponent", games="n", win="mean", low="low", high="high")
