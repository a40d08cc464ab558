"""Changes to an annotated game that somebody else may have changed since it was read.

Each takes the game as it is now and a node of it, and may return the node to show next.
"""

from collections.abc import Callable, Iterator, Sequence

from projectl.draw.scene import Target
from projectl.game.annotated import AnnotatedGame
from projectl.game.moves import Move
from projectl.game.stepping import branches, repeat_of
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError

Edit = Callable[[AnnotatedGame, Node], Node | None]


def comment(started_from: str, text: str) -> Edit:
    """Replace the comment that the writer started from, and keep whatever else is there now."""

    def edit(_: AnnotatedGame, node: Node) -> None:
        theirs, ours = node.comment, text.strip()
        if theirs == started_from or ours.startswith(theirs):
            node.comment = ours
        elif started_from and theirs.startswith(f"{started_from}\n"):
            node.comment = ours + theirs.removeprefix(started_from)
        else:
            node.comment = f"{theirs}\n\n{ours}"

    return edit


def mark(sign: str) -> Edit:
    def edit(_: AnnotatedGame, node: Node) -> None:
        node.mark = sign

    return edit


def highlight(target: Target, on: bool) -> Edit:
    def edit(_: AnnotatedGame, node: Node) -> None:
        if target.cell:
            cell = (target.name, target.cell)
            node.cells = (*node.cells, cell) if on else [c for c in node.cells if c != cell]
        else:
            card = target.name
            node.cards = (*node.cards, card) if on else [c for c in node.cards if c != card]

    return edit


def heading(seen: AnnotatedGame, title: str, tags: str) -> Edit:
    """Make only the changes that the writer made to the title and tags that they saw."""
    old_title, old_tags = seen.title, seen.tags
    wanted = [tag.strip() for tag in tags.split(",")]

    def edit(game: AnnotatedGame, _: Node) -> None:
        game.tags = (*wanted, *(tag for tag in game.tags if tag not in old_tags))
        if title != old_title:
            game.title = title

    return edit


def promote(game: AnnotatedGame, node: Node) -> None:
    game.promote(node)


def make_main(game: AnnotatedGame, node: Node) -> None:
    game.make_main(node)


def delete(seen: Node) -> Edit:
    """Delete a move and all after it, unless that would take more than the viewer has seen."""

    def edit(game: AnnotatedGame, node: Node) -> Node:
        if _has_more(node, seen):
            raise ProjectLError(
                "Somebody has just added to this line, so it was not deleted. Have another look."
            )
        return game.delete(node)

    return edit


def put_back(deleted: Node) -> Edit:
    """Make this before deleting, and apply it at the move before to undo that."""
    assert deleted.parent
    place = deleted.parent.children.index(deleted)

    def edit(_: AnnotatedGame, node: Node) -> Node:
        deleted.parent = node
        node.children.insert(place, deleted)
        return deleted

    return edit


def explore(moves: Sequence[Move]) -> Edit:
    """Add moves that nobody played. They never join the main line, unless it is empty."""

    def edit(game: AnnotatedGame, node: Node) -> Node:
        if not game.root.children and "playtest" in game.tags:
            raise ProjectLError("No move has been recorded yet. Use Play from here instead.")
        end = game.main_line()[-1]
        for move in moves:
            node = game.add(repeat_of(node) if node is end and node.parent else node, move)
        return node

    return edit


def moves_from(node: Node) -> Iterator[Node]:
    """A node and all that follow it, in any variation."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        yield node


def _has_more(now: Node, seen: Node) -> bool:
    """Whether there is a move or a note from here on that was not there before."""
    pairs = [(now, seen)]
    while pairs:
        now, seen = pairs.pop()
        later, known = branches(now), branches(seen)
        if _notes(now) != _notes(seen) or later.keys() - known.keys():
            return True
        pairs += [(child, known[branch]) for branch, child in later.items()]
    return False


def _notes(node: Node) -> tuple[object, ...]:
    return node.comment, node.mark, node.cards, node.cells
