"""Hashing, from which every shuffle and random choice is made.

Stored runs name their deals by seed and number, so `mix` must never change.
"""

import hashlib

import numpy as np

from projectl.kernel.jit import compiled


def key_of(name: object) -> int:
    """A 63-bit key for a card id, a seed or any other name."""
    return int.from_bytes(hashlib.blake2b(str(name).encode(), digest_size=8).digest()) >> 1


@compiled
def mix(key: int, salt: int) -> int:
    """A new 63-bit key from two numbers, through the SplitMix64 finaliser."""
    bits = np.uint64(key) + (np.uint64(salt) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1)))
