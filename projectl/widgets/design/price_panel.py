"""Finding the points at which the card in the editor would be fair, or every card."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from projectl.analysis.pricing.prices import Prices
from projectl.model.designs import Design
from projectl.text.markup import Markup, concat, tag
from projectl.text.numbers import estimate, number
from projectl.widgets.chart import Chart
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, Order, choose, title_of
from projectl.widgets.design.verdict import headline_html, notices_html
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import button, field, visible
from projectl.workspace.contents import content_key

THIS_CARD, WHOLE_DECK = "this card", "everything"


class PricePanel(Experiment):
    kind = "price"
    about = (
        "Play a card at several numbers of points, to find where it is neither better nor worse "
        "than the rest of its deck. The whole deck takes a few minutes."
    )

    def __init__(self, editor: DesignEditor, runner: Callable[[], JobView]) -> None:
        super().__init__(editor, runner, games=20_000, most_games=50_000, several_counts=False)
        self.prices: Prices | None = None
        self.subject = field("Price", widgets.Dropdown(options=(THIS_CARD, WHOLE_DECK)))
        self.subject.tooltip = "The card in the editor, or every card, the pieces and an action"
        self.depends_on(self.subject)
        self.adopt = visible(button("", self._adopt), False)
        self._verdict, self._worth = widgets.HTML(), widgets.HTML()
        self.chart = Chart(on_click=lambda point: editor.cards.select(point["x"]))
        self.pane.body.children = [self._verdict, self.adopt, self.chart, self._worth]
        self.children = [self.controls(self.subject), self.runner, self.advice, self.pane]

    def price_card(self) -> None:
        self.subject.value = THIS_CARD
        self.begin()

    def begin(self) -> None:
        cards = [self.editor.cards.card_id] * (self.subject.value == THIS_CARD)
        title = f"Price {''.join(cards) or 'the deck'} in {title_of(self.editor.design)}"
        self.launch(title, cards=cards, bot=self.bot.value)

    def restore(self, order: Order) -> None:
        cards = order.get("cards") or []
        cards = [cards] if isinstance(cards, str) else cards
        choose(self.subject, THIS_CARD if len(cards) == 1 else WHOLE_DECK)
        if len(cards) == 1 and cards[0] in self.editor.design.deck:
            self.editor.cards.select(cards[0])
        super().restore(order)

    def question(self, design: Design) -> object:
        """A card's price does not depend on the points that it has now."""
        cards = self.prices.cards["card"].to_list() if self.prices else []
        if len(cards) == 1 and cards[0] in design.deck:
            design = design.changed({f"{cards[0]}.points": 0})
        return content_key(design)

    def draw(self, result: dict[str, Any]) -> None:
        self.prices = prices = Prices.from_dict(result)
        first = prices.provisional
        verdict = headline_html(
            prices.headline, prices.basis, provisional=first, state=prices.state
        )
        self._verdict.value = concat(verdict, notices_html(prices.warnings, first))
        self._worth.value = concat([tag("p", line) for line in prices.together], _worth(prices))
        if several := len(prices.cards) > 1:
            self.chart.show(prices.plot())
        visible(self.chart, several)
        visible(self.adopt, bool(self._fair_points()))
        for card, points in self._fair_points().items():
            self.adopt.description = f"Make {card} pay {number(points)}"

    def _fair_points(self) -> dict[str, int]:
        rows = self.prices.cards["card", "points", "whole"].rows() if self.prices else []
        if len(rows) != 1 or rows[0][2] in (None, rows[0][1]):
            return {}
        return {rows[0][0]: rows[0][2]}

    def _adopt(self) -> None:
        changes = {f"{card}.points": points for card, points in self._fair_points().items()}
        self.editor.edit(self.editor.design.changed(changes))


def _worth(prices: Prices) -> Markup:
    rows: dict[str, list[Markup]] = {}
    for item, _, _, points, low, high in prices.worth.rows():
        rows.setdefault(item, []).append(tag("td", estimate(points, low, high, ".1f")))
    times = prices.worth["when", "round"].unique(maintain_order=True).rows()
    head = [tag("th", f"{when.title()} (round {turn})") for when, turn in times]
    body = [tag("tr", tag("td", item), cells) for item, cells in rows.items()]
    table = tag("table", tag("tr", tag("th", "Worth in points"), head), body)
    return tag("div.pl-table", table) if rows else Markup()
