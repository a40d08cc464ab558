"""Notes in square brackets: highlights, the engine's review, and a variation's own reshuffle."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from projectl.formats.game_files.limits import at_line
from projectl.formats.game_files.tokens import Token
from projectl.formats.game_files.values import fields_in, quoted, words_in
from projectl.game.tree import Node, Review
from projectl.model.errors import ProjectLError

_REVIEW_FIELDS = [field.name for field in fields(Review)]


def note_parts(note: str) -> tuple[str, str]:
    """The name and the rest of a note such as `[show W12]`."""
    name, *rest = note[1:-1].split(maxsplit=1) or [""]
    return name.lower(), "".join(rest)


def note_texts(node: Node) -> Iterator[str]:
    if shown := [*node.cards, *map(":".join, node.cells)]:
        yield f"[show {' '.join(shown)}]"
    if review := node.review:
        texts = {
            "label": review.label,
            "loss": review.loss,
            "luck": review.luck,
            "wins": ",".join(map(str, review.wins)),
            "better": review.better and quoted("; ".join(map(str, review.better))),
            "sentence": review.sentence and quoted(review.sentence),
        }
        yield f"[{' '.join(['review', *(f'{key}={text}' for key, text in texts.items() if text)])}]"


def apply_notes(node: Node, tokens: Sequence[Token]) -> None:
    """All of a move's marks, comments and notes at once, as there may be very many."""
    comments: list[str] = []
    cards: list[str] = []
    cells: list[tuple[str, str]] = []
    for kind, text, line, _ in tokens:
        if kind == "comment":
            comments += filter(None, [text.strip()])
            continue
        with at_line(line):
            name, rest = note_parts(text) if kind == "note" else ("", "")
            if kind == "mark":
                node.mark += text
            elif name == "show":
                shown = [word.partition(":") for word in dict.fromkeys(words_in(rest))]
                node.cards = (card for card, colon, _ in shown if not colon)
                node.cells = ((card, cell) for card, colon, cell in shown if colon)
                cards += node.cards
                cells += node.cells
            elif name == "review":
                node.review = _review_in(rest)
            elif name != "reshuffle":  # which was needed earlier, to play the move
                raise ProjectLError(
                    "Square brackets hold [show …], [review …] or [reshuffle …]. "
                    "Put remarks in braces: {like this}."
                )
    with at_line(tokens[-1].line):
        node.comment = "\n\n".join(comments)
    node.cards, node.cells = dict.fromkeys(cards), dict.fromkeys(cells)


def _review_in(text: str) -> Review:
    found: dict[str, Any] = {name.lower(): value for name, value in fields_in(text)}
    if None in found.values() or not set(found) <= set(_REVIEW_FIELDS):
        raise ProjectLError(f"A review lists name=value for: {', '.join(_REVIEW_FIELDS)}.")
    found["label"] = found.get("label", "").lower()
    found["wins"] = words_in(found.get("wins", ""))
    found["better"] = [move for move in found.get("better", "").split(";") if move.strip()]
    return Review(**found)
