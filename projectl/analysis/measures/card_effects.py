"""What a card causes, measured by the shuffle's own experiment.

When a card is drawn from `n` unseen ones, each had a chance of 1/n. So for any outcome `y`,
`(drawn - 1/n) * y` averages zero for a card that makes no difference, whoever takes it and why.
Summed over draws and divided by the sum of `1 - 1/n` over the card's own reveals, it estimates
the outcome after this card less the outcome after the others that might have come instead.

Each game adds a term for every card, seen or not. To stay sparse, that term is split into one
that is `common` to the whole deck and an `own` one for the cards that turned up.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from projectl.analysis.measures.baseline import win_chance_before
from projectl.analysis.measures.batches import widen, with_interval
from projectl.analysis.selection import Games, Selection, of_runs, select
from projectl.analysis.stats.intervals import p_value
from projectl.analysis.stats.sums import floats, integers
from projectl.kernel.jit import compiled
from projectl.model.cards import COLOURS
from projectl.model.setup import set_up

# The ways a card turns up that make up each effect.
KINDS = {
    "effect": ("refill", "recycle"),
    "opening_effect": ("opening",),
    "blind_effect": ("blind",),
}
BLACK_EFFECTS = ("length_effect", "seat_effect")


class Terms(NamedTuple):
    """For each reveal, what it adds to one measure's ratio."""

    measure: str
    common: np.ndarray  # to the top, for every card of the deck
    own: np.ndarray  # to the top, for this card
    weight: np.ndarray  # to the bottom, for this card


@of_runs
def card_effects(run: Games) -> pl.DataFrame:
    """What each card's first turning up does for the win chance of the seat due to act.

    `effect` (with `low`, `high`, `p` and `reveals`) is for cards dealt into a row during play.
    Opening rows and blind draws have their own columns.
    """
    games = select(run)
    surprise = surprise_in(games)
    parts: list[pl.DataFrame] = []
    for batch in games.batches():
        for (drawn, copies), kind in product(reveals_by_colour(batch, surprise), KINDS):
            rows = drawn if drawn[kind].any() else drawn.clear()
            parts += _moments(games, rows, copies, [reveal_terms(rows, copies, kind)])
    found = _effects(parts, KINDS)
    for name in KINDS:
        # Even if every reveal ended as expected, a few more might not: the rule of three.
        low, high = pl.col(f"{name}_low"), pl.col(f"{name}_high")
        extra = (3 / pl.col(f"{name}_deals") - (high - low) / 2).clip(0)
        found = found.with_columns(low - extra, high + extra)
    found = found.with_columns(pl.col(with_interval(*KINDS)).clip(-1, 1))
    return found.select(
        "card",
        "effect",
        low="effect_low",
        high="effect_high",
        p="effect_p",
        reveals="effect_deals",
        **{name: name for name in (*with_interval(*list(KINDS)[1:]), "opening_effect_p")},
    )


def surprise_in(games: Selection) -> pl.Expr:
    """How much better than expected the seat due to act fares. It suits any later games too."""
    return (pl.col("next_win") - win_chance_before(_reveals(games))).fill_null(0)


def reveals_by_colour(
    games: Selection, surprise: pl.Expr
) -> Iterator[tuple[pl.DataFrame, np.ndarray]]:
    """Each deck's first reveals, and its copies of each card. Cards are rows of `run.cards`."""
    cards, acts = games.run.cards, pl.col("next_win").is_not_null()
    counted = {name: pl.col("how").is_in(ways) & acts for name, ways in KINDS.items()}
    columns = (pl.col("game").cast(pl.Int64), "deal", "colour", _number_in(cards))
    reveals = _reveals(games).select(*columns, y=surprise, **counted).collect()
    for colour in COLOURS:
        yield reveals.filter(colour=colour).rechunk(), _copies(cards, colour)


def reveal_terms(drawn: pl.DataFrame, copies: np.ndarray, kind: str = "effect") -> Terms:
    """`drawn` holds the first reveals of one colour, in the order of play."""
    terms = Terms(kind, *np.empty((3, len(drawn))))
    game, card, counts = integers(drawn["game"]), integers(drawn["card"]), floats(drawn[kind])
    _fill_terms(game, card, counts, floats(drawn["y"]), copies, *terms[1:])
    return terms


@compiled
def _fill_terms(
    game: Any, card: Any, counts: Any, y: Any, copies: Any, common: Any, own: Any, weight: Any
) -> None:
    left, total, first = copies.copy(), copies.sum(), 0
    while first < len(game):
        end = first
        while end < len(game) and game[end] == game[first]:
            unseen = total - (end - first)
            common[end] = -y[end] * counts[end] / unseen
            weight[end] = counts[end] * (1 - left[card[end]] / unseen)
            left[card[end]] -= 1
            end += 1
        later = 0.0  # a card that has turned up takes no part in its game's later draws
        for row in range(end - 1, first - 1, -1):
            own[row] = y[row] * counts[row] + later
            later -= common[row]
            left[card[row]] += 1
        first = end


