"""State and controls around plots, for notebooks and the dashboard alike."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.widgets.report_view import FindingList, Questions

__all__ = ["FindingList", "Questions"]

__getattr__ = exports(__name__, {"FindingList": "report_view", "Questions": "report_view"})
