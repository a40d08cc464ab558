"""Every rule switch with its meaning and range, generated from the model."""

from collections.abc import Callable
from functools import partial

import ipywidgets as widgets

from projectl.model.knobs import switch_choices
from projectl.model.rules import PRESETS, VARIANTS, Rules, switch_text
from projectl.text.markup import concat, tag
from projectl.widgets.kit.layout import Stack, on_change, text_box
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import heading
from projectl.widgets.kit.typing import TextBox
from projectl.widgets.sentence_box import SentenceBox

# Beside a count, a bare "none" would read as zero.
NONE_MEANS = {
    "black_cards": "as printed",
    "endgame_black_limit": "no limit",
    "by_players": "seat_bonus@2=0,0.5",
}
_APART = ("house_rules", "expansions", "by_players")


def _groups() -> dict[str, list[str]]:
    differing = list(PRESETS["revised"])
    return {
        "Numbers": [
            name for name in Rules.model_fields if name not in (*differing, *VARIANTS, *_APART)
        ],
        "Where the two presets differ": differing,
        "Variants and expansions": [*VARIANTS, "expansions"],
        "By player count": ["by_players"],
    }


class RulesEditor(Stack):
    """`rules` is always valid: a value that is refused goes back, with the reason shown."""

    def __init__(
        self, rules: Rules | None = None, on_change: Callable[[Rules], object] | None = None
    ) -> None:
        use_styles(STATIC / "design.css")
        self._changed = on_change
        self._showing = False
        self.controls = {
            name: self._control(name) for names in _groups().values() for name in names
        }
        self._labels = {name: widgets.HTML() for name in self.controls}
        self.house_rules = SentenceBox(partial(self._set, "house_rules"), house=True)
        self.controls["house_rules"] = self.house_rules.box
        parts: list[widgets.Widget] = [self.house_rules]
        for title, names in _groups().items():
            cells = [cell for name in names for cell in (self._labels[name], self.controls[name])]
            parts += [heading(title), widgets.GridBox(cells, _dom_classes=("pl-switches",))]
        super().__init__(*parts, classes="pl-rules")
        self._baseline = rules or Rules()
        self.show(self._baseline)

    def show(self, rules: Rules, baseline: Rules | None = None) -> None:
        """Switches that differ from `baseline` are marked. It defaults to `rules`."""
        self.rules, self._baseline = rules, baseline or rules
        self._showing = True
        try:
            self.house_rules.show("house_rules", rules.house_rules)
            for name in self._labels:
                control, value = self.controls[name], getattr(rules, name)
                if value in (None, "") and isinstance(control, TextBox):
                    control.value = ""
                else:
                    control.value = value if isinstance(value, bool) else switch_text(value)
                self._labels[name].value = self._label(name)
        finally:
            self._showing = False

    def _control(self, name: str) -> widgets.Widget:
        if Rules.model_fields[name].annotation is bool:
            control = widgets.Checkbox(indent=False)
        elif choices := switch_choices(name):
            labels = {"none": NONE_MEANS.get(name, "none")}
            control = widgets.Dropdown(options=[(labels.get(each, each), each) for each in choices])
        else:
            control = text_box(placeholder=NONE_MEANS.get(name, ""))
        control.description, control.tooltip = name, Rules.allowed(name)
        return on_change(control.add_class(f"pl-switch-{name}"), partial(self._set, name))

    def _label(self, name: str) -> str:
        was = getattr(self._baseline, name)
        badge = [" ", tag("span.pl-badge.pl-warning", f"was {switch_text(was)}")]
        typed = isinstance(self.controls[name], TextBox)
        about = f"{name}: {Rules.allowed(name)}" if typed else name
        changed = was != getattr(self.rules, name)
        return concat(Rules.model_fields[name].description, changed and badge, tag("small", about))

    def _set(self, name: str, value: object) -> None:
        if self._showing:
            return
        if value == "" and name in NONE_MEANS:
            value = None
        rules = self.rules
        try:
            rules = rules.replace(**{name: value})
        finally:
            self.show(rules, self._baseline)
        if self._changed:
            self._changed(rules)
