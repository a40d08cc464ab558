"""What one player does differently from another, on the deals that both have played."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from projectl.analysis.stats.differences import DealSums
from projectl.analysis.stats.intervals import ALPHA, Z, holm, p_value
from projectl.runs.store.run import Run
from projectl.text.numbers import number

MOST_GAMES = 20_000
EARLY_ROUNDS = 3
LEAST_GAP = 0.05  # as a share of the larger figure


class Habit(NamedTuple):
    """The ratio of two columns of `per_seat`. In its `words`, {} stands for that figure."""

    words: str
    top: str
    bottom: str = "games"
    style: str = ".1f"


HABITS = {
    "master_size": Habit("places {} pieces with each Master", "mastered", "masters"),
    "master_share": Habit("places {} of its pieces with a Master", "mastered", "placed", ".0%"),
    "early_trades": Habit(
        f"spends {{}} of its first {EARLY_ROUNDS} turns on gaining and exchanging pieces",
        *("early_trades", "early_actions", ".0%"),
    ),
    "late_trades": Habit(
        "spends {} of its later turns on gaining and exchanging pieces",
        *("late_trades", "late_actions", ".0%"),
    ),
    "first_black": Habit("takes its first black card in round {}", "first_black", "takes_black"),
    "white_share": Habit("takes a white card {} of the time", "white", "cards", ".0%"),
    "black_points": Habit("takes black cards worth {} points", "black_points", "black"),
    "piece_size": Habit("covers {} cells with each piece", "cells", "pieces_used"),
    "turns_held": Habit("finishes a puzzle {} rounds after taking it", "held", "finished"),
    "unfinished": Habit("leaves {} puzzles unfinished", "unfinished"),
    "triggers": Habit("triggers the end in {} of its games", "triggers", style=".0%"),
    "touches": Habit("makes {} finishing touches", "touches"),
    "draws": Habit("draws blind {} times a game", "draws"),
    "recycles": Habit("recycles a row {} times a game", "recycles"),
    "passes": Habit("ends its turn early {} times a game", "passes"),
}
SCHEMA = {
    "name": pl.String,
    **dict.fromkeys(("one", "other", "diff", "low", "high"), pl.Float64),
    "clear": pl.Boolean,
    "sentence": pl.String,
}


def habits(runs: Run | Sequence[Run], one: str, other: str) -> pl.DataFrame:
    """A row for each habit, the most telling first. `diff` is `one` less `other`, by deal.

    `clear` habits pass Holm's correction and are large enough to notice.
    """
    seats = pl.concat(map(per_seat, [runs] if isinstance(runs, Run) else runs))
    return contrast(seats, one, other, HABITS)


def contrast(seats: pl.LazyFrame, one: str, other: str, kinds: dict[str, Habit]) -> pl.DataFrame:
    """The same for any habits, from rows like those of `per_seat`."""
    columns = [column for habit in kinds.values() for column in (habit.top, habit.bottom)]
    by_deal = seats.group_by("deal", "bot").agg(pl.col(*set(columns)).sum()).collect()
    shared = by_deal.filter(pl.col("bot").is_in([one, other])).filter(pl.len().over("deal") == 2)
    sums = DealSums(len(kinds), paired=True)
    sides = (shared.filter(bot=name).sort("deal").to_dict() for name in (other, one))
    sums.add(
        *(
            np.array([side[name] for name in columns], float).T.reshape(-1, len(kinds), 2)
            for side in sides
        )
    )
    found = sums.differences()
    p_values = holm([p_value(gap.diff, gap.se, gap.deals) for gap in found])
    rows = []
    for (name, habit), gap, p in zip(kinds.items(), found, p_values, strict=True):
        if gap.a is None or gap.b is None or not gap.diff or gap.se is None:
            continue
        ours, theirs = (number(figure, habit.style) for figure in (gap.b, gap.a))
        large = abs(gap.diff) >= LEAST_GAP * max(gap.a, gap.b) and ours != theirs
        ends = (gap.diff - Z * gap.se, gap.diff + Z * gap.se)
        sentence = f"{habit.words.format(ours)}, against {theirs}"
        row = (name, gap.b, gap.a, gap.diff, *ends, p < ALPHA and large, sentence)
        rows.append((abs(gap.diff) / max(gap.se, 1e-9), row))
    rows.sort(key=lambda row: -row[0])
    return pl.DataFrame([row for _, row in rows], SCHEMA, orient="row")


def per_seat(run: Run) -> pl.LazyFrame:
    def table(name: str) -> pl.LazyFrame:
        return run.table(name, range(MOST_GAMES))

    kind, early, pieces = pl.col("type"), pl.col("round") <= EARLY_ROUNDS, pl.col("pieces")
    trade = kind.is_in(["gain", "exchange"])
    actions = (
        table("actions")
        .filter(~kind.is_in(["touch", "done"]))
        .group_by("game", "seat")
        .agg(
            mastered=pieces.filter(kind == "master").sum(),
            placed=pieces.sum(),
            early_trades=(trade & early).sum(),
            early_actions=early.sum(),
            late_trades=(trade & ~early).sum(),
            late_actions=(~early).sum(),
        )
    )
    black, finished = pl.col("colour") == "black", pl.col("fate") == "finished"
    puzzles = (
        table("puzzles")
        .join(run.cards.lazy().select("card", "points", "size"), on="card")
        .group_by("game", seat="taker")
        .agg(
            cards=pl.len(),
            white=(~black).sum(),
            black=black.sum(),
            black_points=pl.col("points").filter(black).sum(),
            first_black=pl.col("taken_round").filter(black).min(),
            takes_black=black.any(),
            cells=pl.col("size").filter(finished).sum(),
            pieces_used=pieces.filter(finished).sum(),
            held=(pl.col("finished_round") - pl.col("taken_round")).sum(),
            finished=finished.sum(),
        )
    )
    return (
        table("seats")
        .join(actions, on=["game", "seat"], how="left")
        .join(puzzles, on=["game", "seat"], how="left")
        .join(table("games").select("game", "trigger_seat"), on="game")
        .with_columns(games=1, triggers=pl.col("trigger_seat") == pl.col("seat"))
    )
