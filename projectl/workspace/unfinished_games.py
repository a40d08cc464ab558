"""Keeping a game under way on disk after every move, and moving it to the library at its end."""

from contextlib import suppress
from pathlib import Path

from projectl.game.annotated import AnnotatedGame
from projectl.model.errors import ProjectLError
from projectl.model.storage import read_bytes, write_whole
from projectl.workspace.bin import Bin
from projectl.workspace.carrying import carry_notes
from projectl.workspace.comments import CommentStore
from projectl.workspace.folder import Workspace
from projectl.workspace.library import OpenGame, headers_of, position_keys
from projectl.workspace.sitting import WAITING, Sitting

IN_LIBRARY = "library"  # the header by which an unfinished game knows its copy there
MOVED_ON = "This game has moved on in another tab, so that was not played."


class MovedOn(ProjectLError):
    """Another tab has played on in the same game."""


class Keeper:
    """One game's files: it is called `name` while unfinished, and `saved` in the library."""

    def __init__(self, workspace: Workspace, name: str = "", saved: str = "") -> None:
        self._workspace, self._shelf = workspace, workspace.unfinished
        self.name, self.saved = name, saved
        self._content, self._last_saved = b"", dict[str, object]()

    def open(self) -> Sitting:
        """A saved game that is already being corrected or recorded further is taken up there."""
        self.name = self.name or self._under_way()
        if not self.name:
            annotated = OpenGame.saved(self._workspace, self.saved).annotated
            self._last_saved = annotated.game().to_dict()
            return Sitting.of(annotated)
        path = self._shelf.find(self.name)
        self._content = read_bytes(path)
        annotated = AnnotatedGame.from_bytes(self._content, path.name)
        self.saved = annotated.headers.get(IN_LIBRARY, "")
        return Sitting.of(annotated)

    def keep(self, sitting: Sitting, in_library: bool = False) -> None:
        """A finished game is always put in the library."""
        if in_library and sitting.waiting:
            raise ProjectLError("Some moves no longer fit. Mend or delete them first.")
        if not self.name:
            self._check_saved()
            if sitting.finished:
                self._save(sitting)
                return
            self._shelf.folder.mkdir(exist_ok=True)
            self._content = self._text(sitting)
            self.name = self._shelf.add(sitting.title or sitting.usual_title, self._content)
        with self._shelf.editing(self.name) as path:
            if not path.exists() or read_bytes(path) != self._content:
                raise MovedOn(MOVED_ON)
            if in_library or sitting.finished:
                self._save(sitting)
            if sitting.finished:
                path.unlink()
                self.name = ""
            else:
                write_whole(path, content := self._text(sitting))
                self._content = content

    def _under_way(self) -> str:
        for name in self._shelf.names():
            with suppress(ProjectLError):
                if headers_of(self._shelf.path(name)).get(IN_LIBRARY) == self.saved:
                    return name
        return ""

    def _check_saved(self) -> None:
        if self.saved and self._workspace.games.path(self.saved).exists():
            newest = OpenGame.saved(self._workspace, self.saved).annotated.game().to_dict()
            if newest != self._last_saved or self._under_way():
                raise MovedOn(MOVED_ON)

    def _text(self, sitting: Sitting) -> bytes:
        annotated = sitting.annotated()
        if self.saved:
            annotated.headers[IN_LIBRARY] = self.saved
        return annotated.to_text().encode()

    def _save(self, sitting: Sitting) -> None:
        games, annotated = self._workspace.games, sitting.annotated()
        self._last_saved = annotated.game().to_dict()
        if self.saved:
            with games.editing(self.saved) as path:
                if path.exists() and _replaces(sitting, earlier := AnnotatedGame.read(path)):
                    self._carry_over(earlier, annotated, path)
                    return
        self.saved = games.add(annotated.title, annotated.to_text())

    def _carry_over(self, earlier: AnnotatedGame, annotated: AnnotatedGame, path: Path) -> None:
        """The earlier version goes to the bin, unless the new one holds all of it."""
        workspace, places = self._workspace, carry_notes(earlier, annotated)
        if any(node not in places or places[node].move != node.move for node in earlier.nodes()):
            note = "before it was corrected"
            Bin(workspace).put_copy(workspace.games, self.saved, read_bytes(path), note)
        for header in [header for header in annotated.headers if header.startswith(WAITING)]:
            del annotated.headers[header]
        annotated.write(path)
        old, new = position_keys(earlier), position_keys(annotated)
        CommentStore(workspace).retarget({old[node]: new[places[node]] for node in places})


def _replaces(sitting: Sitting, earlier: AnnotatedGame) -> bool:
    """A recording replaces its earlier self. Another game does unless notes would be misplaced."""
    game, before = sitting.game, earlier.game()
    if before.names != game.names or not {*before.deal.white[:4]} & {*game.deal.white[:4]}:
        return False
    notes = any(any((n.comment, n.mark, n.cards, n.cells, n.depth)) for n in earlier.nodes())
    return sitting.recording or not notes or before.moves == game.moves[: len(before.moves)]
