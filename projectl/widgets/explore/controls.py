"""The explorer's menus and boxes: one for each filter."""

from collections.abc import Callable, Iterable
from functools import partial

import ipywidgets as widgets

from projectl.analysis.explore.filters import RANGES, Filters
from projectl.analysis.explore.index import GameIndex
from projectl.text.words import ORDINALS, seat_name
from projectl.widgets.kit.layout import Stack, button, field, on_change, text_box, toolbar, visible
from projectl.widgets.kit.text import muted

# Each menu's label and its width in pixels.
GAME_MENUS = {
    "logged": ("Logged with", 170),
    "players": ("Players", 80),
    "winner": ("Winner", 105),
    "cut_short": ("Cut short", 80),
}
PLAYER_MENUS = {
    "seat": ("A player in seat", 105),
    "bot": ("played by", 125),
    "result": ("who", 85),
    "opening": ("opened with", 220),
    "card": ("and the card", 95),
    "fate": ("was", 150),
}
YES_OR_NO = {"1": "yes", "0": "no"}
FATES = {
    "": "taken",
    "finished": "finished",
    "unfinished": "left unfinished",
    "seen": "turned up at all",
    "dealt": "face up at the start",
    "left": "taken by nobody",
}


class FilterControls(Stack):
    """Reports `on_set(name, text)`, with the text as a link has it; empty removes the filter."""

    def __init__(self, on_set: Callable[[str, str], object], on_more: Callable[[], object]) -> None:
        self._on_set, self._showing = on_set, False
        self.controls: dict[str, widgets.Widget] = {}
        menus = [self._menu(name, *look) for name, look in (GAME_MENUS | PLAYER_MENUS).items()]
        menus[len(GAME_MENUS)].add_class("pl-group-start")
        self.more_button = button("More", on_more).add_class("pl-push")
        self._more = visible(toolbar(), False)
        super().__init__(toolbar(*menus, self.more_button), self._more, classes="pl-filters")

    def show(self, index: GameIndex, filters: Filters, more: bool) -> None:
        if more and not self._more.children:
            boxes = [
                self._add(name, label, 125, text_box(placeholder="any"))
                for name, label in RANGES.items()
            ]
            hint = muted("Type 12, 10..14, 10.. or ..14")
            self._more.children = (*boxes, self._menu("tied", "Shared win", 80), hint)
        visible(self._more, more)
        self.more_button.description = "Fewer filters" if more else "More filters"
        link, choices = filters.to_link(), _choices(index)
        self._showing = True
        try:
            for name, control in self.controls.items():
                value = link.get(name, "")
                if name in choices:
                    options = {"": "any", **choices[name]}
                    options.setdefault(value, value)
                    pairs = tuple((label, key) for key, label in options.items())
                    if control.options != pairs:
                        control.options = pairs
                    visible(control, bool(value) or len(choices[name]) > 1)
                control.value = value
        finally:
            self._showing = False
        visible(self.controls["fate"], bool(filters.card))

    def _menu(self, name: str, label: str, width: int) -> widgets.Widget:
        return self._add(name, label, width, widgets.Dropdown())

    def _add(self, name: str, label: str, width: int, control: widgets.Widget) -> widgets.Widget:
        control.layout.width = f"{width}px"
        self.controls[name] = on_change(field(label, control), partial(self._changed, name))
        return control

    def _changed(self, name: str, value: str | None) -> None:
        if not self._showing:
            self._on_set(name, (value or "").strip())


def _choices(index: GameIndex) -> dict[str, dict[str, str]]:
    """For each menu, the label of each value."""

    def same(values: Iterable[object]) -> dict[str, str]:
        return {str(value): str(value) for value in values}

    seats = {str(seat): ORDINALS[seat] for seat in range(index.seats)}
    has_moves = index.run.source != "scores"
    return {
        "logged": {choice: choice.replace("=", " ", 1) for choice in index.logged_choices},
        "players": same(index.run.players),
        "winner": {seat: seat_name(int(seat)) for seat in seats},
        "cut_short": YES_OR_NO if has_moves else {},
        "tied": YES_OR_NO,
        "seat": seats,
        "bot": same(index.labels["bot"]),
        "result": same(("won", "lost")),
        "opening": same(index.labels["opening"]),
        "card": same(index.cards) if has_moves else {},
        "fate": FATES,
    }
