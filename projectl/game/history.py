"""What has happened in a game: each move, and the events that it caused."""

from dataclasses import dataclass

from projectl.game.moves import Move
from projectl.kernel.geometry import CELLS_OF, SHAPE_OF
from projectl.kernel.phrases import phrasebook_of
from projectl.kernel.state import NONE, UNKNOWN, Event, State
from projectl.model.abilities.sentences import Outcome
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES

_EVENT_NAMES = {event.value: event.name.lower() for event in Event}


@dataclass(frozen=True)
class Happening:
    """One effect of a move.

    kind: revealed, taken, placed (shape, mask), completed, rewarded (shape, or None if lost),
    shortage (the missing shape), recycled, triggered, reshuffled (amount), credited (amount),
    opponent_took, unlocked, spent (a Credit, on a touch), penalised (amount), stopped (an endless
    turn) or fired. `card` is None for a card that nobody has named.

    When an ability or house rule (`card` is None) has fired, `clause` is its text, and `effect` is
    points, actions, masters or slots (amount), gain (shape, or None if lost) or end.
    """

    kind: str
    seat: int
    card: str | None = None
    shape: str | None = None
    mask: int = 0
    amount: int = 0
    clause: str = ""
    moment: str = ""  # take, complete, turn or scoring
    effect: str = ""


@dataclass(frozen=True)
class Played:
    """A move in a game's history. `turn` counts all seats' turns from 0, then their touches."""

    move: Move
    seat: int
    round: int
    turn: int
    steps: tuple[int, ...]
    events: tuple[Happening, ...]


def happenings(table: State, setup: Setup) -> tuple[Happening, ...]:
    """The events of the action that has just been applied."""
    return tuple(
        _happening(setup, *event) for event in table["events"][: table["n_events"]].tolist()
    )


def _happening(
    setup: Setup, kind: int, seat: int, card: int, detail: int, amount: int
) -> Happening:
    name = _EVENT_NAMES[kind]
    card_id = None if card in (NONE, UNKNOWN) else setup.cards[card].id
    if kind == Event.FIRED:
        clause, outcome, _ = phrasebook_of(setup).phrases[detail]
        assert isinstance(outcome, Outcome)
        words = (str(clause), clause.moment.name.lower(), outcome.effect.name.lower())
        if not outcome.shapes:
            return Happening(name, seat, card_id, None, 0, amount, *words)
        shape = None if amount == NONE else SHAPES[amount]
        return Happening(name, seat, card_id, shape, 0, int(amount != NONE), *words)
    if kind == Event.TRIGGERED and detail != NONE:
        return Happening(name, seat, clause=phrasebook_of(setup).phrases[detail].text)
    if kind == Event.PLACED:
        return Happening(name, seat, card_id, SHAPES[SHAPE_OF[detail]], int(CELLS_OF[detail]))
    if kind in (Event.REWARDED, Event.SHORTAGE):
        return Happening(name, seat, card_id, None if detail == NONE else SHAPES[detail])
    amount = detail if kind in (Event.RESHUFFLED, Event.CREDITED, Event.PENALISED) else 0
    return Happening(name, seat, card_id, amount=amount)
