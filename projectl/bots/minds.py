"""Lending out minds. A used one is kept, as its cookbook makes the next games faster."""

import hashlib
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from projectl.bots.mind import Mind, new_mind
from projectl.model.setup import Setup

WEIGHTS_FILE = Path(__file__).parent / "weights.npy"  # one record for tables, one for Solo
PRINTED_BLACK_POINTS = 4  # the median
# Raise this with any change to the code that changes a bot's moves.
PLAY_VERSION = 1
FINGERPRINT = f"{PLAY_VERSION}-{hashlib.sha256(WEIGHTS_FILE.read_bytes()).hexdigest()[:12]}"

_idle: list[Mind] = []


@contextmanager
def mind_for(setup: Setup) -> Iterator[Mind]:
    try:
        mind = _idle.pop()
    except IndexError:
        mind = new_mind()
    mind.weights = fitted_weights()[int(bool(setup.rules.solo))]
    mind.per_point = per_point(setup)
    try:
        yield mind
    finally:
        _idle.append(mind)


@cache
def fitted_weights() -> Any:
    return np.load(WEIGHTS_FILE)


@lru_cache(maxsize=64)
def per_point(setup: Setup) -> float:
    """From a median, so that editing one card leaves games without that card as they were."""
    points = [card.points for card in setup.cards if card.deck == "black" and card.points]
    usual = statistics.median(points or [PRINTED_BLACK_POINTS])
    return 1.0 if 3 <= usual <= 6 else PRINTED_BLACK_POINTS / usual
