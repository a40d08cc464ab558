"""The records that compiled bots work with. A `Scratch` is one thread's work space."""

from enum import IntEnum
from typing import Any

import numpy as np

from projectl.bots.config import BOT_CONFIG, DIALS
from projectl.bots.feature_names import CONTEXT, OPTION_FEATURES, POSITION, room_for
from projectl.bots.simd import TERMS
from projectl.bots.tiling.recipes import RECIPE_CACHE
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.legal import MAX_STEPS
from projectl.kernel.state import (
    CARD_NUMBERS,
    MAX_POSITIONS,
    MAX_SEATS,
    MAX_SLOTS,
    STATE,
    record,
    with_dots,
)
from projectl.model.abilities.terms import Effect

Scratch = Any
Option = Any
Line = Any
Weights = Any
INT, BAG, REAL = np.int64, np.int64, np.float32


class Family(IntEnum):
    """Each family of options has its own features and weights."""

    PLACING = 0
    TAKING = 1
    TRADING = 2
    OTHER = 3


N_FAMILIES = len(Family)
N_CONTEXT, N_FEATURES = room_for(CONTEXT), room_for(*OPTION_FEATURES.values())
N_INPUTS = room_for(POSITION)

WIDTH = TERMS  # units that score an option
SUMMARY = IN_MASTER = N_FAMILIES  # the block that follows the families' own, in each policy layer
SEAT_UNITS, TABLE_UNITS = 96, 64  # the value network's two layers
GAIN, OPPONENT_GAIN, SPREAD, EDGE = range(4)  # its outputs
N_OUTPUTS = 4
# A card has terms of its own for each family of options, and for the value network when it is:
HELD, ON_OFFER = N_FAMILIES, N_FAMILIES + 1
N_ROLES = N_FAMILIES + 2

CACHE_LINE = 64
MAX_OPTIONS = 128
MAX_ACTION_STEPS = MAX_SLOTS + 4
MAX_CHOICES, MAX_LINE_STEPS = 32, 128
MAX_LINES, MAX_BRANCHES = 1024, 8192
MAX_PRIZES = 4

# `networks.policy` and `networks.value` say how these are used.
WEIGHTS = record(
    context=(REAL, (N_CONTEXT, (N_FAMILIES + 1) * WIDTH)),
    gates=(REAL, (WIDTH, (N_FAMILIES + 1) * WIDTH)),
    heads=(REAL, (N_FAMILIES + 1) * WIDTH),
    families=(record(features=(REAL, (N_FEATURES, WIDTH))), N_FAMILIES),
    seat_layer=(REAL, (N_INPUTS, SEAT_UNITS)),
    table_layer=(REAL, (SEAT_UNITS, 2 * TABLE_UNITS)),
    table_bias=(REAL, 2 * TABLE_UNITS),
    outputs=(REAL, (N_OUTPUTS, TABLE_UNITS)),
    cards=(REAL, (CARD_NUMBERS, N_ROLES, WIDTH)),  # late, as only a deck's own rows are used
    plan=(REAL, 16),  # a `GamePlan`, in a whole cache line
)

# What the policy network works out once for all of a decision's options.
CONTEXT_PASS = record(
    inputs=(REAL, N_CONTEXT),
    shared=(REAL, (N_FAMILIES + 1, WIDTH)),
    heads=(REAL, (N_FAMILIES + 1, WIDTH)),
)

# The value network's work on one seat. It fills whole cache lines.
SEAT_PASS = record(
    inputs=(REAL, N_INPUTS),
    first=(REAL, SEAT_UNITS),
    messages=(REAL, (2, TABLE_UNITS)),  # to itself, and to its rivals
    second=(REAL, TABLE_UNITS),
    held=(np.int16, MAX_SLOTS),
    on_offer=(np.int16, 22),
    n_held=np.int16,
    n_on_offer=np.int16,
)

# Cards that pay so well that they may be worth a hunt.
PRIZES = record(
    n_best=(INT, 2),
    best=(INT, (2, MAX_PRIZES)),
    surplus=(REAL, CARD_NUMBERS),  # points above the usual pay for a card's size
)

# What a bot works out about a deck before playing with it.
DECK_FACTS = record(
    per_point=np.float64,  # so that a deck with larger numbers looks like the printed one
    has_abilities=np.bool_,
    left_out=(INT, 2),  # cards of each colour that do not enter a game
    prizes=(PRIZES, 2),  # leaving abilities out, and counting them
    first_copy=(np.int16, CARD_NUMBERS),  # copies share their terms in the networks
)

# What a seat's pile and the house rules have yet to give it, and would for one thing more.
OUTLOOK = record(
    pile=REAL,
    per_card=(REAL, 2),
    per_piece=(REAL, N_SHAPES),
    per_shape=(REAL, N_SHAPES),  # for the first piece of a shape only
)
AT_ONCE = len(Effect)  # the place in `scratch.gives` for the worth of the first moment to come

# How the mover means to finish one puzzle. With no recipe, there is nothing that can be finished.
PLAN = record(
    recipe=BAG,
    cost=INT,
    within_reach=BAG,  # the supply, and pieces that other puzzles will give back
    wish=BAG,  # pieces worth trading for
    saving=INT,  # placements that they would save
    points=np.float64,
)

