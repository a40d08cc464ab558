"""What a lesson asks for, and the notes that are kept of a game until they are learnt from."""

from enum import IntEnum
from typing import Any

import numpy as np

from projectl.bots.scratch import (
    CONTEXT_PASS,
    INT,
    MAX_OPTIONS,
    N_FAMILIES,
    OPTION,
    REAL,
    SEAT_PASS,
    SEAT_UNITS,
    TABLE_UNITS,
    WIDTH,
)
from projectl.kernel.state import MAX_SEATS, STATE, record

Lesson = Any
Trajectories = Any

MAX_DECISIONS = 256  # a longer game is learnt from in parts
MAX_NOTED = 16 * MAX_DECISIONS


class Seating(IntEnum):
    """Who plays."""

    SELF_PLAY = 0  # the learner, in every seat
    CHALLENGE = 1  # the learner in one seat, and its rival in the others
    WATCH = 2  # the rival in every seat, while only the value network learns


LESSON = record(
    seating=INT,
    key=INT,
    games=INT,
    most_work=INT,  # no game starts after this much
    temperature=np.float64,  # the points that are given up for variety: see `gradients`
    whims=np.float64,  # the share of games in which a seat has one
    whim_weight=np.float64,
    win_worth=np.float64,  # in points of margin
    policy_fade=np.float64,  # 1 - λ of TD(λ), for a decision of each seat
    value_fade=np.float64,
    # What came of it.
    played=INT,
    work=INT,
    decisions=INT,
    entropy=np.float64,  # summed over decisions, as is the error in points
    error=np.float64,
)

WHIM = record(kind=INT, seat=INT, target=INT, first_round=INT, last_round=INT)

DECISION = record(
    context=CONTEXT_PASS,
    seats=(SEAT_PASS, MAX_SEATS),
    expected=(np.float64, MAX_SEATS),
    wins=(np.float64, MAX_SEATS),
    spread=np.float64,
    mover=INT,
    explored=np.bool_,  # the move was not the policy's own
    bonus=np.float64,  # for variety and style, in log-odds
    first_option=INT,
    end_option=INT,
    padding=(INT, 6),  # up to whole cache lines
)

TRAJECTORIES = record(
    decisions=(DECISION, MAX_DECISIONS),
    options=(OPTION, MAX_NOTED),
    # Work space for slopes.
    unit_slopes=(REAL, WIDTH),
    shared_slopes=(REAL, (N_FAMILIES + 1, WIDTH)),
    head_slopes=(REAL, (N_FAMILIES + 1, WIDTH)),
    first_slopes=(REAL, SEAT_UNITS),
    second_slopes=(REAL, (MAX_SEATS, TABLE_UNITS)),
    message_slopes=(REAL, (2, TABLE_UNITS)),
    # How a choice's log-probability changes with an option's score, alone and in a Master.
    slopes=(REAL, (MAX_NOTED, 2)),
    # The decision in hand: each option's chance in those two ways, and what all add up to.
    chances=(np.float64, (MAX_OPTIONS, 2)),
    log_total=np.float64,
    entropy=np.float64,
    # What the game went on to bring each side, as seen from a decision.
    later_points=(np.float64, MAX_SEATS),
    later_wins=(np.float64, MAX_SEATS),
    later_worth=(np.float64, MAX_SEATS),
    n_decisions=INT,
    n_options=INT,
    whim=WHIM,
    table=STATE,
)
