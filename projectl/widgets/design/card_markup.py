"""The card editor's facts and gallery as HTML."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from projectl.analysis.cards.facts import CardFacts
from projectl.draw.svg import card_svg
from projectl.model.cards import Card
from projectl.text.markup import concat, tag

GALLERY_PAGE = 78


@lru_cache(maxsize=512)
def thumbnail(card: Card) -> str:
    return card_svg(card, "100%")


def facts_html(card: Card, facts: CardFacts) -> str:
    tilings = facts.tilings
    figures = {
        "cells": f"{card.size}",
        "fewest pieces": f"{tilings.fewest_pieces}",
        "tilings with that few": f"{tilings.shortest:,}",
        "tilings in all": f"{tilings.count:,}",
        "points on the curve": f"{facts.usual_points:.1f}",
    }
    listed = (tag("div", tag("b", value), name) for name, value in figures.items())
    similar = (tag("span", thumbnail(other)) for other in facts.similar)
    nearest = tag("figure", similar, tag("figcaption", "nearest printed cards"))
    return concat(
        tag("div.pl-facts", tag("div.pl-card-figures", listed), nearest),
        (tag("div.pl-notice.pl-warning", warning) for warning in facts.warnings),
    )


def suggestions_html(card: Card, drawings: Sequence[str]) -> str:
    if not drawings:
        return tag("div.pl-muted", "The deck already has every outline of that size.")
    faces = (
        tag("button", thumbnail(card.replace(shape=one)), data_shape=one, title="Use this shape")
        for one in drawings
    )
    caption = tag("div.pl-muted", "Click one to give it to this card.")
    return tag("div.pl-suggested", caption, tag("div.pl-deck", faces))


def gallery_html(cards: Sequence[Card], chosen: str, changed: Collection[str], page: int) -> str:
    start, end = page * GALLERY_PAGE, min((page + 1) * GALLERY_PAGE, len(cards))
    faces = (
        tag(
            "button.pl-edited" if card.id in changed else "button",
            thumbnail(card),
            card.copies > 1 and tag("i", f"×{card.copies}"),
            data_card=card.id,
            aria_pressed=str(card.id == chosen).lower(),
            title=card.id,
        )
        for card in cards[start:end]
    )
    turns = [
        ("‹", "Earlier cards", page - 1, not page),
        ("›", "Later cards", page + 1, end == len(cards)),
    ]
    buttons = (
        tag("button.pl-button", sign, aria_label=label, data_page=target, disabled=stuck)
        for sign, label, target, stuck in turns
    )
    pager = tag("div.pl-pager", f"{start + 1}–{end} of {len(cards)}", buttons)
    return concat(tag("div.pl-deck", faces), len(cards) > GALLERY_PAGE and pager)
