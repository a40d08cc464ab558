"""What a game file may hold, and the error that says where it goes wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from projectl.model.errors import ProjectLError

FORMAT = 2
MAX_BYTES = 5_000_000
MAX_MOVES = 100_000  # variations included
MAX_TOKENS = 300_000  # moves, marks, comments and other notes together
MAX_HEADERS = 2_000
MAX_HEADER_LENGTH = 50_000


class GameFileError(ProjectLError):
    """A game file that cannot be read. `line` counts from 1, and is 0 for the whole file."""

    def __init__(self, cause: str, line: int = 0, source: str = "") -> None:
        cause = re.sub(r"(\S{60})\S+", r"\1…", cause)  # causes quote the file
        super().__init__(cause, line, source)
        self.cause, self.line, self.source = cause, line, source

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{where}: {self.cause}" if where else self.cause


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Blame a line for any bad input that does not have one yet."""
    try:
        yield
    except GameFileError:
        raise
    except ProjectLError as error:
        raise GameFileError(str(error), line) from None


def check_size(source: str = "", size: int = 0, moves: int = 0) -> None:
    if size > MAX_BYTES:
        raise GameFileError(f"A game file is at most {MAX_BYTES // 10**6} MB.", source=source)
    if moves > MAX_MOVES:
        raise GameFileError(f"A game file holds at most {MAX_MOVES:,} moves.", source=source)
