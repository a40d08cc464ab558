"""Deck files: one row of a spreadsheet for each card or Finesse tile."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from pydantic import ValidationError

from projectl.formats.spreadsheets.reading import Row, Sheet, read_sheet
from projectl.formats.spreadsheets.tables import heading_key
from projectl.formats.spreadsheets.values import flag_in, tidy, whole_number_in
from projectl.formats.spreadsheets.writing import sheet_bytes
from projectl.model.abilities.hints import fault_in
from projectl.model.cards import COLOURS, Card, Component, Tile
from projectl.model.deck import MAX_TILES, Deck
from projectl.model.errors import DeckError, ProjectLError, plain_problems
from projectl.model.rules import MAX_CARDS
from projectl.model.shapes import CELLS, SHAPES, SIDE
from projectl.model.storage import write_whole
from projectl.text.words import count

COLUMNS = ("id", "deck", "points", "reward", "shape")
# The columns that may be left out, and what an empty cell means there.
OPTIONAL: dict[str, object] = {
    "copies": 1,
    "expansion": "base",
    "unofficial": "no",
    "ability": "",
    "every_game": "no",
}
ALIASES = {
    "id": ("card id", "card"),
    "deck": ("colour", "color"),
    "points": ("pts", "vp"),
    "copies": ("qty", "quantity", "count", "number of copies", "no of copies", "amount"),
    "every_game": ("in every game",),
}

_EXPANSIONS = {"": "base", "base game": "base", "core": "base", "ghost piece": "ghost"}
_MISNAMED = {
    "copies": r"#|n|num|.*cop(y|ys|ie|ies|eis).*",
    "expansion": r"sets?|packs?|expan.*",
    "ability": r"abil.*",
    "every_game": r"always.*",
}
_NO_ABILITY = ("-", "–", "—", "none", "n/a")
_TOTAL = r"(sub|grand )?(totals?|sum|average|mean)( \w+)?"

# For each field of a card or tile: the column that holds it, and how to read the cell.
Fields = Mapping[str, tuple[str, Callable[[str], object]]]


@dataclass(frozen=True)
class DeckFile:
    deck: Deck
    caveats: list[str]  # guesses made and rows left out, for the user to check
    roles: dict[str, str]  # what each column, such as `C (VP)`, was read as


def read_deck(file: str | PathLike[str] | bytes, name: str = "The deck file") -> Deck:
    return open_deck_file(file, name).deck


def open_deck_file(file: str | PathLike[str] | bytes, name: str = "The deck file") -> DeckFile:
    """Read a file, or an upload's bytes. The `DeckError` lists every problem."""
    try:
        sheet = read_sheet(
            file, COLUMNS, list(OPTIONAL), aliases=ALIASES, name=name, max_rows=2 * MAX_CARDS
        )
    except ProjectLError as error:
        limit = f" A deck holds at most {MAX_CARDS:,} cards and {MAX_TILES} tiles."
        raise DeckError(str(error) + limit * str(error).endswith(" rows.")) from None
    _doubt_quantities(sheet)
    _doubt_notes(sheet)
    components, table = _components(sheet), sheet.table
    table.check(DeckError)
    cards = [component for component in components if isinstance(component, Card)]
    if not cards:
        raise DeckError(f"{table.source} lists no cards under its header.")
    try:
        deck = Deck(cards, [component for component in components if isinstance(component, Tile)])
    except DeckError as error:
        raise DeckError(f"{table.source}: {error}") from None
    known = {place: column for column, place in sheet.columns.items()}
    headed = [place for place, heading in enumerate(table.headings) if heading]
    return DeckFile(
        deck, table.caveats, {table.column_name(n): known.get(n, "note") for n in headed}
    )


def deck_summary(deck: Deck) -> str:
    """Such as "32 white and 20 black cards"."""
    white, black = (sum(card.copies for card in deck.of_colour(colour)) for colour in COLOURS)
    tiles = f", and {count(len(deck.tiles), 'Finesse tile')}" * bool(deck.tiles)
    return f"{white} white and {black} black cards{tiles}"


def write_deck(deck: Deck, path: str | PathLike[str]) -> None:
    write_whole(path, deck_bytes(deck, str(path)))