@of_runs
def black_card_effects(run: Games) -> pl.DataFrame:
    """What a black card's being in the game does to its rounds and to the first seat's wins.

    The columns are `length_effect` and `seat_effect`, each with `_low`, `_high` and `_p`. They
    are null when every black card is always in play.
    """
    games = select(run)
    cards, rules, deck = games.run.cards, games.run.rules, games.run.deck
    copies = _copies(cards, "black")
    counts = games.run.players if games.run.source != "scores" else ()
    dealt = {players: set_up(players, rules, deck).count("black") for players in counts}
    in_play = pl.col("players").replace_strict(dealt, default=None, return_dtype=pl.Int32)
    usual = _outcomes(games).group_by("players").agg(pl.col(BLACK_EFFECTS).mean()).collect()
    centred = {name: pl.col(name) - pl.col(f"{name}_usual") for name in BLACK_EFFECTS}
    parts: list[pl.DataFrame] = []
    for batch in games.batches():
        ends = _outcomes(batch).join(usual.lazy(), on="players", suffix="_usual")
        ends = ends.select("game", in_play=in_play, **centred)
        outcomes = ends.filter(pl.col("in_play") < copies.sum()).collect()
        black = _reveals(batch).filter(colour="black")
        drawn = black.select("game", "deal", _number_in(cards)).collect()
        drawn = drawn.filter(pl.col("game").is_in(outcomes["game"].implode()))
        parts += _moments(games, drawn, copies, _presence_terms(drawn, outcomes, copies))
    tests = [f"{name}_p" for name in BLACK_EFFECTS]
    always = [card.id for card in deck if card.every_game]  # so no game shows the deck without it
    figures = pl.when(~pl.col("card").is_in(always)).then(
        pl.col(*with_interval(*BLACK_EFFECTS), *tests)
    )
    return _effects(parts, BLACK_EFFECTS).select("card", figures)


def _presence_terms(
    drawn: pl.DataFrame, outcomes: pl.DataFrame, copies: np.ndarray
) -> Iterator[Terms]:
    """Most of each term is worked out once for a game, and repeated for its rows in `drawn`."""
    spans = drawn["game"].rle().struct.unnest().rename({"value": "game"})
    shown = spans.join(outcomes, on="game", maintain_order="left")
    total, in_play, seen = copies.sum(), integers(shown["in_play"]), integers(shown["len"])
    chance, card = in_play / total, integers(drawn["card"])
    # A game that ends early hides which other cards it held, so each counts for its chance.
    hidden = (in_play - seen) / (total - seen)
    weight = (1 - chance).repeat(seen) * ((total - copies) / max(total - 1, 1))[card]
    for name in BLACK_EFFECTS:
        y = floats(shown[name])
        common, own = (hidden - chance) * y / seen, (1 - hidden) * y
        yield Terms(name, common.repeat(seen), own.repeat(seen), weight)


def _reveals(games: Selection) -> pl.LazyFrame:
    return games.table("puzzles").filter("first").drop_nulls("card")


def _outcomes(games: Selection) -> pl.LazyFrame:
    first_seat = games.table("seats").filter(seat=0).select("game", seat_effect="win")
    lengths = games.table("games").select("game", "players", length_effect="rounds")
    return lengths.join(first_seat, on="game")


def _number_in(cards: pl.DataFrame) -> pl.Expr:
    """Each reveal's card as its row in `cards`."""
    return pl.col("card").cast(pl.Enum(cards["card"].cast(pl.String))).to_physical().cast(pl.Int64)


def _copies(cards: pl.DataFrame, colour: str) -> np.ndarray:
    """For each of `cards`; those of the other colour have none."""
    return integers(cards["copies"] * (cards["colour"] == colour))


def _moments(
    games: Selection, drawn: pl.DataFrame, copies: np.ndarray, measures: Iterable[Terms]
) -> Iterator[pl.DataFrame]:
    """Each card's moments, where a deal adds `copies * common + own` to the top of its ratio."""
    deal, card = integers(drawn["deal"]), integers(drawn["card"])
    for name, common, own, weight in measures:
        deals, bottom, top, top2 = sums = np.zeros((4, len(copies)))
        _add_up(deal, card, copies, common, own, weight, sums)
        yield pl.DataFrame(
            {
                "card": games.run.cards["card"],
                "measure": name,
                "deals": deals.astype(np.int64),
                "top": top,
                "bottom": bottom,
                "top2": top2,
                # Scatter is taken about zero, not about the estimate, so that a few lucky
                # reveals can never look certain.
                "cross": 0.0,
                "bottom2": 0.0,
            }
        )


@compiled
def _add_up(
    deal: Any, card: Any, copies: Any, common: Any, own: Any, weight: Any, sums: Any
) -> None:
    """Two passes over each deal's rows, since a deal may show a card more than once."""
    owns, weights = np.zeros(len(copies)), np.zeros(len(copies))
    first, shared_sum, shared_squares = 0, 0.0, 0.0
    while first < len(deal):
        end, shared = first, 0.0
        while end < len(deal) and deal[end] == deal[first]:
            shared += common[end]
            owns[card[end]] += own[end]
            weights[card[end]] += weight[end]
            end += 1
        for row in range(first, end):
            at = card[row]
            sums[0, at] += weights[at] > 0
            sums[1, at] += weights[at]
            sums[2, at] += owns[at]
            sums[3, at] += owns[at] * (owns[at] + 2 * copies[at] * shared)
            owns[at] = weights[at] = 0
        first, shared_sum, shared_squares = end, shared_sum + shared, shared_squares + shared**2
    for at in range(len(copies)):
        sums[2, at] += copies[at] * shared_sum
        sums[3, at] += copies[at] ** 2 * shared_squares


def _effects(parts: list[pl.DataFrame], names: Iterable[str]) -> pl.DataFrame:
    found = widen(parts, ["card"], names)
    for name in names:
        tests = found.select(name, f"{name}_se", f"{name}_deals").iter_rows()
        chances = [None if se is None else p_value(size, se or None, n) for size, se, n in tests]
        found = found.with_columns(pl.Series(f"{name}_p", chances, dtype=pl.Float64))
    return found
