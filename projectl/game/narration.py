"""Moves, and what they caused, told in words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Protocol

from projectl.game.game import Game
from projectl.game.history import Happening, Played, happenings
from projectl.game.moves import Move
from projectl.kernel.credits import INSERT_COST
from projectl.kernel.state import MAX_TURN_ACTIONS
from projectl.kernel.steps import Step, parts_of
from projectl.model.cards import Card
from projectl.model.setup import Setup
from projectl.text.words import count, listed, plural

_REWARDS = {
    "none": "no reward",
    "ambassador": "an Ambassador action",
    "up1": "one Level Up arrow",
    "up2": "two Level Up arrows",
}
_TOLD = (
    *("completed", "revealed", "triggered", "reshuffled", "opponent_took", "unlocked"),
    *("fired", "stopped", "penalised"),
)
_THINGS = {"actions": "action", "masters": "Master", "slots": "slot", "points": "point"}


class Seated(Protocol):
    """A `Game` or an `AnnotatedGame`."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def setup(self) -> Setup: ...


def narrate(played: Played, game: Seated) -> str:
    """A move of `game`'s history or variations, in plain sentences."""
    setup, events = game.setup, played.events
    sentences = [f"{game.names[played.seat]} {_action(played, setup)}."]
    # The card that a blind Take reveals is told as part of the action.
    blind = next((e for e in events if e.kind == "revealed" and played.move.kind == "draw"), None)
    # A move that only chooses a piece has said what the first of its events would.
    effects = [e for e in events[_only_chooses(played) :] if e.kind in _TOLD and e is not blind]
    effects = [e for e in effects if not (e.kind == "triggered" and e.clause)]  # told as it fires
    early = [event for event in effects if event.moment != "turn"]
    for kind, group in groupby(early, key=lambda event: event.kind):
        if kind == "fired":
            sentences += _firings(list(group), game)
        else:
            sentences += _effects(kind, list(group), played, setup)
    if earned := sum(event.amount for event in events if event.kind == "credited"):
        sentences.append(f"{game.names[played.seat]} earns {count(earned, 'Credit')}.")
    return " ".join([*sentences, *_firings([e for e in effects if e.moment == "turn"], game)])


def outcome(game: Game) -> str:
    """Who has won, or whose move it is."""
    now, name = game.snapshot(), game.names[game.seat]
    opening = [] if game.history else _firings(happenings(game._table, game.setup), game)
    if now.choice:
        choice = f"{name} chooses a {listed(now.choice, 'or')}, as {now.choice_reason}."
        return " ".join([*opening, choice])
    if now.phase == "touches":
        return f"Play is over; {name} makes finishing touches."
    if now.phase == "play":
        left = count(now.actions_left, "action")
        return " ".join([*opening, f"Round {now.round}, {name} to move, {left} left."])
    scores = sorted(game.scores, reverse=True)
    winners = listed([game.names[seat] for seat in now.winners])
    if now.opponent and winners:
        result = f"{winners} beats the opponent, {scores[0]} to {now.opponent.score}."
    elif now.opponent:
        result = f"The opponent wins, {now.opponent.score} to {scores[0]}."
    elif len(now.winners) > 1:
        result = f"{winners} share the win with {count(scores[0], 'point')}."
    else:
        how = " on the tie-break" if scores[0] == scores[1] else ""
        result = f"{winners} wins{how}, {scores[0]} to {listed(map(str, scores[1:]))}."
    return f"{result} The game was cut short after round {now.round}." if now.cut_short else result


def _face(card: Card) -> str:
    reward = _REWARDS.get(card.reward, f"reward {card.reward}")
    ability = f", “{card.sentence}”" * bool(card.sentence)
    return f"{card.id} ({count(card.points, 'point')}, {reward}{ability})"


def _pieces(move: Move) -> str:
    return listed([f"a {piece.shape} on {piece.card}" for piece in move.placements])


