"""The two MurmurHashes (Appleby) by which the model finds a word's rows in its tables."""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
_ALL_BITS = (1 << 64) - 1
_MULTIPLIER, _SHIFT, _SEED = 0xC6A4A7935BD1E995, 47, 1
_MIXERS = np.uint64(0x87C37B91114253D5), np.uint64(0x4CF5AD432745937F)
_FINALIZERS = np.uint64(0xFF51AFD7ED558CCD), np.uint64(0xC4CEB9FE1A85EC53)
_BLOCK = 8  # bytes


def key_of(text: str) -> int:
    """MurmurHash64A."""
    data = text.encode(errors="replace")
    key = _SEED ^ (len(data) * _MULTIPLIER & _ALL_BITS)
    for start in range(0, len(data), _BLOCK):
        block = int.from_bytes(data[start : start + _BLOCK], "little")
        if start + _BLOCK <= len(data):
            block = block * _MULTIPLIER & _ALL_BITS
            block = (block ^ block >> _SHIFT) * _MULTIPLIER & _ALL_BITS
        key = (key ^ block) * _MULTIPLIER & _ALL_BITS
    key = (key ^ key >> _SHIFT) * _MULTIPLIER & _ALL_BITS
    return key ^ key >> _SHIFT


def quarters_of(keys: Keys, seeds: Keys) -> Keys:
    """The 128 bits of MurmurHash3, as four numbers along a new last axis."""
    mixed = keys * _MIXERS[0]
    mixed = (mixed << np.uint64(31) | mixed >> np.uint64(33)) * _MIXERS[1]
    salt = seeds ^ np.uint64(_BLOCK)
    first = (mixed ^ salt) + salt
    first, second = _avalanched(first), _avalanched(first + salt)
    first = first + second
    halves = np.stack([first, first + second], axis=-1)
    return np.concatenate([halves & np.uint64(0xFFFFFFFF), halves >> np.uint64(32)], axis=-1)


def _avalanched(bits: Keys) -> Keys:
    for multiplier in _FINALIZERS:
        bits = (bits ^ bits >> np.uint64(33)) * multiplier
    return bits ^ bits >> np.uint64(33)
