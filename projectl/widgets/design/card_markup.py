"""The card editor's facts and gallery as HTML."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from html import escape

from projectl.analysis.cards.facts import CardFacts
from projectl.draw.svg import card_svg
from projectl.model.cards import Card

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
    listed = "".join(f"<div><b>{value}</b>{name}</div>" for name, value in figures.items())
    similar = "".join(f"<span>{thumbnail(other)}</span>" for other in facts.similar)
    warnings = "".join(
        f'<div class="pl-notice pl-warning">{escape(warning)}</div>' for warning in facts.warnings
    )
    return (
        f'<div class="pl-facts"><div class="pl-card-figures">{listed}</div>'
        f"<figure>{similar}<figcaption>nearest printed cards</figcaption></figure></div>{warnings}"
    )


def suggestions_html(card: Card, drawings: Sequence[str]) -> str:
    if not drawings:
        return '<div class="pl-muted">The deck already has every outline of that size.</div>'
    faces = "".join(
        f'<button data-shape="{shape}" title="Use this shape">'
        f"{thumbnail(card.replace(shape=shape))}</button>"
        for shape in drawings
    )
    caption = '<div class="pl-muted">Click one to give it to this card.</div>'
    return f'<div class="pl-suggested">{caption}<div class="pl-deck">{faces}</div></div>'


def gallery_html(cards: Sequence[Card], chosen: str, changed: Collection[str], page: int) -> str:
    start = page * GALLERY_PAGE
    faces = "".join(
        f'<button data-card="{card.id}" aria-pressed="{str(card.id == chosen).lower()}" '
        f'class="{"pl-edited" * (card.id in changed)}" title="{card.id}">{thumbnail(card)}'
        f"{f'<i>×{card.copies}</i>' * (card.copies > 1)}</button>"
        for card in cards[start : start + GALLERY_PAGE]
    )
    pager = ""
    if len(cards) > GALLERY_PAGE:
        end = min(start + GALLERY_PAGE, len(cards))
        back = f'data-page="{page - 1}"' if page else "disabled"
        onward = f'data-page="{page + 1}"' if end < len(cards) else "disabled"
        pager = (
            f'<div class="pl-pager">{start + 1}–{end} of {len(cards)}'
            f'<button class="pl-button" {back} aria-label="Earlier cards">‹</button>'
            f'<button class="pl-button" {onward} aria-label="Later cards">›</button></div>'
        )
    return f'<div class="pl-deck">{faces}</div>{pager}'
