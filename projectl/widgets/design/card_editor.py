"""Editing a deck one card at a time."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import ipywidgets as widgets

from projectl.analysis.cards.facts import facts_about
from projectl.analysis.cards.new_shapes import DIFFICULTIES, suggest_shapes
from projectl.draw.svg import card_svg
from projectl.model.cards import COLOURS, MAX_COPIES, MAX_POINTS, REWARDS, Card
from projectl.model.deck import EXAMPLE_SET, Deck
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.expansions import own_expansions, with_example
from projectl.model.shapes import CELLS, drawing_of
from projectl.widgets.design import card_markup
from projectl.widgets.design.painter import Painter
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import (
    Stack,
    button,
    field,
    number_box,
    on_change,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.sentence_box import SentenceBox

SET_HELP = "base, ghost, ambassador, phoenix, or any name for an expansion of your own"
EXAMPLE_HELP = "Tides: ten unofficial cards that show what abilities can do"


class CardEditor(Stack):
    """Reports each edit as a new deck. Its owner answers with `show`."""

    def __init__(
        self, on_edit: Callable[[Deck], object], on_select: Callable[[str], object]
    ) -> None:
        use_styles(STATIC / "design.css")
        self._report, self._selected = on_edit, on_select
        self.card_id, self._page, self._showing, self._suggestions = "", 0, False, 0
        self.painter = Painter(self._paint)
        self._face, self._facts = widgets.HTML().add_class("pl-face"), widgets.HTML()
        self.fields = {
            "points": field("Points", number_box(0, -MAX_POINTS, MAX_POINTS)),
            "reward": field("Reward", widgets.Dropdown(options=REWARDS)),
            "deck": field("Colour", widgets.Dropdown(options=COLOURS)),
            "id": field("Id", text_box()),
            "copies": field("Copies", number_box(1, 1, MAX_COPIES)),
            "expansion": field("Set", text_box(placeholder="base", tooltip=SET_HELP)),
            "every_game": widgets.Checkbox(description="In every game", indent=False),
        }
        for name, control in self.fields.items():
            on_change(control, partial(self._set, name))
        self.ability = SentenceBox(lambda text: self.edit(ability=text))
        self._revert = button("Revert", self.revert, tooltip="Put this card back as it was")
        actions = toolbar(
            button("New", self.add_card),
            button("Copy", self.copy_card),
            self._revert,
            button("Remove", self.remove_card, kind="danger"),
        )
        self.on_price: Callable[[], object] = lambda: None
        self.price_button = button(
            "What is it worth?",
            lambda: self.on_price(),
            tooltip="Play this card to find the points at which it would be fair",
        ).add_class("pl-push")
        self.size = number_box(6, 1, CELLS, description="Cells")
        self.difficulty = widgets.Dropdown(
            options=DIFFICULTIES, value="medium", tooltip="Difficulty"
        )
        self.suggested = visible(ClickArea(on_click=self._take_suggestion), False)
        self.gallery = ClickArea(on_click=self._gallery_clicked)
        self._example = button("Add the example set", self.add_example, tooltip=EXAMPLE_HELP)
        form = Stack(
            widgets.GridBox([*self.fields.values()], _dom_classes=("pl-card-fields",)), actions
        )
        suggesting = (button("Suggest shapes", self.suggest), self.size, self.difficulty)
        super().__init__(
            widgets.HBox([self.painter, self._face, form], _dom_classes=("pl-card-bench",)),
            self.ability,
            self._facts,
            toolbar(*suggesting, visible(self.price_button, False)).add_class("pl-suggest"),
            self.suggested,
            self.gallery,
            toolbar(self._example),
        )

    @property
    def card(self) -> Card:
        return self._design.deck[self.card_id]

    def show(self, design: Design, baseline: Design) -> None:
        """Cards that differ from `baseline` are marked, and can be reverted."""
        self._design, self._baseline = design, baseline
        self._changed = [card.id for card in design.cards_changed_from(baseline)]
        visible(self._example, EXAMPLE_SET not in own_expansions(design.deck))
        known = self.card_id in design.deck
        self.select(self.card_id if known else (self._changed or [design.deck.cards[0].id])[0])

    def select(self, card_id: str) -> None:
        deck = self._design.deck
        card = deck[card_id]
        self.card_id, self._page = card.id, deck.cards.index(card) // card_markup.GALLERY_PAGE
        facts = facts_about(card, deck, ghost=self._design.rules.ghost)
        self._showing = True
        try:
            for name, control in self.fields.items():
                control.value = getattr(card, name)
        finally:
            self._showing = False
        self.ability.show(f"ability:{card.id}", card.ability, card.text)
        visible(self.fields["every_game"], card.deck == "black" or card.every_game)
        self.painter.mask, self.size.value = card.mask, card.size
        self._face.value = card_svg(card, "100%", pieces=facts.tilings.example)
        self._facts.value = card_markup.facts_html(card, facts)
        self._revert.disabled = card.id not in self._changed or card.id not in self._baseline.deck
        self._draw_gallery()
        self._selected(card.id)

    def edit(self, **changes: Any) -> None:
        """Change the chosen card."""
        try:
            deck = self._design.deck.edit(self.card_id, **changes)
        except ProjectLError:
            self.select(self.card_id)
            raise
        self._change(deck, changes.get("id", self.card_id))

    def add_card(self) -> None:
        drawings = suggest_shapes(5, deck=self._design.deck) or ["##"]
        self._add(Card(id="N", deck="white", points=1, reward="3L", shape=drawings[0]))

    def add_example(self) -> None:
        deck = with_example(self._design.deck)
        self._change(deck, deck.cards[-1].id)

    def copy_card(self) -> None:
        self._add(self.card)

    def remove_card(self) -> None:
        deck = self._design.deck
        if len(deck) == 1:
            raise ProjectLError("A deck needs at least one card.")
        left = deck.remove(self.card_id)
        self._change(left, left.cards[min(deck.cards.index(self.card), len(left) - 1)].id)

    def revert(self) -> None:
        self.edit(**dict(self._baseline.deck[self.card_id]))

    def suggest(self) -> None:
        self._suggestions += 1
        cells, difficulty, deck = self.size.value, self.difficulty.value, self._design.deck
        drawings = suggest_shapes(cells, difficulty, deck, count=8, seed=self._suggestions)
        self.suggested.html = card_markup.suggestions_html(self.card, drawings)
        visible(self.suggested, True)

    def _add(self, card: Card) -> None:
        deck = self._design.deck
        # A removed card's id is not used again, or the new card would look like an edit of it.
        used = {one.id for one in (*deck.cards, *deck.tiles, *self._baseline.deck)}
        ids = (f"{card.deck[0].upper()}{number}" for number in count(1))
        new = card.replace(id=next(one for one in ids if one not in used))
        self._change(deck.add(new), new.id)

    def _change(self, deck: Deck, card_id: str) -> None:
        self.card_id = card_id
        self._report(deck)

    def _set(self, name: str, value: object) -> None:
        if not self._showing:
            self.edit(**{name: value or "base" if name == "expansion" else value})

    def _paint(self, mask: int) -> None:
        if not mask:
            raise ProjectLError("A card needs at least one cell.")
        self.edit(shape=drawing_of(mask))

    def _take_suggestion(self, data: dict[str, str]) -> None:
        visible(self.suggested, False)
        self.edit(shape=data["shape"])

    def _gallery_clicked(self, data: dict[str, str]) -> None:
        if "page" in data:
            self._page = max(int(data["page"]), 0)
            self._draw_gallery()
        elif "card" in data:
            visible(self.suggested, False)
            self.select(data["card"])

    def _draw_gallery(self) -> None:
        cards = self._design.deck.cards
        self.gallery.html = card_markup.gallery_html(cards, self.card_id, self._changed, self._page)
