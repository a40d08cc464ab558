"""Which charts answer each of a report's questions."""

from collections.abc import Iterator

import plotly.graph_objects as go

from projectl.analysis.reports.report import Report
from projectl.analysis.topics.catalogue import Thresholds
from projectl.plots import abilities, balance, card_measures, matches, pieces
from projectl.plots.estimates import plot_means

DISTRIBUTIONS = {
    "length": ("rounds", "actions"),
    "tension": ("margin", "decided_round", "lead_changes", "comeback"),
}


def charts(report: Report, topic: str, thresholds: Thresholds) -> Iterator[tuple[str, go.Figure]]:
    """The figures for one of `TOPICS`, each with the name of what it draws."""
    tables, about = report.tables, report.about
    unofficial = " (unofficial)" * about.unofficial
    bots, several = about.played_by + unofficial, f"the bots shown{unofficial}"
    stronger_bot = f"{about.stronger}{unofficial}"
    if topic == "seats":
        yield "seats", balance.plot_seat_wins(tables["seats"], bots)
        others = {
            "stronger": ("a stronger bot", stronger_bot),
            "casual": ("casual players", about.casual),
        }
        for prefix, (who, bot) in others.items():
            if len(seats := tables.get(f"{prefix}_seats", tables["seats"].clear())):
                figure = balance.plot_seat_wins(seats.sort("players", "seat"), bot)
                yield (
                    "seats",
                    figure.update_layout(title_text=f"Games won by each seat, with {who}"),
                )
        yield "seats", balance.plot_seat_scores(tables["seats"], bots)
    elif topic == "cards":
        cards = report.cards(thresholds)
        yield "cards", card_measures.plot_card_measure(cards, "effect", bots)
        yield "cards", card_measures.plot_effect_against_cost(cards, "cells", bots)
        yield "cards", card_measures.plot_card_measure(cards, "take_rate", bots)
        yield "cards", card_measures.plot_card_measure(cards, "completion", bots)
    elif topic == "abilities":
        yield "abilities", abilities.plot_ability_use(tables["abilities"], bots)
    elif topic in DISTRIBUTIONS:
        for name in DISTRIBUTIONS[topic]:
            if len(counts := tables["distributions"].filter(measure=name)):
                yield name, balance.plot_distribution(counts, bots)
    elif topic == "snowball":
        yield "leaders", balance.plot_leader_wins(tables["leaders"].filter(run=""), bots)
        for by in ("score", "pieces"):
            yield "snowball", balance.plot_snowball(tables["snowball"], by, bots)
    elif topic == "deal":
        yield "deal", balance.plot_deal_share(tables["deal_share"], bots)
    elif topic == "skill":
        yield "match", matches.plot_skill_ladder(tables["ladder"], several)
    elif topic == "styles":
        yield "match", matches.plot_style_matrix(tables["styles"], several)
        if len(tables["ratings"]):
            yield "ratings", matches.plot_style_ratings(tables["ratings"], several)
    elif topic == "exploits":
        yield "match", matches.plot_challenge(tables["challenge"], several)
    elif topic == "actions":
        yield "match", matches.plot_restricted_play(tables["restricted"], bots)
        if len(stronger := tables["stronger_restricted"]):
            yield "match", matches.plot_restricted_play(stronger, stronger_bot)
    elif topic == "pieces":
        for name in pieces.PIECE_MEASURES:
            yield "pieces", pieces.plot_piece_use(tables["pieces"], name, bots)
        yield "exchanges", pieces.plot_exchange_flows(tables["exchanges"], bots, about.games)
    else:  # a topic of plain measures
        for _, rows in tables[topic].group_by("name", maintain_order=True):
            yield "means", plot_means(rows, bots)
