"""Random numbers that depend on who asks, why and when, and never on who else is in the scene."""

import zlib

import numpy as np

from .arrays import Floats, Ints

# The constants of the SplitMix64 generator.
_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def draw(seed: int, identities: Ints, purpose: str, count: int = 1, turn: int = 0) -> Floats:
    """For each identity, `count` numbers from 0 up to 1. Each turn gives new ones."""
    bits: Ints = identities.astype(np.uint64)[:, None]
    for salt in ([seed], [zlib.crc32(purpose.encode())], [turn], range(count)):
        bits = _scramble(bits + _INCREMENT) ^ np.array(salt, dtype=np.uint64)
    return (_scramble(bits + _INCREMENT) >> np.uint64(11)) / 2.0**53


def _scramble(bits: Ints) -> Ints:
    for shift, factor in _ROUNDS:
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits
