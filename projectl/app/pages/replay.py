"""Replay: step through a game of the selected run or of the library, annotate it and share it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property

import ipywidgets as widgets

from projectl.app.pages import Page
from projectl.app.pages.replay_library import LibraryView
from projectl.app.pages.replay_review import ReviewJobTool
from projectl.app.pages.replay_tools import SaveTool, TeamTool
from projectl.app.session import Params, Session
from projectl.game.annotated import AnnotatedGame
from projectl.game.stepping import follow
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.widgets.kit.feedback import guarded, toast
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.inputs import Ticker
from projectl.widgets.kit.layout import button, number_box, on_change, toolbar, visible
from projectl.widgets.kit.text import Notice, Text
from projectl.widgets.replay import Replay
from projectl.widgets.replay.annotator import Annotator
from projectl.widgets.replay.export import game_html
from projectl.workspace.folder import safe_name
from projectl.workspace.library import OpenGame


class ReplayPage(Page):
    """Links: `game=N` or `saved=NAME`, with `step=K` and `tool=review` or `comment=ID`.

    `view=library` lists the saved games.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.children: tuple[widgets.Widget, ...]
        self.opened: OpenGame
        self._keyed: AnnotatedGame | None = None
        self._remarks: dict[Node, int] = {}
        self._number = 0
        self._leaving = False

        self.viewer = viewer = Replay(on_step=self._stepped)
        viewer.editing, viewer.on_delete = self._editing, self._put_in_bin
        viewer.tools.add("Review", lambda: ReviewJobTool(session, viewer, lambda: self.opened))
        viewer.tools.add("Team", lambda: TeamTool(session, viewer))
        if session.read_only:
            viewer.tools.remove("Annotate")
            viewer.tools.remove("What if")
        else:
            viewer.tools.add("Save", lambda: SaveTool(session, viewer, lambda: self.opened))

        self.number = on_change(number_box(0, 0, description="Game"), self._pick)
        self._picker = toolbar(
            self.number,
            button("‹", lambda: self._turn_by(-1), tooltip="Previous game", repeats=True),
            button("›", lambda: self._turn_by(1), tooltip="Next game", repeats=True),
        ).add_class("pl-picker")
        self.title = Text("", "pl-heading", "pl-game-title")
        self.record_button = button("Correct the recording", self._take_up)
        self._actions = toolbar(
            self.record_button,
            button("Play from here", self._play_on),
            Download("Download .plg", lambda: self._file("plg", AnnotatedGame.to_text)),
            Download("Export HTML", lambda: self._file("html", game_html)),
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
            game = session.open_run().game(self._number)
            self.opened = OpenGame.of_run(session.workspace, game, session.run_name, self._number)
            session.remember(game=self._number)
        try:
            self.viewer.show(self.opened.annotated, self._step_asked(params))
        except ProjectLError as error:
            toast(f"{error} Here is its end.", "warning")
            self.viewer.show(self.opened.annotated, "end")
        if not session.read_only and isinstance(
            tool := self.viewer.tools.built("Annotate"), Annotator
        ):
            tool.comment.recall_game()
        if "comment" in params:
            self._go_to_comment(params.integer("comment"))
        if (title := params.get("tool", "").capitalize()) in self.viewer.tools.titles:
            session.remember(tool=None)
            if chosen := self.viewer.tools.choose(title):
                chosen.linked_to()

    def _step_asked(self, params: Params) -> str:
        """In a run's game a step counts its own moves, even if they are now a variation."""
        step, game, moves = params.get("step", "0"), self.opened.annotated, self.opened.original
        if moves and follow(game, moves).depth:
            toast("In this game's notes, the moves that were played have become a variation.")
            if step == "end" or (step.isdecimal() and len(step) < 7):
                return follow(game, moves if step == "end" else moves[: int(step)]).address
        return step

    def _go_to_comment(self, number: int) -> None:
        """Its move is found by position, as variations may have changed places since."""
        comment = self.session.comments.get(number)
        for node, key in self.viewer.positions.items():
            if comment and key == comment.target:
                self.viewer.go_to(node.address)
                break
        self.session.remember(comment=None)
        self.viewer.tools.choose("Team")

    def _pick(self, number: int) -> None:
        if number != self._number:
            self.session.go("replay", game=number)

    def _turn_by(self, games: int) -> None:
        self._pick((self._number + games) % max(len(self.session.open_run()), 1))

    def _editing(self) -> AbstractContextManager[AnnotatedGame]:
        return self.opened.editing()

    def _put_in_bin(self, text: str, note: str) -> None:
        self.session.bin.put_copy(self.session.workspace.games, self.opened.name, text, note)

    def _stepped(self, _: int) -> None:
        viewer, session = self.viewer, self.session
        if viewer.annotated is not self._keyed:
            self._keyed, self._remarks = viewer.annotated, {}
            self.title.text = viewer.annotated.title or self.opened.name
            recorded = self.opened.name and "playtest" in viewer.annotated.tags
            visible(self.record_button, bool(recorded) and not session.read_only)
            over = viewer.annotated.game().over
            self.record_button.description = "Correct the recording" if over else "Go on recording"
            self._count_remarks()
        viewer.tools.count("Team", self._remarks.get(viewer.node, 0))
        if not self._leaving:
            session.remember(saved=self.opened.name, step=viewer.node.address)

    def _count_remarks(self) -> None:
        counts = self.session.comments.counts(self.viewer.positions[self.viewer.annotated.root])
        remarks = {
            node: counts[key] for node, key in self.viewer.positions.items() if key in counts
        }
        if remarks != self._remarks:
            self._remarks = remarks
            self.viewer.show_remarks(remarks)
            self.viewer.tools.count("Team", remarks.get(self.viewer.node, 0))

    def _take_up(self) -> None:
        self.session.go("play", finished=self.opened.name)

    def _play_on(self) -> None:
        where = {"saved": self.opened.name} if self.opened.name else {"game": self._number}
        self.session.go("play", **where, step=self.viewer.node.address)

    def _file(self, suffix: str, write: Callable[[AnnotatedGame], str]) -> tuple[str, str]:
        self.viewer.tools.leave()
        return f"{safe_name(self.title.text)}.{suffix}", write(self.viewer.annotated)
