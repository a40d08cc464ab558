import pytest

from projectl import Deck, Design, ProjectLError
from projectl.widgets.design.editor import DesignEditor


def editing(card="W9", deck=None):
    editor = DesignEditor(Design(deck=deck or Deck.base()))
    editor.cards.select(card)
    return editor, editor.cards.ability


def test_a_sentence_counts_as_soon_as_it_is_one_and_other_text_waits():
    editor, writer = editing()
    writer.box.type("on complete: +1 ac")
    assert editor.design.deck["W9"].ability == ""
    assert 'data-text="on complete: +1 action "' in writer.help.html
    writer.box.type("on complete: +1 action")
    assert editor.design.deck["W9"].ability == "on complete: +1 action"
    assert "you have 1 more action in that turn" in writer.help.html
    writer.box.type("on complete: <b> +1 acton")
    assert "<mark>&lt;</mark>" in writer.help.html
    editor.cards.select("W1")
    assert writer.box.value == ""
    editor.cards.select("W9")
    assert writer.box.value == "on complete: <b> +1 acton"
    assert editor.design.deck["W9"].sentence
    writer.help._on_click({"do": "keep"})
    assert not editor.design.deck["W9"].sentence
    assert "Printed, but not simulated" in writer.help.html
    editor.undo()
    assert writer.box.value == "on complete: +1 action"


def test_house_rules_start_from_examples_and_stay_as_typed():
    editor, _ = editing()
    writer = editor.rules.house_rules
    writer.box.type("Each turn:+1 points")
    assert (editor.design.rules.house_rules, writer.box.value) == (
        "each turn: +1 point",
        "Each turn:+1 points",
    )
    writer.examples.label = "A race to 15 points"
    assert len(editor.design.rules.sentence.clauses) == 2


def test_a_note_of_the_first_release_can_become_the_ability():
    editor, writer = editing(deck=Deck.base().edit("W9", notes=[("ability", "on take: gain 1")]))
    assert 'data-text="on take: gain 1"' in writer.help.html
    writer.help._on_click({"text": "on take: gain 1"})
    assert editor.design.deck["W9"].sentence


@pytest.mark.parametrize("typed", ["2.5", "150"])
def test_points_that_a_card_cannot_have_are_refused_not_rounded(typed):
    editor, _ = editing()
    with pytest.raises(ProjectLError, match=f"whole number from −99 to 99, not {typed}"):
        editor.cards.fields["points"].enter(typed)
    assert editor.design.deck == Deck.base()


def test_the_example_set_can_be_added_once_and_undone():
    editor, writer = editing()
    editor.cards.add_example()
    editor.cards.add_example()
    assert editor.design.deck == Deck.example()
    assert writer.box.value == editor.cards.card.ability != ""
    editor.undo()
    assert editor.design.deck == Deck.base()
