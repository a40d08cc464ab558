"""The Replay page's panels for the team's comments and for keeping a game."""

from collections.abc import Callable

from projectl.app.parts.comment_thread import CommentThread
from projectl.app.session import Session
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.layout import button, field, on_change, text_box, toolbar, visible
from projectl.widgets.kit.text import muted
from projectl.widgets.replay import Replay, edits
from projectl.widgets.replay.tools import Tool
from projectl.workspace.library import OpenGame


class TeamTool(Tool):
    def __init__(self, session: Session, viewer: Replay) -> None:
        self._viewer = viewer
        self.thread = CommentThread(session)
        super().__init__(self.thread)

    def show(self) -> None:
        game, node = self._viewer.annotated, self._viewer.node
        label = f"{game.title or 'A game'}, move {node.step}"
        self.thread.show(self._viewer.positions[node], label, step=node.address)


class SaveTool(Tool):
    """The title and tags, and the way out of the library."""

    def __init__(self, session: Session, viewer: Replay, opened: Callable[[], OpenGame]) -> None:
        self._session, self._viewer, self._opened = session, viewer, opened
        self._shown: object = None
        self.title, self.tags = text_box(), text_box(placeholder="endgame, playtest")
        self._showing = False
        for box in (self.title, self.tags):
            on_change(box, lambda _: None if self._showing else self._keep())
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
            self._shown, self._showing = shown, True
            self.title.value, self.tags.value = game.title, ", ".join(game.tags)
            self._showing = False
        self._delete.description = "Delete game"
        visible(self._delete, bool(opened.name))
        kept = f"Kept as {opened.name}.plg. Changes are saved as you make them."
        self._where.text = kept if opened.name else "Not in the library yet."

    def save(self) -> None:
        self._keep()
        toast("Saved to the library.", "success")

    def _keep(self) -> None:
        self._viewer.edit(edits.heading(self._viewer.annotated, self.title.value, self.tags.value))

    def delete(self) -> None:
        if self._delete.description == "Delete game":
            self._delete.description = "Delete for everyone?"
            return
        session, name = self._session, self._opened().name
        binned = session.bin.put(session.workspace.games, name)
        session.go("replay", view="library")

        def restore() -> None:
            session.go("replay", saved=session.bin.restore(binned.id))

        toast(f"{name} is in the bin.", undo=restore)
