"""Drawings, under the import path that the first release taught."""

from projectl.draw.printing import print_sheet
from projectl.draw.svg import card_svg, deck_svg, game_svg, piece_svg, table_svg

__all__ = ["card_svg", "deck_svg", "game_svg", "piece_svg", "print_sheet", "table_svg"]
