import pytest

from projectl import Deck
from projectl.analysis import facts_about, suggest_shapes
from projectl.analysis.cards.facts import deck_warnings
from projectl.model.shapes import BASE_SHAPES, mask_of_drawing, orientations, placements
from projectl.model.tilings import tilings_of

BASE = Deck.base()
PIECES = [mask for shape in BASE_SHAPES for mask in placements(shape)]


def layouts(area, pieces):
    """Every layout, by deciding for each piece in turn whether it is used."""
    if not area:
        yield ()
    for place, piece in enumerate(pieces):
        fitting = [other for other in pieces[place + 1 :] if not other & piece]
        yield from ((piece, *rest) for rest in layouts(area ^ piece, fitting))


@pytest.mark.parametrize("card", ["W9", "W12", "W14", "W21", "W3"])
def test_counts_agree_with_listing_every_layout(card):
    area = BASE[card].mask
    sizes = [len(one) for one in layouts(area, [piece for piece in PIECES if not piece & ~area])]
    found = tilings_of(area)
    assert (found.count, found.fewest_pieces) == (len(sizes), min(sizes))
    assert found.shortest == sizes.count(min(sizes))
    assert sum(found.example) == area


def test_a_full_card_needs_seven_pieces_or_five_with_ghost_pieces():
    full = BASE["B1"].replace(shape="/".join(["#####"] * 5))
    assert facts_about(full).tilings.fewest_pieces == 7
    assert facts_about(full, ghost=True).tilings.fewest_pieces == 5


def test_the_nearest_printed_card_is_found_however_it_is_turned():
    turned = BASE["W14"].replace(id="N1", shape="##/#./##")
    facts = facts_about(turned, BASE)
    assert facts.similar[0].id == "W14"
    assert facts.warnings == ["N1 plays exactly like W14."]


def test_only_the_twins_draw_a_warning_in_the_printed_deck():
    assert deck_warnings(BASE) == ["W22 plays exactly like W23."]
    odd = BASE.edit("W9", points=5).edit("B1", points=0).edit("W1", shape="###.#/#")
    warnings = " ".join(deck_warnings(odd))
    assert "W9 pays 5, far above" in warnings
    assert "B1 pays 0, far below" in warnings
    assert "W1 has cells that do not touch" in warnings


def test_suggestions_are_new_connected_and_as_hard_as_asked():
    printed = {orientations(card.mask) for card in BASE}
    found = {}
    for difficulty in ("easy", "hard"):
        drawings = suggest_shapes(8, difficulty)
        assert len(set(drawings)) == 6
        for drawing in drawings:
            card = BASE["W4"].replace(shape=drawing)
            assert card.size == 8
            assert orientations(card.mask) not in printed
            assert not facts_about(card).warnings
        found[difficulty] = [tilings_of(mask_of_drawing(one)).fewest_pieces for one in drawings]
    assert max(found["easy"]) < min(found["hard"])
    assert suggest_shapes(2) == []
