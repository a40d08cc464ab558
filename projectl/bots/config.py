"""A built-in bot as compiled code sees it: its method, its likings and its bans."""

from enum import IntEnum
from typing import Any

import numpy as np

from projectl.kernel.state import record

BotConfig = Any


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


DIALS = record(sight=np.float64, masters=np.float64, planning=np.float64, building=np.float64)
BOT_CONFIG = record(
    method=np.int64,
    budget=np.int64,  # playouts per turn
    networks=np.int64,  # which of a batch's weights are its own
    forbidden=np.int64,  # a bit per action class
    stalls_when_ahead=np.bool_,
    blind=np.bool_,  # to abilities
    error_rate=np.float32,
    leaning=(np.float32, len(ActionClass)),  # added to the score of an option
    dials=DIALS,
)
