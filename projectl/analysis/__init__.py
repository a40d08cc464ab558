"""Runs in, small tables with intervals out."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.analysis.card_facts import facts_about
    from projectl.analysis.experiments.compare import compare
    from projectl.analysis.experiments.comparison import Comparison
    from projectl.analysis.experiments.sweep import Sweep, sweep
    from projectl.analysis.experiments.targets import Targets
    from projectl.analysis.experiments.tune import tune
    from projectl.analysis.experiments.tuning import Tuning
    from projectl.analysis.explore.filters import Filters
    from projectl.analysis.explore.sql import query
    from projectl.analysis.findings.finding import Finding, Thresholds
    from projectl.analysis.measures.card_effects import black_card_effects, card_effects
    from projectl.analysis.measures.cards import card_table, card_tilings, card_timing, card_use
    from projectl.analysis.measures.matches import (
        restricted_play,
        skill_ladder,
        style_cycles,
        style_matrix,
        style_ratings,
    )
    from projectl.analysis.measures.pace import (
        distribution,
        game_length,
        leader_wins,
        snowball,
        tension,
    )
    from projectl.analysis.measures.pieces import exchange_flows, piece_use
    from projectl.analysis.measures.seats import deal_share, seat_balance
    from projectl.analysis.new_shapes import suggest_shapes
    from projectl.analysis.reports import Report, report
    from projectl.analysis.reviewing.continuations import what_if
    from projectl.analysis.reviewing.main_line import review
    from projectl.analysis.reviewing.summary import GameReview
    from projectl.analysis.selection import select
    from projectl.analysis.studies import Study, open_study, study

__all__ = [
    "Comparison",
    "Filters",
    "Finding",
    "GameReview",
    "Report",
    "Study",
    "Sweep",
    "Targets",
    "Thresholds",
    "Tuning",
    "black_card_effects",
    "card_effects",
    "card_table",
    "card_tilings",
    "card_timing",
    "card_use",
    "compare",
    "deal_share",
    "distribution",
    "exchange_flows",
    "facts_about",
    "game_length",
    "leader_wins",
    "open_study",
    "piece_use",
    "query",
    "report",
    "restricted_play",
    "review",
    "seat_balance",
    "select",
    "skill_ladder",
    "snowball",
    "study",
    "style_cycles",
    "style_matrix",
    "style_ratings",
    "suggest_shapes",
    "sweep",
    "tension",
    "tune",
    "what_if",
]

__getattr__ = exports(
    __name__,
    {
        "query": "explore.sql",
        "Filters": "explore.filters",
        "Comparison": "experiments.comparison",
        "Finding": "findings.finding",
        "GameReview": "reviewing.summary",
        "Report": "reports",
        "Study": "studies",
        "Sweep": "experiments.sweep",
        "Targets": "experiments.targets",
        "Thresholds": "findings.finding",
        "Tuning": "experiments.tuning",
        "black_card_effects": "measures.card_effects",
        "card_effects": "measures.card_effects",
        "card_table": "measures.cards",
        "card_tilings": "measures.cards",
        "card_timing": "measures.cards",
        "card_use": "measures.cards",
        "compare": "experiments.compare",
        "deal_share": "measures.seats",
        "distribution": "measures.pace",
        "exchange_flows": "measures.pieces",
        "facts_about": "card_facts",
        "game_length": "measures.pace",
        "leader_wins": "measures.pace",
        "open_study": "studies",
        "piece_use": "measures.pieces",
        "report": "reports",
        "restricted_play": "measures.matches",
        "review": "reviewing.main_line",
        "seat_balance": "measures.seats",
        "select": "selection",
        "skill_ladder": "measures.matches",
        "snowball": "measures.pace",
        "study": "studies",
        "style_cycles": "measures.matches",
        "style_matrix": "measures.matches",
        "style_ratings": "measures.matches",
        "suggest_shapes": "new_shapes",
        "sweep": "experiments.sweep",
        "tension": "measures.pace",
        "tune": "experiments.tune",
        "what_if": "reviewing.continuations",
    },
)
