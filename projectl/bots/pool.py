"""Lending out scratch spaces. A used one is kept, as its recipes speed up the next games."""

import hashlib
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from projectl.bots.scratch import Scratch, new_scratch
from projectl.model.setup import Setup

WEIGHTS_FILE = (
    Path(__file__).parent / "networks" / "weights.npy"
)  # one record for tables, one for Solo
PRINTED_BLACK_POINTS = 4  # the median
# Raise this with any change to the code that changes a bot's moves.
PLAY_VERSION = 1
FINGERPRINT = f"{PLAY_VERSION}-{hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:12]}"

_idle: list[Scratch] = []


@contextmanager
def scratch_for(setup: Setup) -> Iterator[Scratch]:
    try:
        scratch = _idle.pop()
    except IndexError:
        scratch = new_scratch()
    scratch.weights = fitted_weights()[int(bool(setup.rules.solo))]
    scratch.per_point = per_point(setup)
    try:
        yield scratch
    finally:
        _idle.append(scratch)


@cache
def fitted_weights() -> Any:
    return np.load(WEIGHTS_FILE)


@lru_cache(maxsize=64)
def per_point(setup: Setup) -> float:
    """From a median, so that editing one card leaves games without that card as they were."""
    points = [card.points for card in setup.cards if card.deck == "black" and card.points]
    usual = statistics.median(points or [PRINTED_BLACK_POINTS])
    return 1.0 if 3 <= usual <= 6 else PRINTED_BLACK_POINTS / usual
