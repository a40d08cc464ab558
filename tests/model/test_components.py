import hashlib
import json
import re
from collections import Counter

import pytest

from projectl import Card, Deck, ProjectLError, Rules
from projectl.analysis.cards.facts import deck_warnings
from projectl.model.expansions import bundled_tiles, stand_in_cards
from projectl.model.setup import set_up
from projectl.model.shapes import BASE_SHAPES, cell_names, placements
from projectl.model.storage import replacing


def test_placements_on_an_empty_grid():
    assert [len(placements(shape)) for shape in BASE_SHAPES] == [25, 40, 30, 64, 20, 16, 96, 48, 48]


@pytest.mark.parametrize(
    ("colour", "totals", "rewards"),
    [
        ("white", (32, 29, 158), [1, 6, 5, 5, 3, 3, 3, 3, 3]),
        ("black", (20, 77, 248), [6, 3, 3, 3, 1, 1, 1, 1, 1]),
    ],
)
def test_the_printed_deck(colour, totals, rewards):
    cards = Deck.base().of_colour(colour)
    assert (len(cards), sum(c.points for c in cards), sum(c.size for c in cards)) == totals
    assert [Counter(card.reward for card in cards)[shape] for shape in BASE_SHAPES] == rewards
    assert cell_names(Deck.base()["w9"].mask) == ("c3", "c4")


def test_the_bundled_faces_never_change_because_saved_games_only_name_them():
    faces = [*Deck.base(), *stand_in_cards(), *bundled_tiles()]
    stored = json.dumps([face.model_dump(mode="json", exclude_defaults=True) for face in faces])
    assert hashlib.sha256(stored.encode()).hexdigest()[:16] == "d90c723fc6ad7f34"


@pytest.mark.parametrize(
    ("variant", "white", "black"), [("ghost", 12, 12), ("ambassador", 1, 2), ("phoenix", 0, 7)]
)
def test_an_expansion_uses_unofficial_stand_ins_until_the_deck_has_its_cards(variant, white, black):
    rules = Rules(**{variant: True})
    setup = set_up(2, rules)
    assert (setup.available("white"), setup.available("black")) == (32 + white, 20 + black)
    assert setup.unofficial
    deck = Deck.base().add(
        Card(id="X", deck="black", points=6, reward="1", shape="#", expansion=variant)
    )
    assert (len(set_up(2, rules, deck).cards), set_up(2, rules, deck).unofficial) == (53, False)
    assert len(set_up(2, Rules(), deck).cards) == 52


def test_the_pack_adds_ten_tiles_less_one_without_recycle():
    def tiles(preset, **switches):
        return len(set_up(2, Rules.preset(preset, finesse=True, **switches)).tiles)

    assert tiles("revised") == 30
    assert (tiles("revised", finesse_pack=True), tiles("classic", finesse_pack=True)) == (40, 39)


def test_copies_are_numbered():
    cards = set_up(deck=Deck.base().edit("W1", copies=2)).cards
    assert [(card.id, card.design_id) for card in cards[:2]] == [("W1.1", "W1"), ("W1.2", "W1")]


@pytest.mark.parametrize(
    ("changes", "because"),
    [
        ({"points": -100}, "points"),
        ({"reward": "9"}, "reward should be one of"),
        ({"shape": "....."}, "at least one #"),
        ({"shape": "######"}, "up to five"),
        ({"id": "9W"}, "a letter followed by"),
        ({"id": "w2"}, "more than once: W2"),
    ],
)
def test_a_bad_edit_names_the_cause(changes, because):
    with pytest.raises(ProjectLError, match=because):
        Deck.base().edit("W1", **changes)


def test_a_deck_survives_its_stored_form():
    deck = Deck(Deck.base().edit("W1", copies=3, notes=[("Artist", "Zoë")]), bundled_tiles()[:2])
    assert Deck.from_dict(json.loads(json.dumps(deck.to_dict()))) == deck


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    target = tmp_path / "kept.txt"
    target.write_text("old")
    with pytest.raises(ProjectLError, match="Cannot write"), replacing(target) as scratch:
        scratch.write_text("half")
        raise OSError("No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.txt", "old")]


CARD = {"id": "X1", "deck": "white", "points": 1, "reward": "2", "shape": "##"}


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: Card(**CARD | {"points": 2.5}), "X1: points should be a whole number from -99 to"),
        (lambda: Card(**CARD | {"deck": "red"}), "deck should be 'white' or 'black', not 'red'."),
        (lambda: Card(**CARD | {"shape": ["##"]}), "joined by /, such as '###/.#.', not ['##']."),
        (lambda: Card(**CARD, colour="white"), "no field colour. The fields are id,"),
        (lambda: Card(id="X1", points=1), 'needs deck, reward and shape, as in Card(id="X1",'),
        (lambda: Card(*CARD.values()), 'with its name, as in Card(id="X1",'),
        (lambda: Deck(["W1"]), "not from 'W1'."),
        (lambda: Deck(Card(**CARD)), "as in Deck([card, other])"),
        (lambda: Deck.base().add([Card(**CARD)]), "deck.add(*cards)"),
        (lambda: Deck.base()[3], 'as in deck["W9"], not 3.'),
    ],
)
def test_a_bad_card_or_deck_says_what_to_write(call, said):
    with pytest.raises(ProjectLError, match=re.escape(said)):
        call()


def test_the_example_in_those_errors_is_a_card():
    assert eval(Card._example).size == 4


def test_the_example_expansion_is_unofficial_and_played_as_written():
    deck = Deck.example()
    own = [card for card in deck if card not in Deck.base().cards]
    assert [(card.expansion, card.unofficial) for card in own] == [("tides", True)] * 10
    assert set_up(deck=deck).caveats == ()
    assert deck_warnings(deck) == deck_warnings(Deck.base())
