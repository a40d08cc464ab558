"""Text that comes from users: decoding their files, and tidying what they type."""

import codecs

from projectl.model.errors import ProjectLError

_BYTE_ORDER_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8-sig": (codecs.BOM_UTF8,),
}


def decode(content: bytes) -> str:
    """A text file in UTF-8, UTF-16, UTF-32 or, failing those, Windows-1252."""
    for encoding, marks in _BYTE_ORDER_MARKS.items():
        if content.startswith(marks):
            return content.decode(encoding, errors="replace")
    start = content[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return content.decode(encoding, errors="replace")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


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
