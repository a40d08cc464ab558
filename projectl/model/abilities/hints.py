"""Help in writing a sentence: what may come next, and the sentence nearest to a faulty one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from projectl.model.abilities.parsing import MAX_LENGTH, parse, read
from projectl.model.abilities.phrases import CARD_EXAMPLES, HOUSE_EXAMPLES
from projectl.model.abilities.scanner import CELL, NUMBER, Scanner, SentenceError, nearest_word

MOST_REPAIRS = 5
_SAMPLES = {NUMBER: "1", CELL: "c3"}


def fault_in(text: str, house: bool = False) -> SentenceError | None:
    try:
        parse(text, house)
    except SentenceError as error:
        return error
    return None


def completions(text: str, house: bool = False) -> dict[str, str]:
    """Each phrase that may come next or finish the last word, and the text with it added."""
    unfinished = re.search(r"[^\W\d]*$", text[-MAX_LENGTH:])[0]  # type: ignore[index]
    found: dict[str, str] = {}
    for begun in dict.fromkeys((unfinished, "")):
        before = text.removesuffix(begun).rstrip()
        for phrase in _next_phrases(before, house):
            words = _SAMPLES.get(phrase, phrase)
            longer = words.lower().startswith(begun.lower()) and words.lower() != begun.lower()
            tight = not before or words in ":;," or before[-1] in "+-−"
            if longer:
                found[words] = f"{before}{'' if tight else ' '}{words}{' ' * (words not in '+-')}"
        if found and fault_in(text, house):
            break
    return found


def _next_phrases(text: str, house: bool) -> list[str]:
    words = Scanner(f"{text} \0")  # a mark that nothing accepts, so that everything is tried
    with suppress(SentenceError):
        read(words, house)
    return list(words.tried[len(text) + 1])


@lru_cache(maxsize=2048)
def nearest_sentence(text: str, house: bool = False) -> str:
    """The text with a few words mended, or else the example that shares most of its words."""
    mended = text = text[:MAX_LENGTH]
    for _ in range(MOST_REPAIRS + 1):
        fault = fault_in(mended, house)
        if fault is None:
            return str(parse(mended, house)) or _nearest_example(text, house)
        repairs = [(_left_unread(one, house), one) for one in _repairs(mended, fault)]
        left, best = min(repairs, key=lambda repair: repair[0], default=(len(mended), ""))
        if left >= len(mended) - fault.start + (fault.start == len(mended)):
            break
        mended = best
    return _nearest_example(text, house)


def _repairs(text: str, fault: SentenceError) -> Iterator[str]:
    before, word, after = text[: fault.start], text[fault.start : fault.end], text[fault.end :]
    if nearest := nearest_word(word, fault.expected):
        yield before + nearest + after
        yield before + nearest + re.sub(r"^\s*each\b", "", after)
    if word and NUMBER in fault.expected:
        yield f"{before}1{after}"
    for phrase in fault.expected:
        if phrase in (":", ",", ";", "+", ">=") or (not word and len(fault.expected) == 1):
            yield f"{before} {_SAMPLES.get(phrase, phrase)} {word}{after}"
        first, _, rest = phrase.partition(" ")
        if rest and phrase not in _SAMPLES:
            yield f"{before}{first} {word}{after}"
            yield f"{before}{first}{after}"


def _left_unread(text: str, house: bool) -> int:
    fault = fault_in(text, house)
    return len(text) - fault.start if fault else -1


def _nearest_example(text: str, house: bool) -> str:
    examples = HOUSE_EXAMPLES if house else CARD_EXAMPLES
    words = _stems(text)

    def likeness(example: str) -> tuple[int, int]:
        return len(words & _stems(f"{example} {examples[example]}")), -example.count(";")

    return max(examples, key=likeness)


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w{3,}|\d\w", text.lower()) if word != "the"}
