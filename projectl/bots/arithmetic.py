"""exp and log from the four operations alone, as libm's last bit differs between machines."""

import numpy as np

from projectl.kernel.jit import compiled

LOG_2 = 0.6931471805599453
WIDEST = 88  # exp is flat beyond this many doublings or halvings
POWERS_OF_2 = np.ldexp(1.0, np.arange(-WIDEST, WIDEST + 1))


@compiled
def exp(x: float) -> float:
    doublings = max(-WIDEST, min(x * (1 / LOG_2), WIDEST))
    place = int(doublings + WIDEST + 0.5)
    x = (doublings + WIDEST - place) * LOG_2
    return POWERS_OF_2[place] * (1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x / 120)))))


@compiled
def log(x: float) -> float:
    """For a positive number."""
    doublings = 0
    while x > 1.5:
        x, doublings = x / 2, doublings + 1
    while x < 0.75:
        x, doublings = x * 2, doublings - 1
    ratio = (x - 1) / (x + 1)
    square = ratio * ratio
    return doublings * LOG_2 + 2 * ratio * (1 + square * (1 / 3 + square * (1 / 5 + square / 7)))
