"""Reading a game file: every move, variations included, is played as it is read."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import takewhile

from projectl.formats.game_files.headers import Heading, check_version, heading_in, start_in
from projectl.formats.game_files.limits import GameFileError, at_line, check_size
from projectl.formats.game_files.notes import apply_note, note_parts
from projectl.formats.game_files.tokens import Token, tokens_of
from projectl.formats.game_files.values import is_seat_name, order_in, starts_with_move
from projectl.game.deal import Order, checked_reshuffle
from projectl.game.game import Game
from projectl.game.moves import IllegalMove
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.model.texts import plain_lines

NEAREST_SHOWN = 3
ABOUT_A_MOVE = ("mark", "comment", "note")


def read_game(text: str, source: str) -> tuple[Node, Heading]:
    if not isinstance(text, str):
        raise ProjectLError(f"A game file's text is expected here, not {text!r:.60}.")
    try:
        check_size(size=len(text))
        headers, body = _split(plain_lines(text).lstrip("\ufeff"))
        start = start_in(headers)
        heading, root = heading_in(headers, start.names), Node(start)
        _grow(root, body)
    except GameFileError as error:
        raise GameFileError(error.cause, error.line, source) from None
    return root, heading


def _split(text: str) -> tuple[list[Token], list[Token]]:
    if "\0" in text:
        raise GameFileError("This is not a text file. Save the game as plain text.")
    headers: list[Token] = []
    body: list[Token] = []
    for token in tokens_of(text):
        if token.key == "format":
            check_version(token)  # at once, as the rest of a newer file may not scan
        if token.kind == "header" and not headers and _is_bare_title(body):
            headers.append(Token("header", text.split("\n")[body[0].line - 1], 1, "title"))
            body.clear()
        (headers if token.kind == "header" else body).append(token)
    if not any(header.key in ("players", "rules", "white", "black") for header in headers):
        raise GameFileError(
            "This is not a game file: it has no players:, white: or black: line. "
            "A game starts with those, and then lists its moves."
        )
    return headers, body


def _is_bare_title(tokens: Sequence[Token]) -> bool:
    """Whether all that stands above the headers is one line of prose."""
    if not tokens or tokens[0].line != tokens[-1].line:
        return False
    return tokens[0].kind == "move" and not starts_with_move(tokens[0].text)


def _grow(root: Node, body: Sequence[Token]) -> None:
    last: Node | None = root  # None between a variation's ( and its first move
    before = root  # where the next move is played from
    replaced: list[Node] = []  # the move that each open variation replaces
    early: list[Token] = []  # notes ahead of a variation's first move, which they go with
    for index, token in enumerate(body):
        with at_line(token.line):
            if token.kind == "speaker":
                _check_speaker(before._probe(), token.text)
            elif token.kind == "move":
                last = before = _play(before, token.text, _reshuffle_at(root, body, index))
                for note in early:
                    _annotate(last, note)
                early.clear()
            elif token.kind == "open":
                if not (last and last.parent):
                    raise ProjectLError("A variation follows the move that it replaces.")
                replaced.append(last)
                before, last = last.parent, None
            elif token.kind == "close":
                if not last:
                    raise ProjectLError("This variation has no move.")
                last = before = replaced.pop()
            elif last:
                _annotate(last, token)
            else:
                early.append(token)


def _play(node: Node, move: str, reshuffle: Order | None) -> Node:
    try:
        node.children.append(node._after(move, reshuffle))
    except IllegalMove as error:
        raise IllegalMove(f"{error}{_advice(node._probe(), move)}") from None
    return node.children[-1]


def _advice(game: Game, move: str) -> str:
    words = move.lower().split()[:40]

    def likeness(legal: str) -> tuple[int, float]:
        shared = sum(word in legal.lower().split() for word in words)
        return shared, SequenceMatcher(None, " ".join(words)[:80], legal.lower()).ratio()

    nearest = nlargest(NEAREST_SHOWN, map(str, game.legal_moves()), key=likeness)
    if not nearest:
        return ""
    return (
        f"\n{game.names[game.seat]} is to move, in round {game.round}. "
        f"Nearest legal moves: {'; '.join(nearest)}"
    )


def _reshuffle_at(root: Node, body: Sequence[Token], index: int) -> Order | None:
    """The order given by a `[reshuffle …]` among the notes of the move at `index`."""
    following = (body[later] for later in range(index + 1, len(body)))
    for token in takewhile(lambda token: token.kind in ABOUT_A_MOVE, following):
        if token.kind == "note" and note_parts(token.text)[0] == "reshuffle":
            return checked_reshuffle(root._start.setup, order_in(note_parts(token.text)[1]))
    return None


def _annotate(node: Node, token: Token) -> None:
    if token.kind == "mark":
        node.mark += token.text
    elif token.kind == "comment":
        node.comment = f"{node.comment}\n\n{token.text.strip()}" if node.comment else token.text
    else:
        apply_note(node, token.text)


def _check_speaker(game: Game, speaker: str) -> None:
    mover = game.names[game.seat]
    if not (
        game.over or speaker.casefold() == mover.casefold() or is_seat_name(speaker, game.seat)
    ):
        raise ProjectLError(
            f"This line is given to {speaker}, but {mover} is to move in round {game.round}. "
            "A turn that ends early needs a pass."
        )
