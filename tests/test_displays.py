"""Objects show themselves in a notebook, and a design goes wherever rules and a deck do."""

import base64
import re
import threading
from xml.etree import ElementTree

import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from nbconvert import HTMLExporter

import projectl
from projectl import Card, Deck, Design, Game, ProjectLError, Rules, analysis, tilings_of
from projectl.runs import stream
from projectl.widgets import Play

HOSTILE = "<script>$x$</script>"
CLASSIC = Design.preset("classic")
WIDE = CLASSIC.changed({"row_size": 5, "W9.points": 3}, HOSTILE).replace(note=HOSTILE)
MADE = {
    "card": lambda: Deck.base()["B3"].replace(ability="on complete: +1 action"),
    "deck": Deck.base,
    "rules": lambda: Rules.preset("revised", row_size=5),
    "design": lambda: WIDE,
    "layout": lambda: tilings_of(Deck.base()["W9"]).example,
    "tilings": lambda: tilings_of(Deck.base()["W9"].mask),
    "run": lambda: projectl.simulate(20, design=WIDE),
    "report": lambda: analysis.report(projectl.simulate(200)),
    "comparison": lambda: analysis.compare(CLASSIC, WIDE, 40, "quick"),
    "sweep": lambda: analysis.sweep(CLASSIC, "W9.points=1..2", 20, "quick"),
    "tuning": lambda: analysis.tune(
        CLASSIC, analysis.Targets(rounds=(5, 30)), "final_rounds", 40, "quick", stronger="quick"
    ),
    "prices": lambda: analysis.price(CLASSIC, "W9", 100, "quick"),
    "review": lambda: analysis.review(projectl.simulate(1).game(0).at(9), effort=0.05),
    "arena": lambda: projectl.arena(["quick", "random"], 10),
    "challenge": lambda: projectl.challenge(CLASSIC, "quick", 20),
}
SAYS = {
    "card": "B3: 5 points",
    "deck": "32 white cards and 20 black cards",
    "rules": "row_size",
    "design": "W9: points 1 → 3",
    "layout": "2 c3 c4",
    "tilings": "2 layouts",
    "run": "row_size: 4 → 5",
    "report": "200 games by quick",
    "comparison": "paired on the same deals",
    "sweep": "W9.points",
    "tuning": "Before and after",
    "prices": "Fair points",
    "review": "Accuracy",
    "arena": "100.0%",
    "challenge": "against quick",
}
RESULTS = ("report", "comparison", "sweep", "tuning", "prices", "review", "arena")


@pytest.mark.parametrize("kind", MADE)
def test_a_display_needs_no_kernel_and_keeps_text_as_text(kind):
    made = MADE[kind]()
    shown, _ = DisplayFormatter().format(made)
    html = shown["text/html"]
    assert SAYS[kind] in html
    # JupyterLab takes these out of a notebook that somebody else saved.
    assert not re.search("<(script|style|svg)", html)
    for picture in re.findall('src="data:image/svg\\+xml;base64,([^"]*)', html):
        assert ElementTree.fromstring(base64.b64decode(picture)).tag.endswith("svg")
    if kind in RESULTS:
        assert made.plot().data


def test_a_display_survives_an_export():
    output = nbformat.v4.new_output("display_data", DisplayFormatter().format(WIDE)[0])
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    page, _ = HTMLExporter().from_notebook_node(notebook)
    assert "W9: 3 points" in page
    assert HOSTILE not in page


def test_a_layout_is_still_its_masks():
    layout = tilings_of(Deck.base()["W9"]).example
    assert layout == (Deck.base()["W9"].mask,)
    assert repr(layout) == "<Layout 2 c3 c4>"


def test_a_cards_tilings_keep_to_its_limits():
    square = Card(id="X1", deck="white", points=1, reward="1", shape="##/##")
    assert tilings_of(square).fewest_pieces == 1
    assert tilings_of(square.replace(ability="no level 4")).fewest_pieces == 2


def test_a_design_stands_for_its_rules_and_deck():
    by_parts = projectl.simulate(5, "quick", WIDE.rules, WIDE.deck)
    for run in (projectl.simulate(5, design=WIDE), next(stream(5, design=WIDE))):
        assert run.design == Design(WIDE.rules, WIDE.deck)
        assert run.actions.collect().equals(by_parts.actions.collect())
    assert len(Game(design=WIDE).to_dict()["white_row"]) == 5
    assert Play(design=WIDE).lobby.form is not None
    endless = Design(Rules(round_limit=1))
    assert projectl.arena("quick", 4, design=endless).cut_short == 4
    assert projectl.solo(games=4, design=endless)["cut_short"][0] == 4


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: projectl.simulate(design=WIDE), "games"),
        (lambda: projectl.simulate(5, "quick", WIDE), "design=design"),
        (lambda: projectl.simulate(WIDE), "design=design"),
        (lambda: Game(WIDE), "design=design"),
        (lambda: Game(rules=Rules(), design=WIDE), "not both"),
        (lambda: projectl.arena("quick", design="classic"), "Design"),
    ],
)
def test_a_wrong_call_says_what_to_write(call, advice):
    with pytest.raises(ProjectLError, match=advice):
        call()


LONG_CALLS = {
    "simulate": lambda **how: projectl.simulate(10**5, **how),
    "learn": lambda **how: projectl.simulate(10, "adapted/games=1000000", **how),
    "arena": lambda **how: projectl.arena("quick", 10**5, **how),
    "compare": lambda **how: analysis.compare(CLASSIC, WIDE, 10**5, "quick", **how),
    "sweep": lambda **how: analysis.sweep(CLASSIC, "W9.points=1..2", 10**5, "quick", **how),
    "tune": lambda **how: analysis.tune(CLASSIC, analysis.Targets(fair_within=1), **how),
    "price": lambda **how: analysis.price(CLASSIC, "W9", 10**5, "quick", **how),
    "study": lambda **how: analysis.study("study", **how),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_an_interrupt_leaves_nothing_running(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, calls = set(threading.enumerate()), []

    def interrupt(done, total):
        calls.append(done)
        if len(calls) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as kept:  # as a notebook keeps the last traceback
        LONG_CALLS[name](progress=interrupt)
    started = [one.name for one in set(threading.enumerate()) - before]
    assert not [name for name in started if "recorder" not in name], kept  # those wait for work
