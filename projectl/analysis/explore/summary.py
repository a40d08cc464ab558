"""What the games that pass some filters are like: counts, and shares with intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from projectl.analysis.explore.filters import GAME_RANGES, Filters
from projectl.analysis.explore.index import GameIndex
from projectl.analysis.explore.matching import matches
from projectl.analysis.measures.batches import widen, win_columns, with_interval
from projectl.analysis.stats.sums import MOMENTS


@dataclass(frozen=True)
class ChartRows:
    """The rows of a chart, and the number of games behind them."""

    rows: pl.DataFrame
    games: int


@dataclass(frozen=True)
class Summary:
    """`seats` and each of `counts` leave out their own filter, so they show the rest as well."""

    games: int
    cut_short: int
    win: dict[str, Any] | None  # of the players who pass: win, low and high
    seats: ChartRows  # players, seat, games, win, low, high
    counts: dict[str, ChartRows]  # value, count


def summary(index: GameIndex, filters: Filters, counted: Iterable[str] = ()) -> Summary:
    """`counted` names the ranges whose values are to be counted."""
    per_deal = index.run.games_per_deal
    games: dict[str, Any] = defaultdict(int)
    counts: dict[str, Counter[float]] = {name: Counter() for name in counted}
    wins: dict[tuple[int, int], Any] = defaultdict(int)
    everybody = (0, 0)  # as a player count and seat
    for match in matches(index, filters):
        block, passing = match.block, match.players()
        chosen, win = passing.any(axis=0), np.fmax(block["win"], 0)
        games["chosen"] += np.count_nonzero(chosen)
        games["cut_short"] += np.count_nonzero(chosen & (block["cut_short"] > 0))
        decided = ~np.isnan(block["win"])  # a playtest may have stopped early
        if filters.about_a_player and not filters.result:
            wins[everybody] += _moments(
                (win * passing).sum(0), (passing & decided).sum(0, np.uint8), per_deal
            )
        seated = match.players("seat", "winner", "result") & decided & block["ordered"]
        games["seats"] += np.count_nonzero(seated.any(axis=0))
        for players in index.run.players:
            for seat, among in enumerate(seated[:players] & (block["players"] == players)):
                wins[players, seat] += _moments(win[seat] * among, among, per_deal)
        for name, times_seen in counts.items():
            known = match.players(name) & ~np.isnan(block[name])
            in_games = known.any(axis=0)
            games[name] += np.count_nonzero(in_games)
            times_seen.update(_histogram(block[name], in_games if name in GAME_RANGES else known))
    sums = {(*place, "win"): total for place, total in wins.items() if total[0]}
    shares = _shares(sums, {"players": pl.Int32, "seat": pl.Int32}, ["win"])
    shares = shares.select("players", "seat", **win_columns())
    return Summary(
        games=int(games["chosen"]),
        cut_short=int(games["cut_short"]),
        win=next(shares.filter(players=0).iter_rows(named=True), None),
        seats=ChartRows(shares.filter(pl.col("players") > 0), int(games["seats"])),
        counts={
            name: ChartRows(_counted(times_seen), int(games[name]))
            for name, times_seen in counts.items()
        },
    )


def win_shares(index: GameIndex, filters: Filters, by: str) -> pl.DataFrame:
    """How the players who pass fared with each `opening` or `bot`, whatever its own filter is.

    `games` counts a game once for each such player, and `share` is the part of all of them.
    """
    sums: dict[tuple[str, str], Any] = defaultdict(int)
    for match in matches(index, filters):
        block = match.block
        # In order of label and then of game, so that each deal's players of one label adjoin.
        places = np.flatnonzero((match.players(by) & ~np.isnan(block[by] + block["win"])).T)
        labels = block[f"{by}s"].tolist()
        codes = block[by].T.ravel().take(places).astype(np.min_scalar_type(len(labels)))
        ends = np.bincount(codes).cumsum()
        places = places.take(np.argsort(codes, kind="stable"))
        wins = block["win"].T.ravel()
        for label, own in zip(labels, np.split(places, ends[:-1]), strict=False):
            if len(own):
                deals = own // (index.seats * index.run.games_per_deal)
                starts = np.flatnonzero(np.diff(deals, prepend=-1) > 0)
                top = np.add.reduceat(wins.take(own), starts)
                sums[label, "win"] += _moments(top, np.diff(starts, append=len(own)), 1)
    return (
        _shares(sums, {by: pl.String}, ["win"])
        .select(by, **win_columns())
        .with_columns(share=pl.col("games") / pl.col("games").sum())
        .sort("games", descending=True, maintain_order=True)
    )


def card_shares(index: GameIndex, filters: Filters) -> pl.DataFrame:
    """For each card, three shares with their intervals.

    It was `seen` in a share of the games; a share of the passing players `took` it; and a share
    of those `finished` it.
    """
    names = ("seen", "took", "finished")
    totals = np.zeros((len(names), len(index.cards), len(MOMENTS)))
    for match in matches(index, filters):
        block, passing = match.block, np.packbits(match.players(), axis=-1)[None]
        games = np.bitwise_or.reduce(passing, axis=1, keepdims=True)
        finished = block["finished"] & passing
        took = finished | block["unfinished"] & passing
        ratios = ((block["seen"][:, None] & games, games), (took, passing), (finished, took))
        totals += [_bit_moments(a, b, index.run.games_per_deal) for a, b in ratios]
    sums = {
        (card, name): totals[row, place]
        for row, name in enumerate(names)
        for place, card in enumerate(index.cards)
    }
    shares = _shares(sums, {"card": pl.Enum(index.cards)}, names)
    return shares.select("card", *with_interval(*names))


def _histogram(values: np.ndarray, chosen: np.ndarray) -> dict[float, int]:
    values = values.take(np.flatnonzero(chosen))
    if values.dtype.kind == "i" and len(values):  # whole numbers need no sorting
        least = int(values.min())
        times = np.bincount(values.astype(np.intp) - least).tolist()
        return {least + place: n for place, n in enumerate(times) if n}
    return dict(
        zip(*(part.tolist() for part in np.unique(values, return_counts=True)), strict=True)
    )


def _moments(top: np.ndarray, bottom: np.ndarray, per_deal: int) -> np.ndarray:
    """The `MOMENTS` of a ratio, from its two parts in each game."""
    if per_deal > 1:
        starts = np.arange(0, len(top), per_deal)
        top, bottom = (np.add.reduceat(part, starts, dtype=float) for part in (top, bottom))
    counted = np.flatnonzero(bottom > 0)
    top, bottom = top.take(counted).astype(float), bottom.take(counted).astype(float)
    # Not `@`, which would wake the threads of the linear algebra library.
    products = (np.einsum("i,i", *pair) for pair in ((top, top), (top, bottom), (bottom, bottom)))
    return np.array([len(counted), top.sum(), bottom.sum(), *products])


def _bit_moments(top: np.ndarray, bottom: np.ndarray, per_deal: int) -> Any:
    """The same for each card, from bits by card, seat and game. One `bottom` may serve all."""
    if per_deal > 1:
        return [
            _moments(_by_game(a), _by_game(b), per_deal)
            for a, b in zip(*np.broadcast_arrays(top, bottom), strict=True)
        ]

    def ones(bits: np.ndarray) -> np.ndarray:
        return np.bitwise_count(bits).sum(axis=(1, 2), dtype=np.uint32)

    def products(a: np.ndarray, b: np.ndarray) -> Any:
        return sum(ones(a & b[:, [seat]]) for seat in range(b.shape[1]))

    widths = ((0, 0), (0, 0), (0, -top.shape[-1] % 8))
    top, bottom = (np.pad(bits, widths).view(np.uint64) for bits in (top, bottom))
    deals = ones(np.bitwise_or.reduce(bottom, axis=1, keepdims=True))
    squares = (products(*pair) for pair in ((top, top), (top, bottom), (bottom, bottom)))
    return np.column_stack(np.broadcast_arrays(deals, ones(top), ones(bottom), *squares))


def _by_game(bits: np.ndarray) -> np.ndarray:
    return np.unpackbits(bits, axis=-1).sum(axis=0, dtype=np.uint8)


def _shares(
    sums: Mapping[Any, np.ndarray], keys: dict[str, Any], names: Iterable[str]
) -> pl.DataFrame:
    """Estimates from moments, which are keyed by the values of `keys` and then a share's name."""
    schema = {**keys, "measure": pl.String, **dict.fromkeys(MOMENTS, pl.Float64)}
    rows = [(*key, *total.tolist()) for key, total in sums.items()]
    return widen([pl.DataFrame(rows, schema, orient="row")], list(keys), names, list(names))


def _counted(times_seen: Counter[float]) -> pl.DataFrame:
    rows = [(float(str(np.float32(value))), times) for value, times in sorted(times_seen.items())]
    return pl.DataFrame(rows, {"value": pl.Float64, "count": pl.Int64}, orient="row")
