"""What a card causes, measured by the shuffle's own experiment.

When a card is drawn from `n` unseen ones, each had a chance of 1/n. So for any outcome `y`,
`(drawn - 1/n) * y` averages zero for a card that makes no difference, whoever takes it and why.
Summed over draws and divided by the sum of `1 - 1/n` over the card's own reveals, it estimates
the outcome after this card less the outcome after the others that might have come instead.

Each game adds a term for every card, seen or not. To stay sparse, that term is split into one
that is `common` to the whole deck and an `own` one for the cards that turned up.
"""

from collections.abc import Iterable

import polars as pl

from projectl.analysis.intervals import p_value
from projectl.analysis.measures.baseline import win_chance_before
from projectl.analysis.measures.batches import widen, with_interval
from projectl.analysis.selection import Games, Selection, select
from projectl.model.cards import COLOURS
from projectl.model.setup import set_up

# The ways a card turns up that make up each effect.
KINDS = {
    "effect": ("refill", "recycle"),
    "opening_effect": ("opening",),
    "blind_effect": ("blind",),
}
BLACK_EFFECTS = ("length_effect", "seat_effect")


def card_effects(run: Games) -> pl.DataFrame:
    """What each card's first turning up does for the win chance of the seat due to act.

    `effect` (with `low`, `high`, `p` and `reveals`) is for cards dealt into a row during play.
    Opening rows and blind draws have their own columns. Cards never revealed have no row.
    """
    games = select(run)
    surprise = (pl.col("next_win") - win_chance_before(_reveals(games))).fill_null(0)
    acts = pl.col("next_win").is_not_null()
    parts = []
    for batch in games.batches():
        rows = _reveals(batch).select(
            "game", "deal", "card", "colour", "how", acts=acts, y=surprise
        )
        drawn = rows.collect()
        for colour in COLOURS:
            copies = _copies(games, colour)
            terms = _reveal_terms(drawn.filter(colour=colour), copies)
            parts += _moments(games, terms, KINDS, copies)
    found = _effects(parts, KINDS).with_columns(pl.col(with_interval(*KINDS)).clip(-1, 1))
    return found.select(
        "card",
        "effect",
        *with_interval("opening_effect", "blind_effect"),
        low="effect_low",
        high="effect_high",
        p="effect_p",
        reveals=pl.col("effect_deals").fill_null(0),
    )


def _reveals(games: Selection) -> pl.LazyFrame:
    return games.table("puzzles").filter("first").drop_nulls("card")


def _reveal_terms(drawn: pl.DataFrame, copies: dict[str, int]) -> pl.DataFrame:
    """The terms of each reveal in `drawn`, which holds one colour's in the order of play."""
    place = pl.int_range(pl.len())
    starts_game = pl.col("game").ne_missing(pl.col("game").shift())
    ends_game = pl.col("game").ne_missing(pl.col("game").shift(-1))
    unseen = sum(copies.values()) - (place - pl.when(starts_game).then(place).forward_fill())
    alike: pl.Expr = pl.lit(1)
    if any(count > 1 for count in copies.values()):
        alike = _copies_of_card(copies) - place.over("game", "card")
    drawn = drawn.with_columns(unseen=unseen, alike=alike)
    terms = {}
    for name, ways in KINDS.items():
        counts = pl.col("how").is_in(ways) & pl.col("acts")
        y = pl.col("y") * counts
        expected = y / pl.col("unseen")
        running = expected.cum_sum()
        # A card that has turned up takes no part in the game's later draws.
        later = pl.when(ends_game).then(running).backward_fill() - running
        terms[f"{name}.common"] = -expected
        terms[f"{name}.own"] = y + later
        terms[f"{name}.weight"] = counts * (1 - pl.col("alike") / pl.col("unseen"))
    return drawn.select("deal", "card", **terms)


