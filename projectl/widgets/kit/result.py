"""A result that knows what it was computed from."""

import ipywidgets as widgets

from projectl.widgets.kit.layout import Stack, visible
from projectl.widgets.kit.text import Notice

_NOTHING = object()


class ResultPane(Stack):
    """Hidden until there is a result, which is marked whenever the page asks something else.

    Inputs are anything that compares with `==`. Give their content, never just a name.
    """

    def __init__(
        self, *children: widgets.Widget, advice: str = "Run it again to update it."
    ) -> None:
        self.notice, self.body, self._advice = Notice(), Stack(*children), advice
        super().__init__(self.notice, self.body, classes="pl-result")
        self._asked: object = _NOTHING
        self.clear()

    @property
    def stale(self) -> bool:
        known = self.inputs is not _NOTHING and self._asked is not _NOTHING
        return known and self.inputs != self._asked

    def computed_from(self, inputs: object, label: str = "") -> None:
        """Say what the result now shown answers. `label` names that, as "the design v2" does."""
        self.inputs, self._label = inputs, label
        self._draw()

    def now(self, inputs: object) -> None:
        """Say what the page asks at present."""
        self._asked = inputs
        self._draw()

    def clear(self) -> None:
        self.computed_from(_NOTHING)

    def _draw(self) -> None:
        visible(self, self.inputs is not _NOTHING)
        subject = self._label or "other settings"
        message = f"This is the result for {subject}, not for what is now above. {self._advice}"
        self.notice.show(message * self.stale, "warning")
        (self.body.add_class if self.stale else self.body.remove_class)("pl-stale")
