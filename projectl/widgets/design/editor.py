"""A design being edited: its cards, its rules and its files."""

from collections.abc import Callable

import ipywidgets as widgets

from projectl.draw.printing import CELL_MM, print_sheet
from projectl.formats.deck_files import deck_bytes, deck_summary, open_deck_file
from projectl.model.deck import Deck
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.widgets.design.card_editor import CardEditor
from projectl.widgets.kit.feedback import guarded
from projectl.widgets.kit.files import Download, Upload
from projectl.widgets.kit.layout import Stack, field, number_box, toolbar, visible
from projectl.widgets.kit.text import Notice, heading, muted
from projectl.widgets.rules_editor import RulesEditor

UNDO_STEPS = 200
_TABS = ("Cards", "Rules", "Download and print")


class DesignEditor(Stack):
    """`design` is the design as it stands, and `baseline` the one that it is set against."""

    def __init__(
        self,
        design: Design | None = None,
        baseline: Design | None = None,
        on_change: Callable[[], object] = lambda: None,
        on_select: Callable[[str], object] = lambda card: None,
    ) -> None:
        self._changed = on_change
        self._earlier: list[Design] = []
        self.cards = CardEditor(lambda deck: self.edit(self.design.replace(deck=deck)), on_select)
        self._rules: RulesEditor | None = None
        self._since: Download | None = None
        self.upload = Upload("Upload deck", self.take_file, accept=".csv,.tsv,.txt,.xlsx,.json")
        self.notice = Notice()
        self.tabs = widgets.Tab([self.cards, Stack(), Stack()], titles=_TABS)
        self.tabs.observe(guarded(lambda change: self._fill(change.new)), "selected_index")
        super().__init__(
            self.notice, self.upload.add_class("pl-corner"), self.tabs, classes="pl-panel pl-editor"
        )
        self.design = design or Design.preset()
        self.baseline = baseline or self.design
        self._draw()

    @property
    def rules(self) -> RulesEditor:
        """Built on first use, as it is many widgets."""
        if self._rules is None:
            self._rules = RulesEditor(on_change=lambda r: self.edit(self.design.replace(rules=r)))
            self._rules.show(self.design.rules, self.baseline.rules)
        return self._rules

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def load(self, design: Design, baseline: Design | None = None) -> None:
        """Work on another design. `undo` leads back to the present one."""
        if design != self.design:
            self._earlier = [*self._earlier[-UNDO_STEPS:], self.design]
        self.design, self.baseline = design, baseline or self.baseline
        self.notice.clear()
        self._draw()
        self._changed()

    def start_on(self, design: Design, baseline: Design | None = None) -> None:
        """Start afresh on another design, with nothing to undo."""
        self.design, self._earlier = design, []
        self.load(design, baseline)

    def edit(self, design: Design) -> None:
        """Take the rules and deck of `design`, as an unnamed child of the present design."""
        self.load(self.design.changed({}).replace(rules=design.rules, deck=design.deck))

    def undo(self) -> None:
        if self._earlier:
            self.design = self._earlier.pop()
            self.load(self.design)

    def take_file(self, name: str, content: bytes) -> None:
        """A deck file replaces the deck, and a design file the rules too."""
        try:
            if name.lower().endswith(".json"):
                design, caveats = Design.from_bytes(content, name), []
            else:
                opened = open_deck_file(content, name)
                design, caveats = self.design.replace(deck=opened.deck), opened.caveats
        except ProjectLError as error:
            self.notice.error(f"{error}\nNothing was changed.")
            return
        self.edit(design)
        if changed := design.cards_changed_from(self.baseline):
            self.cards.select(changed[0].id)
        read = f"Read {deck_summary(design.deck)} from {name}."
        self.notice.show(" ".join([read, *caveats]), "warning" if caveats else "success")

    def _draw(self) -> None:
        self.cards.show(self.design, self.baseline)
        self._draw_printing()
        if self._rules:
            self._rules.show(self.design.rules, self.baseline.rules)

    def _draw_printing(self) -> None:
        """For those who have already printed the baseline's cards."""
        if self._since:
            self._since.label = f"Cards changed since {self.baseline.name or 'the start'}"
            visible(self._since, self.baseline.deck != Deck.base())

    def _fill(self, index: int) -> None:
        tab = self.tabs.children[index]
        if not tab.children:
            tab.children = [self.rules] if _TABS[index] == "Rules" else self._downloads()

    def _downloads(self) -> list[widgets.Widget]:
        cell = field(
            "Side of your 1 piece, in mm", number_box(CELL_MM, 5, 30, whole=False, step=0.1)
        )
        self._since = Download("", lambda: self.sheet(cell.value, since=self.baseline))
        self._draw_printing()
        return [
            heading("The deck as a spreadsheet"),
            muted("A row for each card or Finesse tile. Edit it anywhere, and upload it again."),
            toolbar(
                Download("Deck as .xlsx", lambda: self.deck_file(".xlsx")),
                Download("Deck as .csv", lambda: self.deck_file(".csv")),
            ),
            heading("The whole design"),
            muted("Rules and deck in one file, for another workspace or the command line."),
            toolbar(
                Download("Design as .json", lambda: (f"{self._stem}.json", self.design.to_text()))
            ),
            heading("Print and play"),
            muted("A page of cards at true size. Open it and print at 100%."),
            toolbar(
                cell,
                Download("Cards unlike the printed ones", lambda: self.sheet(cell.value)),
                self._since,
                Download("All cards", lambda: self.sheet(cell.value, everything=True)),
            ),
        ]

    @property
    def _stem(self) -> str:
        return self.design.name or "draft"

    def deck_file(self, ending: str) -> tuple[str, bytes]:
        name = self._stem + ending
        return name, deck_bytes(self.design.deck, name)

    def sheet(
        self, cell_mm: float = CELL_MM, everything: bool = False, since: Design | None = None
    ) -> tuple[str, str]:
        """The cards that differ from those of `since`, by default the printed ones."""
        design, baseline = self.design, since or Design.preset(self.design.rules.as_settings()[0])
        cards = design.deck if everything else design.cards_changed_from(baseline)
        page = print_sheet(cards, design.name, design.changes_from(baseline), cell_mm)
        return f"{self._stem}-cards.html", page
