"""Finding a card by its face, as printed cards carry no names."""

from collections.abc import Callable, Sequence
from itertools import groupby

from markupsafe import Markup

from projectl.draw.svg import card_svg
from projectl.model.cards import Card
from projectl.text.markup import tag
from projectl.text.words import count
from projectl.widgets.kit.inputs import ClickArea


class CardPicker(ClickArea):
    """Faces in order of colour, points and size."""

    def __init__(self, on_pick: Callable[[str], object]) -> None:
        super().__init__(on_click=lambda data: on_pick(data["card"]))
        self.add_class("pl-picker-area")

    def show(self, cards: Sequence[Card]) -> None:
        ordered = sorted(cards, key=lambda card: (card.deck != "white", card.points, card.size))
        parts = []
        for (colour, points), alike in groupby(ordered, lambda card: (card.deck, card.points)):
            parts.append(tag("small", f"{colour.capitalize()}, {count(points, 'point')}"))
            parts += [
                tag("button", Markup(card_svg(card, 46)), data_card=card.id) for card in alike
            ]
        self.html = tag("div.pl-faces", parts)
