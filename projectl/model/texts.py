"""Text that comes from users: their files, names and notes."""

from projectl.model.errors import ProjectLError
from projectl.text.decoding import decoded


def decode(content: bytes) -> str:
    """A text file's content, in whichever encoding it was saved."""
    return decoded(content)[0]


def plain_lines(text: str) -> str:
    """The text with every line ending as `\\n`, and nothing that UTF-8 cannot hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def tidy(text: str, what: str, limit: int) -> str:
    """A name or note without outer space, in a form that a file gives back unchanged."""
    if not isinstance(text, str):
        raise ProjectLError(f"{what} should be text, not {text!r:.40}.")
    if len(text) > limit:
        raise ProjectLError(f"{what} is at most {limit:,} characters long, not {len(text):,}.")
    return plain_lines(text).replace("\0", "").strip()
