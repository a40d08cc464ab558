"""The saved games of a workspace, and one viewer's hold on a game that others may be editing."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from projectl.formats.game_files import MAX_BYTES
from projectl.formats.game_files.headers import heading_in
from projectl.formats.game_files.tokens import tokens_of
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.names import stored_names
from projectl.game.stepping import Branch, route_to
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.model.storage import open_to_read
from projectl.model.texts import decode, plain_lines
from projectl.workspace.folder import Workspace, safe_name

Stamp = tuple[int, int, int]


@dataclass(frozen=True)
class Entry:
    """What a list of games shows of one. `problem` says why a file cannot be read."""

    name: str
    changed: float
    title: str = ""
    tags: tuple[str, ...] = ()
    players: str = ""
    comments: int = 0
    problem: str = ""
    white: tuple[str, ...] = ()  # the order of that deck, to find a game's copy by
    headers: Mapping[str, str] = field(default_factory=dict)

    def matches(self, search: str) -> bool:
        text = " ".join([self.name, self.title, self.players, *self.tags]).casefold()
        return all(word in text for word in search.casefold().split())


def entries(workspace: Workspace) -> list[Entry]:
    """Most recently changed first."""
    paths = {name: workspace.games.path(name) for name in workspace.games.names()}
    return [_entry(name, path, stamp) for name, path in paths.items() if (stamp := _stamp(path))]


def headers_of(path: Path) -> Mapping[str, str]:
    """A file's further headers, without playing its moves."""
    stamp = _stamp(path)
    return _entry(path.stem, path, stamp).headers if stamp else {}


def add_file(workspace: Workspace, file_name: str, content: bytes) -> tuple[str, list[str]]:
    """Check an uploaded game and keep it. Returns its name, and any guesses made in reading it."""
    game = AnnotatedGame.from_bytes(content, file_name)
    stem = file_name.rpartition(".")[0] or file_name
    game.title = game.title or stem
    return workspace.games.add(stem, game.to_text()), game.caveats


class OpenGame:
    """A game of the library or of a run. A run's game joins the library on its first edit."""

    def __init__(self, workspace: Workspace, annotated: AnnotatedGame, name: str = "") -> None:
        self._workspace, self.annotated, self.name = workspace, annotated, name
        self._stamp: Stamp | None = None
        self._copy_name = self._end_key = ""
        self.original: list[Branch] = []  # the moves of a run's game

    @classmethod
    def saved(cls, workspace: Workspace, name: str) -> "OpenGame":
        path = workspace.games.find(name)
        stamp = _stamp(path)
        opened = cls(workspace, _read(path), name)
        opened._stamp = stamp
        return opened

    @classmethod
    def of_run(cls, workspace: Workspace, game: Game, run: str, number: int) -> "OpenGame":
        """With whatever has been written on it, if the library has it."""
        opened = cls(workspace, AnnotatedGame(game))
        opened.annotated.title = opened.annotated.title or f"Game {number} of {run}"
        opened._copy_name = safe_name(f"game {number} of {run}")
        end = opened.annotated.main_line()[-1]
        opened._end_key, opened.original = position_keys(opened.annotated)[end], route_to(end)
        opened.refresh()
        return opened

    def refresh(self) -> bool:
        """Take in what others have saved, and say whether there was anything."""
        self.name = self.name or self._find_copy()
        if not self.name:
            return False
        path = self._workspace.games.path(self.name)
        stamp, known = _stamp(path), self._stamp
        if stamp in (known, None):
            return False
        self._stamp = stamp
        self.annotated = _read(path)
        return True

    @contextmanager
    def editing(self) -> Iterator[AnnotatedGame]:
        """Yield the newest version while nobody else may change it, and then save it."""
        games = self._workspace.games
        if not self.name:
            with self._workspace.lock(f"copy/{self._end_key}"):
                self.name = self._find_copy() or games.add(
                    self._copy_name, self.annotated.to_text()
                )
        with games.editing(self.name) as path:
            # If the file has just been deleted, the note that is being written brings it back.
            newest = _read(path) if path.exists() else self.annotated.copy()
            yield newest
            newest.write(path)
            self.annotated, self._stamp = newest, _stamp(path)

    def _find_copy(self) -> str:
        """A saved game that holds all of its moves on some line, whatever it is called."""
        white = tuple(filter(None, self.annotated.game().deal.white))
        copies = [entry.name for entry in entries(self._workspace) if entry.white == white]
        for name in sorted(copies, key=lambda name: (name != self._copy_name, len(name), name)):
            with suppress(ProjectLError):
                path = self._workspace.games.path(name)
                if self._end_key in _keys_in(path, _stamp(path)):
                    return name
        return ""


def position_keys(game: AnnotatedGame) -> dict[Node, str]:
    """A name for each position that stays when a game is saved, renamed or rearranged.

    Each starts with the key of the root.
    """
    start = game.game(game.root)
    deal = start.deal
    names = stored_names(start.names)
    facts = [start.rules.to_key(), start.deck.to_dict(), names, deal.white, deal.black]
    prefix = f"move:{_digest(json.dumps([*facts, deal.tiles, repr(start.position)]))}:"
    keys = {game.root: prefix}
    for node in game.nodes():
        if node.parent:
            keys[node] = prefix + _digest(f"{keys[node.parent]} {node.move}")
    return keys


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


@lru_cache(maxsize=64)
def _keys_in(path: Path, _: Stamp | None) -> frozenset[str]:
    return frozenset(position_keys(_read(path)).values())


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _content(path: Path) -> bytes:
    try:
        with open_to_read(path) as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ProjectLError(f"Cannot read {path.name}: {error.strerror}.") from None


def _read(path: Path) -> AnnotatedGame:
    """Errors give the file's name only, as a viewer need not know the server's folders."""
    return AnnotatedGame.from_bytes(_content(path), path.name)


@lru_cache(maxsize=4096)
def _entry(name: str, path: Path, stamp: Stamp) -> Entry:
    """The moves are not played, so that a large library is listed at once."""
    changed = stamp[0] / 1e9
    try:
        tokens = list(tokens_of(plain_lines(decode(_content(path)))))
        headers = [token for token in tokens if token.kind == "header"]
        heading = heading_in(headers, names=())
    except ProjectLError as error:
        return Entry(name, changed, problem=str(error))
    players = next((header.text for header in headers if header.key == "players"), "")
    comments = sum(token.kind == "comment" for token in tokens)
    white = " ".join(header.text for header in headers if header.key == "white").replace("?", "")
    facts = (heading.title, heading.tags, players, comments)
    return Entry(name, changed, *facts, white=tuple(white.split()), headers=heading.others)
