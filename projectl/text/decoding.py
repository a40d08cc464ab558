"""The text of a file, in whichever encoding it was saved."""

import codecs
import re

CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp932", "gbk", "cp949", "cp950")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decoded(content: bytes) -> tuple[str, str]:
    """The text in any common encoding, and a caveat if that had to be guessed."""
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    start = content[:400]
    if encoding is None and 4 * start.count(0) > len(start):
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    if encoding:
        return content.decode(encoding, errors="replace"), ""
    try:
        return content.decode("utf-8-sig"), ""
    except UnicodeDecodeError:
        encoding = _code_page(content)
    caveat = (
        f"The file is not UTF-8, so it was read as {encoding}. "
        "If accents look wrong, save it as CSV UTF-8."
    )
    return content.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace"), caveat


def _code_page(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # Only the cells with accents say anything; the drawings would drown them out.
    cells = re.split(rb"[,;\t\r\n]", content[:200_000])
    sample = b" ".join(cell for cell in cells if not cell.isascii())
    # Other scripts have whole words of high bytes, where Latin ones have an accent here and there.
    latin = 2 * len(re.findall(rb"[\x80-\xff]", sample)) < len(sample)
    latin = latin and not re.search(rb"[\x80-\xff]{4}", sample)
    guesses = from_bytes(sample, cp_isolation=list(CODE_PAGES[:2] if latin else CODE_PAGES))
    best = guesses.best()
    if best is None:
        return CODE_PAGES[0]
    # A few accents fit both Latin pages equally well; then the commoner is the better bet.
    fitting = [guess for guess in guesses if guess.chaos <= best.chaos]
    western = any(CODE_PAGES[0] in guess.could_be_from_charset for guess in fitting)
    western = western and not re.search(rb"[\xb3\xb9][a-z]", sample)  # ł and ą, or else ³ and ¹
    return CODE_PAGES[0] if latin and western else best.encoding
