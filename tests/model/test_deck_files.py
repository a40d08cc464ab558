import csv
import io
import random
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from projectl import Card, Deck, Rules
from projectl.formats.deck_files import deck_bytes, open_deck_file, read_deck
from projectl.formats.spreadsheets.writing import inert_frame
from projectl.model.cards import REWARDS, TILE_KINDS
from projectl.model.errors import DeckError
from projectl.model.expansions import bundled_tiles, stand_in_cards
from projectl.model.setup import set_up

BASE = Deck.base()
HEADER = ["id", "deck", "points", "reward", "shape"]
ROWS = [HEADER, *([c.id, c.deck, str(c.points), c.reward, c.shape] for c in BASE)]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "'=already", '=HYPERLINK("x")']


def text(rows=ROWS, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def workbook(*tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def column(name, change):
    place = HEADER.index(name)
    return [HEADER, *([*row[:place], change(row[place]), *row[place + 1 :]] for row in ROWS[1:])]


def as_number(value):
    return float(value) if value.isdigit() else value


SAVED = {
    "semicolons": text(delimiter=";").encode(),
    "tabs": text(delimiter="\t").encode(),
    "a mark": text().encode("utf-8-sig"),
    "UTF-16": text(delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": text().encode("utf-16-be"),
    "old Mac lines": text(lineterminator="\r").encode(),
    "capitals": text().upper().encode(),
    "small letters": text().lower().encode(),
    "other order": text([row[::-1] for row in ROWS]).encode(),
    "stray spaces": text([[f" {cell}\xa0" for cell in row] for row in ROWS]).encode(),
    "2.0": text(column("points", lambda points: f"{points}.0")).encode(),
    "2,0": text(column("reward", lambda r: f"{r},0" if r.isdigit() else r), delimiter=";").encode(),
    "blank rows": text([part for row in ROWS for part in (row, [], [""] * 5)]).encode(),
    "a title": text([["Deck", "größer, v2"], [], *ROWS], delimiter=";").encode("cp1252"),
    "totals": text([*ROWS[:9], ["Black cards"], HEADER, *ROWS[9:], ["Total", "", "106"]]).encode(),
    "shapes on lines": text(column("shape", lambda shape: shape.replace("/", "\r\n"))).encode(),
    "short shapes": text(column("shape", lambda shape: shape.rstrip("./"))).encode(),
    "autocorrected dots": text(column("shape", lambda shape: shape.replace("...", "…"))).encode(),
    "other headings": text([["Card", "Colour", "VP", "Reward", "Shape"], *ROWS[1:]]).encode(),
    "one-word headings": text(
        [HEADER, ["Whites"], *ROWS[1:33], ["", "Black"], *ROWS[33:]]
    ).encode(),
    "Excel's line breaks": workbook(column("shape", lambda s: s.replace("/", "_x000D_\n"))),
    "a workbook": workbook(
        [["Notes"]], [["Title"], [], *([None, *map(as_number, r)] for r in ROWS)]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_ordinary_way_of_saving_gives_the_same_cards(way):
    assert read_deck(SAVED[way]) == BASE


@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        ("cp1252", "it’s très – 5 €"),
        ("cp1252", "niño à côté"),
        ("cp1250", "Příliš těžká karta, žluťoučký kůň"),
        ("cp1250", "łatwa część"),
        ("cp1250", "Jiří"),
        ("cp1252", "Søren på øen"),
        ("cp1251", "Очень сильная карта"),
    ],
)
def test_windows_code_pages_keep_their_letters_and_the_guess_is_told(encoding, note):
    opened = open_deck_file(text([[*HEADER, "name"], [*ROWS[1], note]]).encode(encoding))
    assert opened.deck["W1"].notes == (("name", note),)
    assert encoding in opened.caveats[0]


def test_every_problem_is_listed_with_its_row_and_column():
    rows = [
        ["My deck"],
        HEADER,
        ["W1", "green", "2.5", "9Z", "######"],
        [],
        ["w1", "white", "", "2", "..."],
        ["7up", "black", "-100", "2", "##\n ##"],
        ["T1", "tile D", "1", "place", "4Q"],
        ["T2", "tile A", "1", "take", "4I"],
    ]
    with pytest.raises(DeckError) as refusal:
        read_deck(text(rows).encode(), "mine.csv")
    heading, *problems = str(refusal.value).splitlines()
    assert heading == "mine.csv has 13 problems:"
    places = [problem.split()[1].rstrip(",") + problem.split()[3] for problem in problems]
    assert " ".join(places) == "3B 3C 3D 3E 5C 5E 5A 6A 6C 6E 7B 7E 8E"
    assert "row 3, column C (points): '2.5' should be a whole number" in problems[1]
    assert "already the id of row 3" in problems[6]


def unpacks_hugely():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51 * 2**20))
    return buffer.getvalue()


REFUSED = {
    "is empty": lambda: b"",
    "lists no cards": lambda: text([HEADER]).encode(),
    "no column is named deck": lambda: text([[row[0], *row[2:]] for row in ROWS]).encode(),
    "columns C and F are both named points": lambda: text([[*r, r[2]] for r in ROWS]).encode(),
    'row 2: a " opens': lambda: b'id,deck,points,reward,shape,n\nW1,white,1,1,#,"a\nW2,white,1,1,#',
    "several tabs": lambda: workbook(ROWS[:2], ROWS[:3]),
    "damaged": lambda: workbook(ROWS[:2])[:-300],
    "old .xls": lambda: b"\xd0\xcf\x11\xe0 and so on",
    "limit of 10 MB": lambda: bytes(11 * 2**20),
    "limit of 50 MB": unpacks_hugely,
    "at most 1,000 cards": lambda: text([HEADER, *[ROWS[1]] * 5000]).encode(),
    "this one has 5200": lambda: text(
        [[*HEADER, "copies"], *([*r, 100] for r in ROWS[1:])]
    ).encode(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(cause):
    with pytest.raises(DeckError, match=cause):
        read_deck(REFUSED[cause]())


def test_damage_anywhere_gives_a_deck_or_a_clear_error():
    rng, refused = random.Random(1), 0
    for original, times in ((text(ROWS[:5]).encode(), 200), (workbook(ROWS[:5]), 30)):
        for _ in range(times):
            damaged = bytearray(original)
            start = rng.randrange(len(damaged))
            damaged[start : start + rng.randrange(3)] = rng.choices(b'",;\n\0#.\xff1', k=2)
            try:
                assert len(read_deck(bytes(damaged))) <= 4
            except DeckError:
                refused += 1
    assert 100 < refused < 230


@pytest.mark.parametrize("name", ["deck.csv", "deck.XLSX"])
def test_every_kind_of_card_and_tile_survives_a_round_trip(name, tmp_path):
    cards = [
        Card(id=f"R{n}", deck="white", points=n, reward=reward, shape="##", copies=n + 1)
        for n, reward in enumerate(REWARDS)
    ]
    deck = Deck([*cards, *stand_in_cards()], bundled_tiles())
    assert {tile.kind for tile in deck.tiles} == set(TILE_KINDS)
    deck.write(tmp_path / name)
    assert Deck.read(tmp_path / name) == deck


@pytest.mark.parametrize("name", ["deck.csv", "deck.xlsx"])
def test_other_columns_are_kept_and_never_run_as_formulas(name):
    rows = [[*HEADER, "=name", "Art", "Art"]]
    rows += [[*row, formula, "é", "-1"] for row, formula in zip(ROWS[1:], FORMULAS, strict=False)]
    deck = read_deck(text(rows).encode()).edit("W1", points=0)
    assert deck["W1"].notes == (("=name", "=1+1"), ("Art", "é"), ("Art", "-1"))

    written = deck_bytes(deck, name)
    assert read_deck(written) == deck
    if name.endswith("csv"):
        cells = [row[5] for row in csv.reader(io.StringIO(written.decode("utf-8-sig")))]
        assert all(cell.startswith("'") for cell in cells)
    else:
        tab = openpyxl.load_workbook(io.BytesIO(written)).active
        assert {cell.data_type for cell in tab["F"]} == {"s"}


def test_a_frame_is_disarmed_but_its_numbers_are_not():
    frame = pl.DataFrame({"=a": ["=1", " @x", "-1.5", "W1", None], "n": [-1] * 5})
    assert inert_frame(frame).to_dict(as_series=False) == {
        "'=a": ["'=1", "' @x", "-1.5", "W1", None],
        "n": [-1] * 5,
    }


def test_the_stored_sample_opens_with_its_own_tiles_and_copies():
    deck = Deck.read(Path(__file__).parents[1] / "samples" / "deck-1.csv")
    assert deck["G1"].reward == "up2"
    assert deck.tiles[0].text == "1 per piece placed among 4I, 4O, 4L"
    setup = set_up(2, Rules(finesse=True), deck)
    assert setup.count("white") == 12
    assert [tile.id for tile in setup.tiles if tile.group == "A"] == ["TA1", "TA2"]


@pytest.mark.parametrize("heading", ["Qty", "quantity", "Count", "No. of copies", "copies"])
def test_a_column_of_quantities_is_read_as_copies_and_none_leaves_a_card_out(heading):
    rows = [[*row, copies] for row, copies in zip(ROWS, [heading, 4, 0, ""], strict=False)]
    opened = open_deck_file(text(rows).encode())
    assert [(card.id, card.copies) for card in opened.deck] == [("W1", 4), ("W3", 1)]
    assert opened.caveats[-1] == "Row 3 (W2) has 0 copies, and was left out."
    assert opened.roles[f"F ({heading})"] == "copies"


def test_a_count_of_something_else_stays_a_note():
    rows = [[*HEADER, "Count"], *([*row, row[-1].count("#")] for row in ROWS[1:])]
    assert {card.copies for card in read_deck(text(rows).encode())} == {1}
    noted = Deck([BASE["W1"].replace(notes=(("Qty", "3"),))])
    assert read_deck(deck_bytes(noted, "deck.csv")) == noted


@pytest.mark.parametrize(
    ("heading", "cell", "meant"),
    [
        ("Copys", 3, "copies"),
        ("Set", "tides", "expansion"),
        ("Text", "on take: +1 point", "ability"),
    ],
)
def test_a_note_that_seems_meant_to_count_is_pointed_out(heading, cell, meant):
    opened = open_deck_file(workbook([[*HEADER, heading], [*ROWS[1], cell]]))
    assert opened.deck["W1"].replace(notes=()) == BASE["W1"]
    assert opened.caveats[0].endswith(f"For it to count, name it {meant}.")


def test_a_formula_with_no_result_is_named():
    with pytest.raises(DeckError, match=r"\(copies\): '=2\*2' is a formula with no saved result"):
        read_deck(workbook([[*HEADER, "copies"], [*ROWS[1], "=2*2"]]))


def test_a_workbook_saved_by_libreoffice_keeps_merged_cells_and_formulas():
    deck = Deck.read(Path(__file__).parents[1] / "samples" / "libreoffice-deck.xlsx")
    faces = [(card.id, card.deck, card.points, card.copies, card.size) for card in deck]
    assert faces == [("P1", "white", 1, 2, 3), ("P2", "white", 0, 2, 2), ("Q1", "black", 5, 1, 8)]
