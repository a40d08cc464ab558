"""The text of a file, in whichever encoding it was saved."""

import codecs
import re
from collections import Counter

CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp932", "gbk", "cp949", "cp950")
# The accented letters of each language. Where both pages fit alike, the commoner one is first.
_ALPHABETS = {
    "cp1252": (
        "àâæçéèêëîïôœùûüÿ",
        "äöüßé",
        "áéíñóúü",
        "àáâãçéêíóôõú",
        "àèéìòù",
        "æøåäöé",
        "áðéíóúýþæö",
    ),
    "cp1250": ("áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
}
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
        "If accents look wrong, save it as UTF-8."
    )
    return content.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace"), caveat


def _code_page(content: bytes) -> str:
    # Only the cells with accents say anything; the drawings would drown them out.
    cells = re.split(rb"[,;\t\r\n]", content[:200_000])
    sample = b" ".join(cell for cell in cells if not cell.isascii())
    # Other scripts have whole words of high bytes, where Latin ones have an accent here and there.
    sparse = 2 * len(re.findall(rb"[\x80-\xff]", sample)) <= len(sample)
    if sparse and not re.search(rb"[\x80-\xff]{4}", sample):
        return max(_ALPHABETS, key=lambda page: _letters_explained(sample, page))
    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    best = from_bytes(sample, cp_isolation=list(CODE_PAGES)).best()
    return best.encoding if best else CODE_PAGES[0]


def _letters_explained(sample: bytes, page: str) -> int:
    """How many of the accents belong to one language, if the text is in this code page."""
    letters = Counter(sample.decode(page, errors="replace").lower())
    return max(sum(letters[letter] for letter in alphabet) for alphabet in _ALPHABETS[page])
