"""The records that compiled bots work with. A `Scratch` is one thread's scratch space."""

from enum import IntEnum
from typing import Any

import numpy as np

from projectl.bots.simd import WIDTH
from projectl.bots.tiling.recipes import RECIPE_CACHE
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.legal import MAX_STEPS
from projectl.kernel.state import MAX_SEATS, MAX_SLOTS, STATE, record

Scratch = Any
BotConfig = Any
Option = Any
Line = Any
INT, BAG, REAL = np.int64, np.int64, np.float32


class Method(IntEnum):
    RANDOM = 0
    QUICK = 1
    SEARCH = 2
    CASUAL = 3


class ActionClass(IntEnum):
    """What a bot can lean towards or be forbidden."""

    WHITE = 0
    BLACK = 1
    DRAW = 2
    GAIN = 3
    EXCHANGE = 4
    PLACE = 5
    MASTER = 6
    RECYCLE = 7
    GHOST = 8
    AMBASSADOR = 9
    INSERT = 10
    LEVEL_UP = 11
    TOUCH = 12
    PASS = 13
    NEUTRAL = 14


class Family(IntEnum):
    """Each family of options has its own features and weights."""

    PLACING = 0
    TAKING = 1
    TRADING = 2
    OTHER = 3


N_ACTION_CLASSES, N_FAMILIES = len(ActionClass), len(Family)
N_CONTEXT, N_FEATURES = 40, 24
N_INPUTS, VALUE_BLOCKS = 128, 3
N_UNITS = VALUE_BLOCKS * WIDTH
GAIN, OPPONENT_GAIN, SPREAD = range(3)  # what the value network estimates

CACHE_LINE = 64
MAX_OPTIONS = 128
MAX_ACTION_STEPS = MAX_SLOTS + 4
MAX_CHOICES, MAX_LINE_STEPS = 32, 128
MAX_LINES = 1024


DIALS = record(sight=np.float64, masters=np.float64, planning=np.float64, building=np.float64)
BOT_CONFIG = record(
    method=INT,
    budget=INT,  # playouts per turn
    forbidden=INT,  # a bit per action_class
    stalls_when_ahead=np.bool_,
    error_rate=REAL,
    leaning=(REAL, N_ACTION_CLASSES),  # added to the score of an option
    dials=DIALS,
)

WEIGHTS = record(
    context=(REAL, (N_FAMILIES, N_CONTEXT, WIDTH)),
    option=(REAL, (N_FAMILIES, N_FEATURES, WIDTH)),
    score=(REAL, (N_FAMILIES, WIDTH)),
    score_in_master=(REAL, WIDTH),
    value_first=(REAL, (VALUE_BLOCKS, N_INPUTS, WIDTH)),
    value_second=(REAL, (N_UNITS, WIDTH)),
    value_bias=(REAL, WIDTH),
    value_out=(REAL, (3, WIDTH)),
)

# How the mover means to finish one puzzle.
PLAN = record(
    recipe=BAG,
    cost=INT,
    within_reach=BAG,  # the supply, and pieces that other puzzles will give back
    wish=BAG,  # pieces worth trading for
    saving=INT,  # placements that they would save
)

# What one more piece of a shape would do for the mover.
WISH = record(
    needed=REAL,  # by puzzles that cannot be finished without it
    wished=REAL,
    short=REAL,  # plans ask for this many more than the supply holds
    saving=REAL,
    finishes=REAL,
    points=REAL,
    urgency=REAL,
    appeal=REAL,
)

OPTION = record(
    features=(REAL, N_FEATURES),
    family=INT,
    action_class=INT,
    step=INT,  # a placement is only a slot, a shape and a recipe until it is chosen
    slot=INT,
    piece=INT,
    recipe=BAG,
    score=REAL,
    score_in_master=REAL,
)

