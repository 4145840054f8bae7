"""Whether rows are told what the record says that they were."""

import numpy as np

from ...world.arrays import Floats, Ints, Mask, length
from ...world.journal import UNIT, Column, Entry

SAME_POINT = 0.08  # metres
SAME_BEARING = 0.1  # radians, for a point so far off that it only gives a direction
FAR_OFF = 50.0  # metres
_WORDS = [Column.VALUE, Column.ABOUT, Column.PROP]


def agree(one: Ints, other: Ints, positions: Floats) -> Mask:
    """Of entries, which broadcast, for rows who are at some positions."""
    here, there = (each[..., Column.X :] * UNIT for each in (one, other))
    way = length(here - positions)
    leeway = np.where((way > FAR_OFF) & here.any(axis=-1), SAME_BEARING * way, SAME_POINT)
    return (one[..., _WORDS] == other[..., _WORDS]).all(axis=-1) & (length(here - there) < leeway)


def unmatched(now: Ints, then: Ints, positions: Floats) -> Ints:
    """The entries of either step that the other lacks. A row has at most one of each sort."""
    keys = [
        2 * each[:, Column.ROW] + (each[:, Column.KIND] == Entry.MANNER) for each in (now, then)
    ]
    _, new, old = np.intersect1d(keys[0], keys[1], assume_unique=True, return_indices=True)
    same = agree(now[new], then[old], positions[now[new, Column.ROW]])
    return np.vstack([np.delete(now, new[same], axis=0), np.delete(then, old[same], axis=0)])
