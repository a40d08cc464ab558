"""Cards that are out of line."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from projectl.analysis.findings.checks import below, check, same_way, stronger_row
from projectl.analysis.findings.finding import Finding, Thresholds
from projectl.analysis.findings.wording import Row, change, count, listed, percent
from projectl.analysis.reports.report import Report
from projectl.analysis.stats.intervals import ALPHA, holm

# The importance of a card that wastes its place, beside those that move results.
DEAD_IMPORTANCE, TRAP_IMPORTANCE, IMPORTANCE_OF_A_ROUND = 0.03, 0.025, 0.025
MOST_TOLD_APART = 3
MOST_NAMED = 24


def judge_cards(cards: pl.DataFrame, thresholds: Thresholds) -> pl.DataFrame:
    """Add a flag for each fault, the gravest of them as `verdict`, and `flagged`."""
    dead = _chances_below(cards, "take_rate", thresholds.dead * pl.col("deck_take_rate"))
    traps = _chances_below(cards, "completion", pl.lit(float(thresholds.trap)))
    sure = pl.Series(holm(dead + traps), dtype=pl.Float64) < ALPHA
    effect = pl.col("effect")
    large = (pl.col("p_holm") < ALPHA) & (effect.abs() >= thresholds.win)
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


def card_findings(report: Report, thresholds: Thresholds) -> Iterator[Finding]:
    unused: dict[tuple[str, str], list[tuple[Row, Finding]]] = defaultdict(list)
    for card in report.cards(thresholds).iter_rows(named=True):
        other = stronger_row(report, "cards", card=card["card"])
        if card["strong"] or (card["weak"] and not card["dead"]):
            yield _effect(report, card, other, thresholds.win)
        for kind, find in (("dead", _dead), ("trap", _trap)):
            if card[kind]:
                finding = find(report, card, other, getattr(thresholds, kind))
                unused[kind, finding.holds].append((card, finding))
        limits = {"length_effect": thresholds.rounds, "seat_effect": thresholds.win}
        if not (card["strong"] or card["weak"]):  # or this would mostly say the same again
            limits["opening_effect"] = thresholds.win
        for name, threshold in limits.items():
            chance = card[f"{name}_p_holm"]
            if chance is not None and chance < ALPHA and abs(card[name]) >= threshold:
                yield _presence(report, card, other, name, threshold)
    for alike in unused.values():
        if len(alike) > MOST_TOLD_APART:
            yield _together(report, alike)
        else:
            yield from (finding for _, finding in alike)


def _together(report: Report, alike: list[tuple[Row, Finding]]) -> Finding:
    """Many dead cards, or many traps, are one finding. It leads to the games of the worst."""
    worst = max((finding for _, finding in alike), key=lambda finding: finding.importance)
    order = report.tables["cards"]["card"].to_list()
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
    games = f"{count(report.about.games, 'game')} by {report.about.played_by}"
    unofficial = " Some are unofficial." * any(card["unofficial"] for card in cards)
    example = "" if worst.holds == "unchecked" else f" That is {worst.cards[0]}; each was checked."
    return replace(
        worst,
        key=f"{worst.kind}:{worst.holds}",
        text=f"{len(names)} cards {claim}",
        evidence=f"They are {named}, in {games}.{unofficial}",
        importance=worst.importance * len(names) ** 0.5,
        check=worst.check + example,
        cards=names,
    )


def _finding(report: Report, card: Row, kind: str, seen: str, fate: str, **rest: Any) -> Finding:
    about, name = report.about, card["card"]
    face = (
        f"{count(card['points'], 'point')}, {count(card['cells'], 'cell')}, reward {card['reward']}"
    )
    stand_in = "an unofficial" if card["unofficial"] else "a"
    return Finding(
        key=f"{name}:{kind}",
        kind=kind,
        evidence=f"It is {stand_in} {card['deck']} card: {face}. "
        f"{seen} in {count(about.games, 'game')} by {about.played_by}.",
        link={"card": name, "fate": fate} if fate else {"card": name},
        cards=(name,),
        **rest,
    )


def _effect(report: Report, card: Row, other: Row | None, threshold: float) -> Finding:
    size = card["effect"]
    kind = "strong" if size > 0 else "weak"
    return _finding(
        report,
        card,
        kind,
        f"Measured against the other {card['deck']} cards that could have come instead,",
        "" if size > 0 else "seen",
        text=f"{card['card']} is {kind}: its turning up moves the next player's win chance by "
        f"{change(card, 'effect')}.",
        importance=abs(size),
        **check(report, other, "effect", same_way(size, threshold), change),
    )


def _dead(report: Report, card: Row, other: Row | None, part: float) -> Finding:
    limit = part * (other["deck_take_rate"] or 0) if other else 0
    return _finding(
        report,
        card,
        "dead",
        f"It lay in the row for {card['turns_on_offer']:.1f} turns at a time,",
        "left",
        text=f"{card['card']} is dead: it is taken {percent(card, 'take_rate')} of the times it "
        f"turns up, against {card['deck_take_rate']:.0%} for {card['deck']} cards as a whole.",
        importance=DEAD_IMPORTANCE - card["take_rate"] / 100,
        **check(report, other, "take_rate", below(limit), percent),
    )


def _trap(report: Report, card: Row, other: Row | None, limit: float) -> Finding:
    return _finding(
        report,
        card,
        "trap",
        f"It was taken {count(card['taken'], 'time')}",
        "unfinished",
        text=f"{card['card']} is a trap: only {percent(card, 'completion')} of those who take it "
        "finish it.",
        importance=TRAP_IMPORTANCE - card["completion"] / 100,
        **check(report, other, "completion", below(limit), percent),
    )


def _presence(report: Report, card: Row, other: Row | None, name: str, threshold: float) -> Finding:
    size = card[name]
    who = "the solo player" if report.about.players == [1] else "the first seat"
    does = f"{'helps' if size > 0 else 'hurts'} {who}"
    kind, importance, claim = "tilt", abs(size) / 2, f"{does} in the games that include it:"
    if name == "opening_effect":
        kind, claim = "opening", f"{does} when it starts the game face up:"
    elif name == "length_effect":
        kind, importance = "length", abs(size) * IMPORTANCE_OF_A_ROUND
        claim = f"{'lengthens' if size > 0 else 'shortens'} the games that include it:"
    return _finding(
        report,
        card,
        kind,
        f"Measured against games with another {card['deck']} card in its place,",
        "seen",
        text=f"{card['card']} {claim} {change(card, name)}.",
        importance=importance,
        **check(report, other, name, same_way(size, threshold), change),
    )
