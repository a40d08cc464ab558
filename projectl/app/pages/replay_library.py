"""The list of saved games, with upload and search."""

import polars as pl
from markupsafe import Markup

from projectl.app.parts.comment_thread import age_text
from projectl.app.session import Session
from projectl.model.errors import ProjectLError
from projectl.text.markup import tag
from projectl.text.words import count
from projectl.widgets.kit.feedback import Tone
from projectl.widgets.kit.files import Upload
from projectl.widgets.kit.layout import Stack, button, on_change, panel, text_box, toolbar, visible
from projectl.widgets.kit.table import Table
from projectl.widgets.kit.text import Notice, Text
from projectl.workspace import library

COLUMNS = {
    "title": "Title",
    "badges": "Tags",
    "players": "Players",
    "comments": "Comments",
    "changed": "Changed",
}
NO_GAMES = "No saved games yet. Annotate a game of a run, play one, or upload a .plg file."


class LibraryView(Stack):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._added: list[str] = []
        self._refused: list[str] = []
        self._guesses: list[str] = []
        self.search = on_change(
            text_box(placeholder="Search titles, tags and players", live=True), self._find
        )
        self.notice = Notice()
        self.upload = Upload(
            "Upload games", self._take, accept=".plg,.txt", multiple=True, on_done=self._uploaded
        )
        self.upload.layout.display = "none" if session.read_only else None
        self.table = Table(
            columns=COLUMNS,
            formats={"changed": age_text},
            trusted=["badges"],
            empty="No saved game matches this search.",
            on_click=lambda row: session.go("replay", saved=row["name"]),
        )
        self._to_run = button("Games of this run", lambda: session.go("replay", game=0))
        self._none, self._listed = Notice(), panel(self.table)
        head = toolbar(
            Text("Library", "pl-title"), self.search.add_class("pl-push"), self.upload, self._to_run
        )
        super().__init__(head, self.notice, self._none, self._listed)

    def show(self, search: str) -> None:
        self.notice.clear()
        self._to_run.layout.display = None if self._session.run_name else "none"
        self.search.value = search
        self._list()

    def _find(self, search: str) -> None:
        self._session.remember(search=search)
        self._list()

    def _list(self) -> None:
        entries = library.entries(self._session.workspace)
        self._none.show("" if entries else NO_GAMES)
        visible(self._listed, bool(entries))
        rows = [
            {
                **{
                    name: getattr(entry, name)
                    for name in ("name", "players", "comments", "changed")
                },
                "title": entry.title or entry.name,
                "badges": _badges(entry),
            }
            for entry in entries
            if entry.matches(self.search.value)
        ]
        self.table.show(pl.DataFrame(rows))

    def _take(self, file_name: str, content: bytes) -> None:
        try:
            name, caveats = library.add_file(self._session.workspace, file_name, content)
        except ProjectLError as error:
            self._refused.append(str(error))
        else:
            self._added.append(name)
            self._guesses += [f"{file_name}: {caveat}" for caveat in caveats]

    def _uploaded(self) -> None:
        added, refused, self._added, self._refused = self._added, self._refused, [], []
        guesses, self._guesses = self._guesses, []
        if len(added) == 1 and not refused and not guesses:
            self._session.go("replay", saved=added[0])
            return
        summary = [f"Added {count(len(added), 'game')}."] if added else []
        tone: Tone = "error" if refused else "warning" if guesses else "success"
        self.notice.show("\n".join(summary + refused + guesses), tone)
        self._list()


def _badges(entry: library.Entry) -> str:
    if entry.problem:
        return tag("span.pl-badge.pl-error", "damaged", title=entry.problem)
    return Markup(" ").join(tag("span.pl-badge", word) for word in entry.tags)
