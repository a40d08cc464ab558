"""From text to a `Sentence`.

sentence = clause {";" clause}
clause   = moment ["if" test {"and" test}] ":" outcome {"," outcome}  |  limit

A new line does as well as a semicolon.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from projectl.model.abilities.phrases import AMOUNTS, COUNTS, FACTS, LEVEL_SHAPES, MOMENTS, SIGNS
from projectl.model.abilities.scanner import CELL, Scanner, SentenceError
from projectl.model.abilities.sentences import Clause, Condition, Limit, Outcome, Sentence
from projectl.model.abilities.terms import Effect
from projectl.model.shapes import CELLS, SHAPES

MAX_LENGTH = 1000
MAX_CLAUSES = 16
MAX_CONDITIONS = MAX_OUTCOMES = 6  # in one clause
MAX_AMOUNT, MAX_TESTED = 99, 999

_MOMENT_NAMED = {text: moment for moment, text in MOMENTS.items()}
_EFFECT_NAMED = {text: effect for effect, text in AMOUNTS.items()}

Item = TypeVar("Item")


@lru_cache(maxsize=4096)
def parse(text: str, house: bool = False) -> Sentence:
    """Read a card's ability, or `house` rules, or raise a `SentenceError`."""
    return read(Scanner(text), house)


def read(words: Scanner, house: bool) -> Sentence:
    if (length := len(words.text)) > MAX_LENGTH:
        cause = f"A sentence is at most {MAX_LENGTH:,} characters long, not {length:,}."
        raise SentenceError(cause, MAX_LENGTH, length)
    parts: list[Clause | Limit] = []
    while not words.at_end:
        if len(parts) == MAX_CLAUSES:
            raise words.refusal(f"A sentence has at most {MAX_CLAUSES} clauses.")
        parts.append(_part(words, house))
        if not (words.accept(";") or words.at_end or words.at_line_end):
            raise words.unexpected()
    return Sentence(tuple(parts))


def _part(words: Scanner, house: bool) -> Clause | Limit:
    if moment := words.accept(*_MOMENT_NAMED):
        conditions: tuple[Condition, ...] = ()
        if words.accept("if"):
            conditions = _several(words, _condition, "and", MAX_CONDITIONS, "tests")
        words.expect(":")
        outcomes = _several(words, _outcome, ",", MAX_OUTCOMES, "outcomes")
        return Clause(_MOMENT_NAMED[moment], conditions, outcomes)
    if not house:
        return _limit(words)
    rest = Scanner(words.text[words.place :])
    if rest.accept("no level", "at most", "all different", CELL):
        start = words.place + rest.place - len(rest.matched)
        cause = "A limit on pieces belongs on a card; it cannot be a house rule."
        raise SentenceError(cause, start, words.place + rest.place)
    raise words.unexpected()


def _several(
    words: Scanner, item: Callable[[Scanner], Item], joint: str, most: int, what: str
) -> tuple[Item, ...]:
    items = [item(words)]
    while words.accept(joint):
        if len(items) == most:
            raise words.refusal(f"A clause has at most {most} {what}.")
        items.append(item(words))
    return tuple(items)


def _condition(words: Scanner) -> Condition:
    name = words.expect(*FACTS, *COUNTS)
    if name in FACTS:
        return Condition(FACTS[name])
    sign = words.expect(*SIGNS)
    number = words.number(-MAX_TESTED, MAX_TESTED, -1 if words.accept("-") else 1)
    return Condition(COUNTS[name], sign, number)


def _outcome(words: Scanner) -> Outcome:
    start = words.expect("+", "-", "gain", "end the game")
    if start == "gain":
        return Outcome(Effect.GAIN, shapes=_shapes(words))
    if start == "end the game":
        return Outcome(Effect.END)
    number = words.number(-MAX_AMOUNT, MAX_AMOUNT, -1 if start == "-" else 1)
    effect = _EFFECT_NAMED[words.expect(*_EFFECT_NAMED)]
    return Outcome(effect, number, COUNTS[words.expect(*COUNTS)] if words.accept("per") else None)


def _shapes(words: Scanner) -> tuple[str, ...]:
    shapes = _several(words, lambda _: words.expect(*SHAPES), "or", len(SHAPES), "shapes in a row")
    return tuple(dict.fromkeys(shapes))


def _limit(words: Scanner) -> Limit:
    start = words.expect("no", "at most", "all different", CELL)
    if start == "no":
        barred = words.expect(*LEVEL_SHAPES, *SHAPES)
        words.accept("piece")
        return Limit("no", barred, LEVEL_SHAPES.get(barred, (barred,)))
    if start == "at most":
        number = words.number(0, CELLS)
        words.expect("piece")
        return Limit("at most", number=number)
    if start == CELL:
        cell = "".join(words.matched.lower().split())
        words.expect("needs")
        return Limit("needs", cell, _shapes(words))
    return Limit("all different")
