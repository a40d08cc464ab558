"""The two records that the kernel works on.

`CompiledRules` are the rules and cards, which never change during a game. A `State` is a position.
Each is one flat block of memory, so passing it costs a pointer and copying it is one memcpy.
"""

from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from projectl.kernel.geometry import N_SHAPES
from projectl.model.cards import REWARDS
from projectl.model.setup import MAX_LASTING, MAX_PHRASES, MAX_SLOTS
from projectl.model.shapes import CELLS

MAX_SEATS = 6
MAX_ROW = 8
MAX_ROWS = 4
MAX_POSITIONS = MAX_ROWS * MAX_ROW  # a position is row * MAX_ROW + place in the row
CARD_NUMBERS = 1152  # the largest deck with every stand-in added, HOUSE and UNKNOWN
TILE_NUMBERS = 256
PHRASE_NUMBERS = MAX_PHRASES + 2400  # with room for house rules, tiles and printed rewards
MAX_EVENTS = 256
MOST_FIRINGS_NOTED = MAX_EVENTS - 96  # later ones are played, but leave room for other events
MAX_TURN_ACTIONS = 40  # a turn is stopped here; without abilities none can pass 27
FINESSE_ROUNDS = 10

NONE = -1
UNKNOWN = CARD_NUMBERS - 1  # a card whose face nobody has seen: no area, points or reward
HOUSE = CARD_NUMBERS - 2  # a card that is never dealt, whose ability is the house rules
WHITE, BLACK = 0, 1
UNSEEN, IN_PLAY = -1, -2  # values of `table.whereabouts`, besides the seat whose pile holds it

NO_REWARD = REWARDS.index("none")
AMBASSADOR_REWARD = REWARDS.index("ambassador")
ONE_ARROW = REWARDS.index("up1")
TEST = -1  # the `effect` of a phrase that is a test


class Stage(IntEnum):
    """What the table is waiting for."""

    ACTING = 0  # the mover's next action
    TOUCHING = 1  # the mover's next Touch, or Done
    OVER = 2
    PLACING = 3  # the next piece of a Master, Ambassador or Ghost action
    RETURNING = 4  # the next card of a Recycle
    REWARD = 5  # a piece from `table.offer`: a substitute reward, or an ability's choice
    LEVEL_UP = 6  # the use of an arrow
    RESHUFFLE = 7  # nobody: `proceed` deals from the new white deck
    OPPONENT = 8  # nobody: `proceed` plays the solo opponent
    RESOLVING = 9  # never seen outside the kernel: puzzles are completed and abilities fire
    NEW_TURN = 10  # nobody: `proceed` fires what happens at the start of a turn


class Event(IntEnum):
    """What an action caused. `table.events` lists them until the next action starts."""

    REVEALED = 0  # card; detail is the position, or NONE for a blind Take
    TAKEN = 1  # card; detail as above
    PLACED = 2  # card; detail is the placement
    COMPLETED = 3  # card; detail is the slot, whose `pieces` still show the tiling
    REWARDED = 4  # card; detail is the shape received, or NONE if the reward was lost
    SHORTAGE = 5  # card; detail is its reward, which was out of stock
    RECYCLED = 6  # card; detail is the position it left
    TRIGGERED = 7  # detail is the phrase that did it, or NONE for the empty deck
    RESHUFFLED = 8  # detail is the size of the new white deck
    CREDITED = 9  # detail is the number of Credits earned
    OPPONENT_TOOK = 10  # card; detail is the position
    UNLOCKED = 11  # the solo opponent removed a lock from each column
    FIRED = 12  # card, or NONE for a house rule; detail is the phrase; amount is what it gave
    STOPPED = 13  # the turn reached MAX_TURN_ACTIONS
    SPENT = 14  # a Credit paid for a Touch
    PENALISED = 15  # card; detail is what it cost, being unfinished


def record(**fields: Any) -> np.dtype:
    """A record type whose fields can be read with dots, compiled or not.

    A name must not be an attribute of NumPy scalars, such as `round`, `size` or `shape`.
    """
    assert not set(fields) & set(dir(np.record)), set(fields) & set(dir(np.record))
    return np.dtype(list(fields.items()), align=True)


class _Record(np.record):  # type: ignore[misc]  # only its stubs call it final
    @property
    def data(self) -> Any:
        """Numba asks for this at every call, and NumPy's own would spell out the whole layout."""
        return self


@cache
def with_dots(layout: np.dtype) -> np.dtype:
    return np.dtype((_Record, layout))


def new(layout: np.dtype) -> Any:
    """A zeroed record."""
    return np.zeros(1, with_dots(layout))[0]


def from_bytes(content: bytes, layout: np.dtype) -> Any:
    return np.frombuffer(bytearray(content), with_dots(layout))[0]


def copy_of(original: Any) -> Any:
    return from_bytes(original.tobytes(), original.dtype)


# NumPy records have no static type; these names say which layout is meant.
CompiledRules = Any
State = Any
Player = Any
Puzzle = Any

INT = np.int32

SMALL = np.int16

