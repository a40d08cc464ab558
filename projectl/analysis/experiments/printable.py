"""Changes that a rulebook could print in one sentence, and that read the same at every count."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from projectl.model.rules import MAX_PLAYERS, Rules, switch_text
from projectl.text.words import count, listed

_NEXT_SHAPE = {"1": "2", "2": "3L", "3I": "4L", "3L": "4L"}
_NUMBERS = {2: "two", 3: "three"}


class PrintableRule(NamedTuple):
    wording: str
    settings: dict[str, str]


Choices = dict[str, list[PrintableRule]]  # by subject; a design takes at most one of each


def turn_order_rules(rules: Rules, players: int, first_is_ahead: bool) -> Choices:
    """Ways to even out the seats at up to `players`, the likeliest first."""
    sign, verb = (-1, "loses") if first_is_ahead else (1, "gains")
    first_turn = "each turn if round = 1 and {} seat: {:+d} action"
    fewer = "fewer" if first_is_ahead else "more"
    turns = [
        PrintableRule(
            f"The first player has one action {fewer} in their first turn.",
            _house_rule(rules, first_turn.format("first", sign)),
        ),
        PrintableRule(
            "The last player has one action more in their first turn.",
            _house_rule(rules, first_turn.format("last", 1)),
        ),
    ]
    scoring = [
        PrintableRule(
            f"The first player {verb} {count(points, 'point')} at the end.",
            _bonus([sign * points]),
        )
        for points in (1, 2)
    ]
    ties = "loses" if first_is_ahead else "wins"
    scoring.insert(0, PrintableRule(f"The first player {ties} every tie.", _bonus([sign / 2])))
    scoring += [
        PrintableRule(
            f"The first {word} players lose ties with later ones.", _bonus([-0.5] * seats)
        )
        for seats, word in _NUMBERS.items()
        if first_is_ahead and seats < players
    ]
    choices = {
        "start_pieces": list(_hands(rules, players, first_is_ahead)),
        "scoring": scoring,
        "first_turn": turns[: 1 + first_is_ahead],
    }
    if not rules.rotate_first_player:
        passing = "The first player's marker passes to the left after each round."
        choices["first_player"] = [PrintableRule(passing, {"rotate_first_player": "on"})]
    return choices


def catch_up_rules(rules: Rules) -> Choices:
    return {
        "catch_up": [
            PrintableRule(
                f"A player who is {behind} or more points behind has one more action.",
                _house_rule(rules, f"each turn if points behind >= {behind}: +1 action"),
            )
            for behind in (7, 5, 3)
        ]
    }


def _hands(rules: Rules, players: int, first_is_ahead: bool) -> Iterator[PrintableRule]:
    usual = rules.hands(1)[0]
    better, best = _raised(usual, 0), _raised(usual, -1)
    more, poorer = (*usual, "1"), (*usual[:-1], "1")
    if not first_is_ahead:
        options = [{0: hand, 1: usual} for hand in (better, more)]
    else:
        options = [{1: better}, {1: best}, {1: more}, {0: poorer, 1: usual}]
        options += [{seat: better} for seat in (2, 3) if seat < players]
        options += [{1: better, s: _raised(better, -1)} for s in (2, 3) if s < players]
    for changes in options:
        hands = [usual] * MAX_PLAYERS
        for seat, hand in changes.items():
            hands[seat:] = [hand] * (MAX_PLAYERS - seat)
        if len(set(hands)) > 1:
            told = [_hand_text(seat, hand) for seat, hand in changes.items() if hand != usual]
            yield PrintableRule(" ".join(told), {"start_pieces": switch_text(hands)})


def _hand_text(seat: int, hand: tuple[str, ...]) -> str:
    pieces = listed(
        f"{_NUMBERS.get(times, times)} {shape}s" if times > 1 else f"a {shape}"
        for shape, times in Counter(hand).items()
    )
    if seat > 1:
        return f"From the {('third', 'fourth')[seat - 2]} player on, each starts with {pieces}."
    return f"{'Everyone but the' if seat else 'The'} first player starts with {pieces}."


def _raised(hand: tuple[str, ...], place: int) -> tuple[str, ...]:
    """With its smallest or largest piece one level up."""
    pieces = sorted(hand)
    if pieces:
        pieces[place] = _NEXT_SHAPE.get(pieces[place], pieces[place])
    return tuple(pieces)


def _bonus(first_seats: list[float]) -> dict[str, str]:
    return {"seat_bonus": switch_text([*first_seats, *[0] * (MAX_PLAYERS - len(first_seats))])}


def _house_rule(rules: Rules, clause: str) -> dict[str, str]:
    return {"house_rules": "; ".join(filter(None, [rules.house_rules, clause]))}
