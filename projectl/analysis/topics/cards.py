"""Which cards matter?"""

from collections.abc import Iterator

import polars as pl

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Threshold
from projectl.analysis.findings.wording import change
from projectl.analysis.measures.cards import card_table, card_tilings, card_timing
from projectl.analysis.measures.measure import Measure
from projectl.analysis.stats.intervals import ALPHA
from projectl.analysis.topics.card_findings import card_findings
from projectl.analysis.topics.topic import Scope, Table, Topic

TESTS = ("p", "opening_effect_p", "length_effect_p", "seat_effect_p")


def _answer(found: Evidence) -> Iterator[str]:
    cards = found.tables["cards"].drop_nulls("low").sort("effect")
    if cards.is_empty():
        return
    yield (
        "A card's effect is what its turning up does for the next player's win chance, "
        "against the rest of its deck."
    )
    if not (cards["p_holm"] < ALPHA).any():
        yield "No card's effect can be told from chance in these games."
        return
    best, worst = cards.row(-1, named=True), cards.row(0, named=True)
    yield (
        f"It runs from {change(best, 'effect')} for {best['card']} "
        f"down to {change(worst, 'effect')} for {worst['card']}."
    )


def _measures(scope: Scope) -> Iterator[Measure]:
    taken = pl.col("fate").is_in(("finished", "unfinished"))
    for card in scope.cards:
        yield _effect(card, f"{card} effect")
        this = pl.col("card") == card
        offered = pl.when(this, pl.col("how") != "blind").then(taken)
        done = pl.when(this, taken).then(pl.col("fate") == "finished")
        for name, label, value in (
            ("take_rate", "taken when offered", offered),
            ("completion", "finished when taken", done),
        ):
            yield Measure(f"{card}_{name}", f"{card} {label}", "puzzles", value, 0.02, share=True)
    for card in scope.new_cards:
        yield _effect(card, f"{card} effect (new, against 0)")


def _effect(card: str, label: str) -> Measure:
    return Measure(f"{card}_effect", label, "puzzles", matters=0.01, share=True, card=card)


CARDS = Topic(
    "cards",
    "Which cards matter?",
    (
        Table("cards", card_table, checked=True, keys=("card",), tests=TESTS, work=25),
        Table("timing", card_timing, work=3),
        Table("tilings", card_tilings, work=3),
    ),
    _answer,
    (card_findings,),
    (
        Threshold("rounds", 0.5, "rounds_over", "Length, in rounds", 0.1, scale=1),
        Threshold("dead", 0.2, "dead_under", "Dead: % of usual takes", 5),
        Threshold("trap", 0.5, "trap_under", "Trap: % finished", 5),
    ),
    _measures,
)