def black_card_effects(run: Games) -> pl.DataFrame:
    """What a black card's being in the game does to its rounds and to the first seat's wins.

    The columns are `length_effect` and `seat_effect`, each with `_low`, `_high` and `_p`. There
    are no rows when every black card is always in play.
    """
    games = select(run)
    copies = _copies(games, "black")
    total = sum(copies.values())
    dealt = {
        players: set_up(players, games.run.rules, games.run.deck).count("black")
        for players in (games.run.players if games.run.source != "scores" else ())
    }
    usual = _outcomes(games).group_by("players").agg(pl.col(BLACK_EFFECTS).mean()).collect()
    in_play = pl.col("players").replace_strict(dealt, default=total, return_dtype=pl.Int32)
    seen = pl.len().over("game").cast(pl.Int32)

    # A game that ends early hides which other cards it held, so each counts for its chance.
    hidden, chance = (in_play - seen) / (total - seen), in_play / total
    weight = (1 - chance) * (total - _copies_of_card(copies)) / max(total - 1, 1)
    terms = {}
    for name in BLACK_EFFECTS:
        y = pl.col(name) - pl.col(f"{name}_usual")
        terms[f"{name}.common"] = (hidden - chance) * y / seen
        terms[f"{name}.own"] = (1 - hidden) * y
        terms[f"{name}.weight"] = weight
    parts = []
    for batch in games.batches():
        black = (
            _reveals(batch).filter(in_play < total, colour="black").select("game", "deal", "card")
        )
        outcomes = _outcomes(batch).join(usual.lazy(), on="players", suffix="_usual")
        drawn = black.join(outcomes, on="game").select("deal", "card", **terms).collect()
        parts += _moments(games, drawn, BLACK_EFFECTS, copies)
    tests = [f"{name}_p" for name in BLACK_EFFECTS]
    return _effects(parts, BLACK_EFFECTS).select("card", *with_interval(*BLACK_EFFECTS), *tests)


def _outcomes(games: Selection) -> pl.LazyFrame:
    first_seat = games.table("seats").filter(seat=0).select("game", seat_effect="win")
    return (
        games.table("games")
        .select("game", "players", length_effect="rounds")
        .join(first_seat, on="game")
    )


def _copies(games: Selection, colour: str) -> dict[str, int]:
    return dict(games.run.cards.filter(colour=colour).select("card", "copies").iter_rows())


def _copies_of_card(copies: dict[str, int]) -> pl.Expr:
    several = {card: count for card, count in copies.items() if count > 1}
    if not several:
        return pl.lit(1)
    return pl.col("card").cast(pl.String).replace_strict(several, default=1, return_dtype=pl.Int32)


def _moments(
    games: Selection, terms: pl.DataFrame, names: Iterable[str], copies: dict[str, int]
) -> list[pl.DataFrame]:
    """Each card's moments, where a deal adds `copies * common + own` to the top of its ratio."""
    commons = pl.col(f"{name}.common" for name in names)
    per_deal = terms.group_by("deal").agg(commons.sum())
    seen = terms.drop(commons)
    if games.run.games_per_deal > 1 or any(count > 1 for count in copies.values()):
        seen = seen.group_by("deal", "card").sum()
    seen = seen.join(per_deal, on="deal")
    # Cards that this batch never saw still take its common terms.
    deck = pl.DataFrame(list(copies.items()), {"card": pl.String, "m": pl.Int64}, orient="row")
    parts = []
    for name in names:
        common, own, weight = (pl.col(f"{name}.{term}") for term in ("common", "own", "weight"))
        shared, shared2 = per_deal.select(common.sum(), squares=(common**2).sum()).row(0)
        sums = seen.group_by("card").agg(
            deals=(weight > 0).cast(pl.Int64).sum(),
            bottom=weight.sum(),
            own=own.sum(),
            own2=(own**2).sum(),
            both=(own * common).sum(),
        )
        m = pl.col("m")
        parts.append(
            deck.join(sums.cast({"card": pl.String}), on="card", how="left")
            .fill_null(0)
            .select(
                "card",
                "deals",
                "bottom",
                measure=pl.lit(name),
                top=m * shared + pl.col("own"),
                top2=m**2 * shared2 + 2 * m * pl.col("both") + pl.col("own2"),
                # Scatter is taken about zero, not about the estimate, so that a few lucky
                # reveals can never look certain.
                cross=pl.lit(0.0),
                bottom2=pl.lit(0.0),
            )
        )
    return parts


def _effects(parts: list[pl.DataFrame], names: Iterable[str]) -> pl.DataFrame:
    found = widen(parts, ["card"], names)
    for name in names:
        tests = found.select(name, f"{name}_se", f"{name}_deals").iter_rows()
        chances = [None if se is None else p_value(size, se or None, n) for size, se, n in tests]
        found = found.with_columns(pl.Series(f"{name}_p", chances, dtype=pl.Float64))
    return found
