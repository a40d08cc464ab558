"""The figures by which designs are told apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import polars as pl

from projectl.analysis.measures.effect_terms import effect_terms
from projectl.analysis.selection import Selection
from projectl.model.rules import Rules

MOST_CARDS = 6  # more would dilute every other test


@dataclass(frozen=True, eq=False)
class Metric:
    """The mean of `value` over the rows of `table` in which it is not null."""

    name: str
    label: str
    table: str
    value: pl.Expr
    matters: float  # the smallest difference worth reporting
    share: bool = False
    card: str = ""  # for a card's effect, which is no plain mean: `value` is then not used


def _share(name: str, label: str, table: str, value: pl.Expr, matters: float = 0.01) -> Metric:
    return Metric(name, label, table, value, matters, share=True)


def _of_game(column: str, label: str, matters: float) -> Metric:
    return Metric(column, label, "games", pl.col(column), matters)


def _of_player(column: str, label: str, matters: float = 0.1) -> Metric:
    return Metric(column, f"{label} per player", "seats", pl.col(column), matters)


def metrics_for(
    players: Iterable[int],
    rules: Sequence[Rules],
    cards: Iterable[str],
    new_cards: Iterable[str] = (),
) -> list[Metric]:
    """The metrics for these player counts and changed cards, most telling first."""
    optional = {
        "blind_take": _of_player("draws", "Blind takes"),
        "recycle": _of_player("recycles", "Recycles"),
        "ghost": _of_player("ghosts", "Ghost actions"),
        "ambassador": _of_player("ambassadors", "Ambassador actions"),
        "finesse": _of_player("inserts", "Inserts"),
    }
    return [
        *_seat_metrics(list(players)),
        *(metric for card in cards for metric in _card_metrics(card)),
        *(_effect(card, f"{card} effect (new, against 0)") for card in new_cards),
        _of_game("rounds", "Rounds", 0.1),
        _of_game("actions", "Actions in a game", 1),
        _share("cut_short", "Games cut short", "games", pl.col("cut_short"), 0.005),
        Metric("score", "Mean score", "seats", pl.col("score"), 0.2),
        _of_game("margin", "Winning margin", 0.2),
        _share("tied", "Shared wins", "games", pl.col("tied")),
        _of_game("lead_changes", "Lead changes", 0.1),
        _of_game("comeback", "Deficit the winner overcame", 0.2),
        _of_player("white_finished", "White cards"),
        _of_player("black_finished", "Black cards"),
        _of_player("unfinished", "Unfinished cards"),
        _of_player("pieces", "Pieces owned"),
        _of_player("masters", "Master actions"),
        _of_player("exchanges", "Exchanges"),
        _of_player("gains", "Gains"),
        _of_player("touches", "Finishing touches"),
        *(metric for switch, metric in optional.items() if any(getattr(r, switch) for r in rules)),
    ]


def _seat_metrics(counts: list[int]) -> list[Metric]:
    metrics = []
    for players in counts:
        ending, of = (f"_of_{players}", f" of {players}") if len(counts) > 1 else ("", "")
        # With two players, the second seat's wins would only repeat the first's.
        for seat in range(1 if players == 2 else players):
            win = pl.when(players=players, seat=seat).then("win")
            label = "Wins against the solo opponent" if players == 1 else f"Seat {seat}{of} wins"
            metrics.append(_share(f"seat_{seat}{ending}_win", label, "seats", win))
    return metrics


def _card_metrics(card: str) -> list[Metric]:
    this = pl.col("card") == card
    taken = pl.col("fate").is_in(("finished", "unfinished"))
    on_offer = pl.when(this, pl.col("how") != "blind").then(taken)
    finished = pl.when(this, taken).then(pl.col("fate") == "finished")
    return [
        _effect(card, f"{card} effect"),
        _share(f"{card}_take_rate", f"{card} taken when offered", "puzzles", on_offer, 0.02),
        _share(f"{card}_completion", f"{card} finished when taken", "puzzles", finished, 0.02),
    ]


def _effect(card: str, label: str) -> Metric:
    return Metric(f"{card}_effect", label, "puzzles", pl.lit(None), 0.01, share=True, card=card)


def per_deal(games: Selection, metrics: Sequence[Metric], surprise: pl.Expr) -> pl.DataFrame:
    """One row per deal, in order, with each metric's sum (`name.top`) and count (`name.bottom`).

    `surprise` is for card effects. A card that this design lacks has an effect of 0.
    """
    terms: dict[str, dict[str, pl.Expr]] = defaultdict(dict, games={})
    in_play = games.run.cards["card"].to_list()
    for metric in metrics:
        if metric.card in in_play:
            continue
        table, value = ("games", pl.lit(0)) if metric.card else (metric.table, metric.value)
        terms[table][f"{metric.name}.top"] = value.cast(pl.Float64)
        terms[table][f"{metric.name}.bottom"] = value.is_not_null().cast(pl.Float64)
    frames = [games.table(table).select("deal", **columns) for table, columns in terms.items()]
    if cards := [metric.card for metric in metrics if metric.card]:
        frames += effect_terms(games, cards, surprise)
    sums = (frame.group_by("deal").sum() for frame in frames)
    whole = reduce(lambda left, right: left.join(right, on="deal", how="left"), sums)
    columns = [f"{metric.name}.{part}" for metric in metrics for part in ("top", "bottom")]
    return whole.select("deal", pl.col(columns).fill_null(0)).sort("deal").collect()
