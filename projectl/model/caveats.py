"""What can be played, but perhaps not as the designer meant it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from projectl.model.abilities.hints import fault_in, nearest_sentence
from projectl.model.abilities.meaning import idle_parts
from projectl.model.abilities.sentences import Sentence
from projectl.model.cards import Card
from projectl.model.rules import Rules, switch_text
from projectl.model.shapes import GHOST_SHAPES, cell_names
from projectl.model.tilings import tilings_within
from projectl.text.words import count, listed, plural, seat_name

UNOFFICIAL = "Unofficial cards or tiles take part."
MOST_EXPLAINED = 5  # further cards are only named
MOST_QUOTED = 80


def caveats_of(cards: Iterable[Card], rules: Rules, players: int) -> tuple[str, ...]:
    faces = {card.design_id: card for card in cards if card.text}
    faulty = {
        name: found for name, card in faces.items() if (found := card_caveats(card, rules.ghost))
    }
    caveats = [*_short_bonus(rules, players), *house_caveats(rules)]
    for found in list(faulty.values())[:MOST_EXPLAINED]:
        caveats += found
    if others := list(faulty)[MOST_EXPLAINED:]:
        caveats.append(
            f"The text on {listed(others)} is not played as written either. "
            "The card editor and `projectl deck check` say why."
        )
    return tuple(caveats)


def house_caveats(rules: Rules) -> list[str]:
    return [f"House rules: {part}." for part in _idle(rules.sentence, rules.ghost)]


@lru_cache(maxsize=2048)
def card_caveats(card: Card, ghost: bool) -> tuple[str, ...]:
    """Text that is not simulated, parts of a sentence that do nothing, and impossible limits."""
    name, sentence = card.design_id, card.sentence
    if card.text and not sentence:
        return (f"{name} says “{_quoted(card.text)}”, which is not simulated. {_remedy(card)}",)
    caveats = [f"{name}: {part}." for part in _idle(sentence, ghost)]
    for limit in sentence.limits:
        if limit.kind == "needs" and limit.subject not in cell_names(card.mask):
            caveats.append(f"{name}: “{limit}” does nothing, as that is not one of its cells.")
    if sentence.limits and not tilings_within(card.mask, sentence, ghost).count:
        limits = listed(f"“{limit}”" for limit in sentence.limits)
        caveats.append(f"{name} can never be completed: no way to fill it keeps to {limits}.")
    return tuple(caveats)


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MOST_QUOTED else f"{line[: MOST_QUOTED - 1]}…"


def _remedy(card: Card) -> str:
    if fault := fault_in(card.text):
        return f"{fault} The nearest sentence is: {nearest_sentence(card.text)}"
    return "It was stored as a note. To play it, enter it as the card's ability."


def _idle(sentence: Sentence, ghost: bool) -> Iterator[str]:
    yield from idle_parts(sentence)
    for outcome in (outcome for clause in sentence.clauses for outcome in clause.outcomes):
        if not ghost and set(outcome.shapes) & set(GHOST_SHAPES):
            yield f"“{outcome}” can give a level-5 piece only with ghost=on"


def _short_bonus(rules: Rules, players: int) -> Iterator[str]:
    """The first release played such a list without a word, so it cannot become an error."""
    seats = len(rules.seat_bonus)
    if 0 < seats < players:
        missing = listed(map(seat_name, range(seats, players)))
        yield (
            f"seat_bonus={switch_text(rules.seat_bonus)} lists {count(seats, 'seat')}, but "
            f"{players} play, so the {missing} {plural(players - seats, 'gets', 'get')} nothing. "
            f"List every seat, or keep it to one player count with seat_bonus@{seats}."
        )
