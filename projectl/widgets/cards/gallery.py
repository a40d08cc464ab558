"""Every card's face, sorted and coloured by its measures, beside effect against cost."""

from collections.abc import Callable, Mapping
from functools import partial

import ipywidgets as widgets
import polars as pl

from projectl.analysis.reports.report import Report, Source, open_source, report
from projectl.analysis.reports.tables import runs_of
from projectl.analysis.topics.catalogue import Thresholds
from projectl.model.errors import ProjectLError
from projectl.plots.card_measures import (
    CARD_MEASURES,
    COSTS,
    plot_card_measure,
    plot_effect_against_cost,
)
from projectl.text.markup import tag
from projectl.widgets.cards.markup import MEANINGS, MEASURES, Scale, tile_html
from projectl.widgets.cards.sheet import CardSheet
from projectl.widgets.chart import Chart, Point
from projectl.widgets.kit.inputs import Anchor, ClickArea
from projectl.widgets.kit.layout import Stack, columns, field, on_change, panel, toolbar
from projectl.widgets.kit.styles import STATIC, use_styles

CHART = {"height": 300}  # so that both fit in a small window
_LABELS = {name: measure.label for name, measure in MEASURES.items()}
# Each menu's label, width and options. The first option is the default.
MENUS = {
    "sort": ("Sort by", 200, {**_LABELS, "card": "Place in the deck"}),
    "order": ("Order", 120, {"down": "highest first", "up": "lowest first"}),
    "colour": ("Colour by", 175, {"same": "the same", **_LABELS}),
    "deck": (
        "Show",
        125,
        {
            "all": "all cards",
            "white": "white cards",
            "black": "black cards",
            "flagged": "flagged cards",
        },
    ),
    "cost": ("Cost", 150, COSTS),
}


class CardGallery(Stack):
    """`CardGallery(run)` or `CardGallery(study, sort="take_rate", colour="effect")`.

    A card that is clicked opens underneath, or goes to `on_card`. `on_change` gets the menus'
    choices as parameters of a link, with None for a default.
    """

    def __init__(
        self,
        run: "Source | None" = None,
        *,
        on_card: Callable[[str], object] | None = None,
        on_change: Callable[[dict[str, str | None]], object] | None = None,
        **choices: str,
    ) -> None:
        use_styles(STATIC / "cards.css")
        self._on_card, self._on_change = on_card or self._open_here, on_change
        self._showing = False
        self.sheet: CardSheet | None = None
        self.menus = {name: self._menu(name) for name in MENUS}
        self.faces = ClickArea(on_click=lambda data: self._on_card(data["card"]))
        self.against_cost, self.ranked = (
            Chart(on_click=self._point_clicked, only_keyed=True) for _ in range(2)
        )
        *menus, cost = self.menus.values()
        charts = panel(toolbar(cost), self.against_cost, self.ranked).add_class("pl-beside")
        self._both = columns(panel(toolbar(*menus), self.faces), charts).add_class("pl-gallery")
        super().__init__(self._both)
        if run is not None:
            self._source = open_source(run)
            self.show(report(self._source), Thresholds(), choices)

    def show(
        self,
        measured: Report,
        thresholds: Thresholds,
        link: Mapping[str, str],
        comments: Mapping[str, int] | None = None,
    ) -> None:
        """`comments` counts them by card."""
        chosen = _choices(link)
        self._report, self._comments = measured, comments or {}
        self._cards = _placed(measured, thresholds)
        self._showing = True
        for name, choice in chosen.items():
            self.menus[name].value = choice
        self._showing = False
        self._draw()

    def _menu(self, name: str) -> widgets.Widget:
        label, width, options = MENUS[name]
        pairs = [(text, key) for key, text in options.items()]
        menu = widgets.Dropdown(options=pairs, layout={"width": f"{width}px"})
        return on_change(field(label, menu), partial(self._chosen, name))

    def _chosen(self, name: str, choice: str) -> None:
        if not self._showing:
            self._draw()
            if self._on_change:
                self._on_change({name: None if choice == _default(name) else choice})

    def _draw(self) -> None:
        sort, order, colour, deck, cost = (menu.value for menu in self.menus.values())
        if colour == "same":
            colour = sort if sort in MEASURES else "effect"
        cards = _arranged(self._cards, sort, order, deck)
        scale = Scale(cards[colour], colour)
        tiles = [
            tile_html(row, sort, scale, self._comments.get(row["card"], 0))
            for row in cards.iter_rows(named=True)
        ]
        legend = scale.legend() if cards[colour].count() else "These games do not measure that."
        self.faces.html = (
            tag("div.pl-key", legend, tag("span", MEANINGS.get(colour)))
            + tag("div.pl-tiles", tiles)
            if tiles
            else tag("div.pl-table-empty", "There are no such cards.")
        )
        plotted, bots = cards if tiles else self._cards, self._report.about.played_by
        self.against_cost.show(plot_effect_against_cost(plotted, cost, bots).update_layout(CHART))
        ranked_by = next(name for name in (sort, colour, "effect") if name in CARD_MEASURES)
        ranked = plot_card_measure(plotted, ranked_by, bots).update_layout(CHART)
        self.ranked.show(ranked.update_xaxes(dtick=None))  # too narrow here to name every card

    def _point_clicked(self, point: Point) -> None:
        if point["customdata"]:
            self._on_card(point["customdata"][0])

    def _open_here(self, card: str) -> None:
        if self.sheet is None:
            self.sheet, self._anchor = CardSheet(), Anchor()
            self.children = (self._both, Stack(self._anchor, self.sheet))
        self.sheet.show(runs_of(self._source)[""], self._report, card, Thresholds())
        self._anchor.scroll_to()


def gallery_order(measured: Report, thresholds: Thresholds, link: Mapping[str, str]) -> list[str]:
    """The cards that the gallery shows for a link."""
    chosen = _choices(link)
    cards = _arranged(
        _placed(measured, thresholds), chosen["sort"], chosen["order"], chosen["deck"]
    )
    return cards["card"].to_list()


def _placed(measured: Report, thresholds: Thresholds) -> pl.DataFrame:
    places = measured.tables["cards"].select("card").with_row_index("place")
    return measured.cards(thresholds).join(places, on="card")


def _arranged(cards: pl.DataFrame, sort: str, order: str, deck: str) -> pl.DataFrame:
    wanted = {"all": pl.lit(True), "flagged": pl.col("flagged")}
    key = pl.col(sort) if sort in MEASURES else -pl.col("place").cast(pl.Int64)
    cards = cards.filter(wanted.get(deck, pl.col("deck") == deck))
    return cards.sort(key, "place", descending=[order == "down", False], nulls_last=True)


def _choices(link: Mapping[str, str]) -> dict[str, str]:
    chosen = {name: link.get(name) or _default(name) for name in MENUS}
    for name, choice in chosen.items():
        if choice not in (options := MENUS[name][2]):
            raise ProjectLError(
                f"{name} should be one of {', '.join(options)}, not {choice[:40]!r}."
            )
    return chosen


def _default(menu: str) -> str:
    return next(iter(MENUS[menu][2]))
