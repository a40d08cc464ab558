"""A game with comments, variations and headers, as a `.plg` file holds it."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from projectl.formats.game_files.headers import Heading, minutes_in, tidy_tags, tidy_title
from projectl.formats.game_files.limits import MAX_BYTES, check_size
from projectl.formats.game_files.limits import GameFileError as GameFileError
from projectl.formats.game_files.reader import read_game
from projectl.formats.game_files.writer import game_text
from projectl.game.game import Game
from projectl.game.moves import IllegalMove, Move
from projectl.game.tree import MAX_DEPTH, Node
from projectl.model.errors import ProjectLError
from projectl.model.setup import Setup
from projectl.model.storage import write_whole
from projectl.text.decoding import decoded

_TOO_DEEP = f"Variations nest at most {MAX_DEPTH} deep."


class AnnotatedGame:
    """A tree of moves whose main line is the game. Notes that `game` was read with are kept."""

    def __init__(self, game: Game) -> None:
        start = game.at(0)
        start.notes = None
        self.root = end = Node(start)
        self._heading = Heading()
        for played in game.history:
            end.children.append(end._following(played))
            end = end.children[0]
        if game.notes:
            self._take_notes(game.notes, end)

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "AnnotatedGame":
        """Read a `.plg` file, or raise an error that names its line and the cause."""
        try:
            with Path(path).expanduser().open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise ProjectLError(f"Cannot read {path}: {error.strerror or error}.") from None
        return cls.from_bytes(content, str(path))

    @classmethod
    def from_bytes(cls, content: bytes, source: str = "") -> "AnnotatedGame":
        """Read a file's content. `source` names it in errors."""
        check_size(source, size=len(content))
        text, caveat = decoded(content)
        annotated = cls.from_text(text, source)
        annotated.caveats[:0] = filter(None, [caveat])
        return annotated

    @classmethod
    def from_text(cls, text: str, source: str = "") -> "AnnotatedGame":
        annotated = cls.__new__(cls)
        annotated.root, annotated._heading = read_game(text, source)
        return annotated

    def to_text(self) -> str:
        return game_text(self.root, self._heading)

    def write(self, path: str | PathLike[str]) -> None:
        """Write a `.plg` file, whole or not at all."""
        write_whole(path, self.to_text())

    def copy(self) -> "AnnotatedGame":
        return AnnotatedGame(self.game())

    @property
    def setup(self) -> Setup:
        return self.root._start.setup

    @property
    def names(self) -> tuple[str, ...]:
        return self.root._start.names

    @property
    def title(self) -> str:
        return self._heading.title

    @title.setter
    def title(self, title: str) -> None:
        self._heading.title = tidy_title(title)

    @property
    def tags(self) -> tuple[str, ...]:
        return self._heading.tags

    @tags.setter
    def tags(self, tags: Iterable[str]) -> None:
        self._heading.tags = tidy_tags(tags.split(",") if isinstance(tags, str) else tags)

    @property
    def headers(self) -> dict[str, str]:
        """Any other facts about the game, such as `annotator`, `date` and `minutes`."""
        return self._heading.others

    @property
    def caveats(self) -> list[str]:
        """What had to be guessed in reading the file, for its writer to check."""
        return self._heading.caveats

    @property
    def minutes(self) -> float | None:
        """How long the game took at the table."""
        return minutes_in(self.headers)

    def main_line(self) -> list[Node]:
        """The start, then a node for each move. An index is a step."""
        return self.root.line()

    def nodes(self) -> list[Node]:
        """Every node, parents first."""
        return [node for node, _ in self.root._walk()]

    def node(self, address: str | int) -> Node:
        """The node with this `address`, or at this step of the main line."""
        if re.fullmatch(r"\d{1,6}(-\d{1,6}\.\d{1,6})*", str(address)):
            step, *forks = map(int, re.split(r"[-.]", str(address)))
            branches = dict(zip(forks[::2], forks[1::2], strict=True))
            node = self.root
            while node.step < step and branches.get(node.step + 1, 0) < len(node.children):
                node = node.children[branches.get(node.step + 1, 0)]
            if node.address == str(address):
                return node
        raise ProjectLError(f"This game has no move {str(address)[:40]}.")

    def game(self, node: Node | None = None) -> Game:
        """A game that stands at a node, by default the end of the main line."""
        game = (node or self.main_line()[-1])._game()
        game.notes = self
        return game

    def add(self, node: Node, move: Move | str) -> Node:
        """The node after a move: the one already there, the line's next, or a new variation."""
        child = node._after(move)
        for known in node.children:
            if known.move == child.move:
                return known
        if node.children and node.depth == MAX_DEPTH:
            raise ProjectLError(_TOO_DEEP)
        node.children.append(child)
        return child

    def add_line(self, node: Node, moves: Iterable[Move | str]) -> Node:
        """Add several moves, or none if one is illegal. Returns the last node."""
        game = node._probe()
        for move in [game.play(move) for move in moves]:
            node = self.add(node, move)
        return node

    def promote(self, node: Node) -> None:
        """Let the variation that holds a node change places with the line that it replaces."""
        self._lead_with(node._forks()[-1:])

    def make_main(self, node: Node) -> None:
        """Make the main line run through a node."""
        self._lead_with(node._forks())

    def delete(self, node: Node) -> Node:
        """Remove a move and all that follows it, and return the node before it.

        If it has variations, the first takes its place.
        """
        if not node.parent:
            raise ProjectLError("The start of a game cannot be deleted.")
        node.parent.children.remove(node)
        return node.parent

    def clear_review(self) -> None:
        """Remove what the engine said, and nothing that a person wrote."""
        for node in self.nodes():
            node.review = None

    def _repr_svg_(self) -> str:
        return self.game()._repr_svg_()

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        return f"<AnnotatedGame{title} of {len(self.main_line()) - 1} moves>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A line of nodes is too deep for pickle's recursion.
        return AnnotatedGame.from_text, (self.to_text(),)

    def _lead_with(self, forks: list[Node]) -> None:
        places = [(fork.parent.children, fork._branch) for fork in forks if fork.parent]

        def swap() -> None:
            for siblings, branch in places:
                siblings[0], siblings[branch] = siblings[branch], siblings[0]

        swap()
        if any(depth > MAX_DEPTH for _, depth in self.root._walk()):
            swap()
            raise ProjectLError(_TOO_DEEP)

    def _take_notes(self, notes: "AnnotatedGame", end: Node) -> None:
        """Copy what still applies: the game may have moved on, or had cards named, since."""
        self._heading = Heading(notes.title, notes.tags, dict(notes.headers))
        pairs = [(self.root, notes.root)]
        while pairs:
            ours, theirs = pairs.pop()
            ours._copy_notes(theirs)
            played = ours.children[0] if ours.children else None
            for child in theirs.children if ours is not end else ():
                if played and played.move == child.move:
                    pairs.append((played, child))
                    played = None
                    continue
                try:
                    ours.children.append(ours._after(str(child.move), child._reshuffle))
                except IllegalMove:
                    continue  # it rested on a card that has since turned out to be another
                pairs.append((ours.children[-1], child))
