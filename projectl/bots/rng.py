"""A bot's random numbers. They use no library function whose last bit differs between machines."""

import numpy as np

from projectl.bots.scratch import Scratch
from projectl.kernel.chance import mix
from projectl.kernel.jit import compiled

# Adding one of these to each score and taking the best draws from the scores' softmax.
GUMBEL = np.round(-np.log(-np.log((np.arange(1024) + 0.5) / 1024)), 3)


@compiled
def roll(scratch: Scratch, sides: int) -> int:
    scratch.chance = mix(scratch.chance, 0)
    return scratch.chance % sides


@compiled
def happens(scratch: Scratch, probability: float) -> bool:
    return roll(scratch, 1 << 30) < probability * (1 << 30)


@compiled
def jitter(scratch: Scratch) -> float:
    # A linear congruential step is enough here, and this is the hottest use of chance.
    scratch.chance = (scratch.chance & 0x7FFFFFFF) * 1103515245 + 12345
    return GUMBEL[scratch.chance >> 21 & 1023]