# The last answer about one of a seat's puzzles, or about a card on offer.
RECALLED = record(area=INT, free=BAG, within_reach=BAG, recipe=BAG)

# What one more piece of a shape would do for the mover.
WISH = record(
    needed=REAL,  # by puzzles that cannot be finished without it
    wished=REAL,
    short=REAL,  # plans ask for this many more than the supply holds
    saving=REAL,
    finishes=REAL,
    points=REAL,
    touch_profit=REAL,
    urgency=REAL,
    appeal=REAL,
)

# The best cards of a row.
ROW = record(rate=REAL, rival_rate=REAL)

OPTION = record(
    features=(REAL, N_FEATURES),
    family=INT,
    action_class=INT,
    step=INT,  # a placement is only a slot, a shape and a recipe until it is chosen
    slot=INT,
    piece=INT,
    recipe=BAG,
    card=INT,  # the one that it is about, or UNKNOWN
    score=REAL,
    score_in_master=REAL,
)

# An action or a reward, in the tree of ways to play a turn.
BRANCH = record(
    parent=INT,  # NONE for a first action
    oddness=np.float64,  # how far it and those before it stray from what `quick` would do
    handicap=np.float64,  # for the poor estimate of the line that it leaves
    followed=np.bool_,
    action_class=INT,
    n_steps=INT,
    steps=(np.int32, MAX_ACTION_STEPS),
)
TREE = record(
    oddest=np.float64,  # no odder branch is kept
    n_branches=INT,
    n_waiting=INT,
    n_reached=INT,
    path=(INT, MAX_CHOICES),
    branches=(BRANCH, MAX_BRANCHES),
    waiting=(INT, MAX_BRANCHES),  # a heap of those that have yet to be followed
    reached=(INT, MAX_BRANCHES),  # a hash of each position
)
# One way to play the rest of a turn.
LINE = record(
    estimate=np.float64,
    leaning=np.float64,
    worth=np.float64,  # summed over playouts, as is `wins`
    wins=np.float64,
    playouts=INT,
    n_choices=INT,
    first_end=INT,  # the steps of the first choice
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
    # Whole cache lines come first, so that each vector starts on one.
    zeros=(REAL, (N_FAMILIES + 1) * WIDTH),
    units=(REAL, (3, WIDTH)),  # of the options that are being scored
    context=CONTEXT_PASS,
    seats=(SEAT_PASS, MAX_SEATS),
    options=(OPTION, MAX_OPTIONS),
    sees_abilities=np.bool_,
    rounds_to_come=np.float64,
    outlooks=(OUTLOOK, MAX_SEATS),
    gives=(np.float64, AT_ONCE + 1),  # how much of each Effect has been forecast
    chance=INT,
    barred=INT,  # a bit for each position whose card a plan cannot count on
    # The mover's things, as `quick.list_options` leaves them.
    free=BAG,
    owned=BAG,
    rival_owned=BAG,  # by the seat that moves next
    demand=(INT, N_SHAPES),
    spare=BAG,  # what is left of the supply when every plan has its pieces
    row_wish=INT,  # a `tally` of the cards on offer that lack each shape
    row_use=INT,  # of those that would use it
    rows=(ROW, 2),
    turns_left=INT,
    load=INT,  # pieces in all plans
    longest=INT,  # in any one
    plans=(PLAN, MAX_SLOTS),
    wishes=(WISH, N_SHAPES),
    urgent=INT,  # a bit for each shape with some urgency
    n_options=INT,
    n_placings=INT,  # they come first
    master=INT,  # the option that opens a Master or Ambassador action, or NONE
    # Work space for the small depth-first searches, and their result.
    cursor=(INT, MAX_SLOTS + 1),
    bags=(BAG, MAX_SLOTS + 1),
    sums=(np.float64, MAX_SLOTS + 1),
    shortlist=(INT, MAX_OPTIONS),
    n_picked=INT,
    picked=(INT, MAX_SLOTS),
    # The action that was chosen.
    action_class=INT,
    n_steps=INT,
    steps=(np.int32, MAX_ACTION_STEPS),
    # What `value.estimate` leaves: the solo opponent comes after the player.
    expected=(np.float64, MAX_SEATS),
    wins=(np.float64, MAX_SEATS),
    spread=np.float64,
    unbiased=BOT_CONFIG,
    casual=CASUAL_VIEW,
    recalled_puzzles=(RECALLED, (MAX_SEATS, MAX_SLOTS)),
    recalled_offers=(RECALLED, (MAX_SEATS, MAX_POSITIONS)),
    deck=DECK_FACTS,
    legal=(np.int32, MAX_STEPS),
    root=STATE,
    guess=STATE,
    trial=STATE,
    turn_start=STATE,
    best_turn=STATE,
    tree=TREE,
    n_lines=INT,
    ranking=(INT, MAX_LINES),
    lines=(LINE, MAX_LINES),
    recipe_cache=RECIPE_CACHE,
)


def aligned(layout: np.dtype, count: int = 1) -> Any:
    """Zeroed records that start on a cache line. What is never touched takes no memory."""
    memory = np.zeros(count * layout.itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + count * layout.itemsize].view(with_dots(layout))


def new_scratch() -> Scratch:
    return aligned(SCRATCH)[0]
