"""Cutting a game file into headers, moves and notes, before any rule is looked at."""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from projectl.formats.game_files.limits import (
    MAX_HEADER_LENGTH,
    MAX_HEADERS,
    MAX_TOKENS,
    GameFileError,
    check_size,
)
from projectl.formats.game_files.values import QUOTED, is_move, starts_with_move
from projectl.game.moves import KINDS
from projectl.game.tree import MAX_DEPTH

KEY = r"[^\W\d][^:{}()\[\]#>;!?\n]{0,99}"
LISTS = ("white", "black", "tiles", "reshuffle")

_NUMBER = r"(?:(?:round|turn|move)[^\S\n]*)?\d++(?:\.\d+)?"
# At the start of a line: a bullet, a move number or a heading such as `Round 2:`.
_LABEL = re.compile(
    rf"(?:[-*+•‣◦▪·–—\uf0b7\uf0a7]|{_NUMBER}(?:[.:…]+|\)(?=[^\S\n]*\w)|(?=\s)))[^\S\n]*",
    re.IGNORECASE,
)
_HEADER = re.compile(rf"({KEY}|(?i:\d(?:st|nd|rd|th) seat)):[^\S\n]*([^\n]*)")
# `Ada: take W9` is a move, but `set: ghost=on` is a header.
_NO_SPEAKER = re.compile(rf"{'|'.join(LISTS)}|set|players|title|tags|card|tile|without|seat \d .+")
# `Note: take W3 would have been better` is a header too, unless all of it is a move.
REMARKS = re.compile(r"(note|comment|remark|idea|question|tip|hint|alternative)s?|n\.?b\.?|todo")
_MORE_IDS = re.compile(r"(?:(?:[A-Za-z][A-Za-z_-]*+\d[\w.-]*+|\?|\.+|…)(?:[^\S\n]|[,;])*+)++(?=\n)")
_MOVES = re.compile(r"[^{}()\[\]!?;\#\n]+")
_REST = re.compile(r"[^\n]+")
_TOKEN = re.compile(
    rf"""(?P<newline>\n\s*)
    | (?P<skipped>[^\S\n]+ | ; | \#[^\n]*)
    | (?P<open>\() | (?P<close>\))
    | (?P<comment>\{{)
    | (?P<note>\[(?:[^\]"\n]|{QUOTED})*+\])
    | (?P<mark>[!?]+)
    | (?P<moves>{_MOVES.pattern})""",
    re.VERBOSE,
)
# Card ids are written in capitals, so a word in capitals starts no second move on a line.
_KIND = "|".join([*KINDS, *map(str.capitalize, KINDS)])
_NEXT_MOVE = re.compile(rf"(?<=[\s,])(?:\d+\.+\s*)?(?=(?:{_KIND})\b)")
# After a comma, a line goes on in the next, unless that starts a move or header of its own.
_WRAPPED = re.compile(
    rf"(?<=,)[^\S\n]*\n[^\S\n]*+(?=[^\W\d]|[\"“„]|[1-5][A-Za-z]?\b(?![.):]| *(?i:{_KIND})))"
    rf"(?!(?i:{_KIND}|round|turn|move)\b|{KEY}:)"
)
_ESCAPED = re.compile(r"\\([\\{}])")
_BRACES = re.compile(r"\\[\\{}]|[{}]")
_ARROW = re.compile("[-–—=]{0,3}[>→⇒➔\uf0e0]")
_STRAY = {
    "}": "This } closes no comment. Inside a comment, write it as \\}.",
    "[": "This [ is not closed on its line. Put remarks in braces: {like this}.",
    "]": "This ] closes no [.",
}


class Token(NamedTuple):
    kind: str  # header, speaker, move, mark, comment, note, open or close
    text: str
    line: int
    key: str = ""  # of a header; `white+` for a line that continues the `white` one


