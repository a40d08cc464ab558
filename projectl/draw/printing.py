"""Cards at true size, to print, cut out and play with."""

from collections.abc import Iterable, Sequence
from html import escape

from projectl.draw.svg import CELL_SHARE, card_svg
from projectl.model.cards import Card
from projectl.model.errors import ProjectLError

CELL_MM = 10.0

_STYLE = """
@page { margin: 10mm }
body { margin: 0; font: 10pt system-ui, sans-serif; color: #1c2430; print-color-adjust: exact }
@media screen { body { margin: 10mm } }
h1 { margin: 0 0 1mm; font-size: 13pt }
p, ul { margin: 0 0 2mm }
.ruler { height: 1.5mm; margin-bottom: 3mm; background: #1c2430 }
.card { display: inline-block; padding: 1mm; break-inside: avoid; vertical-align: top }
.card svg { display: block }
"""


def print_sheet(
    cards: Iterable[Card], title: str = "", changes: Sequence[str] = (), cell_mm: float = CELL_MM
) -> str:
    """A web page with every copy of each card, its cells `cell_mm` wide, and a list of changes."""
    if not 5 <= cell_mm <= 30:
        raise ProjectLError(f"A cell should be from 5 to 30 mm wide, not {cell_mm:g}.")
    width = f"{cell_mm / CELL_SHARE:.3f}mm"
    faces = [f'<div class="card">{card_svg(card, width)}</div>' * card.copies for card in cards]
    if not faces:
        raise ProjectLError("No card has changed, so there is nothing to print.")
    heading = escape(title or "Cards to print")
    listed = "".join(f"<li>{escape(change)}</li>" for change in changes)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{heading}</title>'
        f"<style>{_STYLE}</style><h1>{heading}</h1>"
        f"<p>Print at 100%, not “fit to page”. This bar is then {4 * cell_mm:g} mm long, "
        "and should be as long as your 4I piece.</p>"
        f'<div class="ruler" style="width: {4 * cell_mm:g}mm"></div>'
        f"{''.join(faces)}<ul>{listed}</ul></html>\n"
    )
