"""Cards at true size, to print, cut out and play with."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from projectl.draw.scene.lettering import lettering_of
from projectl.draw.svg import CELL_SHARE, card_svg
from projectl.model.cards import Card
from projectl.model.errors import ProjectLError
from projectl.text.markup import render

CELL_MM = 10.0
LEGIBLE = 0.24  # the size of letters, in cells


def print_sheet(
    cards: Iterable[Card], title: str = "", changes: Sequence[str] = (), cell_mm: float = CELL_MM
) -> str:
    """A web page with every copy of each card, its cells `cell_mm` wide, and a list of changes."""
    if not 5 <= cell_mm <= 30:
        raise ProjectLError(f"A cell should be from 5 to 30 mm wide, not {cell_mm:g}.")
    width = f"{cell_mm / CELL_SHARE:.3f}mm"
    faces = [
        face for card in cards for face in [(card_svg(card, width), _overflow(card))] * card.copies
    ]
    if not faces:
        raise ProjectLError("No card has changed, so there is nothing to print.")
    page = Path(__file__).with_name("print_sheet.html")
    title = title or "Cards to print"
    return str(
        render(
            page, title=title, width=width, ruler=f"{4 * cell_mm:g}", faces=faces, changes=changes
        )
    )


def _overflow(card: Card) -> str:
    """Words that are too small or cut short on the face are repeated on a flap under it."""
    lettering = lettering_of(card.text, card.mask)
    return "" if lettering.whole and lettering.size >= LEGIBLE else card.text
