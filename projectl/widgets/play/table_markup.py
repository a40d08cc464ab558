"""The words beside a table: whose move it is, what needs mending, and the moves so far."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from projectl.game.corrections import Recorded, Recording, first_cards
from projectl.game.game import Game
from projectl.game.narration import narrate, outcome
from projectl.game.unnamed_cards import turned_up, unnamed_cards
from projectl.text.markup import concat, tag
from projectl.text.words import count
from projectl.widgets.kit.text import link
from projectl.widgets.play.controls import chip, group, key, prompt, seat_dot

MOVES_TOLD = 40
CANCEL = key("Cancel", "cancel")


def heading_html(record: Recording, chosen: bool = False, inserting: bool = False) -> Markup:
    """With `chosen`, the first waiting move is one that the recorder asked to correct."""
    game, later = record.game, len(record.waiting)
    if unnamed := unnamed_cards(game):
        order = ", from left to right" * (len(unnamed) > 1)
        left = prompt(f"Click its face below. {len(unnamed)} to name{order}.")
        return tag("div.pl-heading", f"Which {unnamed[0]} card has turned up?") + left
    whose = tag("div.pl-heading", not game.over and seat_dot(game.seat), outcome(game))
    if not later:
        return whose
    first = record.waiting[0]
    state = "." if chosen else f", no longer fits. {record.misfit}"
    kept = f" The {count(later - 1, 'later move')} will be kept." * (later > 1)
    words = f"Move {len(game.history) + 1}, ", tag("b", first.move), state, kept
    ways = [
        chip(label, label, "way", way, pressed=inserting == (way == "insert"))
        for way, label in (("change", "replaces it"), ("insert", "goes before it"))
    ]
    shift = key(f"Give it to {game.names[game.seat]}", "shift", tip="Later turns shift with it")
    others = first.seat not in (None, game.seat) and not game.over
    return concat(
        whose,
        tag("div.pl-notice.pl-mending", words, class_="pl-info" if chosen else "pl-warning"),
        not game.over and group("The move that you make now", ways),
        group("", [key("Delete this move", "delete"), shift * others, CANCEL * chosen]),
    )


def renaming_html(card: str) -> Markup:
    how = "Click its face below. The moves are kept, with the new card in its place."
    return (
        tag("div.pl-heading", f"Which card was {card} really?") + prompt(how) + group("", [CANCEL])
    )


def log_html(game: Game) -> Markup:
    """The latest move first."""
    told = reversed(game.history[-MOVES_TOLD:])
    return concat(tag("p", seat_dot(played.seat), narrate(played, game)) for played in told)


def record_html(record: Recording, chosen: int | None) -> Markup:
    """Every move, the latest first, with links to correct it and the cards that it turned up."""
    game, start = record.game, first_cards(record.game)
    rows = [tag("p", "At the start: ", _with_links(" ".join(start), start))] * bool(start)
    for step, (played, cards) in enumerate(zip(game.history, turned_up(game), strict=True)):
        number = link(f"Move {step + 1}", do="correct", value=step)
        words = _with_links(narrate(played, game), cards)
        look = "p.pl-current" if step == chosen else "p"
        rows.append(tag(look, seat_dot(played.seat), number, ": ", words))
    rows += (_waiting(*later) for later in enumerate(record.waiting, len(game.history)))
    how = bool(rows) and tag("small", "To correct a move or a card, click it below.")
    return concat(how, reversed(rows))


def _waiting(step: int, later: Recorded) -> Markup:
    dot = later.seat is not None and seat_dot(later.seat)
    return tag("p.pl-waiting", dot, f"Move {step + 1} waits: {later.move}")


def _with_links(text: str, cards: Sequence[str]) -> Markup:
    words = re.split(r"([\w.-]*\w)", text)
    return concat(link(word, do="rename", value=word) if word in cards else word for word in words)
