from projectl.app.pages import TITLES
from tests.accessibility import violations
from tests.serving import follow

MORE_VIEWS = [
    {"page": "overview", "topic": "cards", "finding": "seats:2"},
    {"page": "cards", "card": "B3"},
    {"page": "explore", "more": 1, "view": "cards", "winner": 0},
    {"page": "explore", "view": "sql"},
    {"page": "replay", "game": 1, "step": 20, "tool": "annotate"},
    {"page": "replay", "view": "library"},
    {"page": "play", "game": 1, "step": 20},
    {"page": "design", "card": "B3"},
]


def test_axe_finds_nothing_on_any_page(visit):
    tab = visit("overview")
    tab.wait_for_selector(".pl-finding")
    found = {}
    for link in [*({"page": page} for page in TITLES), *MORE_VIEWS]:
        follow(tab, **link)
        assert not tab.get_by_text("This page cannot be shown").count(), link
        found[str(link)] = violations(tab)
    assert not {link: rules for link, rules in found.items() if rules}
