"""A sentence said back in plain words."""

from collections.abc import Iterator

from projectl.model.abilities.phrases import FACTS, SIGNS
from projectl.model.abilities.sentences import Clause, Condition, Limit, Outcome, Sentence
from projectl.model.abilities.terms import Count, Effect, Moment
from projectl.text.numbers import number
from projectl.text.words import count, listed, plural

# On a card, and as a house rule.
_WHEN = {
    Moment.TAKE: ("When you take this card", "Whenever you take a card"),
    Moment.COMPLETE: (
        "When you complete this card, but not by a finishing touch",
        "Whenever you complete a card, but not by a finishing touch",
    ),
    Moment.TURN: (
        "Once you have completed this card, at the start of each of your turns",
        "At the start of each of your turns",
    ),
    Moment.SCORING: (
        "At the end of the game, if you completed this card",
        "At the end of the game",
    ),
}
_ALLOWANCES = {
    Effect.ACTIONS: ("action", "in that turn"),
    Effect.MASTERS: ("Master", "in that turn"),
    Effect.SLOTS: ("puzzle slot", "for the rest of the game"),
}
# The moments at which a count can be more than 0.
_KNOWN_AT = {
    Count.PIECES_USED: (Moment.COMPLETE,),
    Count.WHITE: (Moment.TAKE, Moment.COMPLETE),
    Count.BLACK: (Moment.TAKE, Moment.COMPLETE),
}


def meaning_of(sentence: Sentence, house: bool = False) -> list[str]:
    """A plain sentence for each clause and limit."""
    return [
        _clause(part, house) if isinstance(part, Clause) else _limit(part)
        for part in sentence.parts
    ]


def idle_parts(sentence: Sentence) -> Iterator[str]:
    """What is written correctly but can never do anything."""
    for clause in sentence.clauses:
        counted = [test.quantity for test in clause.conditions]
        counted += [outcome.per for outcome in clause.outcomes if outcome.per]
        for quantity in counted:
            if clause.moment not in _KNOWN_AT.get(quantity.count, Moment):
                yield f"in “{clause}”, no card has just been {_just(quantity.count)}"
        for outcome in clause.outcomes if clause.moment == Moment.SCORING else ():
            if outcome.effect not in (Effect.POINTS, Effect.GAIN):
                yield f"“{outcome}” does nothing at scoring, as play is over"


def _just(counted: Count) -> str:
    return "completed" if counted == Count.PIECES_USED else "taken or completed"


def _clause(clause: Clause, house: bool) -> str:
    tests = f", if {listed(map(_condition, clause.conditions))}" * bool(clause.conditions)
    return f"{_WHEN[clause.moment][house]}{tests}: {listed(map(_outcome, clause.outcomes))}."


def _condition(test: Condition) -> str:
    quantity, amount = test.quantity, number(test.number)
    if quantity.text in FACTS:
        return quantity.meaning
    if quantity.count == Count.ROUND:
        return f"it is round {amount}" + {">=": " or later", "<=": " or earlier"}.get(test.sign, "")
    things = quantity.meaning.format("s" * (abs(test.number) != 1))
    return f"you have {SIGNS[test.sign]} {amount} {things}"


def _outcome(outcome: Outcome) -> str:
    if outcome.effect == Effect.GAIN:
        choice = ", as you choose" * (len(outcome.shapes) > 1)
        return f"you take a {listed(outcome.shapes, 'or')} from the reserve{choice}"
    if outcome.effect == Effect.END:
        return "the end of the game is triggered, as if the black deck were empty"
    size, per = abs(outcome.number), ""
    if outcome.per:
        per = f" for each {outcome.per.meaning.format('')}"
    if outcome.effect == Effect.POINTS:
        return f"you {'lose' if outcome.number < 0 else 'score'} {count(size, 'point')}{per}"
    thing, span = _ALLOWANCES[outcome.effect]
    more = "fewer" if outcome.number < 0 else "more"
    return f"you have {size} {more} {plural(size, thing)} {span}{per}"


def _limit(limit: Limit) -> str:
    return {
        "no": f"No {limit.subject} piece may be placed on this card.",
        "at most": f"At most {count(limit.number, 'piece')} may be placed on this card.",
        "all different": "No two pieces on this card may have the same shape.",
        "needs": f"Only a {listed(limit.shapes, 'or')} may cover cell {limit.subject}.",
    }[limit.kind]
