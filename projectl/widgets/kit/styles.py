"""Stylesheets that reach the page in JupyterLab and in Voilà."""

from functools import cache
from pathlib import Path

from anywidget import AnyWidget

STATIC = Path(__file__).parent.parent / "static"


def use_styles(*sheets: Path) -> None:
    """Put the shared stylesheet on the page, and any others, once per kernel."""
    for sheet in (STATIC / "projectl.css", *sheets):
        _carrier(sheet)


@cache
def _carrier(sheet: Path) -> AnyWidget:
    # anywidget adds a widget's CSS to the document, one sheet per class, without a view.
    members = {"_esm": "export default {};", "_css": sheet.read_text(encoding="utf-8")}
    return type(f"Styles_{sheet.stem}", (AnyWidget,), members)()
