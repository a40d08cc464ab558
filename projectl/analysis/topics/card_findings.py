"""Cards that are out of line."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from projectl.analysis.findings.checks import below, check, same_way
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits
from projectl.analysis.findings.wording import Row, change, percent
from projectl.analysis.stats.intervals import ALPHA, holm
from projectl.text.words import count, listed

# The importance of a card that wastes its place, beside those that move results.
DEAD_IMPORTANCE, TRAP_IMPORTANCE, IMPORTANCE_OF_A_ROUND = 0.03, 0.025, 0.025
MOST_TOLD_APART = 3
MOST_NAMED = 24


def judge_cards(cards: pl.DataFrame, limits: Limits) -> pl.DataFrame:
    """Add a flag for each fault, the gravest of them as `verdict`, and `flagged`."""
    dead = _chances_below(cards, "take_rate", limits.dead * pl.col("deck_take_rate"))
    traps = _chances_below(cards, "completion", pl.lit(float(limits.trap)))
    sure = pl.Series(holm(dead + traps), dtype=pl.Float64) < ALPHA
    effect = pl.col("effect")
    large = (pl.col("p_holm") < ALPHA) & (effect.abs() >= limits.win)
    faults = {
        "dead": pl.lit(sure[: len(cards)]),
        "strong": (large & (effect > 0)).fill_null(False),
        "trap": pl.lit(sure[len(cards) :]),
        "weak": (large & (effect < 0)).fill_null(False),
    }
    return (
        cards.with_columns(**faults)
        .with_columns(verdict=pl.coalesce(pl.when(name).then(pl.lit(name)) for name in faults))
        .with_columns(flagged=pl.col("verdict").is_not_null())
        .sort("effect", descending=True, nulls_last=True, maintain_order=True)
    )


def _chances_below(cards: pl.DataFrame, name: str, limit: pl.Expr) -> list[float]:
    """Chernoff's bound on the chance of so low a share. Unlike the exact one, it needs no SciPy."""
    share = pl.col(name).clip(1e-12, 1 - 1e-12)
    gap = share * (share / limit).log() + (1 - share) * ((1 - share) / (1 - limit)).log()
    chance = pl.when(share < limit).then((-gap * pl.col(f"{name}_worth")).exp()).otherwise(1.0)
    return cards.select(chance).to_series().to_list()


def card_findings(found: Evidence, limits: Limits) -> Iterator[Finding]:
    unused: dict[tuple[str, str], list[tuple[Row, Finding]]] = defaultdict(list)
    for card in judge_cards(found.tables["cards"], limits).iter_rows(named=True):
        if card["strong"] or (card["weak"] and not card["dead"]):
            yield _effect(found, card, limits.win)
        for kind, find in (("dead", _dead), ("trap", _trap)):
            if card[kind]:
                finding = find(found, card, getattr(limits, kind))
                unused[kind, finding.holds].append((card, finding))
        least = {"length_effect": limits.rounds, "seat_effect": limits.win}
        if not (card["strong"] or card["weak"]):  # or this would mostly say the same again
            least["opening_effect"] = limits.win
        for name, threshold in least.items():
            chance = card[f"{name}_p_holm"]
            if chance is not None and chance < ALPHA and abs(card[name]) >= threshold:
                yield _presence(found, card, name, threshold)
    for alike in unused.values():
        if len(alike) > MOST_TOLD_APART:
            yield _together(found, alike)
        else:
            yield from (finding for _, finding in alike)


