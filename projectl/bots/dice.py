"""A bot's random numbers. They use no library function whose last bit differs between machines."""

import numpy as np

from projectl.bots.mind import Mind
from projectl.kernel.chance import mix
from projectl.kernel.jit import compiled

# Adding one of these to each score and taking the best draws from the scores' softmax.
GUMBEL = np.round(-np.log(-np.log((np.arange(1024) + 0.5) / 1024)), 3)


@compiled
def roll(mind: Mind, sides: int) -> int:
    mind.chance = mix(mind.chance, 0)
    return mind.chance % sides


@compiled
def happens(mind: Mind, probability: float) -> bool:
    return roll(mind, 1 << 30) < probability * (1 << 30)


@compiled
def jitter(mind: Mind) -> float:
    # A linear congruential step is enough here, and this is the hottest use of chance.
    mind.chance = (mind.chance & 0x7FFFFFFF) * 1103515245 + 12345
    return GUMBEL[mind.chance >> 21 & 1023]
