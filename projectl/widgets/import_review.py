"""How an import understood its files, with the controls to correct that."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from projectl.formats.play_logs.reading import Column, row_numbers_in
from projectl.formats.play_logs.roles import OF_A_PLAYER, ROLES
from projectl.formats.spreadsheets.tables import itemised
from projectl.model.rules import MAX_PLAYERS
from projectl.text.markup import tag
from projectl.text.words import count
from projectl.widgets.kit.layout import (
    Stack,
    button,
    columns,
    dispose,
    field,
    on_change,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.text import Notice, heading, muted

if TYPE_CHECKING:
    from projectl.runs import ImportPreview

LINES_SHOWN = 12
COLUMNS_SHOWN = 80
ORDERS = {"in turn order": "listed", "in no known order": "unknown"}


class ImportReview(Stack):
    """Calls `on_correct` whenever `corrections`, the options of `preview_import`, have changed."""

    def __init__(
        self,
        on_correct: Callable[[], object],
        on_accept: Callable[[], object],
        on_cancel: Callable[[], object],
    ) -> None:
        self.corrections: dict[str, Any] = {}
        self.roles: dict[str, widgets.Dropdown] = {}
        self.options: dict[str, widgets.Widget] = {}
        self._on_correct, self._typed = on_correct, dict[str, str]()
        self._title, self._games = heading(""), widgets.HTML().add_class("pl-text")
        self._controls = Stack()
        self.notes, self.problems = Notice(), Notice()
        self.accept = button("Import", on_accept, kind="primary")
        self.cancel = button("Cancel", on_cancel)
        super().__init__(
            self._title,
            self.problems,
            self._controls,
            self._games,
            self.notes,
            toolbar(self.accept, self.cancel, muted("Nothing has been written yet.")),
            classes="pl-panel pl-import-review",
        )
        visible(self, False)

    def show(self, name: str, preview: "ImportPreview") -> None:
        self._title.text = f"How {name} was read"
        self.problems.error(_lines("This cannot be imported as it stands:", preview.problems))
        self.notes.show(_lines("Please check:", [*preview.left_out, *preview.notes]), "warning")
        examples = tag("ol", (tag("li", example) for example in preview.examples))
        self._games.value = tag("div", tag("b", "The first games"), examples) * bool(preview.games)
        self.accept.description = f"Import {count(preview.games, 'game')}"
        self.accept.disabled = bool(preview.problems)
        old, self.roles = self._controls.children, {}
        self._controls.children = self._log_controls(preview) if preview.columns else ()
        dispose(*old)
        visible(self, True)

    def _log_controls(self, preview: "ImportPreview") -> list[widgets.Widget]:
        wide = any(column.role[-1].isdigit() for column in preview.columns)
        numbered = [f"{role} {n}" for n in range(1, MAX_PLAYERS + 1) for role in OF_A_PLAYER]
        roles = [*ROLES, *(numbered if wide else (n for n in numbered if n.startswith("score")))]
        cells = [self._role_menu(column, roles) for column in preview.columns[:COLUMNS_SHOWN]]
        tab = widgets.Dropdown(options=["", *preview.tabs], value=self.corrections.get("tab", ""))
        self.options = {
            "tab": field("Tab", visible(tab, len(preview.tabs) > 1)),
            "order": field(
                "Players are listed", widgets.Dropdown(options=ORDERS, value=preview.order)
            ),
            "skip": field("Also leave out rows", self._rows_box("skip")),
            "keep": field("Keep rows that were left out", self._rows_box("keep")),
        }
        for name, control in self.options.items():
            on_change(control, lambda value, name=name: self._correct(name, value))  # type: ignore[misc]
        return [columns(*cells, least=150), toolbar(*self.options.values())]

    def _role_menu(self, column: Column, roles: list[str]) -> widgets.Widget:
        def choose(role: str) -> None:
            self._correct("columns", {**self.corrections.get("columns", {}), column.letter: role})

        menu = widgets.Dropdown(
            options=list(dict.fromkeys([*roles, column.role])), value=column.role
        )
        menu.tooltip = ROLES[column.role.rstrip(" 0123456789")]
        self.roles[column.letter] = field(f"{column.letter}: {column.heading[:40]}", menu)
        return Stack(on_change(menu, choose), muted(column.example or "(empty)"))

    def _rows_box(self, name: str) -> widgets.Widget:
        return text_box(
            self._typed.get(name, "") if name in self.corrections else "",
            placeholder="such as 4, 7-9",
        )

    def _correct(self, name: str, value: Any) -> None:
        if name in ("skip", "keep"):
            self._typed[name], value = value, row_numbers_in(value)
        if name == "tab":
            self.corrections.clear()  # they were about another table
        self.corrections[name] = value
        self._on_correct()


def _lines(title: str, lines: list[str]) -> str:
    return itemised(title, lines, LINES_SHOWN) if lines else ""