def _together(found: Evidence, alike: list[tuple[Row, Finding]]) -> Finding:
    """Many dead cards, or many traps, are one finding. It leads to the games of the worst."""
    worst = max((finding for _, finding in alike), key=lambda finding: finding.importance)
    order = found.tables["cards"]["card"].to_list()
    cards = sorted((card for card, _ in alike), key=lambda card: order.index(card["card"]))
    names = tuple(card["card"] for card in cards)
    if worst.kind == "dead":
        best = max(cards, key=lambda card: card["take_rate"])
        claim = (
            f"are dead: the most wanted is taken {percent(best, 'take_rate')} of the times it "
            f"turns up, against {best['deck_take_rate']:.0%} for {best['deck']} cards as a whole."
        )
    else:
        best = max(cards, key=lambda card: card["completion"])
        claim = f"are traps: at best, {percent(best, 'completion')} of takers finish one."
    named = listed([*names[:MOST_NAMED], *(["more"] if len(names) > MOST_NAMED else [])])
    unofficial = " Some are unofficial." * any(card["unofficial"] for card in cards)
    example = "" if worst.holds == "unchecked" else f" That is {worst.cards[0]}; each was checked."
    return replace(
        worst,
        key=f"{worst.kind}:{worst.holds}",
        text=f"{len(names)} cards {claim}",
        evidence=f"They are {named}, in {found.games_of(best)}.{unofficial}",
        importance=worst.importance * len(names) ** 0.5,
        check=worst.check + example,
        cards=names,
    )


def _finding(found: Evidence, card: Row, kind: str, seen: str, fate: str, **rest: Any) -> Finding:
    name = card["card"]
    face = (
        f"{count(card['points'], 'point')}, {count(card['cells'], 'cell')}, reward {card['reward']}"
    )
    stand_in = "an unofficial" if card["unofficial"] else "a"
    return Finding(
        key=f"{name}:{kind}",
        kind=kind,
        evidence=f"It is {stand_in} {card['deck']} card: {face}. {seen} in {found.games_of(card)}.",
        link={"card": name, "fate": fate} if fate else {"card": name},
        cards=(name,),
        **rest,
    )


def _effect(found: Evidence, card: Row, threshold: float) -> Finding:
    size = card["effect"]
    kind = "strong" if size > 0 else "weak"
    return _finding(
        found,
        card,
        kind,
        f"Measured against the other {card['deck']} cards that could have come instead,",
        "" if size > 0 else "seen",
        text=f"{card['card']} is {kind}: its turning up moves the next player's win chance by "
        f"{change(card, 'effect')}.",
        importance=abs(size),
        **check(found, "cards", "effect", same_way(size, threshold), change, card=card["card"]),
    )


def _dead(found: Evidence, card: Row, part: float) -> Finding:
    others = found.rows("stronger_cards", card=card["card"]) or [card]
    limit = part * sum(other["deck_take_rate"] or 0 for other in others)
    return _finding(
        found,
        card,
        "dead",
        f"It lay in the row for {card['turns_on_offer']:.1f} turns at a time,",
        "left",
        text=f"{card['card']} is dead: it is taken {percent(card, 'take_rate')} of the times it "
        f"turns up, against {card['deck_take_rate']:.0%} for {card['deck']} cards as a whole.",
        importance=DEAD_IMPORTANCE - card["take_rate"] / 100,
        **check(found, "cards", "take_rate", below(limit), card=card["card"]),
    )


def _trap(found: Evidence, card: Row, limit: float) -> Finding:
    return _finding(
        found,
        card,
        "trap",
        f"It was taken {count(card['taken'], 'time')}",
        "unfinished",
        text=f"{card['card']} is a trap: only {percent(card, 'completion')} of those who take it "
        "finish it.",
        importance=TRAP_IMPORTANCE - card["completion"] / 100,
        **check(found, "cards", "completion", below(limit), card=card["card"]),
    )


def _presence(found: Evidence, card: Row, name: str, threshold: float) -> Finding:
    size = card[name]
    who = "the solo player" if found.about.players == [1] else "the 1st seat"
    does = f"{'helps' if size > 0 else 'hurts'} {who}"
    kind, importance, claim = "tilt", abs(size) / 2, f"{does} in the games that include it:"
    if name == "opening_effect":
        kind, claim = "opening", f"{does} when it starts the game face up:"
    elif name == "length_effect":
        kind, importance = "length", abs(size) * IMPORTANCE_OF_A_ROUND
        claim = f"{'lengthens' if size > 0 else 'shortens'} the games that include it:"
    return _finding(
        found,
        card,
        kind,
        f"Measured against games with another {card['deck']} card in its place,",
        "dealt" if kind == "opening" else "seen",
        text=f"{card['card']} {claim} {change(card, name)}.",
        importance=importance,
        **check(found, "cards", name, same_way(size, threshold), change, card=card["card"]),
    )
