"""Widgets that show text. `ipywidgets.HTML` runs what it is given, so all of these escape."""

from functools import cache
from html import escape
from typing import TYPE_CHECKING

import ipywidgets as widgets

from projectl.widgets.kit.feedback import Tone
from projectl.widgets.kit.styles import use_styles

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Text(widgets.HTML):
    """Plain text, with classes from the stylesheet. Assign to `text` to change it."""

    def __init__(self, text: str = "", *classes: str) -> None:
        use_styles()
        super().__init__(escape(text), _dom_classes=("pl-text", *classes))
        self._text = text

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        self._text = text
        self.value = escape(text)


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
        self.value = f'<div class="pl-notice pl-{tone}" role="status">{escape(message)}</div>'
        self.layout.display = None if message else "none"

    def error(self, message: str) -> None:
        self.show(message, "error")

    def clear(self) -> None:
        self.show("")


def empty_state(title: str, advice: str = "", *actions: widgets.Widget) -> widgets.VBox:
    """Fills the place of missing content, and says what to do about it."""
    parts = [heading(title), muted(advice), *actions]
    return widgets.VBox(parts, _dom_classes=("pl", "pl-empty"))


def markdown_html(source: str) -> str:
    """Users' Markdown as HTML. Tags stay text, and images are not fetched."""
    # Following a link in the same tab would end the viewer's kernel.
    return _markdown().render(source).replace("<a href=", '<a target="_blank" href=')


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"breaks": True, "maxNesting": 20}).disable("image")
