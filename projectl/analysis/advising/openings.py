"""Which first turn is really best: each is played from the same deals, and bots finish the game."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from statistics import fmean

import polars as pl

from projectl.analysis.advising.first_turn import FirstTurn, Opening, imaginable, opening_of
from projectl.analysis.stats.intervals import ALPHA, holm, mean_by, p_value
from projectl.bots.judge import play_on
from projectl.bots.player import Bot
from projectl.game.game import Game
from projectl.jobs.cores import usable_cores
from projectl.jobs.progress import Progress
from projectl.model.setup import Setup
from projectl.runs.store.run import Run

COMMONEST, TRIED = 6, 9  # the others are those that look best on a few deals
SCREENING_DEALS, SCREENING_GAMES, GAMES_PER_DEAL = 4, 8, 40
LEAST_POSSIBLE = 0.5  # an opening that fewer deals allow is no advice


def chosen_in(run: Run, players: int, seat: int) -> pl.DataFrame:
    """Each opening that the run's players chose, the commonest first, with how they fared."""
    rows = run.seats.filter(players=players, seat=seat).drop_nulls("opening")
    counts = rows.group_by("opening").agg(chosen=pl.len(), won=pl.col("win").mean()).collect()
    shares = counts.with_columns(pl.col("chosen") / pl.col("chosen").sum())
    return shares.filter(pl.col("opening") != "").sort("chosen", "opening", descending=True)


def play_openings(
    setup: Setup,
    seat: int,
    chosen: Sequence[str],
    bots: Sequence[Bot],
    *,
    deals: int,
    seed: int,
    workers: int | None,
    progress: Progress,
    stop: threading.Event | None,
) -> pl.DataFrame:
    """The seat's `win` for each deal, opening and bot. The first bot also chooses the moves."""

    def first_turn(deal: int) -> FirstTurn:
        game = Game(setup.players, setup.rules, setup.deck, seed, deal=deal)
        while game.seat != seat and not game.over:
            game.play(bots[0].choose(game))
        return FirstTurn(game, bots[0])

    openings = [opening_of(text.split(", ")) for text in chosen[:COMMONEST]]
    screening = [first_turn(deals + deal) for deal in range(min(SCREENING_DEALS, deals // 2))]
    imagined = takewhile(
        lambda _: not (stop and stop.is_set()), imaginable(setup.rules.actions_per_turn)
    )
    others = _promising(screening, imagined, bots[0])
    openings = list(dict.fromkeys([*openings, *others]))[:TRIED]

    def play(deal: int) -> list[tuple[int, str, int, float]]:
        turn, rows = first_turn(deal), []
        for opening in () if stop and stop.is_set() else openings:
            if not (game := turn.after(opening)):
                continue
            for number, finisher in enumerate(bots):
                wins = play_on(game, [finisher], GAMES_PER_DEAL, seed + deal).wins
                rows.append((deal, ", ".join(opening), number, float(wins[:, seat].mean())))
        return rows

    played = []
    with ThreadPoolExecutor(workers or usable_cores()) as pool:
        for done, rows in enumerate(pool.map(play, range(deals)), start=1):
            played += rows
            progress(done, deals)
    schema = {"deal": pl.Int64, "opening": pl.String, "bot": pl.Int64, "win": pl.Float64}
    return pl.DataFrame(played, pl.Schema(schema), orient="row")


def ranked(played: pl.DataFrame) -> pl.DataFrame:
    """A row for each opening, the best first, from one bot's games.

    `change` is from the first opening played, on the deals that allow both. `behind` says that the
    best is clearly better.
    """
    possible = pl.len().over("opening") / pl.col("deal").n_unique()
    played = played.with_columns(possible=possible).filter(pl.col("possible") >= LEAST_POSSIBLE)

    def against(opening: str) -> pl.DataFrame:
        both = played.join(played.filter(opening=opening).select("deal", other="win"), on="deal")
        return mean_by(both, pl.col("win") - pl.col("other"), "opening")

    wins = mean_by(played, "win", "opening", share=True)
    changes = against(played["opening"][0]).select(
        "opening", change="mean", change_low="low", change_high="high"
    )
    table = (
        wins.select("opening", "deals", "low", "high", win="mean")
        .join(changes, on="opening")
        .sort("change", "opening", descending=True)
    )
    gaps = against(table["opening"][0])
    chances = holm([p_value(*gap) for gap in gaps.select("mean", "se", "deals").rows()])
    behind = gaps.select("opening", behind=pl.Series(chances) < ALPHA)
    return table.join(behind, on="opening", how="left", maintain_order="left")


def _promising(turns: Sequence[FirstTurn], openings: Iterable[Opening], bot: Bot) -> list[Opening]:
    """The value network is steady, and a few games see what it has not learnt. Both count."""

    def gain(turn: FirstTurn, game: Game) -> float:
        won = play_on(game, [bot], SCREENING_GAMES).wins[:, turn.start.seat].mean()
        return (turn.worth(game) + won) / 2 - turn.worth(turn.start)

    worth = {}
    for opening in openings:
        ends = [(turn, game) for turn in turns if (game := turn.after(opening))]
        if len(ends) >= LEAST_POSSIBLE * len(turns):
            worth[opening] = fmean(gain(*end) for end in ends)
    return sorted(worth, key=lambda opening: -worth[opening])