def deck_bytes(deck: Deck, file_name: str) -> bytes:
    """The content of a deck file called `file_name`, which ends in `.csv` or `.xlsx`."""
    components: list[Card | Tile] = [*map(_without_ability_note, deck.cards), *deck.tiles]
    rows = [_cells(component) for component in components]
    notes = [_numbered_notes(component) for component in components]
    others = list(dict.fromkeys(heading for note in notes for heading in note))
    used = [name for name, usual in OPTIONAL.items() if any(row[name] != usual for row in rows)]
    mistakable = {heading_key(h) for h, _ in others} & set(map(heading_key, ALIASES["copies"]))
    if mistakable and "copies" not in used:
        used.insert(0, "copies")
    return sheet_bytes(
        [*COLUMNS, *used, *(heading for heading, _ in others)],
        [
            [*(row[name] for name in (*COLUMNS, *used)), *(note.get(key, "") for key in others)]
            for row, note in zip(rows, notes, strict=True)
        ],
        file_name,
    )


def _is_ability(heading: str) -> bool:
    return heading_key(heading) == "ability"


def _without_ability_note(card: Card) -> Card:
    """The first release stored that column as a note. It must not come back as a sentence."""
    if not any(_is_ability(heading) for heading, _ in card.notes):
        return card
    others = [note for note in card.notes if not _is_ability(note[0])]
    texts = [text for heading, text in card.notes if _is_ability(heading) and text]
    if len(texts) == 1 and not card.ability and fault_in(texts[0]):
        return card.replace(notes=others, ability=texts[0])
    return card.replace(notes=[*others, *(("ability text", text) for text in texts)])


def _cells(component: Card | Tile) -> dict[str, Any]:
    cells = {**OPTIONAL, **dict(component), "unofficial": "yes" if component.unofficial else "no"}
    cells["every_game"] = "yes" if cells["every_game"] is True else "no"
    if isinstance(component, Tile):
        cells |= {
            "ability": next((text for name, text in component.notes if _is_ability(name)), ""),
            "deck": f"tile {component.group}",
            "points": component.pays,
            "reward": component.kind,
            "shape": " ".join(component.shapes),
            "expansion": "finesse_pack" if component.pack else "finesse",
        }
    return cells


def _numbered_notes(component: Component) -> dict[tuple[str, int], str]:
    """Two columns may share a heading, so each is keyed by its place among those."""
    seen: Counter[str] = Counter()
    notes = {}
    for heading, text in component.notes:
        seen[heading] += 1
        if not _is_ability(heading):
            notes[heading, seen[heading]] = text
    return notes


def _doubt_quantities(sheet: Sheet) -> None:
    """A column such as `Count` holds copies only if it can: it may count cells, or be a note."""
    place = sheet.columns.get("copies")
    if place is None or heading_key(sheet.table.headings[place]) == "copies":
        return
    rows = [row for row in sheet.rows() if row["copies"] and not _is_remark(row)]
    counts_cells = len(rows) > 2 and all(r["copies"] == str(r["shape"].count("#")) for r in rows)
    if counts_cells or not any(re.match(r"[x×]? ?[\d=]", row["copies"]) for row in rows):
        del sheet.columns["copies"]
    else:
        sheet.table.caveats.append(f"Column {sheet.table.column_name(place)} was read as copies.")


def _doubt_notes(sheet: Sheet) -> None:
    """Another column is only a note, so say when it seems meant as one of ours."""
    table, missing = sheet.table, [name for name in OPTIONAL if name not in sheet.columns]
    for place, heading in enumerate(table.headings):
        key = heading_key(heading)
        if place in sheet.columns.values() or key == "abilitytext":
            continue
        texts = [text for record in table.records if (text := tidy(record.cells[place]))]
        meant = [name for name in missing if re.fullmatch(_MISNAMED.get(name, name), key)]
        if "ability" in missing and any(":" in text and not fault_in(text) for text in texts):
            meant.append("ability")
        numbers_rows = key in ("#", "n", "num") and len(set(texts)) == len(texts) > 2
        if meant and texts and not numbers_rows:
            table.caveats.append(
                f"Column {table.column_name(place)} is kept as a note, and changes nothing in "
                f"play. For it to count, name it {meant[0]}."
            )


def _components(sheet: Sheet) -> list[Component | None]:
    components = []
    first_rows: dict[str, int] = {}
    for row in sheet.rows():
        number = row.record.number
        if _is_remark(row):
            sheet.table.caveats.append(f"Row {number} is not a card, and was left out.")
            continue
        if re.fullmatch(r"0([.,]0*)?", row["copies"]):
            sheet.table.caveats.append(
                f"Row {number} ({row['id']}) has 0 copies, and was left out."
            )
            continue
        if _word(row["deck"]).startswith("tile"):
            components.append(_component(sheet, row, Tile, _TILE_FIELDS))
            if row["copies"] not in ("", "1", "1.0"):
                sheet.complain(row, "copies", "should be 1: give each tile a row of its own")
        else:
            components.append(_component(sheet, row, Card, _CARD_FIELDS))
        first = first_rows.setdefault(row["id"].upper(), number)
        if row["id"] and first != number:
            sheet.complain(row, "id", f"is already the id of row {first}")
    return components


