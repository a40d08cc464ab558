"""Something to read while the first games are played. None of it needs the compiled engine."""

import ipywidgets as widgets

from projectl.draw.svg import deck_svg
from projectl.model.deck import Deck
from projectl.text.markup import html, tag
from projectl.widgets.kit.layout import Stack, columns, panel
from projectl.widgets.kit.text import Text, muted

WAIT = (
    "Bots are playing games for you to look at, and this page opens them by itself. The very "
    "first time, the engine is also compiled for this computer, which takes a minute or two."
)
STEPS = {
    "See what is out of line": "Overview ranks the cards, seats and strategies that win too often "
    "or too seldom, and says how sure each finding is.",
    "Watch why": "Cards and Explore lead from any figure to the games behind it. Replay steps "
    "through one, and marks where it was won.",
    "Try a fix": "On Design, change a card or a rule. The bots play the same deals with and "
    "without it, and you see what moved.",
    "Tell the team": "Comment on a card, a finding or a move. Copy link gives an address that "
    "opens exactly what you see.",
}
CARDS = (
    "Fill a card's cells with pieces, and you get its points and the piece in its corner. "
    "Which of them would you bet is too strong? The first run will say."
)


def first_run(progress: widgets.Widget) -> Stack:
    steps = [
        tag("li", html("<b>{}.</b> {}", title, text), style="margin-bottom: 10px")
        for title, text in STEPS.items()
    ]
    guide = Stack(
        panel(muted(WAIT), progress, title="Simulating your first run"),
        panel(Text(tag("ol", steps, style="margin: 0; padding-left: 20px")), title="How it works"),
    )
    deck = panel(muted(CARDS), Text(deck_svg(Deck.base(), columns=11)), title="The printed cards")
    return Stack(columns(guide, deck, widths="2fr 3fr"), classes="pl-first-run")
