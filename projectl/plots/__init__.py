"""Data in, Plotly figure out."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.plots.balance import (
        plot_deal_share,
        plot_distribution,
        plot_leader_wins,
        plot_seat_scores,
        plot_seat_wins,
        plot_snowball,
    )
    from projectl.plots.board import plot_board
    from projectl.plots.card_measures import (
        plot_card_measure,
        plot_card_timing,
        plot_effect_against_cost,
        plot_tilings,
    )
    from projectl.plots.matches import (
        plot_restricted_play,
        plot_skill_ladder,
        plot_style_matrix,
        plot_style_ratings,
    )
    from projectl.plots.pieces import plot_exchange_flows, plot_piece_use
    from projectl.plots.sweeps import plot_sweep

__all__ = [
    "plot_board",
    "plot_card_measure",
    "plot_card_timing",
    "plot_deal_share",
    "plot_distribution",
    "plot_effect_against_cost",
    "plot_exchange_flows",
    "plot_leader_wins",
    "plot_piece_use",
    "plot_restricted_play",
    "plot_seat_scores",
    "plot_seat_wins",
    "plot_skill_ladder",
    "plot_snowball",
    "plot_style_matrix",
    "plot_style_ratings",
    "plot_sweep",
    "plot_tilings",
]

__getattr__ = exports(
    __name__,
    {
        "plot_board": "board",
        "plot_card_measure": "card_measures",
        "plot_card_timing": "card_measures",
        "plot_deal_share": "balance",
        "plot_distribution": "balance",
        "plot_effect_against_cost": "card_measures",
        "plot_exchange_flows": "pieces",
        "plot_leader_wins": "balance",
        "plot_piece_use": "pieces",
        "plot_restricted_play": "matches",
        "plot_seat_scores": "balance",
        "plot_seat_wins": "balance",
        "plot_skill_ladder": "matches",
        "plot_snowball": "balance",
        "plot_style_matrix": "matches",
        "plot_style_ratings": "matches",
        "plot_sweep": "sweeps",
        "plot_tilings": "card_measures",
    },
)
