"""Writing on a move: its comment, mark and highlights, and the variations that leave it."""

import re

from projectl.draw.scene import Target
from projectl.game.stepping import route_to
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.text.markup import tag
from projectl.text.words import count
from projectl.widgets.kit.feedback import guarded, toast
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import button, text_box, toolbar
from projectl.widgets.kit.text import Notice, muted
from projectl.widgets.replay import edits
from projectl.widgets.replay.comment_box import CommentBox
from projectl.widgets.replay.tools import Tool
from projectl.widgets.replay.viewer import Viewer

MEANINGS = {
    "!!": "Brilliant",
    "!": "Good",
    "!?": "Interesting",
    "?!": "Doubtful",
    "?": "Mistake",
    "??": "Blunder",
}


class Annotator(Tool):
    uses_board = True

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self.comment = CommentBox(viewer)
        self.notice = Notice()
        add = guarded(self.add, self.notice.error)
        self.move = text_box(placeholder="Another move from here: gain 1", on_enter=lambda _: add())
        self._marks = ClickArea(on_click=lambda data: self.set_mark(data["mark"]))
        self._line = ClickArea(on_click=lambda data: self.change_line(data["line"]))
        super().__init__(
            self.comment.add_class("pl-wide"),
            toolbar(
                self._marks, button("Save comment", self.save, kind="primary").add_class("pl-push")
            ),
            muted("Click a card or one of its cells to highlight it."),
            toolbar(self.move.add_class("pl-grow"), button("Add", add)),
            self.notice,
            self._line,
        )

    def show(self) -> None:
        node = self._viewer.node
        self.comment.follow_viewer()
        self.notice.clear()
        self._marks.html = _marks_html(node)
        self._line.html = _line_html(node, confirming=False)

    def save(self) -> None:
        self.comment.save()

    leave = save

    def set_mark(self, sign: str) -> None:
        self._viewer.edit(edits.mark("" if sign == self._viewer.node.mark else sign))

    def add(self) -> None:
        """Play the typed moves from here. Where they leave the line, a variation starts."""
        moves = [move for move in re.split(r"[;\n]", self.move.value) if move.strip()]
        if not moves:
            raise ProjectLError("Type a move such as take W9, or several with ; between them.")
        self.leave()
        self._viewer.edit(lambda game, node: game.add_line(node, moves))
        self.move.value = ""

    def change_line(self, how: str) -> None:
        self.leave()
        node = self._viewer.node
        if how == "ask":
            self._line.html = _line_html(node, confirming=True)
        elif how == "delete":
            self._delete(node)
        elif how in ("promote", "main"):
            self._viewer.edit(edits.promote if how == "promote" else edits.make_main)
        else:
            self.show()

    def click(self, target: Target) -> None:
        node = self._viewer.node
        if target.kind in ("card", "puzzle", "pile"):
            on = (
                (target.name, target.cell) in node.cells
                if target.cell
                else target.name in node.cards
            )
            self._viewer.edit(edits.highlight(target, not on))

    def _delete(self, node: Node) -> None:
        assert node.parent
        viewer, moves = self._viewer, count(len(list(edits.moves_from(node))), "move")
        text, game = viewer.annotated.to_text(), viewer.positions[viewer.annotated.root]
        route, put_back = route_to(node.parent), edits.put_back(node)
        viewer.edit(edits.delete(node))
        viewer.on_delete(text, f"before deleting from move {node.step}")

        def undo() -> None:
            if viewer.positions[viewer.annotated.root] != game:
                raise ProjectLError(
                    "Another game is open now. The bin on the Runs page has that one."
                )
            viewer.edit(put_back, at=route)

        toast(f"Deleted {moves}.", undo=undo)


def _marks_html(node: Node) -> str:
    buttons = (
        tag(
            "button.pl-button",
            sign,
            data_mark=sign,
            title=meaning,
            aria_pressed=str(sign == node.mark).lower(),
            disabled=not node.move,
        )
        for sign, meaning in MEANINGS.items()
    )
    return tag("div.pl-buttons.pl-marks", buttons)


def _line_html(node: Node, confirming: bool) -> str:
    offers = {}
    if confirming:
        moves = count(len(list(edits.moves_from(node))), "move")
        offers = {"delete": f"Delete {moves}", "keep": "Cancel"}
    elif node.move:
        offers = {"promote": "Promote"} if node.depth else {}
        offers |= {"main": "Make main line"} if node.depth > 1 else {}
        offers |= {"ask": "Delete from here"}
    buttons = (
        tag("button.pl-button", label, class_=how == "delete" and "pl-danger", data_line=how)
        for how, label in offers.items()
    )
    return tag("div.pl-buttons", buttons)
