"""Stylesheets that reach the page in JupyterLab and in Voilà."""

from functools import cache
from pathlib import Path

from anywidget import AnyWidget

STATIC = Path(__file__).parent.parent / "static"


def use_styles(*sheets: Path) -> None:
    """Put the shared stylesheet and gestures on the page, and any other sheets, once per kernel."""
    for sheet in (STATIC / "projectl.css", *sheets):
        _carrier(sheet)


@cache
def _carrier(sheet: Path) -> AnyWidget:
    # anywidget adds a widget's CSS to the document, one sheet per class, without a view.
    script = STATIC / "gestures.js" if sheet == STATIC / "projectl.css" else "export default {};"
    members = {"_esm": script, "_css": sheet.read_text(encoding="utf-8")}
    return type(f"Styles_{sheet.stem}", (AnyWidget,), members)()
