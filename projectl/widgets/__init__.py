"""State and controls around plots, for notebooks and the dashboard alike."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.widgets.design.lab import DesignLab
    from projectl.widgets.design.verdict import Verdict
    from projectl.widgets.report_view import FindingList, Questions
    from projectl.widgets.rules_editor import RulesEditor

__all__ = ["DesignLab", "FindingList", "Questions", "RulesEditor", "Verdict"]

__getattr__ = exports(
    __name__,
    {
        "DesignLab": "design.lab",
        "FindingList": "report_view",
        "Questions": "report_view",
        "RulesEditor": "rules_editor",
        "Verdict": "design.verdict",
    },
)
