import json
from pathlib import Path

import pytest

from projectl import Deck, Design, ProjectLError
from projectl.model.knobs import knob_of

CLASSIC = Design.preset()
SAMPLE = Path(__file__).parents[1] / "samples" / "design-1.json"


def test_a_child_names_its_parent_and_says_what_differs():
    child = CLASSIC.changed({"w9": "3", "W1.shape": "##", "seat_bonus.1": 1.5, "Recycle": "on"})
    child = child.replace(deck=child.deck.remove("B1").add(child.deck["W9"].replace(id="N1")))
    assert child.parent == "classic"
    assert child.changes_from(CLASSIC) == [
        "recycle: off → on",
        "seat_bonus: none → 0,1.5",
        "W1: new shape (5 → 2 cells)",
        "W9: points 1 → 3",
        "N1 added: white, 2 cells, 3 points, reward 1",
        "B1 removed",
    ]
    assert [card.id for card in child.cards_changed_from(CLASSIC)] == ["W1", "W9", "N1"]


def test_notes_do_not_count_as_changes():
    noted = CLASSIC.replace(deck=CLASSIC.deck.edit("W1", notes=[("name", "Tee")]))
    assert noted.changes_from(CLASSIC) == []


def test_the_stored_sample_opens_and_is_written_back_the_same(tmp_path):
    design = Design.read(SAMPLE)
    assert (design.name, design.parent, design.rules.seat_bonus) == ("planks", "revised", (0, 1.5))
    assert design.deck == Deck.read(SAMPLE.with_name("deck-1.csv"))
    design.write(tmp_path / "again.json")
    assert Design.read(tmp_path / "again.json") == design


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "newer projectl"),
        ({"rules": {"row_size": 99}}, "row_size cannot be 99"),
        ({"deck": {"cards": [{"id": "W1"}]}}, "card is damaged: W1: it needs deck, points"),
        ({"deck": None}, "is damaged"),
    ],
)
def test_a_bad_design_file_is_named(change, cause):
    with pytest.raises(ProjectLError, match=f"mine.json.*{cause}"):
        Design.from_bytes(json.dumps(CLASSIC.to_dict() | change).encode(), "mine.json")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"points": 2', b'"points": 5, "points": 2', "gives 'points' two values"),
        (b'"note": ""', b'"note": "Zo\xeb"', "line 5: not a design file, or not saved as UTF-8"),
        (b'"note": ""', b'"note": ,', "line 5: not a design file"),
        (b'"note": ""', b'"note": ' + b"[" * 40 + b"]" * 40, "limit of 30 levels"),
    ],
)
def test_a_slip_in_an_edited_design_file_is_named(old, new, cause):
    with pytest.raises(ProjectLError, match=cause):
        Design.from_bytes(CLASSIC.to_text().encode().replace(old, new, 1))


def test_null_texts_are_empty():
    stored = json.dumps(CLASSIC.to_dict() | {"note": None, "parent": None})
    design = Design.from_bytes(stored.encode("utf-16"))
    assert (design.note, design.parent) == ("", "")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("W9.points=0..3", "0 1 2 3"),
        ("pieces_per_shape = 5..15:5", "5 10 15"),
        ("seat_bonus.1=-0.5..1", "-0.5 0 0.5 1"),
        ("seat_bonus=0|0,1.5", "none 0,1.5"),
        ("w9.reward=3l,2,3L", "3L 2"),
        ("recycle", "off on"),
        ("final_rounds", "0 1 2 3"),
    ],
)
def test_values_to_try(text, values):
    assert knob_of(CLASSIC, text).values == tuple(values.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("row_sise=3", "Did you mean row_size"),
        ("W99.points", "no card W99"),
        ("W9.pionts", "Did you mean points"),
        ("W9.points=3..1", "should rise"),
        ("W9.points=0..999", "up to 100 values"),
        ("row_size=0..3", "cannot be 0"),
        ("start_pieces", "Say which values"),
    ],
)
def test_bad_values_are_refused(text, cause):
    with pytest.raises(ProjectLError, match=cause):
        knob_of(CLASSIC, text)


def test_a_presets_name_is_not_taken_for_rules():
    with pytest.raises(ProjectLError, match=r"Rules\.preset"):
        Design("revised")


def test_a_path_may_start_at_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    Design().write("~/mine.json")
    assert Design.read("~/mine.json") == Design.read(tmp_path / "mine.json") == Design()


def test_a_changed_design_has_only_the_name_that_it_is_given():
    assert [Design().changed({"W9.points": 0}, *name).name for name in ([], ["cheap"])] == [
        "",
        "cheap",
    ]
