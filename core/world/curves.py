"""Fits a few keys to a value for every frame.

Whatever moves has a key at regular intervals, and is thinned only between those. So no key depends
on anything that comes more than one interval after it.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, Mask, length, thin

LEAST_CHANGE = 1e-3  # of the tolerance: a smaller change in a frame is none
SHORTEST_HOLD = 3  # frames
INTERVAL = 12  # steps
ON_THE_LINE = 2.5e-6  # a key this near the line between its neighbours says nothing
DECIMALS = 6  # so that the last bits of a sum, which vary with its length, change no key


class Keys(NamedTuple):
    frames: Floats
    values: Floats
    slopes: Floats
    """Per frame. Between two keys the value is the cubic that has both their slopes."""

    def at(self, frames: Floats) -> Floats:
        frames = np.clip(frames, self.frames[0], self.frames[-1])
        after = np.clip(np.searchsorted(self.frames, frames), 1, len(self.frames) - 1)
        return _cubic(self, after - 1, after, frames)


def fit_keys(frames: Floats, values: Floats, tolerance: float, interval: int = 0) -> Keys:
    """Keys whose curve is never further than the tolerance from any row of values.

    The interval is in rows. Without one, it thins them all together.
    """
    moves = length(np.diff(values, axis=0)) > LEAST_CHANGE * tolerance
    moves_before, moves_after = np.append(moves[:1], moves), np.append(moves, moves[-1:])
    slopes = np.gradient(values, frames, axis=0) * (moves_before & moves_after)[:, None]
    every = Keys(frames, values, slopes)

    def error(before: Ints, after: Ints) -> Floats:
        return length(_cubic(every, before, after, frames) - values) / tolerance

    # A hold gets a key at each end, so that whoever stands still does so exactly.
    changes = np.flatnonzero(moves_before != moves_after)
    edges = np.concatenate([[0], changes, [len(frames) - 1]])
    holds = ~moves_after[edges[:-1]] & (np.diff(edges) >= SHORTEST_HOLD)
    keep = np.zeros(len(frames), dtype=bool)
    keep[[0, -1]] = keep[edges[:-1][holds]] = keep[edges[1:][holds]] = True
    if interval:
        keep[::interval] |= ~np.append(holds, holds[-1]).repeat([*np.diff(edges), 1])[::interval]
    keep = thin(keep, error)
    return Keys(frames[keep], values[keep], slopes[keep])


def corners(tracks: list[Floats], tolerance: float) -> Mask:
    """By track and step, the keys between which straight lines keep within the tolerance.

    The tracks run from 0 to 1, and wherever one reaches either end it does so exactly.
    """
    rows = np.array(tracks)
    keep = _needed(rows.T, ((rows == 0) | (rows == 1)).T[1:-1]).T
    values, steps = rows.ravel(), np.arange(rows.size)

    def error(before: Ints, after: Ints) -> Floats:
        share = (steps - before) / np.maximum(after - before, 1)
        line = values[before] + (values[after] - values[before]) * share
        return np.abs(line - values) / tolerance

    return thin(keep.ravel(), error).reshape(rows.shape)


def bends(times: Floats, rows: Floats) -> Mask:
    """By sample and column, the keys that do not lie on a straight line."""
    gaps = np.diff(times)[:, None]
    slopes = np.diff(rows, axis=0) / gaps
    return _needed(rows, np.abs(np.diff(slopes, axis=0)) * gaps[1:] > ON_THE_LINE)


def _needed(rows: Floats, inner: Mask) -> Mask:
    """Some inner samples, with the ends and the intervals. Where it is level, only the ends."""
    is_level = rows[1:] == rows[:-1]
    keep = np.ones(rows.shape, dtype=bool)
    keep[1:-1] = inner | is_level[1:] | is_level[:-1]
    keep[::INTERVAL] = True
    keep[1:-1] &= ~(is_level[1:] & is_level[:-1])
    return keep


def _cubic(keys: Keys, before: Ints, after: Ints, frames: Floats) -> Floats:
    span = np.maximum(keys.frames[after] - keys.frames[before], 1e-6)[:, None]
    t = (frames - keys.frames[before])[:, None] / span
    rise = keys.values[after] - keys.values[before]
    bow = (keys.slopes[before] * span - rise) * (1 - t) - (keys.slopes[after] * span - rise) * t
    return keys.values[before] + rise * t + bow * t * (1 - t)
