"""How long a review takes, whether it adds up, and how far its labels can be trusted.

python scripts/benchmarks/review.py [--games 24] [--moves 100] [--finisher search:16]
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

from projectl import Game, Rules
from projectl.analysis import GameReview, review
from projectl.analysis.reviewing.hints import judge_for
from projectl.analysis.reviewing.judging import Judge
from projectl.analysis.reviewing.main_line import study_game
from projectl.analysis.reviewing.plans import Planner, shows_a_card
from projectl.analysis.stats.intervals import Z, mean_by, wilson
from projectl.bots.judge import play_on
from projectl.game import AnnotatedGame
from projectl.game.tree import Node
from projectl.text.numbers import estimate

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.planted import TRUE_LOSS, labels_from, played_by, wasted_turns

PLAYERS = ("quick", "casual", "search", "quick/error=0.15")
DEALS, MOST_DEALS = 32, 160


def share(name: str, hits: int, tries: int, target: str) -> None:
    rate = hits / max(tries, 1)
    print(f"{name}: {hits} of {tries}, {estimate(rate, *wilson(rate, tries))}; {target}")


def mean(name: str, rows: pl.DataFrame, value: pl.Expr, target: str = "") -> None:
    found = mean_by(rows, value, cluster="game").row(0, named=True)
    figure = estimate(found["mean"], found["low"], found["high"], "+.1%", "points")
    print(f"{name}: {figure}, over {found['n']}; {target}".rstrip("; "))


def game_number(seed: int, players: Sequence[str] = PLAYERS) -> Game:
    rules = Rules.preset(("classic", "revised")[seed // len(players) % 2])
    return played_by(players[seed % len(players)], seed, rules)


def timed_reviews(games: int, workers: int) -> list[GameReview]:
    review(game_number(0).at(3))  # loads the compiled code
    reviews, seconds, cpu = [], [], []
    for game in map(game_number, range(games)):
        began, cpu_began = time.perf_counter(), time.process_time()
        reviews.append(review(game, workers=workers))
        seconds.append(time.perf_counter() - began)
        cpu.append(time.process_time() - cpu_began)
    print(
        f"Two-player review on {workers} threads: median {median(seconds):.1f} s, longest "
        f"{max(seconds):.1f} s, median {median(cpu):.1f} CPU s; target under 5 s"
    )
    return reviews


def sums(reviews: Sequence[GameReview]) -> None:
    tables = []
    for number, found in enumerate(reviews):
        history = found.annotated.game().history
        ends = [one.turn != other.turn for one, other in pairwise(history)]
        playing = [played.move.kind not in ("touch", "done") for played in history]
        tables.append(
            found.moves.with_columns(
                game=number,
                player=pl.lit(PLAYERS[number % len(PLAYERS)]),
                handover=pl.Series([*ends, False]),
                reveal=pl.Series(map(shows_a_card, history)),
            ).filter(pl.Series(playing))
        )
    moves, drift = pl.concat(tables), pl.col("drift")
    print(f"Largest drift within a turn: {moves.filter(~pl.col('handover'))['drift'].abs().max()}")
    mean("Drift at a handover", moves.filter("handover"), drift, "target within 2")
    mean("Its size, whatever its sign", moves.filter("handover"), drift.abs())
    mean("Luck of a move that shows a card", moves.filter("reveal"), pl.col("luck"), "should be 0")
    labels = moves.filter(player="search")["label"]
    share("Moves of search called blunders", (labels == "blunder").sum(), len(labels), "< 2%")


def unaided_drift(games: int, workers: int) -> None:
    """The same step before the review passes what the next turn finds back to earlier turns."""
    rows = []
    for number in range(games):
        game = AnnotatedGame(game_number(number))
        studied = study_game(game, Judge(judge_for(game.setup)), workers)
        for turn, following in pairwise(studied):
            if (last := turn[-1].assessment) and last.played[0].kind not in ("touch", "done"):
                rows.append((number, following[0].wins[last.seat] - turn[-1].reached[last.seat]))
    drifts = pl.DataFrame(rows, ["game", "drift"], orient="row")
    mean("Drift at a handover, with each turn judged alone", drifts, pl.col("drift"))


def labelled(reviews: Sequence[GameReview]) -> Iterator[tuple[Game, Node]]:
    """Mistakes and blunders, from each game in turn so that the weakest do not give them all."""
    rng, by_game = random.Random(0), []
    for found in reviews:
        game = found.annotated
        nodes = [n for n in game.main_line()[1:] if n.review.label in ("mistake", "blunder")]
        by_game.append([(game.game(node.parent), node) for node in rng.sample(nodes, len(nodes))])
    return filter(None, chain.from_iterable(zip_longest(*by_game)))


def measured_losses(game: Game, node: Node, finisher: str) -> list[float]:
    """The better line's win less the move's, on fresh unseen cards, until the sign is clear."""
    view, gaps = game.view(), list[float]()
    for deal in range(MOST_DEALS):
        planner = Planner(view.sample(deal))
        better, played = (
            play_on(planner.reach(line), [finisher], 1, deal).wins[0, game.seat]
            for line in (node.review.better, (node.move,))
        )
        gaps.append(better - played)
        if not len(gaps) % DEALS and abs(np.mean(gaps)) >= Z * np.std(gaps) / len(gaps) ** 0.5:
            break
    return gaps


def confirm(reviews: Sequence[GameReview], moves: int, finisher: str, workers: int) -> None:
    cases = list(islice(labelled(reviews), moves))
    with ThreadPoolExecutor(workers) as pool:
        gaps = list(pool.map(lambda case: measured_losses(*case, finisher), cases))
    name = f"Mistakes and blunders that lose when {finisher} finishes both lines"
    share(name, sum(sum(each) > 0 for each in gaps), len(cases), "target ≥ 90%")
    print(f"Each line was finished {np.mean(list(map(len, gaps))):.0f} times on average")
    print(f"Mean loss claimed: {np.mean([node.review.loss for _, node in cases]):.1%}")
    # Only the first deals count here, as stopping at a clear result would inflate the mean.
    first = pl.DataFrame({"game": range(len(gaps)), "loss": [np.mean(g[:DEALS]) for g in gaps]})
    mean("Mean loss measured", first, pl.col("loss"), "target within a quarter of the claim")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=24)
    parser.add_argument("--moves", type=int, default=100)
    parser.add_argument("--finisher", default="search:16")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    reviews = timed_reviews(options.games, options.workers)
    sums(reviews)
    unaided_drift(options.games, options.workers)
    planted = list(islice(wasted_turns(), options.games))
    found = sum("blunder" in labels_from(game, step) for game, step in planted)
    share(f"Wasted turns that cost {TRUE_LOSS:.0%}, called blunders", found, len(planted), "≥ 90%")
    if options.moves:
        confirm(reviews, options.moves, options.finisher, options.workers)


if __name__ == "__main__":
    main()
