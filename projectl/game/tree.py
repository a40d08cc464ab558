"""The tree of an annotated game: moves, what people wrote on them, and the engine's review."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from projectl.game.deal import Order
from projectl.game.game import Checkpoint, Game
from projectl.game.history import Played
from projectl.game.moves import Move
from projectl.model.errors import ProjectLError
from projectl.model.shapes import cell_names, mask_of_cells
from projectl.model.texts import tidy

MARKS = ("!", "?", "??", "!?", "?!", "!!")
LABELS = ("inaccuracy", "mistake", "blunder")
MAX_COMMENT_LENGTH = 100_000
MAX_DEPTH = 50
SAVE_EVERY = 16  # moves between the positions that a line keeps


@dataclass(frozen=True)
class Review:
    """What the engine says of a move. Chances are shares from 0 to 1, kept to four decimals."""

    label: str = ""
    loss: float = 0.0
    luck: float = 0.0
    wins: tuple[float, ...] = ()  # for each seat, after the move
    better: tuple[Move, ...] = ()  # to be played instead of the move
    sentence: str = ""

    def __post_init__(self) -> None:
        if self.label and self.label not in LABELS:
            raise ProjectLError(f"A label is one of {', '.join(LABELS)}, not {self.label[:20]!r}.")
        vars(self).update(
            label=self.label or "",
            loss=_chance(self.loss),
            luck=_chance(self.luck),
            wins=tuple(map(_chance, self.wins)),
            better=tuple(Move.parse(str(move)) for move in self.better),
            sentence=tidy(self.sentence, "A sentence", MAX_COMMENT_LENGTH),
        )


def _chance(value: float | str) -> float:
    try:
        number = round(float(value), 4)
    except ValueError:
        number = math.nan
    if not -1 <= number <= 1:
        raise ProjectLError(f"A review's figures lie between -1 and 1; {value!r:.20} does not.")
    return number


class Node:
    """A position, with the move that led to it.

    `children[0]` continues the line; the other children are variations that replace it.
    """

    def __init__(self, game: Game, parent: "Node | None" = None) -> None:
        self._link(parent, game.history[-1] if parent else None, game)
        self._saved: Checkpoint | None = game._checkpoint()

    def _link(self, parent: "Node | None", played: Played | None, game: Game) -> None:
        self.parent, self.played = parent, played
        self.children: list[Node] = []
        self.step: int = parent.step + 1 if parent else 0
        self.review: Review | None = None
        self._start: Game = parent._start if parent else game
        self._comment = self._mark = ""
        self._cards: tuple[str, ...] = ()
        self._cells: tuple[tuple[str, str], ...] = ()

    @property
    def move(self) -> Move | None:
        return self.played.move if self.played else None

    @property
    def comment(self) -> str:
        """Markdown, exactly as written: escape it before showing it."""
        return self._comment

    @comment.setter
    def comment(self, text: str) -> None:
        self._comment = tidy(text, "A comment", MAX_COMMENT_LENGTH)

    @property
    def mark(self) -> str:
        return self._mark

    @mark.setter
    def mark(self, mark: str | None) -> None:
        if mark and mark not in MARKS:
            raise ProjectLError(f"{mark[:20]} is not a mark. Marks: {' '.join(MARKS)}")
        if mark and not self.parent:
            raise ProjectLError("A mark goes on a move, not on the start of the game.")
        self._mark = mark or ""

    @property
    def cards(self) -> tuple[str, ...]:
        """The highlighted cards."""
        return self._cards

    @cards.setter
    def cards(self, cards: Iterable[str]) -> None:
        self._cards = tuple(dict.fromkeys(self._start.setup.card(card).id for card in cards))

    @property
    def cells(self) -> tuple[tuple[str, str], ...]:
        """The highlighted cells, each with its card: `("W12", "b3")`."""
        return self._cells

    @cells.setter
    def cells(self, cells: Iterable[tuple[str, str]]) -> None:
        self._cells = tuple(
            dict.fromkeys(
                (self._start.setup.card(card).id, cell_names(mask_of_cells([cell]))[0])
                for card, cell in cells
            )
        )

    @property
    def depth(self) -> int:
        """How many variations deep this node lies: 0 on the main line."""
        return len(self._forks())

    @property
    def address(self) -> str:
        """`15` after 15 moves of the main line; `15-12.1` if move 12 was its first variation."""
        return "-".join([str(self.step), *(f"{n.step}.{n._branch}" for n in self._forks())])

    def line(self) -> list["Node"]:
        """From the start, through this node, to the end of its line. An index is a step."""
        nodes = self._path()
        while nodes[-1].children:
            nodes.append(nodes[-1].children[0])
        return nodes

    def __repr__(self) -> str:
        return f"<Node {self.address}: {self.move or 'start'}{self.mark}>"

    @property
    def _branch(self) -> int:
        return self.parent.children.index(self) if self.parent else 0

    @property
    def _checkpoint(self) -> Checkpoint:
        """Most positions of a game are never looked at, so each is worked out when first needed."""
        unsaved, node = [], self
        while node._saved is None and node.parent:
            unsaved.append(node)
            node = node.parent
        if unsaved and node._saved:
            game = self._start._restored(node._saved, [])
            for node in reversed(unsaved):
                assert node.played
                game._retrace(node.played)
                if node is self or node.step % SAVE_EVERY == 0:
                    node._saved = game._checkpoint()
        assert self._saved
        return self._saved

    @property
    def _reshuffle(self) -> Order | None:
        """The new white deck, if this move made one."""
        if self.played and any(event.kind == "reshuffled" for event in self.played.events):
            return self._checkpoint.deal.reshuffles[self._checkpoint.reshuffles - 1]
        return None

    def _path(self) -> list["Node"]:
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def _forks(self) -> list["Node"]:
        """The first node of each variation on the way here."""
        return [node for node in self._path() if node._branch]

    def _walk(self) -> Iterator[tuple["Node", int]]:
        """This node and all after it, parents first, each with its depth counted from here."""
        waiting = [(self, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            children = list(enumerate(node.children))
            waiting += [(child, depth + bool(branch)) for branch, child in reversed(children)]

    def _game(self) -> Game:
        history = [node.played for node in self._path() if node.played]
        return self._start._restored(self._checkpoint, history)

    def _probe(self) -> Game:
        """This position without its history: enough to try a move, however long the game."""
        return self._start._restored(self._checkpoint, [])

    def _after(
        self, move: Move | str, reshuffle: Order | None = None, game: Game | None = None
    ) -> "Node":
        """The node that a move leads to, not yet among the children. A `game` here moves on."""
        game = game or self._probe()
        if reshuffle is not None:
            orders = (*game.deal.reshuffles[: game._reshuffles], reshuffle)
            game.deal = replace(game.deal, reshuffles=orders)
        game.play(move)
        if reshuffle is not None or (self.step + 1) % SAVE_EVERY == 0:
            return Node(game, self)
        return self._following(game.history[-1])

    def _following(self, played: Played) -> "Node":
        """Like `_after`, for a move that has been played from here before."""
        node = Node.__new__(Node)
        node._link(self, played, self._start)
        node._saved = None
        return node

    def _copy_notes(self, other: "Node") -> None:
        self._comment, self._mark, self.review = other.comment, other.mark, other.review
        self._cards, self._cells = other.cards, other.cells
