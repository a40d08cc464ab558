"""Keeping a game under way on disk after every move, and moving it to the library at its end."""

from projectl.game.annotated import AnnotatedGame
from projectl.model.errors import ProjectLError
from projectl.model.storage import write_whole
from projectl.workspace.folder import Shelf, Workspace
from projectl.workspace.library import OpenGame
from projectl.workspace.sitting import Sitting

IN_LIBRARY = "library"  # the header by which an unfinished game knows its copy there


class MovedOn(ProjectLError):
    """Another tab has played on in the same game."""


def unfinished_games(workspace: Workspace) -> Shelf:
    shelf = Shelf(workspace, "unfinished game", ".plg")
    shelf.folder = workspace.root / "unfinished"
    return shelf


class Keeper:
    """One game's files: it is called `name` while unfinished, and `saved` in the library."""

    def __init__(self, workspace: Workspace, name: str = "", saved: str = "") -> None:
        self._workspace, self._shelf = workspace, unfinished_games(workspace)
        self.name, self.saved = name, saved
        self._content = b""

    def open(self) -> Sitting:
        if not self.name:
            return Sitting.of(OpenGame.saved(self._workspace, self.saved).annotated)
        path = self._shelf.find(self.name)
        self._content = path.read_bytes()
        annotated = AnnotatedGame.from_bytes(self._content, path.name)
        self.saved = annotated.headers.get(IN_LIBRARY, "")
        return Sitting.of(annotated)

    def keep(self, sitting: Sitting, in_library: bool = False) -> None:
        """A finished game is always put in the library."""
        if not self.name and not sitting.game.over:
            self._shelf.folder.mkdir(exist_ok=True)
            self._content = self._text(sitting)
            self.name = self._shelf.add(sitting.title or sitting.usual_title, self._content)
        if not self.name:
            self._save(sitting)
            return
        with self._shelf.editing(self.name) as path:
            if not path.exists() or path.read_bytes() != self._content:
                raise MovedOn("This game has moved on in another tab, so that was not played.")
            if in_library or sitting.game.over:
                self._save(sitting)
            if sitting.game.over:
                path.unlink()
                self.name = ""
            else:
                write_whole(path, content := self._text(sitting))
                self._content = content

    def _text(self, sitting: Sitting) -> bytes:
        annotated = sitting.annotated()
        if self.saved:
            annotated.headers[IN_LIBRARY] = self.saved
        return annotated.to_text().encode()

    def _save(self, sitting: Sitting) -> None:
        games = self._workspace.games
        if self.saved:
            with games.editing(self.saved) as path:
                if path.exists() and _goes_on(sitting, earlier := AnnotatedGame.read(path)):
                    sitting.annotated(earlier).write(path)
                    return
        annotated = sitting.annotated()
        self.saved = games.add(annotated.title, annotated.to_text())


def _goes_on(sitting: Sitting, earlier: AnnotatedGame) -> bool:
    """Whether the game can replace an earlier version of it without losing anybody's notes."""
    game, kept = sitting.game, sitting.annotated(earlier)
    same_start = (
        earlier.names == game.names and earlier.game().deal.white[:1] == game.deal.white[:1]
    )
    return same_start and _notes(earlier) <= _notes(kept)


def _notes(game: AnnotatedGame) -> set[tuple[object, ...]]:
    notes = ((n.step, n.move, n.comment, n.mark, n.cards, n.cells, n.depth) for n in game.nodes())
    return {note[:-1] for note in notes if any(note[2:])}
