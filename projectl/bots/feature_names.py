"""The networks' inputs, by name."""

import numpy as np

from projectl.kernel.state import record


def features(**typical: float) -> np.dtype:
    """A record of named inputs. Each is given with its typical size, by which it is divided."""
    return record(**dict.fromkeys(typical, np.float32))


# What a card's sentences do: see `features.abilities`. There is room for eight.
ABILITY = features(ability_worth=2)
