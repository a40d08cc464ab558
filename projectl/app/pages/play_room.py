"""The Play page while a game is under way: the table, and the ways to keep the game."""

from collections.abc import Callable
from dataclasses import replace

from projectl.app.session import Session
from projectl.formats.game_files.headers import minutes_in
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.layout import Stack, button, field, on_change, text_box, toolbar, visible
from projectl.widgets.kit.text import Text, muted
from projectl.widgets.play.table import PlayTable
from projectl.workspace.folder import safe_name
from projectl.workspace.sitting import Sitting

READ_ONLY = "This dashboard is read-only, so the game is not kept."


class Room(Stack):
    """`keep(sitting, in_library=False)` stores the game, and calls `show`."""

    def __init__(self, session: Session, keep: Callable[..., object]) -> None:
        self._session, self._keep, self._saved = session, keep, ""
        self.table = PlayTable(keep)
        self.title, self._kept = Text("", "pl-heading"), muted()
        self.save_button = button("Save to library", self.save)
        self.review_button = button("Review this game", self._review, kind="primary")
        self.minutes = on_change(text_box(placeholder="45"), self._set_minutes)
        self._download = Download("Download .plg", self._file)
        self.table.extras.children = (
            field("Minutes at the table", self.minutes),
            self.review_button,
        )
        head = toolbar(
            button("New game", lambda: session.go("play")),
            *(self.title, self._kept.add_class("pl-grow"), self.save_button, self._download),
        )
        super().__init__(head, self.table)

    def show(self, sitting: Sitting, saved: str) -> None:
        over, writable = sitting.finished, not self._session.read_only
        self._saved, self._minutes = saved, sitting.minutes
        self.minutes.value = sitting.minutes
        self.title.text = sitting.title or sitting.usual_title
        kept = f"In the library as {saved}." if over else "Kept after every move."
        self._kept.text = kept if writable else READ_ONLY
        visible(self.save_button, writable and not over)
        visible(self.review_button, writable and over)
        visible(self.minutes, sitting.recording and over)
        visible(self._download, over or sitting.recording)  # the file shows the order of the decks

    def save(self) -> None:
        self._keep(self.table.sitting, in_library=True)
        toast(f"Saved to the library as {self._saved}.", "success")

    def _review(self) -> None:
        self._session.go("replay", saved=self._saved, tool="review")

    def _set_minutes(self, text: str) -> None:
        if text != self._minutes:
            if text.strip():
                minutes_in({"minutes": text})
            sitting = replace(self.table.sitting, minutes=text.strip())
            self._keep(sitting)
            self.table.sitting = sitting

    def _file(self) -> tuple[str, str]:
        return f"{safe_name(self.title.text)}.plg", self.table.sitting.annotated().to_text()
