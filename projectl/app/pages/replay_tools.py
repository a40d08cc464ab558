"""The Replay page's panels for the team's comments and for keeping a game."""

from collections.abc import Callable

import ipywidgets as widgets

from projectl.app.parts.comment_thread import CommentThread
from projectl.app.session import Session
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.layout import button, field, toolbar
from projectl.widgets.kit.text import muted
from projectl.widgets.replay import Replay, edits
from projectl.widgets.replay.tools import Tool
from projectl.workspace.library import OpenGame, position_keys


class TeamTool(Tool):
    def __init__(self, session: Session, viewer: Replay) -> None:
        self._viewer = viewer
        self.thread = CommentThread(session)
        super().__init__(self.thread)

    def show(self) -> None:
        game, node = self._viewer.annotated, self._viewer.node
        label = f"{game.title or 'A game'}, move {node.step}"
        self.thread.show(position_keys(game)[node], label, step=node.address)


class SaveTool(Tool):
    """The title and tags, and the way out of the library."""

    def __init__(self, session: Session, viewer: Replay, opened: Callable[[], OpenGame]) -> None:
        self._session, self._viewer, self._opened = session, viewer, opened
        self._shown: object = None
        self.title, self.tags = widgets.Text(), widgets.Text(placeholder="endgame, playtest")
        self._where = muted()
        self._delete = button("Delete game", self.delete, kind="danger").add_class("pl-push")
        super().__init__(
            field("Title", self.title),
            field("Tags, with commas between them", self.tags),
            toolbar(button("Save to library", self.save, kind="primary"), self._delete),
            self._where,
        )

    def show(self) -> None:
        opened, game = self._opened(), self._viewer.annotated
        if self._shown != (shown := (opened, game.title, game.tags)):
            self._shown = shown
            self.title.value, self.tags.value = game.title, ", ".join(game.tags)
        self._delete.description = "Delete game"
        self._delete.layout.display = None if opened.name else "none"
        kept = f"Kept as {opened.name}.plg. Notes are saved as you make them."
        self._where.text = kept if opened.name else "Not in the library yet."

    def save(self) -> None:
        self._viewer.edit(edits.heading(self._viewer.annotated, self.title.value, self.tags.value))
        toast("Saved to the library.", "success")

    def delete(self) -> None:
        if self._delete.description == "Delete game":
            self._delete.description = "Delete for everyone?"
            return
        self._session.workspace.games.delete(self._opened().name)
        self._session.go("replay", view="library")
