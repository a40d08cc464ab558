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
from projectl.model.shapes import CELLS

MAX_SEATS = 6
MAX_SLOTS = 8
MAX_ROW = 8
MAX_ROWS = 4
MAX_POSITIONS = MAX_ROWS * MAX_ROW  # a position is row * MAX_ROW + place in the row
CARD_NUMBERS = 1152  # the largest deck with every stand-in added, and UNKNOWN
TILE_NUMBERS = 256
MAX_EVENTS = 96
FINESSE_ROUNDS = 10

NONE = -1
UNKNOWN = CARD_NUMBERS - 1  # a card whose face nobody has seen: no area, points or reward
WHITE, BLACK = 0, 1
UNSEEN, IN_PLAY = -1, -2  # values of `table.whereabouts`, besides the seat whose pile holds it

NO_REWARD = REWARDS.index("none")
AMBASSADOR_REWARD = REWARDS.index("ambassador")
ONE_ARROW = REWARDS.index("up1")
TWO_ARROWS = REWARDS.index("up2")


class TileKind(IntEnum):
    """What a Finesse tile pays for: see `model.cards.TILE_KINDS`."""

    PLACE = 0
    MASTER = 1
    COMPLETE = 2
    TAKE = 3
    UPGRADE = 4
    RECYCLE = 5
    INSERT = 6
    OWN = 7
    OWN_DIFFERENT = 8
    OWN_NONE = 9
    PUZZLES = 10
    NO_PUZZLES = 11
    ALL_LEVELS = 12
    NO_TWINS = 13


class Stage(IntEnum):
    """What the table is waiting for."""

    ACTING = 0  # the mover's next action
    TOUCHING = 1  # the mover's next Touch, or Done
    OVER = 2
    PLACING = 3  # the next piece of a Master, Ambassador or Ghost action
    RETURNING = 4  # the next card of a Recycle
    REWARD = 5  # a substitute reward
    LEVEL_UP = 6  # the use of an arrow
    RESHUFFLE = 7  # nobody: `proceed` deals from the new white deck
    OPPONENT = 8  # nobody: `proceed` plays the solo opponent
    RESOLVING = 9  # never seen outside the kernel: full puzzles are being completed


class Event(IntEnum):
    """What an action caused. `table.events` lists them until the next action starts."""

    REVEALED = 0  # card; detail is the position, or NONE for a blind Take
    TAKEN = 1  # card; detail as above
    PLACED = 2  # card; detail is the placement
    COMPLETED = 3  # card; detail is the slot, whose `pieces` still show the tiling
    REWARDED = 4  # card; detail is the shape received, or NONE if the reward was lost
    SHORTAGE = 5  # card; detail is its reward, which was out of stock
    RECYCLED = 6  # card; detail is the position it left
    TRIGGERED = 7
    RESHUFFLED = 8  # detail is the size of the new white deck
    CREDITED = 9  # detail is the number of Credits earned
    OPPONENT_TOOK = 10  # card; detail is the position
    UNLOCKED = 11  # the solo opponent removed a lock from each column


def record(**fields: Any) -> np.dtype:
    """A record type whose fields can be read with dots, compiled or not.

    A name must not be an attribute of NumPy scalars, such as `round`, `size` or `shape`.
    """
    assert not set(fields) & set(dir(np.record)), set(fields) & set(dir(np.record))
    return np.dtype(list(fields.items()), align=True)


@cache
def _with_dots(layout: np.dtype) -> np.dtype:
    return np.dtype((np.record, layout))


def new(layout: np.dtype) -> Any:
    """A zeroed record."""
    return np.zeros(1, _with_dots(layout))[0]


def from_bytes(content: bytes, layout: np.dtype) -> Any:
    return np.frombuffer(bytearray(content), _with_dots(layout))[0]


def copy_of(original: Any) -> Any:
    return from_bytes(original.tobytes(), original.dtype)


# NumPy records have no static type; these names say which layout is meant.
CompiledRules = Any
State = Any
Player = Any
Puzzle = Any

INT = np.int32

CARD = record(key=np.int64, area=INT, points=INT, colour=INT, reward=INT)
TILE = record(key=np.int64, group=INT, kind=INT, shapes=INT, pays=INT)  # shapes is a bit set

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
    solo=np.bool_,
    line_clear=np.bool_,
    endless_white=np.bool_,
    finesse=np.bool_,
    exchange_down=INT,
    exchange_skip=INT,
    endgame_black_limit=INT,  # NONE for no limit
    round_limit=INT,
    actions_per_turn=INT,
    puzzle_slots=INT,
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
    cards=(CARD, CARD_NUMBERS),
    tiles=(TILE, TILE_NUMBERS),
)

PUZZLE = record(card=INT, open=INT, n_pieces=INT, pieces=(np.int16, CELLS))  # placements

PLAYER = record(
    supply=(INT, N_SHAPES),
    placed=(INT, N_SHAPES),  # pieces lying on unfinished puzzles
    n_puzzles=INT,
    n_completed=INT,
    points=INT,  # of completed puzzles
    touches=INT,
    touch_points=INT,  # paid for Touches
    credits=INT,
    new_credits=INT,  # inactive until the turn ends
    ambassadors=INT,
    new_ambassadors=INT,
    finished=np.bool_,  # has said Done
    puzzles=(PUZZLE, MAX_SLOTS),
)

EVENT = record(kind=np.int16, seat=np.int16, card=np.int16, detail=np.int16)

STATE = record(
    stage=INT,
    seat=INT,
    round_number=INT,
    turns_played=INT,
    actions_left=INT,
    masters_used=INT,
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
    arrows=INT,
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
    n_events=INT,
    events=(EVENT, MAX_EVENTS),
)
