"""What a cell's text stands for. A `ValueError` says what is wrong, as in "should be a number"."""

import math
import re
import unicodedata

LONGEST_HOURS = 3  # `19:30` is a time of day or minutes and seconds, and no game's hours
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_BLANK = frozenset(("", "-", "–", "—", "n/a", "na", "null", "nan"))
_YES = frozenset(("yes", "y", "true", "t", "1", "1.0", "1,0", "x", "✓", "✔", "w", "win", "won"))
_NO = frozenset(("no", "n", "false", "f", "0", "0.0", "0,0", "l", "loss", "lost"))
_AMOUNT = r"\d{1,5}(?:[.,]\d+)?"
_TERM = r"(?:0|[1-9]\d{0,2})(?:[.,]\d{1,2})?"
_SUM = re.compile(rf"[+-]?{_TERM}(?: ?[-+*x×] ?{_TERM}){{1,99}}")
_POINTS = re.compile(r"(?i)(?<=\d) ?(pts?\.?|points?|vp)$")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")
_SPOKEN = re.compile(
    rf"(?:({_AMOUNT}) ?(?:h|hrs?|hours?)\.? ?)?(?:({_AMOUNT}) ?(?:m|mins?|minutes?|['′’])?\.?)?"
)


def tidy(text: str) -> str:
    """Without stray spaces, invisible marks or typographic forms such as … and full-width."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return text.strip()


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANK


def is_flag(text: str) -> bool:
    return is_blank(text) or text.casefold() in _YES or text.casefold() in _NO


def flag_in(text: str) -> bool:
    if not is_flag(tidy(text)):
        raise ValueError("should be yes or no")
    return tidy(text).casefold() in _YES


def number_in(text: str) -> float:
    """Read `2`, `2.0`, `2,5` or `2e0`."""
    text = _with_hyphens(text)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError("could be a decimal or thousands: write it without the comma")
    if not re.fullmatch(r"[+-]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", text):
        raise ValueError("should be a number")
    return float(text.replace(",", "."))


def whole_number_in(text: str) -> int:
    number = number_in(text)
    if not number.is_integer():
        raise ValueError("should be a whole number")
    return int(number)


def is_sum(text: str) -> bool:
    return bool(_SUM.fullmatch(_with_hyphens(text)))


def is_score(text: str) -> bool:
    """Whether a cell is meant as one. A formula is, though `sum_in` refuses it."""
    number = r"[-−–+]?\d+([.,]\d+)?([eE][+-]?\d\d?)?|=.+"
    return bool(re.fullmatch(number, _POINTS.sub("", text))) or is_sum(text)


def sum_in(text: str) -> float:
    """A number, or a sum such as `24-3` or `3*4+2`, as scores are typed into an app."""
    text = _POINTS.sub("", _with_hyphens(text))
    if re.match(r"\d{4}-\d\d-\d\d", text):
        raise ValueError("is a date. A spreadsheet makes one of a sum such as 24-3: type the total")
    if not is_sum(text):
        return number_in(text)
    terms = re.findall(r"[+-]?[^+-]+", text.replace(" ", ""))
    return sum(math.prod(map(number_in, re.split("[*x×]", term))) for term in terms)


def is_time_of_day(text: str) -> bool:
    clock = re.search(r"(\d+):\d\d", text)
    return bool((clock and int(clock[1]) >= LONGEST_HOURS) or re.search(r"(?i)\d ?[ap]\.?m", text))


def minutes_of(text: str) -> float:
    """Read `35`, `35 min`, `0:35`, `00:35:00` or `1h 05m`."""
    text = tidy(text).lower()
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = (int(part or 0) for part in clock.groups())
        if hours >= LONGEST_HOURS:
            raise ValueError("could be hours, minutes or a time of day: write minutes, such as 35")
        return 60 * hours + minutes + seconds / 60
    if (spoken := _SPOKEN.fullmatch(text)) and any(spoken.groups()):
        return 60 * number_in(spoken[1] or "0") + number_in(spoken[2] or "0")
    try:
        return number_in(text)
    except ValueError:
        raise ValueError("should be a length of time, such as 35, 0:35 or 1h 05m") from None


def _with_hyphens(text: str) -> str:
    return tidy(text).replace("−", "-").replace("–", "-")
