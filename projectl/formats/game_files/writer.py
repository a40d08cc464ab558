"""Writing a game file: one move to a line, so that changes diff well."""

from collections import deque
from collections.abc import Iterator

from projectl.formats.game_files.headers import Heading, header_lines
from projectl.formats.game_files.limits import GameFileError, check_size
from projectl.formats.game_files.notes import note_texts
from projectl.formats.game_files.tokens import comment_text, tokens_of
from projectl.formats.game_files.values import order_text
from projectl.game.tree import Node


def game_text(root: Node, heading: Heading) -> str:
    lines = [*header_lines(root.line()[-1]._probe(), heading), ""]
    if introduction := " ".join(_notes(root)):
        lines.append(introduction)
    if root.children:
        lines += _line_from(root.children[0], depth=0)
    text = "\n".join(lines).rstrip("\n") + "\n"
    try:
        check_size(size=len(text.encode()))
        deque(tokens_of(text), maxlen=0)
    except GameFileError as error:
        raise GameFileError(f"This game is too long to write. {error.cause}") from None
    return text


def _line_from(node: Node, depth: int) -> list[str]:
    lines = []
    while True:
        words = [f"{node.move}{node.mark}", *_notes(node)]
        if depth and node._reshuffle is not None:
            words.append(f"[reshuffle {order_text(node._reshuffle)}]")
        lines.append("  " * depth + " ".join(words))
        if node.parent and node is node.parent.children[0]:
            for other in node.parent.children[1:]:
                variation = _line_from(other, depth + 1)
                variation[0] = f"{'  ' * depth} ({variation[0].lstrip()}"
                variation[-1] += ")"
                lines += variation
        if not node.children:
            return lines
        node = node.children[0]


def _notes(node: Node) -> Iterator[str]:
    if node.comment:
        yield comment_text(node.comment)
    yield from note_texts(node)
