from projectl.app.pages import TITLES
from tests.accessibility import OWN_RULES, violations
from tests.serving import follow

VIEWS = [
    {"page": "overview", "topic": "cards", "finding": "seats:2"},
    {"page": "cards"},
    {"page": "cards", "card": "B3"},
    {"page": "explore", "more": 1, "view": "cards", "winner": 0},
    {"page": "explore", "view": "sql"},
    {"page": "explore", "view": "advice"},
    {"page": "replay", "game": 1, "step": 20, "tool": "annotate"},
    {"page": "replay", "view": "library"},
    {"page": "play"},
    {"page": "play", "game": 1, "step": 20},
    {"page": "design", "card": "B3"},
]
FAULTY = """<span style="cursor: pointer">Go</span><img src="data:,">
<p style="width: 20px; overflow: hidden">Longer</p>"""


def test_every_page_suits_a_keyboard_a_screen_reader_and_a_small_window(visit):
    tab = visit("overview", width=1280)
    tab.wait_for_selector(".pl-finding")
    found, others = {}, TITLES.keys() - {link["page"] for link in VIEWS}
    for link in [*VIEWS, *({"page": page} for page in sorted(others))]:
        follow(tab, **link)
        assert not tab.get_by_text("This page cannot be shown").count(), link
        found[str(link)] = violations(tab)
    assert not {link: rules for link, rules in found.items() if rules}

    tab.set_content(FAULTY)
    assert violations(tab).keys() >= {"image-alt", *OWN_RULES}
