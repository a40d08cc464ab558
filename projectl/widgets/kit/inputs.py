"""Clicks on drawings, key presses and the passing of time."""

from collections.abc import Callable, Mapping

import traitlets

from projectl.text.markup import tag
from projectl.widgets.kit.base import Component
from projectl.widgets.kit.styles import STATIC, use_styles

OnData = Callable[[dict[str, str]], object]


class ClickArea(Component):
    """Trusted HTML or SVG. Build `html` with `projectl.text.markup`.

    A click reports the `data-` values of the element and its ancestors, so
    `<g data-card="W1"><rect data-cell="b3"/></g>` gives `{"card": "W1", "cell": "b3"}`.
    `on_hover` gets the same, or `{}` on leaving. An element of class `pl-current` is kept
    in view within its scrolling box.
    """

    _esm = STATIC / "click_area.js"
    html = traitlets.Unicode().tag(sync=True)
    hoverable = traitlets.Bool().tag(sync=True)

    def __init__(
        self, html: str = "", on_click: OnData | None = None, *, on_hover: OnData | None = None
    ) -> None:
        use_styles()
        super().__init__(html=html, hoverable=on_hover is not None)
        self._click, self._hover = on_click, on_hover

    def _on_click(self, data: dict[str, str]) -> None:
        if self._click:
            self._click(data)

    def _on_hover(self, data: dict[str, str]) -> None:
        try:
            if self._hover:
                self._hover(data)
        finally:
            self.send("ready")


class Anchor(ClickArea):
    """Invisible. As a box's first child, it can bring the top of that box into the window."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("pl-anchor")
        self._visits = 0

    def scroll_to(self) -> None:
        self._visits += 1  # or the browser would see no change
        self.html = tag("i.pl-scroll-here", data_visit=self._visits)


class Keys(Component):
    """Calls `actions[key]` for keys such as `"ArrowLeft"`, `"Shift+ArrowLeft"`, `"r"` or `" "`.

    It is invisible and listens while the box that holds it is on the page; in a notebook,
    only after a click inside that box. Typing in a field is left alone.
    """

    _esm = STATIC / "keys.js"
    watched = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, actions: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(watched=list(actions), layout={"display": "none"})
        self._actions = actions

    def _on_key(self, key: str) -> None:
        try:
            self._actions[key]()
        finally:
            self.send("ready")


class Ticker(Component):
    """Calls back every `seconds` while it is on the page and `running`.

    The browser keeps the time, so the callback takes its turn with clicks and needs no lock.
    """

    _esm = STATIC / "ticker.js"
    seconds = traitlets.Float().tag(sync=True)
    running = traitlets.Bool().tag(sync=True)

    def __init__(self, seconds: float, on_tick: Callable[[], object], running: bool = True) -> None:
        super().__init__(seconds=seconds, running=running, layout={"display": "none"})
        self._tick = on_tick
        self.off_page = False  # a tick may still be on its way when its page is left

    def _on_tick(self) -> None:
        try:
            if self.running and not self.off_page:
                self._tick()
        except Exception:
            self.running = False  # or the same error would come back at every tick
            raise
        finally:
            self.send("ready")


def tickers_in(widget: object) -> list[Ticker]:
    within = [one for child in getattr(widget, "children", ()) for one in tickers_in(child)]
    return [widget] if isinstance(widget, Ticker) else within
