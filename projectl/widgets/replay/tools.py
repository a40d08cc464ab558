"""The panels under the move list, of which one is open at a time."""

from collections.abc import Callable

from projectl.draw.scene import Marks, Target
from projectl.text.markup import tag
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack


class Tool(Stack):
    """A panel about the position in a viewer. While it is open, it has the board's clicks."""

    uses_board = False

    def show(self) -> None:
        """Called on opening, and whenever the position or the game changes."""

    def leave(self) -> None:
        """Called before the viewer moves on or hands its game out, and when a tab is chosen."""

    def linked_to(self) -> None:
        """Called when a link asked for this tool."""

    def marked(self, marks: Marks) -> Marks:
        return marks

    def click(self, target: Target) -> None:
        pass

    def hover(self, target: Target | None) -> None:
        pass


class Toolbox(Stack):
    """A line of tabs. A tool is built when it is first opened, and its tab closes it again."""

    def __init__(self, on_open: Callable[[], object]) -> None:
        self._on_open = on_open
        self._builders: dict[str, Callable[[], Tool]] = {}
        self._built: dict[str, Tool] = {}
        self._counts: dict[str, int] = {}
        self._title = ""
        self._tabs = ClickArea(on_click=lambda data: self._toggle(data["tool"]))
        super().__init__(self._tabs, classes="pl-toolbox")

    @property
    def current(self) -> Tool | None:
        return self._built.get(self._title)

    @property
    def titles(self) -> list[str]:
        return list(self._builders)

    def add(self, title: str, build: Callable[[], Tool]) -> None:
        """Add a tab, or replace what an existing one opens."""
        self._builders[title] = build
        self._draw()

    def remove(self, title: str) -> None:
        del self._builders[title]
        self._draw()

    def count(self, title: str, number: int) -> None:
        """Show on a tab how many things are waiting under it."""
        self._counts[title] = number
        self._draw()

    def built(self, title: str) -> Tool:
        """A tool, whether or not it is open."""
        if title not in self._built:
            self._built[title] = self._builders[title]().add_class("pl-tool")
        return self._built[title]

    def leave(self) -> None:
        for tool in self._built.values():
            tool.leave()

    def choose(self, title: str) -> Tool | None:
        """Open a tool and return it. An empty title closes them all."""
        self.leave()
        if title:
            self.built(title)
        self._title = title
        self.children = (self._tabs, self.current) if self.current else (self._tabs,)
        self._draw()
        self._on_open()
        return self.current

    def _toggle(self, title: str) -> None:
        self.choose("" if title == self._title else title)

    def _draw(self) -> None:
        tabs = []
        for title in self._builders:
            waiting = self._counts.get(title)
            badge = " " + tag("span.pl-remarks", waiting) if waiting else ""
            opened = str(title == self._title).lower()
            tabs.append(tag("button", title, badge, data_tool=title, aria_expanded=opened))
        self._tabs.html = tag("div.pl-tabs", tabs)
