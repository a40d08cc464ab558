"""Lines that read as headers, but may have been meant as moves."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from projectl.formats.game_files.headers import is_set_up
from projectl.formats.game_files.limits import GameFileError
from projectl.formats.game_files.tokens import REMARKS, Token
from projectl.formats.game_files.values import is_move
from projectl.game.moves import KINDS

_VERBS = {kind: kind for kind in KINDS} | {"took": "take", "drew": "draw"}


def caveats_on(
    headers: Sequence[Token], body: Sequence[Token], names: Sequence[str]
) -> Iterator[str]:
    """A sentence on each doubtful header. One that is plainly a move is refused."""
    set_up = max(h.line for h in headers if h.key in ("players", "rules", "white", "black"))
    first_move = next((token.line for token in body if token.kind == "move"), None)
    for _, text, line, key in headers:
        if key == "players":
            for name in names:
                if re.search(r" (and|&|vs\.?) ", name) and f'"{name}"' not in text:
                    yield f"{name} was read as one player. Put commas between the players."
        if line < set_up or is_set_up(key) or key in ("title", "tags", "minutes"):
            continue
        if not REMARKS.fullmatch(key) and (move := _move_meant(key, text)):
            raise GameFileError(
                f"This line would be kept as a header, and not played. For a move, write: {move}. "
                "Put remarks in braces: {like this}.",
                line,
            )
        if first_move and line > first_move:
            yield f"Line {line} was kept as the header {key!r}, and is no part of the play."


def _move_meant(key: str, text: str) -> str:
    """As in `B: takes W3`, `take: W3` or `take W3: a good card`."""
    for line in (text, f"{key} {text}", key if " " in key else ""):
        verb, *rest = re.split(r"[{(\[!?;#]", line[:200])[0].rstrip(". ").split() or [""]
        for close in get_close_matches(verb.lower(), _VERBS, n=1, cutoff=0.75):
            if is_move(move := " ".join([_VERBS[close], *rest])) and (rest or len(key) < 4):
                return move
    return ""
