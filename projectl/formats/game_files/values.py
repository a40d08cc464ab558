"""Texts, lists and `name=value` fields within a line. Awkward text is quoted as in JSON."""

import json
import re
from collections.abc import Iterable

from projectl.game.deal import Order
from projectl.game.moves import KINDS, IllegalMove, Move
from projectl.model.errors import ProjectLError
from projectl.text.words import seat_name

QUOTED = r'"(?:[^"\\\n]|\\.)*+"'
_FIELD = re.compile(rf'({QUOTED}|[^\s="]++)(?:\s*=\s*({QUOTED}|[^\s"]++))?\s*')
# As a word processor turns them: “English”, „German“, «French» and ‘single’.
_CURLY = r"[“„«”][^“”«»\n]*+[“”»]|[‘‚][^‘’\n]*+[‘’]"
_MOVE_START = re.compile(rf"({'|'.join(KINDS)})\b", re.IGNORECASE)


def starts_with_move(text: str) -> bool:
    return bool(_MOVE_START.match(text))


def is_move(text: str) -> bool:
    try:
        Move.parse(text)
    except IllegalMove:
        return False
    return True


def is_seat_name(name: str, seat: int) -> bool:
    """Whether a player is only called after their seat, as people see it or as files count it."""
    return name.casefold() in (seat_name(seat), f"seat {seat}")


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def written(text: str, special: str = "") -> str:
    """The text as it is, unless it would then read as something else."""
    plain = text.isprintable() and not set(text) & {'"', *special} and not starts_with_move(text)
    return text if text and plain and not (special and text[0] in "“„«”‘‚") else quoted(text)


def unquoted(text: str) -> str:
    try:
        return json.loads(text, strict=False) if re.fullmatch(QUOTED, text) else text
    except ValueError:
        return text[1:-1]  # typed, with a backslash that is no escape


def items_in(text: str) -> list[str]:
    """The texts between commas or semicolons."""
    found = re.findall(rf"\s*+((?:{QUOTED}|{_CURLY})(?=\s*(?:[,;]|$))|[^,;]*+)", text)
    items = filter(None, map(str.strip, found))
    return [item[1:-1] if re.fullmatch(_CURLY, item) else unquoted(item) for item in items]


def items_text(items: Iterable[str]) -> str:
    return ", ".join(written(item, ",;") for item in items)


def fields_in(text: str) -> list[tuple[str, str | None]]:
    """Each word, still quoted if it was, with the value after its `=` if it has one."""
    fields, text, start = [], text.strip(), 0
    while start < len(text):
        field = _FIELD.match(text, start)
        if not field:
            raise ProjectLError(f"Cannot read {text[start:][:40]!r}. Write name=value.")
        fields.append((field[1], field[2] and unquoted(field[2])))
        start = field.end()
    return fields


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def order_in(text: str) -> list[str | None]:
    """Ids in order, with None for each `?`. Dots at the end stand for the unseen rest."""
    return [None if word == "?" else word for word in words_in(text.rstrip(".… \t"))]


def order_text(order: Order) -> str:
    return " ".join(name or "?" for name in order)
