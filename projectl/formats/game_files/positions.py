"""The headers that carry a position set up by hand."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from projectl.formats.game_files.limits import at_line
from projectl.formats.game_files.tokens import Token
from projectl.formats.game_files.values import fields_in, items_in, words_in
from projectl.game.position import Position, SeatPosition
from projectl.model.errors import ProjectLError
from projectl.model.rules import switch_text

SEAT_KEY = re.compile(rf"seat ([0-5]) ({'|'.join(SeatPosition.model_fields)})")


def is_position_key(key: str) -> bool:
    return key == "position" or bool(SEAT_KEY.fullmatch(key))


def position_lines(position: Position) -> Iterator[str]:
    fields = position.model_dump(exclude_defaults=True, exclude={"seats"})
    fields = {"round": position.round, **fields}
    yield "position: " + " ".join(f"{name}={switch_text(value)}" for name, value in fields.items())
    for seat, things in enumerate(position.seats):
        puzzles = (f"{card} {' + '.join(on)}".strip() for card, on in things.puzzles.items())
        texts = {
            "puzzles": ", ".join(puzzles),
            "done": " ".join(things.done),
            "credits": things.credits,
            "ambassadors": things.ambassadors,
            "extra_points": things.extra_points,
            "extra_slots": things.extra_slots,
        }
        yield f"seat {seat} supply: {' '.join(things.supply) or 'none'}"
        yield from (f"seat {seat} {name}: {text}" for name, text in texts.items() if text)


def position_in(headers: Sequence[Token]) -> Position | None:
    fields: dict[str, Any] = {}
    seats: list[dict[str, Any]] = []
    lines = [header for header in headers if is_position_key(header.key)]
    for _, text, line, key in lines:
        with at_line(line):
            if of_seat := SEAT_KEY.fullmatch(key):
                seat, name = int(of_seat[1]), of_seat[2]
                seats += [{} for _ in range(len(seats), seat + 1)]
                seats[seat][name] = _seat_value(name, text)
                SeatPosition(**seats[seat])
            else:
                for name, value in fields_in(text):
                    value = (value or "on").rstrip(",;")
                    fields[name.lower()] = words_in(value) if name.lower() == "locks" else value
                Position(**fields)
    return Position(**{**fields, "seats": seats}) if lines else None


def _seat_value(name: str, text: str) -> Any:
    if name in ("credits", "ambassadors", "extra_points", "extra_slots"):
        return text
    text = "" if text == "none" else text
    if name != "puzzles":
        return words_in(text)
    puzzles = {}
    for puzzle in items_in(text):
        card, _, pieces = " ".join(puzzle.upper().split()).partition(" ")
        if card in puzzles:
            raise ProjectLError(f"{card} is listed twice. Join its pieces with +.")
        puzzles[card] = pieces.split("+") if pieces else []
    return puzzles
