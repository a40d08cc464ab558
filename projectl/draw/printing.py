"""Cards at true size, to print, cut out and play with."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from projectl.draw.svg import CELL_SHARE, card_svg
from projectl.model.cards import Card
from projectl.model.errors import ProjectLError
from projectl.text.markup import render

CELL_MM = 10.0


def print_sheet(
    cards: Iterable[Card], title: str = "", changes: Sequence[str] = (), cell_mm: float = CELL_MM
) -> str:
    """A web page with every copy of each card, its cells `cell_mm` wide, and a list of changes."""
    if not 5 <= cell_mm <= 30:
        raise ProjectLError(f"A cell should be from 5 to 30 mm wide, not {cell_mm:g}.")
    width = f"{cell_mm / CELL_SHARE:.3f}mm"
    faces = [face for card in cards for face in [card_svg(card, width)] * card.copies]
    if not faces:
        raise ProjectLError("No card has changed, so there is nothing to print.")
    page = Path(__file__).with_name("print_sheet.html")
    title = title or "Cards to print"
    return str(render(page, title=title, ruler=f"{4 * cell_mm:g}", faces=faces, changes=changes))
