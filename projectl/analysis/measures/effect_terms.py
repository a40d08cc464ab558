"""A card's effect deal by deal, so that two designs' effects can be paired."""

from collections.abc import Iterator, Sequence

import polars as pl

from projectl.analysis.measures.card_effects import reveal_terms, reveals_by_colour
from projectl.analysis.selection import Selection


def effect_terms(
    games: Selection, cards: Sequence[str], surprise: pl.Expr
) -> Iterator[pl.LazyFrame]:
    """Rows of `deal`, `CARD_effect.top` and `.bottom`, whose sums' ratio is `card_effects`' own."""
    for drawn, copies in reveals_by_colour(games, surprise):
        _, common, own, weight = reveal_terms(drawn, copies)
        sums = {}
        for number, card in enumerate(games.run.cards["card"]):
            if card in cards and copies[number]:
                this = drawn["card"].to_numpy() == number
                sums[f"{card}_effect.top"] = copies[number] * common + this * own
                sums[f"{card}_effect.bottom"] = this * weight
        if sums:
            yield pl.LazyFrame({"deal": drawn["deal"], **sums})
