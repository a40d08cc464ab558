"""The run explorer: filters, and the charts and tables that follow them."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import ipywidgets as widgets

from projectl.analysis.explore.export import export
from projectl.analysis.explore.filters import Filters
from projectl.analysis.explore.index import GameIndex
from projectl.analysis.explore.listing import check_sort
from projectl.analysis.explore.matching import check_cards, selection
from projectl.analysis.explore.summary import summary
from projectl.analysis.reports.report import Source, open_source
from projectl.analysis.reports.tables import about, runs_of
from projectl.analysis.selection import Selection
from projectl.model.errors import ProjectLError
from projectl.runs.store.schema import TABLES
from projectl.widgets.explore.advice_view import AdviceView
from projectl.widgets.explore.charts import ALL_CHARTS, FIRST_CHARTS, LinkedCharts
from projectl.widgets.explore.controls import FilterControls
from projectl.widgets.explore.markup import chips_html, heading_html, tabs_html
from projectl.widgets.explore.sql_box import SqlBox, Uses
from projectl.widgets.explore.tables import CardTable, GameList, WinTable
from projectl.widgets.game_pane import GamePane
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, panel, toolbar, visible
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import Notice
from projectl.workspace.folder import Workspace

VIEWS = {
    "games": "Games",
    "cards": "Cards",
    "openings": "Openings",
    "advice": "Advice",
    "bots": "Players",
    "sql": "SQL",
}
SETTINGS = ("view", "sort", "list", "more", "sql")
OPENINGS_NOTE = (
    "An opening is the actions of a player's first turn, in any order. Players choose it after "
    "seeing the cards, so its wins are partly the deal's. Click one to keep its games. "
    "Advice compares them fairly."
)


class Explorer(Stack):
    """`Explorer(run)`, or `Explorer(run, Filters(card="W12"))`; for a study, its main run.

    A game that is clicked opens underneath, or goes to `on_game(game, step)`. `on_change` gets
    the `link` whenever the viewer changes it. `sql_uses` adds buttons under a query's answer.
    """

    def __init__(
        self,
        run: "Source | None" = None,
        filters: Filters | None = None,
        *,
        on_game: Callable[[int, int], object] | None = None,
        on_change: Callable[[dict[str, str]], object] | None = None,
        sql_uses: Uses | None = None,
        workspace: Workspace | None = None,
    ) -> None:
        use_styles(STATIC / "explore.css")
        self._on_game, self._on_change = on_game or self._open_here, on_change
        self._sql_uses, self._workspace = sql_uses or {}, workspace
        self._index: GameIndex | None = None
        self._filters, self._settings = Filters(), dict[str, str]()
        self._views: dict[str, Any] = {}

        self._heading = widgets.HTML().add_class("pl-grow")
        self._exported = widgets.Dropdown(options=TABLES, description="Export")
        self._exported.layout.width = "150px"
        self._downloads = [
            Download(label, partial(self._export, label.lower())) for label in ("CSV", "Parquet")
        ]
        self._top = toolbar(self._heading, self._exported, *self._downloads)
        self._notice, self._task = Notice(), JobView()
        self.controls = FilterControls(self._typed, self._toggle_more)
        self.chips = ClickArea(on_click=self._remove)
        self.charts = LinkedCharts(self._filter)
        self._tabs, self._view_place = ClickArea(on_click=self._choose), Stack()
        self._body = Stack(
            self._top,
            self._notice,
            panel(self.controls, self.chips, self.charts),
            panel(self._tabs, self._view_place),
        )
        super().__init__(self._task, visible(self._body, False), classes="pl-explorer")
        if run is not None:
            self.show(run, (filters or Filters()).to_link())

    @property
    def filters(self) -> Filters:
        """The active filters. Assign to change them."""
        return self._filters

    @filters.setter
    def filters(self, filters: Filters) -> None:
        check_cards(self._ready_index, filters)
        self._filters = filters
        self._draw()

    @property
    def selection(self) -> Selection:
        """The games that pass, for any measure to take in place of the run."""
        return selection(self._ready_index, self._filters)

    @property
    def link(self) -> dict[str, str]:
        """The filters and the view, as `show` takes them."""
        return self._filters.to_link() | {k: text for k, text in self._settings.items() if text}

    def show(self, source: Source, link: Mapping[str, str] | None = None) -> None:
        run, link = runs_of(open_source(source))[""], link or {}
        index = self._index
        if not (
            index
            and run.path
            and (index.run.path, index.run.signature) == (run.path, run.signature)
        ):
            index = GameIndex(run)
        filters = Filters.from_link(link)
        check_cards(index, filters)
        check_sort(link.get("sort", ""))
        self._index, self._filters, self._about = index, filters, about(run, {"": run})
        self._settings = {name: link.get(name, "") for name in SETTINGS}
        self._notice.show(" ".join([*self._about.caveats, *run.notes[:5]]), "warning")
        visible(self._body, len(index.missing) <= 1)
        if len(index.missing) > 1:
            self._task.start("Indexing this run, which is done once", index.build, self._indexed)
        else:
            self._task.stop()
            self._task.finish()
            self._draw()

    def stop(self) -> None:
        """End whatever is still running."""
        self._task.stop()
        for name in self._views.keys() & {"sql", "advice"}:
            self._views[name].task.stop()

    @property
    def _ready_index(self) -> GameIndex:
        if not self._index:
            raise ProjectLError("This explorer has no run yet. Give it one with show(run).")
        self._task.wait()
        return self._index

    def _indexed(self, whole: bool) -> None:
        if whole:
            self._draw()
            visible(self._body, True)
        elif self._index and self._index.missing:
            self._task.finish("Indexing was stopped. Open the run again to carry on.")

    def _draw(self) -> None:
        index, filters = self._index, self._filters
        assert index
        more = self._settings["more"] == "1"
        names = ALL_CHARTS if more else FIRST_CHARTS
        found = summary(index, filters, names)
        self._heading.value = heading_html(self._about, found, filters)
        self.chips.html = chips_html(index, filters)
        self.charts.show(found, filters)
        self.controls.show(index, filters, more)
        self._draw_view()

    def _draw_view(self) -> None:
        index = self._index
        assert index
        has_moves = index.run.source != "scores"
        offered = dict.fromkeys(("cards", "openings", "advice"), has_moves)
        offered["bots"] = len(set(index.run.bots)) > 1
        views = {name: label for name, label in VIEWS.items() if offered.get(name, True)}
        name = self._settings["view"] if self._settings["view"] in views else "games"
        self.view = self._made(name)
        page = self._settings["list"][:9]
        wanted: dict[str, object] = {"page": int(page) - 1 if page.isdecimal() else 0}
        if name == "games":
            wanted["sort"] = self._settings["sort"]
        elif name == "sql":
            wanted["sql"] = self._settings["sql"]
        self.view.refresh(index, self._filters, **wanted)
        self._tabs.html = tabs_html(views, name, self._filters, has_moves)
        self._view_place.children = (self.view,)

    def _made(self, name: str) -> Any:
        makers: dict[str, Callable[[], widgets.Widget]] = {
            "games": lambda: GameList(self._on_game, lambda sort: self._set(sort=sort), self._turn),
            "cards": lambda: CardTable(self._toggle_card, self._turn),
            "openings": lambda: WinTable(
                "opening", "Opening", OPENINGS_NOTE, partial(self._toggle, "opening"), self._turn
            ),
            "advice": lambda: AdviceView(self._workspace),
            "bots": lambda: WinTable(
                "bot",
                "Played by",
                "Click one to keep its games.",
                partial(self._toggle, "bot"),
                self._turn,
            ),
            "sql": lambda: SqlBox(
                self._on_game, lambda sql: self._set(sql=sql), self._turn, self._sql_uses
            ),
        }
        if name not in self._views:
            self._views[name] = makers[name]()
        return self._views[name]

    def _filter(self, **changes: Any) -> None:
        filters = self._filters.replace(**changes)
        self._settings["list"] = ""
        self.filters = filters if filters.card else filters.replace(fate=None)
        self._report()

    def _set(self, **settings: str) -> None:
        check_sort(settings.get("sort", ""))
        self._settings |= {"list": "", **settings}
        self._draw_view()
        self._report()

    def _turn(self, page: int) -> None:
        self._settings["list"] = str(page + 1) if page else ""
        self._report()

    def _report(self) -> None:
        if self._on_change:
            self._on_change(self.link)

    def _typed(self, name: str, text: str) -> None:
        try:
            self._filter(**{name: text})
        except ProjectLError:
            self._draw()  # puts back what the box held
            raise

    def _toggle(self, name: str, value: str) -> None:
        self._filter(**{name: None if getattr(self._filters, name) == value else value})

    def _toggle_card(self, card: str) -> None:
        """The table is about taking cards, so any other fate gives way, with its cards."""
        cards = self._filters.card if self._filters.fate == "taken" else ()
        toggled = [other for other in cards if other != card] if card in cards else [*cards, card]
        self._filter(card=toggled, fate=None)

    def _toggle_more(self) -> None:
        self._settings["more"] = "" if self._settings["more"] else "1"
        self._filter()

    def _remove(self, data: dict[str, str]) -> None:
        names = self._filters.active if data["remove"] == "all" else [data["remove"]]
        self._filter(**dict.fromkeys(names))

    def _choose(self, data: dict[str, str]) -> None:
        if "view" in data:
            self._set(view="" if data["view"] == "games" else data["view"])
        else:
            self._settings["sort"] = ""
            self._toggle("notable", data["notable"])

    def _export(self, ending: str) -> tuple[str, bytes]:
        table = self._exported.value
        return export(self.selection, table, f"{self._about.name or 'run'}-{table}.{ending}")

    @cached_property
    def pane(self) -> GamePane:
        pane = GamePane()
        self.children = (self._task, self._body, pane)
        return pane

    def _open_here(self, game: int, step: int) -> None:
        self.pane.show(self._ready_index.run, game, step)
