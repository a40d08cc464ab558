"""Setting a position up by hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from projectl.draw.scene import Marks, Target
from projectl.game.game import Game
from projectl.game.moves import Move
from projectl.model.errors import ProjectLError
from projectl.text.markup import concat
from projectl.text.words import seat_name
from projectl.widgets.board import Board
from projectl.widgets.kit.inputs import ClickArea, Keys
from projectl.widgets.kit.layout import (
    Stack,
    button,
    columns,
    dispose,
    field,
    number_box,
    on_change,
    toolbar,
)
from projectl.widgets.kit.text import Notice
from projectl.widgets.play.arrangement import Arrangement
from projectl.widgets.play.card_picker import CardPicker
from projectl.widgets.play.controls import chip, group, key, prompt
from projectl.widgets.play.draft_markup import hand_html
from projectl.widgets.play.hand import Hand

PLACES = {"row": "The rows", "puzzles": "Their puzzles", "done": "Their pile"}
HOW = (
    "Click the reserve to give a piece, a player's piece to place or return it, and a card on "
    "the table to remove it. Cards marked ? are dealt at random."
)
# A field of the position or of a seat, its label, and the switch without which it means nothing.
TABLE_FIELDS = (
    ("round", "Round", ""),
    ("actions_left", "Actions left", ""),
    ("black_left", "Black left", ""),
    ("opponent_points", "Opponent's points", "solo"),
    ("lock_stock", "Stock of locks", "solo"),
    ("side", "Side (0 is left)", "line_clear"),
)
SEAT_FIELDS = (("credits", "Credits", "finesse"), ("ambassadors", "Ambassadors", "ambassador"))


class PositionEditor(Stack):
    """`on_done` gets a game that starts at the position, with its other cards dealt."""

    def __init__(self, on_done: Callable[[Game], object], on_cancel: Callable[[], object]) -> None:
        self._steps: list[Arrangement] = []
        self._seat, self._place = 0, "puzzles"
        self._hand: Hand | None = None
        self._pointed: Target | None = None
        self.numbers: dict[str, widgets.Widget] = {}
        self._showing = False
        self.board = Board(self.click, self._hover, room=140)
        self.panel = ClickArea(on_click=lambda data: self.do(data["do"], data["value"]))
        self.picker = CardPicker(self.add_card)
        self.notice, self._numbers = Notice(), toolbar().add_class("pl-numbers")
        self.done_button = button(
            "Play from here", lambda: on_done(self.arrangement.game().dealt()), kind="primary"
        )
        buttons = toolbar(
            self.done_button, button("Undo", self.undo, repeats=True), button("Cancel", on_cancel)
        )
        parts = (buttons, self.notice, self._numbers, self.panel, self.picker)
        keyboard = Keys({"r": partial(self.do, "turn"), "f": partial(self.do, "flip")})
        side = Stack(*parts, classes="pl-panel pl-play-side")
        super().__init__(columns(self.board, side), keyboard, classes="pl-play")

    @property
    def arrangement(self) -> Arrangement:
        return self._steps[-1]

    def show(self, new_game: Game) -> None:
        self._steps, self._seat, self._hand = [Arrangement.of(new_game)], 0, None
        dispose(*self.numbers.values())
        self.numbers = {
            name: field(label, on_change(number_box(), partial(self._set, name)))
            for name, label, switch in (*TABLE_FIELDS, *SEAT_FIELDS)
            if not switch or getattr(new_game.rules, switch)
        }
        self._numbers.children = tuple(self.numbers.values())
        self._draw()

    def add_card(self, card: str) -> None:
        self._change(lambda now: now.with_card(card, self._place, self._seat))

    def click(self, target: Target) -> None:
        kind, name, seat = target.kind, target.name, self._seat
        if self._hand and kind == "puzzle":
            if piece := self._hand.landing(target):
                self._change(lambda now: now.with_placed(piece, seat))
        elif kind in ("card", "puzzle", "pile"):
            self._change(lambda now: now.without_card(name))
        elif kind == "reserve":
            self._change(lambda now: now.with_piece(name, seat))
        elif target.seat is not None:
            self._seat, again = target.seat, self._hand and self._hand.shape == name
            fits = self.arrangement.fits(name, target.seat) if name else []
            self._hand = Hand.holding(name, fits) if name and not again else None
            self._draw()

    def do(self, command: str, value: str = "") -> None:
        hand = self._hand
        if command == "seat":
            self._seat, self._hand = int(value), None
        elif command == "mover":
            self._change(lambda now: now.changed(seat=int(value)))
        elif command == "place":
            self._place = value
        elif hand and command == "return":
            self._change(lambda now: now.without_piece(hand.shape, self._seat))
        elif hand and command == "hold":
            self._hand = hand.held_as(int(value))
        elif hand:
            self._hand = hand.turn() if command == "turn" else hand.flip()
        self._draw()

    def undo(self) -> None:
        del self._steps[max(1, len(self._steps) - 1) :]
        self._hand = None
        self._draw()

    def _set(self, name: str, value: int) -> None:
        fields: dict[str, Any] = {name: value}
        if self._showing:
            return
        if name in (known for known, _, _ in SEAT_FIELDS):
            self._change(lambda now: now.with_seat(self._seat, **fields))
        else:
            self._change(lambda now: now.changed(**fields))

    def _change(self, change: Callable[[Arrangement], Arrangement]) -> None:
        try:
            changed = change(self.arrangement)
            changed.game()
        except ProjectLError as error:
            self.notice.show(str(error), "warning")
        else:
            self.notice.clear()
            self._steps.append(changed)
            self._hand = None
        self._draw()

    def _hover(self, target: Target | None) -> None:
        before, self._pointed = self._pointed, target
        if self._hand and self._hand.landing(before) != self._hand.landing(target):
            self._draw_board()

    def _draw(self) -> None:
        arrangement, game = self.arrangement, self.arrangement.game()
        self._now = now = game.snapshot()
        values = {
            **dict(arrangement.position),
            **dict(arrangement.position.seats[self._seat]),
            "actions_left": now.actions_left,
            "black_left": arrangement.position.cards_left(game.setup, "black"),
            "lock_stock": now.opponent.stock if now.opponent else 0,
        }
        self._showing = True
        for name, box in self.numbers.items():
            box.value = values[name]
        self._showing = False
        self.panel.html = self._panel_html(game)
        used = arrangement.cards_in_use()
        self.picker.show([card for card in game.setup.cards if card.id not in used])
        self._draw_board()

    def _panel_html(self, game: Game) -> str:
        if hand := self._hand:
            where = prompt(f"Click where the {hand.shape} lies on a puzzle.")
            return where + hand_html(hand) + group("", [key("Return it to the reserve", "return")])
        movers, seats = (
            [
                chip(seat_name(n), name, do, n, pressed=n == chosen)
                for n, name in enumerate(game.names)
            ]
            for do, chosen in (("mover", game.seat), ("seat", self._seat))
        )
        places = (
            chip(label, label, "place", place, pressed=place == self._place)
            for place, label in PLACES.items()
        )
        groups = {"To move": movers, "Give to": seats, "A card below goes to": places}
        return concat(prompt(HOW), map(group, groups, groups.values()))

    def _draw_board(self) -> None:
        marks = Marks(selected={Target("seat", "", self._seat)})
        if hand := self._hand:
            landing = hand.landing(self._pointed)
            ghosts = [Move("place").plus(landing)] if landing else []
            held = {Target("supply", hand.shape, self._seat)}
            marks = replace(marks, ghosts=ghosts, selectable=hand.targets(), selected=held)
        self.board.show(self._now, marks)