def _action(played: Played, setup: Setup) -> str:
    move = played.move
    match move.kind:
        case "take":
            return f"takes {_face(setup.card(move.cards[0]))}"
        case "draw":
            card = next(event.card for event in played.events if event.kind == "taken")
            face = _face(setup.card(card)) if card else "a card not yet named"
            return f"draws blind from the {move.colour} deck and gets {face}"
        case "gain" if _only_chooses(played):
            return f"chooses a {move.shapes[0]}, at no cost in actions"
        case "gain":
            return f"gains a {move.shapes[0]}"
        case "exchange":
            return f"exchanges a {move.shapes[0]} for a {move.shapes[1]}"
        case "place":
            return f"places {_pieces(move)}"
        case "master":
            return f"uses Master to place {_pieces(move)}"
        case "ambassador":
            return f"uses an Ambassador to place {_pieces(move)}"
        case "ghost":
            split = f"splits a {move.shapes[0]} into {' + '.join(move.shapes[1:])}"
            return f"{split} and places {_pieces(move)}" if move.placements else split
        case "recycle":
            return f"recycles the {setup.card(move.cards[0]).deck} row"
        case "insert":
            return f"pays {INSERT_COST} Credits for another action"
        case "touch":
            cost = f", for {count(setup.rules.touch_cost, 'point')}" * bool(setup.rules.touch_cost)
            spent = any(event.kind == "spent" for event in played.events)
            return f"makes a finishing touch: {_pieces(move)}{', for a Credit' if spent else cost}"
        case "done":
            bonus = setup.rules.bonus_of(played.seat)
            return "is done" + f", with a seat bonus of {count(bonus, 'point')}" * bool(bonus)
    return "passes"


def _effects(kind: str, events: list[Happening], played: Played, setup: Setup) -> Iterator[str]:
    named = [setup.card(event.card) for event in events if event.card]
    unnamed = len(events) - len(named)
    if kind == "completed":
        for card in named:
            points = count(card.points, "point")
            yield f"That completes {card.id} for {points}{_reward(card, played)}."
    elif kind == "revealed":
        cards = [card.id for card in named] + [count(unnamed, "unnamed card")] * bool(unnamed)
        yield f"{listed(cards)} {plural(len(events), 'turns', 'turn')} up."
    elif kind == "opponent_took":
        cards = [f"{card.id} ({count(card.points, 'point')})" for card in named]
        yield f"The opponent takes {listed(cards + ['an unnamed card'] * unnamed)}."
    elif kind == "penalised":
        lost = count(sum(event.amount for event in events), "point")
        yield f"Leaving {listed(card.id for card in named)} unfinished costs {lost}."
    elif kind == "stopped":
        yield f"The turn is stopped after {MAX_TURN_ACTIONS} actions, as it might never end."
    elif kind == "unlocked":
        yield "Every column is locked, so the opponent takes no card and each loses a lock."
    elif kind == "reshuffled":
        yield f"The completed white cards make a new deck of {events[0].amount}."
    else:
        yield f"The {'' if setup.rules.solo else 'black '}deck is empty, which triggers the end."


def _only_chooses(played: Played) -> bool:
    return parts_of(played.steps[0])[0] == Step.REWARD


def _firings(events: Sequence[Happening], game: Seated) -> list[str]:
    """A sentence for each clause that did something, which it quotes."""
    fired = (event for event in events if event.kind == "fired")
    return [
        f"{card or 'The house rule'} (“{clause}”) {listed(_gifts(group, game.names[seat]))}."
        for (seat, card, clause), group in groupby(fired, key=lambda e: (e.seat, e.card, e.clause))
    ]


def _gifts(events: Iterable[Happening], name: str) -> Iterator[str]:
    for verb, group in groupby(map(_gift, events), key=lambda gift: gift[0]):
        things = listed(thing for _, thing in group if thing)
        yield f"{verb} {name} {things}" if things else verb


def _gift(event: Happening) -> tuple[str, str]:
    if event.effect == "end":
        return "triggers the end", ""
    if event.effect == "gain":
        return (
            ("gives", f"a {event.shape}") if event.shape else ("finds no such piece in stock", "")
        )
    return "gives" if event.amount > 0 else "costs", count(abs(event.amount), _THINGS[event.effect])


def _reward(card: Card, played: Played) -> str:
    """How the sentence on a completed card ends."""
    if played.move.kind in ("touch", "done") or card.reward == "none":
        return ""
    if card.reward in _REWARDS:
        piece = next(piece for piece in played.move.placements if piece.card == card.id)
        used = listed([f"a {given} into a {taken}" for given, taken in piece.level_ups])
        return f" and {_REWARDS[card.reward]}" + (f", turning {used}" if used else "")
    got = next(e.shape for e in played.events if e.kind == "rewarded" and e.card == card.id)
    if got is None:
        return f"; its reward, a {card.reward}, is out of stock and lost"
    return f" and a {got}" + ("" if got == card.reward else f", as no {card.reward} is left")