def _is_remark(row: Row) -> bool:
    """A note in the margin, a heading between the cards, or a row of totals."""
    if re.fullmatch(r"[A-Za-z][\w-]*\d[\w-]*", row["id"]) or re.search(r"#[#./]|\.#", row["shape"]):
        return False
    texts = [_word(text).rstrip(":") for text in (*row.cells.values(), *dict(row.others).values())]
    is_total = not row["shape"] and any(re.fullmatch(_TOTAL, text) for text in texts)
    return is_total or sum(bool(row[column]) for column in COLUMNS) <= 1


def _component(sheet: Sheet, row: Row, model: type[Component], fields: Fields) -> Component | None:
    on_tile = [("ability", row["ability"])] if model is Tile and row["ability"] else []
    values: dict[str, object] = {"notes": [*row.others, *on_tile]}
    causes: dict[str, str] = {}
    for name, (column, read) in fields.items():
        try:
            values[name] = read(row.cells.get(column, ""))
        except ValueError as error:
            causes[column] = str(error)
    component = None
    try:
        component = model.model_validate(values)
    except ValidationError as error:
        for name, cause in plain_problems(error):
            if name:
                causes.setdefault(fields[name][0], cause)
            elif not causes:
                causes["shape"] = f"does not fit: {cause}"
    for column in sorted(causes, key=sheet.columns.__getitem__):
        sheet.complain(row, column, causes[column])
    return component


def _word(text: str) -> str:
    return " ".join(tidy(text).lower().replace("_", " ").split())


def _id(text: str) -> str:
    if "." in text:
        raise ValueError("should have no dot: use a `copies` column to repeat a card")
    return tidy(text)


def _colour(text: str) -> str:
    if _word(text) not in ("white", "black"):
        raise ValueError("should be white or black (or tile A, tile B or tile C)")
    return _word(text)


def _reward(text: str) -> str:
    return re.sub(r"[.,]0*$", "", _word(text).replace(" ", ""))


def _drawing(text: str) -> str:
    lines = [line for line in text.splitlines() if line.strip()]
    indents = {len(line) - len(line.lstrip()) for line in lines}
    text = re.sub(r"\s*(/\s*|\n\s*/?)\s*", "/", tidy(text)).strip("/")
    if "." not in text and (len(indents) > 1 or re.search(r"#\s+#", text)):
        raise ValueError("has spaces that may or may not be cells: write . outside the puzzle")
    rows = text.split() if "/" not in text and len(text.split()) <= SIDE else text.split("/")
    if len(rows) > 1 and all(len(row) == 1 for row in rows) and "/" not in text:
        rows = [text]  # one row with spaces between its marks
    rows = ["".join(row.split()) for row in rows]
    if [len(row) for row in rows] == [CELLS]:
        rows = re.findall(f".{{{SIDE}}}", rows[0])
    return "/".join(rows)


def _tile_group(text: str) -> str:
    found = re.fullmatch(r"tile[ -]?([abc])", _word(text))
    if not found:
        raise ValueError("should be tile A, tile B or tile C")
    return found[1].upper()


def _tile_shapes(text: str) -> list[str]:
    shapes = [_reward(shape).upper() for shape in re.findall(r"[^\s,;/+]+", text)]
    if not set(shapes) <= set(SHAPES):
        raise ValueError(f"should list shapes among {', '.join(SHAPES)}")
    return shapes


def _in_pack(text: str) -> bool:
    if _word(text) not in ("", "finesse", "finesse pack"):
        raise ValueError("should be finesse or finesse_pack for a tile")
    return _word(text) == "finesse pack"


_CARD_FIELDS: Fields = {
    "id": ("id", _id),
    "deck": ("deck", _colour),
    "points": ("points", whole_number_in),
    "reward": ("reward", _reward),
    "shape": ("shape", _drawing),
    "copies": ("copies", lambda text: whole_number_in(tidy(text).strip("x×") or "1")),
    "expansion": ("expansion", lambda text: _EXPANSIONS.get(_word(text), _word(text))),
    "unofficial": ("unofficial", flag_in),
    "ability": ("ability", lambda text: "" if _word(text) in _NO_ABILITY else text),
    "every_game": ("every_game", flag_in),
}
_TILE_FIELDS: Fields = {
    "id": ("id", _id),
    "group": ("deck", _tile_group),
    "pays": ("points", whole_number_in),
    "kind": ("reward", lambda text: _word(text).replace(" ", "_")),
    "shapes": ("shape", _tile_shapes),
    "pack": ("expansion", _in_pack),
    "unofficial": ("unofficial", flag_in),
}
