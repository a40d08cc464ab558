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
from typing import NamedTuple

import numpy as np
import polars as pl

from projectl.analysis.measures.baseline import win_chance_before
from projectl.analysis.measures.batches import widen, with_interval
from projectl.analysis.selection import Games, Selection, of_runs, select
from projectl.analysis.stats.intervals import p_value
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
            rows = _up_to_last(drawn, kind)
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
    columns = ("game", "deal", "colour", _number_in(cards))
    reveals = _reveals(games).select(*columns, y=surprise, **counted).collect()
    for colour in COLOURS:
        yield reveals.filter(colour=colour), _copies(cards, colour)


def _up_to_last(drawn: pl.DataFrame, kind: str) -> pl.DataFrame:
    """Without the reveals after a game's last of this kind, which add nothing to its effect."""
    if kind == "effect":  # hardly any come after it
        return drawn
    rows = drawn.select("game", "deal", "card", "y", kind)
    if not rows[kind].any():
        return rows.clear()
    first, size = _game_spans(rows)
    counts = rows[kind].to_numpy()
    running = counts.cumsum()
    return rows.filter(counts | (running[first + size - 1] > running))


def reveal_terms(drawn: pl.DataFrame, copies: np.ndarray, kind: str = "effect") -> Terms:
    """`drawn` holds the first reveals of one colour, in the order of play."""
    first, size = _game_spans(drawn)
    unseen = copies.sum() - (np.arange(len(drawn)) - first)
    alike = copies[drawn["card"].to_numpy()]
    if copies.max() > 1:
        alike = alike - drawn.select(pl.int_range(pl.len()).over("game", "card")).to_numpy()[:, 0]
    counts = drawn[kind].to_numpy()
    y = drawn["y"].to_numpy() * counts
    expected = y / unseen
    # A card that has turned up takes no part in its game's later draws.
    running = expected.cumsum()
    later = running[first + size - 1] - running
    return Terms(kind, -expected, y + later, counts * (1 - alike / unseen))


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
        outcomes = _outcomes(batch).join(usual.lazy(), on="players", suffix="_usual")
        outcomes = outcomes.select("game", in_play=in_play, **centred)
        black = _reveals(batch).filter(colour="black").select("game", "deal", _number_in(cards))
        partial = outcomes.filter(pl.col("in_play") < copies.sum())
        drawn = black.join(partial, on="game", maintain_order="left").collect()
        parts += _moments(games, drawn, copies, _presence_terms(drawn, copies))
    tests = [f"{name}_p" for name in BLACK_EFFECTS]
    always = [card.id for card in deck if card.every_game]  # so no game shows the deck without it
    figures = pl.when(~pl.col("card").is_in(always)).then(
        pl.col(*with_interval(*BLACK_EFFECTS), *tests)
    )
    return _effects(parts, BLACK_EFFECTS).select("card", figures)


def _presence_terms(drawn: pl.DataFrame, copies: np.ndarray) -> Iterator[Terms]:
    total, in_play, (_, seen) = copies.sum(), drawn["in_play"].to_numpy(), _game_spans(drawn)
    chance = in_play / total
    # A game that ends early hides which other cards it held, so each counts for its chance.
    hidden = (in_play - seen) / (total - seen)
    weight = (1 - chance) * (total - copies[drawn["card"].to_numpy()]) / max(total - 1, 1)
    for name in BLACK_EFFECTS:
        y = drawn[name].to_numpy()
        yield Terms(name, (hidden - chance) * y / seen, (1 - hidden) * y, weight)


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
    return (cards["copies"] * (cards["colour"] == colour)).to_numpy()


def _game_spans(drawn: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each row, where its game's rows start and how many they are."""
    starts = np.flatnonzero(np.diff(drawn["game"].to_numpy(), prepend=-1))
    sizes = np.diff(starts, append=len(drawn))
    return starts.repeat(sizes), sizes.repeat(sizes)


def _moments(
    games: Selection, drawn: pl.DataFrame, copies: np.ndarray, measures: Iterable[Terms]
) -> Iterator[pl.DataFrame]:
    """Each card's moments, where a deal adds `copies * common + own` to the top of its ratio."""
    deal_of_row, card = drawn["deal"].rle_id().to_numpy().astype(int), drawn["card"].to_numpy()
    deal, cell = deal_of_row, None
    if games.run.games_per_deal > 1 or copies.max() > 1:  # a deal may show a card more than once
        cells, cell = np.unique(deal * len(copies) + card, return_inverse=True)
        deal, card = np.divmod(cells, len(copies))
    for name, common, own, weight in measures:
        common = np.bincount(deal_of_row, common)
        if cell is not None:
            own, weight = np.bincount(cell, own), np.bincount(cell, weight)
        terms = (weight > 0, weight, own, own * (own + 2 * copies[card] * common[deal]))
        deals, bottom, top, top2 = (np.bincount(card, term, len(copies)) * 1.0 for term in terms)
        yield pl.DataFrame(
            {
                "card": games.run.cards["card"],
                "measure": name,
                "deals": deals.astype(np.int64),
                "top": top + copies * common.sum(),
                "bottom": bottom,
                "top2": top2 + copies**2 * (common**2).sum(),
                # Scatter is taken about zero, not about the estimate, so that a few lucky
                # reveals can never look certain.
                "cross": 0.0,
                "bottom2": 0.0,
            }
        )


def _effects(parts: list[pl.DataFrame], names: Iterable[str]) -> pl.DataFrame:
    found = widen(parts, ["card"], names)
    for name in names:
        tests = found.select(name, f"{name}_se", f"{name}_deals").iter_rows()
        chances = [None if se is None else p_value(size, se or None, n) for size, se, n in tests]
        found = found.with_columns(pl.Series(f"{name}_p", chances, dtype=pl.Float64))
    return found
