"""Replay: step through a game of the selected run or of the library, annotate it and share it."""

from contextlib import AbstractContextManager
from functools import cached_property

import ipywidgets as widgets

from projectl.app.pages import Page
from projectl.app.pages.replay_library import LibraryView
from projectl.app.pages.replay_review import ReviewJobTool
from projectl.app.pages.replay_tools import SaveTool, TeamTool
from projectl.app.session import Params, Session
from projectl.game.annotated import AnnotatedGame
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.widgets.kit.feedback import guarded, toast
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.inputs import Ticker
from projectl.widgets.kit.layout import button, on_change, toolbar
from projectl.widgets.kit.text import Notice, Text
from projectl.widgets.replay import Replay
from projectl.widgets.replay.export import game_html
from projectl.workspace.folder import safe_name
from projectl.workspace.library import OpenGame, position_keys


class ReplayPage(Page):
    """Links: `game=N` or `saved=NAME`, with `step=K` and `tool=review`; or `view=library`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.children: tuple[widgets.Widget, ...]
        self.opened: OpenGame
        self._keyed: AnnotatedGame | None = None
        self._keys: dict[Node, str] = {}
        self._remarks: dict[Node, int] = {}
        self._number = 0
        self._leaving = False

        self.viewer = viewer = Replay(on_step=self._stepped)
        viewer.editing = self._editing
        viewer.tools.add("Review", lambda: ReviewJobTool(session, viewer, lambda: self.opened))
        viewer.tools.add("Team", lambda: TeamTool(session, viewer))
        if session.read_only:
            viewer.tools.remove("Annotate")
            viewer.tools.remove("What if")
        else:
            viewer.tools.add("Save", lambda: SaveTool(session, viewer, lambda: self.opened))

        self.number = on_change(widgets.IntText(description="Game"), self._pick)
        self._picker = toolbar(
            self.number,
            button("‹", lambda: self._turn_by(-1), tooltip="Previous game"),
            button("›", lambda: self._turn_by(1), tooltip="Next game"),
        ).add_class("pl-picker")
        self.title = Text("", "pl-heading", "pl-game-title")
        self._actions = toolbar(
            button("Play from here", self._play_on),
            Download("Download .plg", lambda: self._file("plg", viewer.annotated.to_text())),
            Download("Export HTML", lambda: self._file("html", game_html(viewer.annotated))),
        )
        to_library = button("Library", lambda: session.go("replay", view="library"))
        self._head = toolbar(to_library, self._picker, self.title, self._actions)
        self._head.add_class("pl-game-head")
        self.notice = Notice()
        self._ticker = Ticker(2, self.refresh)

    @cached_property
    def library(self) -> widgets.Widget:
        return LibraryView(self.session)

    def show(self, params: Params) -> None:
        self.hide()
        if params.get("view") == "library" or not (self.session.run_name or "saved" in params):
            self.library.show(params.get("search", ""))
            self.children = (self.library,)
            return
        try:
            self._open(params)
        except ProjectLError as error:
            self.title.text, self._actions.layout.display = "", "none"
            self.notice.error(str(error))
            self.children = (self._head, self.notice)
        else:
            self._actions.layout.display, self._ticker.running = None, True
            self.children = (self._head, self.viewer, self._ticker)

    def hide(self) -> None:
        # The link already leads elsewhere, so saving a comment now must not change it.
        self._leaving = True
        guarded(self.viewer.leave)()
        self._leaving = False

    def refresh(self) -> None:
        """Take in what teammates have written."""
        if self.opened.refresh():
            self.viewer.update(self.opened.annotated)
        self._count_remarks()

    def _open(self, params: Params) -> None:
        session = self.session
        from_run = "game" in params or "saved" not in params
        self._picker.layout.display = None if from_run else "none"
        self._number = params.integer("game")
        self.number.value = self._number
        if "saved" in params:
            self.opened = OpenGame.saved(session.workspace, params["saved"])
        else:
            self.opened = OpenGame.of_run(session.workspace, session.run_name, self._number)
            session.remember(game=self._number)
        try:
            self.viewer.show(self.opened.annotated, params.get("step", "0"))
        except ProjectLError as error:
            toast(f"{error} Here is its end.", "warning")
            self.viewer.show(self.opened.annotated, "end")
        if (title := params.get("tool", "").capitalize()) in self.viewer.tools.titles:
            session.remember(tool=None)
            if tool := self.viewer.tools.choose(title):
                tool.linked_to()

    def _pick(self, number: int) -> None:
        if number != self._number:
            self.session.go("replay", game=number)

    def _turn_by(self, games: int) -> None:
        self._pick((self._number + games) % max(len(self.session.open_run()), 1))

    def _editing(self) -> AbstractContextManager[AnnotatedGame]:
        return self.opened.editing()

    def _stepped(self, _: int) -> None:
        viewer, session = self.viewer, self.session
        if viewer.annotated is not self._keyed:
            self._keyed, self._keys = viewer.annotated, position_keys(viewer.annotated)
            self._remarks = {}
            self.title.text = viewer.annotated.title or self.opened.name
            self._count_remarks()
        viewer.tools.count("Team", self._remarks.get(viewer.node, 0))
        if not self._leaving:
            session.remember(saved=self.opened.name, step=viewer.node.address)

    def _count_remarks(self) -> None:
        counts = self.session.comments.counts(self._keys[self.viewer.annotated.root])
        remarks = {node: counts[key] for node, key in self._keys.items() if key in counts}
        if remarks != self._remarks:
            self._remarks = remarks
            self.viewer.show_remarks(remarks)
            self.viewer.tools.count("Team", remarks.get(self.viewer.node, 0))

    def _play_on(self) -> None:
        where = {"saved": self.opened.name} if self.opened.name else {"game": self._number}
        self.session.go("play", **where, step=self.viewer.node.address)

    def _file(self, suffix: str, content: str) -> tuple[str, str]:
        return f"{safe_name(self.title.text)}.{suffix}", content
