from projectl import Rules
from projectl.widgets.rules_editor import RulesEditor


def test_a_count_that_is_not_set_does_not_read_as_zero():
    editor = RulesEditor(Rules(black_cards=9, endgame_black_limit=1))
    cards, limit = editor.controls["black_cards"], editor.controls["endgame_black_limit"]
    cards.value, limit.label = "", "no limit"
    assert editor.rules == Rules()
    assert (cards.value, cards.placeholder) == ("", "as printed")