def tokens_of(text: str) -> Iterator[Token]:
    """The tokens of a text, refused as soon as it passes a limit."""
    opened: list[int] = []
    moves = headers = 0
    for count, token in enumerate(_scan(f"\n{text}\n")):
        headers += token.kind == "header"
        if token.kind == "move":
            check_size(moves=(moves := moves + 1))
        elif token.kind == "open":
            opened.append(token.line)
        elif token.kind == "close":
            if not opened:
                raise GameFileError("This ) closes no variation.", token.line)
            opened.pop()
        if len(opened) > MAX_DEPTH:
            raise GameFileError(f"Variations nest at most {MAX_DEPTH} deep.", token.line)
        if headers > MAX_HEADERS or count > MAX_TOKENS:
            limits = f"{MAX_HEADERS:,} headers and {MAX_TOKENS:,} moves and notes"
            raise GameFileError(f"A game file holds at most {limits}.", token.line)
        if token.kind == "header" and len(token.text) > MAX_HEADER_LENGTH:
            raise GameFileError(f"A header is at most {MAX_HEADER_LENGTH:,} long.", token.line)
        yield token
    if opened:
        raise GameFileError("The variation that starts here has no closing ).", opened[-1])


def _scan(text: str) -> Iterator[Token]:
    start = line = 0
    open_list = ""  # the list of cards that the next line may continue
    while start < len(text):
        found = _TOKEN.match(text, start)
        if not found:
            raise GameFileError(_STRAY[text[start]], line)
        kind, end = found.lastgroup, found.end()
        if kind == "newline":
            line += found[0].count("\n")
            start = end
            token, end = _line_start(text, start, line, open_list)
            line += text.count("\n", start, end)
            key = token.key.removesuffix("+") if token else ""
            open_list = key if key in LISTS else ""
            yield from filter(None, [token])
        elif kind == "comment":
            end = _comment_end(text, start, line)
            yield Token(kind, _ESCAPED.sub(itemgetter(1), text[start + 1 : end - 1]), line)
            line += text.count("\n", start, end)
        elif kind == "moves":
            moves, end = _unwrapped(text, start, end, _MOVES)
            for move in _NEXT_MOVE.split(_ARROW.sub(">", moves)):
                if move := re.sub(r"^\d+(\.+|\s|$)", "", move).strip().strip(",").rstrip("."):
                    yield Token("move", move, line)
            line += text.count("\n", start, end)
        elif kind and kind != "skipped":
            yield Token(kind, found[0], line)
        start = end


def _line_start(text: str, start: int, line: int, open_list: str) -> tuple[Token | None, int]:
    """The header or speaker that a line starts with, if any, and where the rest begins."""
    if open_list and (more := _MORE_IDS.match(text, start)):
        return Token("header", more[0], line, f"{open_list}+"), more.end()
    if label := _LABEL.match(text, start):
        start = label.end()
    header = _HEADER.match(text, start)
    if not header:
        return None, start
    key = " ".join(header[1].lower().split())
    is_remark = REMARKS.fullmatch(key) and not is_move(re.split(r"[{(\[!?;#]", header[2])[0])
    if starts_with_move(header[2]) and not (_NO_SPEAKER.fullmatch(key) or is_remark):
        return Token("speaker", header[1].strip(), line), header.start(2)
    value, end = header[2], header.end()
    if key in ("players", "tags", "set", "without"):
        value, end = _unwrapped(text, header.start(2), end, _REST)
    return Token("header", value.strip(), line, key), end


def _unwrapped(text: str, start: int, end: int, more: re.Pattern[str]) -> tuple[str, int]:
    """The text from `start` to `end`, with `more` from each line that continues it, and its end."""
    parts = [text[start:end].rstrip()]
    while wrap := _WRAPPED.match(text, start + len(parts[-1])):
        found = more.match(text, wrap.end())
        assert found
        start, end = found.span()
        parts.append(found[0].rstrip())
    return " ".join(parts), end


def _comment_end(text: str, start: int, line: int) -> int:
    depth = 0
    for brace in _BRACES.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return brace.end()
    raise GameFileError(
        "The comment that starts here has no closing }. Inside a comment, write a lone { as \\{.",
        line,
    )


def comment_text(comment: str) -> str:
    # Markdown's own backslashes stay single wherever that reads back the same.
    return "{" + re.sub(r"[{}]|\\(?=[\\{}]|\Z)", r"\\\g<0>", comment) + "}"
