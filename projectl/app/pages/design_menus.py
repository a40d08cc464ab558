"""The Design page's two menus: the design to work on, and the one that it is set against."""

from collections.abc import Callable, Iterable

import ipywidgets as widgets

from projectl.model.designs import Design
from projectl.model.expansions import own_expansions
from projectl.widgets.kit.layout import offer, on_change
from projectl.workspace.drafts import Draft

# No saved name can hold a colon, so these are never mistaken for one.
DRAFT = "draft: "
WITHOUT = "without: "


class DesignMenus:
    """`on_design` gets a name or a draft, and `on_baseline` a name."""

    def __init__(
        self, on_design: Callable[[str | Draft], object], on_baseline: Callable[[str], object]
    ) -> None:
        self._drafts: dict[str, Draft] = {}
        self._showing = False

        def chosen(label: str, report: Callable[..., object]) -> None:
            if not self._showing and (label in self._drafts or not label.startswith(DRAFT)):
                report(self._drafts.get(label, label))

        self.design, self.against = (
            widgets.Dropdown(description=one) for one in ("Design", "against")
        )
        on_change(self.design, lambda label: chosen(label, on_design))
        on_change(self.against, lambda label: chosen(label, on_baseline))

    def show(
        self, design: Design, baseline: Design, names: list[str], drafts: Iterable[Draft], key: str
    ) -> None:
        """`key` is that of the draft on show, if the design is one."""
        self._drafts = {}
        for draft in drafts:
            label = DRAFT + draft.label
            self._drafts[f"{label} ({draft.key[:4]})" if label in self._drafts else label] = draft
        mine = (label for label, draft in self._drafts.items() if draft.key == key)
        sets = [WITHOUT + name for name in _sets_in_play(design)]
        menus = [
            (self.design, [*self._drafts, *names], design.name or next(mine, DRAFT + "not saved")),
            (self.against, [*sets, *names], baseline.name or DRAFT + "an earlier one"),
        ]
        self._showing = True
        try:
            for menu, options, chosen in menus:
                offer(menu, list(dict.fromkeys([*options, chosen])))
                menu.value = chosen
        finally:
            self._showing = False


def without(design: Design, label: str) -> Design | None:
    """For `without: tides`, the design with that set's cards taken out, if it has such a set."""
    name = label.removeprefix(WITHOUT)
    if name == label or name not in _sets_in_play(design):
        return None
    if design.rules.expansions != "all":
        design = design.changed({f"expansions.{name}": "off"})
    cards = (card.id for card in design.deck if card.expansion == name)
    return Design(design.rules, design.deck.remove(*cards), label, design.parent)


def _sets_in_play(design: Design) -> list[str]:
    chosen = design.rules.expansions
    return [name for name in own_expansions(design.deck) if chosen == "all" or name in chosen]
