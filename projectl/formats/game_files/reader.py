"""Reading a game file: every move, variations included, is played as it is read."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import takewhile

from projectl.formats.game_files.headers import (
    Heading,
    check_version,
    heading_in,
    is_player,
    start_in,
)
from projectl.formats.game_files.limits import GameFileError, at_line, check_size
from projectl.formats.game_files.notes import apply_notes, note_parts
from projectl.formats.game_files.strays import caveats_on
from projectl.formats.game_files.tokens import Token, tokens_of
from projectl.formats.game_files.values import is_seat_name, order_in, starts_with_move
from projectl.game.deal import Order, checked_reshuffle
from projectl.game.game import Game
from projectl.game.moves import IllegalMove
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.model.texts import plain_lines

NEAREST_SHOWN = 3
_NOT_A_PLAYER = "If it is a remark, put it in braces: {like this}."
ABOUT_A_MOVE = ("mark", "comment", "note")


def read_game(text: str, source: str) -> tuple[Node, Heading]:
    if not isinstance(text, str):
        raise ProjectLError(f"A game file's text is expected here, not {text!r:.60}.")
    try:
        check_size(size=len(text))
        headers, body = _split(plain_lines(text).lstrip("\ufeff"))
        start = start_in(headers)
        heading, root = heading_in(headers, start.names), Node(start)
        heading.caveats += caveats_on(headers, body, start.names)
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
    before, game = root, root._probe()  # where the next move is played from
    replaced: list[Node] = []  # the move that each open variation replaces
    notes: dict[Node | None, list[Token]] = defaultdict(list)  # under None, those of the next move
    for index, token in enumerate(body):
        if token.kind in ABOUT_A_MOVE:
            notes[last].append(token)
            continue
        with at_line(token.line):
            if token.kind == "speaker":
                _check_speaker(game, token.text)
            elif token.kind == "move":
                last = before = _play(before, game, token.text, _reshuffle_at(root, body, index))
                if None in notes:
                    notes[last] = notes.pop(None)
            elif token.kind == "open":
                if not (last and last.parent):
                    raise ProjectLError("A variation follows the move that it replaces.")
                replaced.append(last)
                before, last = last.parent, None
                game = before._probe()
            elif token.kind == "close":
                if not last:
                    raise ProjectLError("This variation has no move.")
                last = before = replaced.pop()
                game = before._probe()
    for node, tokens in notes.items():
        assert node
        apply_notes(node, tokens)


def _play(node: Node, game: Game, move: str, reshuffle: Order | None) -> Node:
    try:
        node.children.append(node._after(move, reshuffle, game))
    except IllegalMove as error:
        raise IllegalMove(f"{error}{_advice(game, move)}") from None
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


def _check_speaker(game: Game, speaker: str) -> None:
    mover = game.names[game.seat]
    if not (
        game.over or speaker.casefold() == mover.casefold() or is_seat_name(speaker, game.seat)
    ):
        plays = is_player(speaker.lower(), game.names)
        raise ProjectLError(
            f"This line is given to {speaker}, but {mover} is to move in round {game.round}. "
            + ("A turn that ends early needs a pass." if plays else _NOT_A_PLAYER)
        )
