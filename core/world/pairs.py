"""Close pairs among many points, from a sorted grid."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Ints, spread

# Half of the strips of three cells that surround a cell, so that each pair is found once.
_STRIPS = {2: ((1,),), 3: ((0, 1), (1, -1), (1, 0), (1, 1))}
SLICES = 4  # cells are this many times thinner along a strip, so that it holds fewer who are far
MOST_CELLS_EACH = 24  # for each point; with more, a table of them all is slower than a search
ROW_STRIDE = 1 << 31


def close_pairs(points: Floats, distance: float) -> tuple[Ints, Ints]:
    """Each pair within a distance, once. The points may be flat or in space."""
    if len(points) < 2:
        return np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp)
    columns = np.ascontiguousarray(points.T)
    columns = columns - columns.min(axis=1, keepdims=True)
    reach = np.append(np.ones(len(columns) - 1, dtype=int), SLICES)
    cells = (columns * (reach / distance)[:, None]).astype(np.int64) + reach[:, None]
    sizes = cells.max(axis=1) + reach + 1
    strides = np.append(np.cumprod(sizes[:0:-1])[::-1], 1)
    keys = (cells * strides[:, None]).sum(axis=0)
    order = np.argsort(keys, kind="stable")
    keys, columns = keys[order], columns[:, order].astype(np.float32)

    first_in: Callable[[Ints], Ints] = keys.searchsorted
    if sizes.prod(dtype=float) < MOST_CELLS_EACH * len(keys):
        first_in = np.bincount(keys + 1, minlength=sizes.prod() + 1).cumsum().take
    spans: list[tuple[Ints, Ints]] = [(np.arange(1, len(keys) + 1), first_in(keys + SLICES + 1))]
    for strip in _STRIPS[len(columns)]:
        middle = keys + int(np.dot(strip, strides[:-1]))
        spans.append((first_in(middle - SLICES), first_in(middle + SLICES + 1)))
    found = [_close_in(columns, first, end, distance) for first, end in spans]
    one, other = (np.concatenate(side) for side in zip(*found, strict=True))
    return order[one], order[other]


def close_across(first: Floats, second: Floats, distance: float) -> tuple[Ints, Ints]:
    """Each pair within a distance that has a point from either set, by their places in those."""
    one, other = np.sort(close_pairs(np.vstack([first, second]), distance), axis=0)
    across = (one < len(first)) & (other >= len(first))
    return one[across], other[across] - len(first)


def _close_in(columns: Floats, first: Ints, end: Ints, distance: float) -> tuple[Ints, Ints]:
    counts = end - first
    one = np.repeat(np.arange(len(counts)), counts)
    other = np.arange(len(one)) + np.repeat(first - np.cumsum(counts) + counts, counts)
    squared = sum((axis.take(other) - axis.repeat(counts)) ** 2 for axis in columns)
    close = np.flatnonzero(squared < distance**2)
    return one.take(close), other.take(close)


def pairs_within(points: Floats, distance: float) -> tuple[Ints, Ints]:
    """Every ordered pair that is within a distance, seen from above, and some that are not."""
    me, other = pairs_between(points, points, distance)
    return me[me != other], other[me != other]


def pairs_between(askers: Floats, points: Floats, distance: float) -> tuple[Ints, Ints]:
    """Each asker with every point within a distance, seen from above, and some that are not."""
    own, cell = (_cells(each, distance) for each in (askers, points))
    order = np.argsort(cell, kind="stable")
    strips = (own[:, None] + np.array([-1, 0, 1]) * ROW_STRIDE).ravel()
    first = np.searchsorted(cell[order], strips - 1)
    strip, rank = spread(np.searchsorted(cell[order], strips + 1, side="right") - first)
    return strip // 3, order[first[strip] + rank]


def _cells(points: Floats, size: float) -> Ints:
    i, j = np.floor(points[:, :2] / size).astype(np.int64).T
    return i * ROW_STRIDE + j
