"""State and controls around plots, for notebooks and the dashboard alike."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.widgets.board import Board
    from projectl.widgets.cards.gallery import CardGallery
    from projectl.widgets.cards.sheet import CardSheet
    from projectl.widgets.design.lab import DesignLab
    from projectl.widgets.design.verdict import Verdict
    from projectl.widgets.explore.explorer import Explorer
    from projectl.widgets.play.play import Play
    from projectl.widgets.replay import Replay
    from projectl.widgets.replay.export import game_html
    from projectl.widgets.report_view import FindingList, Questions
    from projectl.widgets.rules_editor import RulesEditor
    from projectl.widgets.side_by_side import SideBySide

__all__ = [
    "Board",
    "CardGallery",
    "CardSheet",
    "DesignLab",
    "Explorer",
    "FindingList",
    "Play",
    "Questions",
    "Replay",
    "RulesEditor",
    "SideBySide",
    "Verdict",
    "game_html",
]

__getattr__ = exports(
    __name__,
    {
        "CardSheet": "cards.sheet",
        "CardGallery": "cards.gallery",
        "Explorer": "explore.explorer",
        "Board": "board",
        "Play": "play.play",
        "Replay": "replay",
        "SideBySide": "side_by_side",
        "game_html": "replay.export",
        "DesignLab": "design.lab",
        "FindingList": "report_view",
        "Questions": "report_view",
        "RulesEditor": "rules_editor",
        "Verdict": "design.verdict",
    },
)
