"""Reading a sentence phrase by phrase, and remembering what would have been accepted where."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from projectl.model.errors import RulesError
from projectl.text.words import listed

NUMBER = "a number"
CELL = "a cell"
_SPELLINGS = {
    NUMBER: r"\d{1,9}(?![.,]?\d)",
    CELL: r"[a-e]\s*[1-5](?!\d)",
    "+": r"[+＋]",
    "-": r"[-−–—‐‑]",
    ">=": r">\s*=|[≥⩾]",
    "<=": r"<\s*=|[≤⩽]",
    "=": r"==?",
    ";": r"(?:;\s*)+",
}
_PLURALS = {"point", "action", "master", "slot", "card", "piece", "shape", "round", "turn", "seat"}
_PLURALS |= {"level", "need"}
_SYNONYMS = {
    **{">": ">=", "<": "<=", "for": "per", "when": "on", "after": "on", "every": "each"},
    **{"get": "gain", "take": "gain", "finish": "complete", "vp": "point", "and": ","},
}
_WORD = re.compile(r"\d+[.,]\d+|[^\W_]+|\S?")
_SPACE = re.compile(r"\s*")
MOST_LISTED = 9


class SentenceError(RulesError):
    """`text[start:end]` is the word at fault, and `expected` are the words that could be there."""

    def __init__(
        self, cause: str, start: int = 0, end: int = 0, expected: tuple[str, ...] = ()
    ) -> None:
        super().__init__(cause)
        self.start, self.end, self.expected = start, end, expected


class Scanner:
    """Letter case, spacing and plurals make no difference."""

    def __init__(self, text: str) -> None:
        self.text, self.place = text, 0
        self.matched = ""  # the text of the phrase last accepted
        # By place in the text: what was tried there, from that word to the end of its phrase.
        self.tried: dict[int, dict[str, None]] = defaultdict(dict)

    @property
    def at_end(self) -> bool:
        return not self.text[self.place :].strip().removesuffix(".")

    @property
    def at_line_end(self) -> bool:
        return "\n" in _SPACE.match(self.text, self.place)[0]  # type: ignore[index]

    def accept(self, *phrases: str) -> str | None:
        """Step over the longest of these phrases that comes next, and return it."""
        end, phrase = max((self._end_of(phrase), phrase) for phrase in phrases)
        if not end:
            return None
        self.matched, self.place = self.text[self.place : end].strip(), end
        return phrase

    def expect(self, *phrases: str) -> str:
        phrase = self.accept(*phrases)
        if phrase is None:
            raise self.unexpected()
        return phrase

    def number(self, lowest: int, highest: int, sign: int = 1) -> int:
        self.expect(NUMBER)
        if not lowest <= sign * int(self.matched) <= highest:
            raise self.refusal(f"This number should be from {lowest} to {highest}.", NUMBER)
        return sign * int(self.matched)

    def refusal(self, cause: str, *expected: str) -> SentenceError:
        """An error that points at the phrase last accepted."""
        return SentenceError(cause, self.place - len(self.matched), self.place, expected)

    def unexpected(self) -> SentenceError:
        """An error that points at the furthest word that was reached."""
        start = max(self.tried)
        while start and self.text[start - 1 : start + 1].isalpha() and self.text[start:]:
            start -= 1  # `completed` starts like `complete`, but the whole word is wrong
        start = start if start in self.tried else max(self.tried)
        word, expected = _WORD.match(self.text, start)[0], tuple(self.tried[start])  # type: ignore[index]
        found = f"“{word[:30]}” is not understood here." if word else "The sentence stops too soon."
        if nearest := nearest_word(word, expected):
            hint = f"Did you mean “{nearest}”?"
        else:
            names = [_shown(phrase) for phrase in expected]
            others = ["the like"] * (len(names) > MOST_LISTED)
            hint = f"Expected {listed(names[:MOST_LISTED] + others, 'or')}."
        return SentenceError(f"{found} {hint}", start, start + len(word), expected)

    def _end_of(self, phrase: str) -> int:
        place, words = self.place, [phrase] if phrase in _SPELLINGS else phrase.split()
        for index, word in enumerate(words):
            place = _SPACE.match(self.text, place).end()  # type: ignore[union-attr]
            self.tried[place][" ".join(words[index:])] = None
            found = _pattern(word).match(self.text, place)
            if not found:
                return 0
            place = found.end()
        return place


def nearest_word(word: str, phrases: Iterable[str]) -> str:
    """Of the words that start these phrases, the one most like `word`, if any is close."""
    firsts = {p.split()[0].lower(): p.split()[0] for p in phrases if p not in (NUMBER, CELL)}
    if _SYNONYMS.get(word.lower()) in firsts:
        return _SYNONYMS[word.lower()]
    firsts.pop(word.lower(), None)
    close = get_close_matches(word.lower(), firsts, n=1, cutoff=0.65)
    return firsts[close[0]] if close else ""


def _shown(phrase: str) -> str:
    return {NUMBER: "a whole number", CELL: "a cell such as c3"}.get(phrase, f"“{phrase}”")


@cache
def _pattern(word: str) -> re.Pattern[str]:
    if word[0].isdigit():  # a shape or a level
        spelling = r"\s*".join(word) + r"(?!\d)s?"
    elif word.removesuffix("s") in _PLURALS:
        spelling = f"{word.removesuffix('s')}s?"
    else:
        spelling = _SPELLINGS.get(word, re.escape(word))
    return re.compile(spelling, re.IGNORECASE | re.ASCII if word == NUMBER else re.IGNORECASE)