# A test or an outcome. A clause is its tests and then its outcomes, in neighbouring phrases.
PHRASE = record(
    moment=SMALL,
    effect=SMALL,  # an `Effect`, or TEST
    counted=SMALL,  # a `Count`: what is tested, or what `amount` is multiplied by
    shapes=SMALL,  # a bit set: those that are counted, or that may be gained
    amount=SMALL,
    lowest=SMALL,  # the counts that pass a test
    highest=SMALL,
    next_clause=SMALL,
)
# A card's or tile's ability is `phrases[first:end]`. `moments` has a bit for each that it names.
ABILITY = record(first=SMALL, end=SMALL, moments=SMALL)
LIMITS = record(
    barred=(INT, N_SHAPES),  # the cells that each shape may not cover
    most_pieces=INT,
    all_different=np.bool_,
)
CARD = record(
    key=np.int64,
    area=INT,
    points=INT,
    colour=INT,
    reward=INT,
    ability=ABILITY,
    limited=np.bool_,
    certain=np.bool_,  # is in every game, though others of its colour are left out
)
TILE = record(key=np.int64, group=INT, ability=ABILITY)

COMPILED_RULES = record(
    players=INT,
    blind_take=np.bool_,
    recycle=np.bool_,
    exchange_same_shape=np.bool_,
    gain_substitute=np.bool_,
    may_pass=np.bool_,
    unfinished_penalty=np.bool_,
    reward_substitute=np.bool_,
    touch_reuse=np.bool_,
    tie_break=np.bool_,
    rotate_first_player=np.bool_,
    solo=np.bool_,
    line_clear=np.bool_,
    endless_white=np.bool_,
    finesse=np.bool_,
    exchange_down=INT,
    exchange_skip=INT,
    endgame_black_limit=INT,  # NONE for no limit
    round_limit=INT,
    actions_per_turn=INT,
    start_slots=INT,
    puzzle_slots=INT,  # the most that a player can ever have
    masters_per_turn=INT,
    final_rounds=INT,
    touch_cost=INT,
    n_rows=INT,  # white, black, then Line Clear's right side; or the solo grid's three
    row_size=INT,
    solo_locks=INT,
    dealt=(INT, 2),  # cards of each colour that enter a game
    stock=(INT, N_SHAPES),
    start_pieces=(INT, (MAX_SEATS, N_SHAPES)),
    half_point_bonus=(INT, MAX_SEATS),
    n_cards=INT,
    n_tiles=INT,
    has_certain=np.bool_,
    moments=INT,  # a bit for each that some card or house rule names
    cards=(CARD, CARD_NUMBERS),
    tiles=(TILE, TILE_NUMBERS),
    limits=(LIMITS, CARD_NUMBERS),
    phrases=(PHRASE, PHRASE_NUMBERS),
)

PUZZLE = record(card=INT, open=INT, n_pieces=INT, pieces=(np.int16, CELLS))  # placements

PLAYER = record(
    supply=(INT, N_SHAPES),
    placed=(INT, N_SHAPES),  # pieces lying on unfinished puzzles
    n_puzzles=INT,
    n_completed=INT,
    slots=INT,
    in_pile=(INT, 2),  # cards of each colour
    points=np.int64,  # from completed puzzles and abilities
    scoring_points=INT,  # from abilities at scoring
    touches=INT,
    touch_points=INT,  # paid for Touches
    credits=INT,
    new_credits=INT,  # inactive until the turn ends
    ambassadors=INT,
    new_ambassadors=INT,
    finished=np.bool_,  # has said Done
    puzzles=(PUZZLE, MAX_SLOTS),
)

EVENT = record(kind=np.int8, seat=np.int8, card=SMALL, detail=SMALL, amount=SMALL)

STATE = record(
    stage=INT,
    seat=INT,
    round_number=INT,
    turns_played=INT,
    actions_left=INT,
    actions_taken=INT,
    masters_used=INT,  # less any extra ones that abilities have allowed
    black_takes=INT,  # this turn, since the trigger
    triggered=np.bool_,
    cut_short=np.bool_,
    last_round=INT,  # once triggered
    side=INT,  # Line Clear: the mover's marker, WHITE for left or BLACK for right
    markers_home=INT,  # Line Clear: a bit for each marker passed to seat 0 since the trigger
    # The action under way.
    action=INT,  # the kind of step that opened it
    recycled_row=INT,
    n_touched=INT,  # puzzles that received a piece, in order
    n_resolved=INT,
    touched=(INT, MAX_SLOTS),
    split_pieces=(INT, N_SHAPES),  # those that a Ghost action may still place
    rewarding=INT,  # the card whose reward is being chosen
    offer=INT,  # the shapes to choose from, as a bit set
    choosing=INT,  # the phrase that offers them, or NONE for a substitute reward
    choice_is_move=np.bool_,  # it follows no move that could have named it
    arrows=INT,
    # The abilities that are firing.
    moment=INT,  # NONE if none are
    subject=INT,  # the card just taken or completed, or NONE
    pieces_used=INT,
    source=INT,  # the card whose phrases are being read
    n_sources=INT,  # how many places have been looked in for the next one
    phrase=INT,
    reserve=(INT, N_SHAPES),
    rows=(INT, MAX_POSITIONS),
    deck_size=(INT, 2),
    known_below=(INT, 2),  # recycled cards at the bottom of each deck, whose order is public
    locks=(INT, 3),
    lock_stock=INT,
    opponent_points=INT,
    bank=INT,
    tiles=(INT, FINESSE_ROUNDS),
    shuffle_key=np.int64,
    players=(PLAYER, MAX_SEATS),
    decks=(np.int16, (2, CARD_NUMBERS)),  # bottom card first
    whereabouts=(np.int8, CARD_NUMBERS),
    n_lasting=INT,
    lasting=(SMALL, MAX_LASTING),  # completed cards that still act, in the order completed
    n_events=INT,
    events=(EVENT, MAX_EVENTS),
)
