"""The few elements that displays are made of.

A notebook that somebody else saved loses its `<style>` and `<svg>` elements, and each theme has its
own colours. So there are only bare tables, and pictures that bring their own background.
"""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence

from projectl.draw.scene.faces import card_words
from projectl.draw.svg import card_svg
from projectl.model.cards import Card
from projectl.text.markup import Markup, concat, tag

MOST_LINES = 12
MOST_FACES = 60
_LEFT, _RIGHT = "text-align:left", "text-align:right"


def title(text: str) -> Markup:
    return tag("p", tag("strong", text))


def sentences(*texts: str) -> Markup:
    return concat(tag("p", text) for text in texts if text)


def aside(*texts: str) -> Markup:
    return concat(tag("p", tag("small", text)) for text in texts if text)


def warnings(texts: Iterable[str]) -> Markup:
    return concat(tag("p", tag("em", f"Note: {text}")) for text in texts)


def bullets(lines: Sequence[object], most: int = MOST_LINES) -> Markup:
    more = [f"and {len(lines) - most:,} more"] * (len(lines) > most)
    return concat(bool(lines) and tag("ul", (tag("li", line) for line in [*lines[:most], *more])))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> Markup:
    """The first `words` columns hold words, and the rest figures."""

    def line(cell: str, values: Sequence[object]) -> Markup:
        cells = enumerate(values)
        return tag("tr", (tag(cell, v, style=_LEFT if n < words else _RIGHT) for n, v in cells))

    body = [line("td", row) for row in rows]
    head = any(headings) and tag("thead", line("th", headings))
    return concat(bool(body) and tag("table", head, tag("tbody", body), style="margin-left:0"))


def facts(values: Mapping[str, object]) -> Markup:
    return table((), ((tag("b", name), value) for name, value in values.items() if value), 2)


def picture(svg: str, description: str, width: float | None = None) -> Markup:
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    look = "display:inline-block;margin:3px"
    return tag("img", src=source, alt=description, title=description, width=width, style=look)


def faces(cards: Sequence[Card], width: float = 84) -> Markup:
    shown = [picture(card_svg(card, width), card_words(card), width) for card in cards[:MOST_FACES]]
    more = len(cards) - len(shown)
    return concat(bool(shown) and tag("div", shown), aside(f"and {more:,} more" * bool(more)))
