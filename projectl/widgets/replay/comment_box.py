"""The box for a move's comment, in which text belongs to the move that it was typed on."""

from zlib import crc32

from projectl.game.stepping import Branch, follow, route_to
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.typing import DraftBox
from projectl.widgets.replay import edits
from projectl.widgets.replay.viewer import Viewer


class CommentBox(DraftBox):
    """A draft's subject names its position and the comment that it started from.

    So a draft that comes back after a reload replaces only the text that its writer saw.
    """

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._shown: dict[str, tuple[list[Branch], str]] = {}
        super().__init__(
            placeholder="Comment on this move, in Markdown…",
            rows=3,
            on_type=self._typed,
            on_focus=lambda: viewer.stepper.play(False),
            on_enter=lambda _: self.save(),
        )

    def follow_viewer(self) -> None:
        node, key = self._viewer.node, self._viewer.positions[self._viewer.node]
        fresh = _subject(key, node.comment)
        self._shown[fresh] = (route_to(node), node.comment)
        subject = next((subject for subject in self.drafts if _key(subject) == key), fresh)
        self.show(subject, self._shown.get(subject, self._shown[fresh])[1])
        self.recall_game()

    def recall_game(self) -> None:
        self.recall(f"note:{self._viewer.positions[self._viewer.annotated.root]}")

    def save(self) -> None:
        """Write each draft for this game on its own move."""
        for subject in list(self.drafts):
            if _key(subject).startswith(self._viewer.positions[self._viewer.annotated.root]):
                self._save(subject)

    def _save(self, subject: str) -> None:
        viewer, text, key = self._viewer, self.drafts[subject], _key(subject)
        node = next((node for node, known in viewer.positions.items() if known == key), None)
        if subject in self._shown:
            route, started_from = self._shown[subject]
        elif node:
            unchanged = subject == _subject(key, node.comment)
            route, started_from = route_to(node), node.comment * unchanged
        else:
            return  # its move has been deleted, and the draft waits for that to be undone
        viewer.edit(edits.comment(started_from, text), at=route)
        saved = follow(viewer.annotated, route).comment
        self.done(subject, saved)
        self.follow_viewer()
        if len(saved) > len(text):
            toast("Somebody else wrote on this move at the same time. Both comments are kept.")

    def _typed(self, subject: str, _: str) -> None:
        self._viewer.stepper.play(False)
        if subject == self.subject and self._is_open():
            return
        if self._is_open() and _key(subject) == self._viewer.positions[self._viewer.node]:
            self.follow_viewer()
        else:
            self.save()

    def _is_open(self) -> bool:
        return self in getattr(self._viewer.tools.current, "children", ())


def _subject(key: str, comment: str) -> str:
    return f"note:{key}#{crc32(comment.encode()):x}"


def _key(subject: str) -> str:
    return subject.removeprefix("note:").partition("#")[0]
