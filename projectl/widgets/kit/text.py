"""Widgets that show text. `ipywidgets.HTML` runs what it is given, so all of these escape."""

from functools import cache
from typing import TYPE_CHECKING

import ipywidgets as widgets

from projectl.text.markup import Markup, concat, tag
from projectl.widgets.kit.feedback import Tone
from projectl.widgets.kit.styles import use_styles

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Text(widgets.HTML):
    """Plain text, with classes from the stylesheet. Assign to `text` to change it."""

    def __init__(self, text: str = "", *classes: str) -> None:
        use_styles()
        super().__init__(concat(text), _dom_classes=("pl-text", *classes))
        self._text = text

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        self._text = text
        self.value = concat(text)


def heading(text: str) -> Text:
    return Text(text, "pl-heading")


def muted(text: str = "") -> Text:
    return Text(text, "pl-muted")


class Notice(widgets.HTML):
    """A coloured message that stays until it is cleared, and takes no room while empty."""

    def __init__(self, message: str = "", tone: Tone = "info") -> None:
        use_styles()
        super().__init__(_dom_classes=("pl-text",))
        self.show(message, tone)

    def show(self, message: str, tone: Tone = "info") -> None:
        self.message = message
        self.value = tag("div.pl-notice", message, class_=f"pl-{tone}", role="status")
        self.layout.display = None if message else "none"

    def error(self, message: str) -> None:
        self.show(message, "error")

    def clear(self) -> None:
        self.show("")


def empty_state(title: str, advice: str = "", *actions: widgets.Widget) -> widgets.VBox:
    """Fills the place of missing content, and says what to do about it."""
    parts = [heading(title), muted(advice), *actions]
    return widgets.VBox(parts, _dom_classes=("pl", "pl-empty"))


def link(label: object, /, **data: object) -> Markup:
    """For a `ClickArea`, which reports the `data`."""
    return tag("a.pl-link", label, role="link", tabindex=0, **_as_data(data))


def toggle(label: object, pressed: bool, classes: str = "", /, **data: object) -> Markup:
    """The same for a button that is on or off."""
    return tag("button", label, class_=classes, **_as_data(data), aria_pressed=str(pressed).lower())


def _as_data(data: dict[str, object]) -> dict[str, object]:
    return {f"data_{name}": value for name, value in data.items()}


def markdown_html(source: str) -> Markup:
    """Users' Markdown as HTML. Tags stay text, and images are not fetched."""
    # Following a link in the same tab would end the viewer's kernel.
    return Markup(_markdown().render(source).replace("<a href=", '<a target="_blank" href='))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"breaks": True, "maxNesting": 20}).disable("image")