CHOICE = record(end=np.int32, action_class=np.int32)  # an action or a reward; `end` is of its steps
# One way to play the rest of a turn.
LINE = record(
    position=INT,  # a hash of where it leads
    estimate=np.float64,
    leaning=np.float64,
    worth=np.float64,  # summed over playouts, as is `wins`
    wins=np.float64,
    playouts=INT,
    n_choices=INT,
    choices=(CHOICE, MAX_CHOICES),
    n_steps=INT,
    steps=(np.int32, MAX_LINE_STEPS),
)

# What a casual player means to do about one puzzle, and about the action at hand.
INTENT = record(
    slot=INT,
    distance=INT,  # from being done
    recipe=BAG,
    ready=BAG,  # the pieces of it that can be placed now
    lacking=BAG,  # those that have to be traded for
    within_reach=BAG,
    in_master=np.bool_,
)
CASUAL_VIEW = record(
    person=INT,  # a key that stays the same all through a seat's game
    dials=DIALS,  # that person's
    n_puzzles=INT,
    intents=(INTENT, MAX_SLOTS),
    spare=BAG,
    load=INT,
    want=np.float64,
    step=INT,
)

SCRATCH = record(
    # Whole blocks come first, so that each starts on a cache line.
    weights=WEIGHTS,
    nothing=(REAL, WIDTH),
    context_units=(REAL, (N_FAMILIES, WIDTH)),
    units=(REAL, WIDTH),
    inputs=(REAL, N_INPUTS),
    value_units=(REAL, N_UNITS),
    context=(REAL, N_CONTEXT),
    sees_abilities=np.bool_,
    per_point=np.float64,  # so that a deck with larger numbers looks like the printed one
    chance=INT,
    barred=INT,  # a bit for each position whose card a plan cannot count on
    # The mover's things, as `quick.list_options` leaves them.
    free=BAG,
    owned=BAG,
    demand=(INT, N_SHAPES),
    spare=BAG,  # what is left of the supply when every plan has its pieces
    row_wish=(INT, N_SHAPES),
    turns_left=INT,
    load=INT,
    plans=(PLAN, MAX_SLOTS),
    wishes=(WISH, N_SHAPES),
    urgent=INT,  # a bit for each shape with some urgency
    n_options=INT,
    n_placings=INT,  # they come first
    master=INT,  # the option that opens a Master or Ambassador action, or NONE
    options=(OPTION, MAX_OPTIONS),
    # Work space for the small depth-first searches, and their result.
    cursor=(INT, MAX_SLOTS + 1),
    bags=(BAG, MAX_SLOTS + 1),
    sums=(np.float64, MAX_SLOTS + 1),
    n_picked=INT,
    picked=(INT, MAX_SLOTS),
    # The action that was chosen.
    action_class=INT,
    n_steps=INT,
    steps=(np.int32, MAX_ACTION_STEPS),
    legal=(np.int32, MAX_STEPS),
    # What `value.estimate` leaves: the solo opponent comes after the player.
    expected=(np.float64, MAX_SEATS),
    wins=(np.float64, MAX_SEATS),
    unbiased=BOT_CONFIG,
    casual=CASUAL_VIEW,
    root=STATE,
    guess=STATE,
    trial=STATE,
    turn_start=STATE,
    best_turn=STATE,
    n_lines=INT,
    ranking=(INT, MAX_LINES),
    lines=(LINE, MAX_LINES),
    recipe_cache=RECIPE_CACHE,
)

# Games to play, from their start or from a position whose unseen cards are dealt afresh.
TASK = record(from_start=np.bool_, seed_key=INT, bot_key=INT, start=STATE, table=STATE)
GAME = record(
    number=INT,
    deal=INT,
    lineup=(INT, MAX_SEATS),
    end=INT,  # of its steps
    wins=(np.float64, MAX_SEATS),
    scores=(np.float64, MAX_SEATS),
)


def new_scratch() -> Scratch:
    """Most of it is never touched, and so takes no memory."""
    memory = np.zeros(SCRATCH.itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + SCRATCH.itemsize].view(np.dtype((np.record, SCRATCH)))[0]
