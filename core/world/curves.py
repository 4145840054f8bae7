"""Fits a few keys to a value for every frame."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, Mask, length, thin

LEAST_CHANGE = 1e-3  # of the tolerance: a smaller change in a frame is none
SHORTEST_HOLD = 3  # frames


class Keys(NamedTuple):
    frames: Floats
    values: Floats
    slopes: Floats
    """Per frame. Between two keys the value is the cubic that has both their slopes."""


def fit_keys(frames: Floats, values: Floats, tolerance: float) -> Keys:
    """Keys whose curve is never further than the tolerance from any row of values."""
    moves = length(np.diff(values, axis=0)) > LEAST_CHANGE * tolerance
    moves_before, moves_after = np.append(moves[:1], moves), np.append(moves, moves[-1:])
    slopes = np.gradient(values, frames, axis=0) * (moves_before & moves_after)[:, None]

    def error(before: Ints, after: Ints) -> Floats:
        span = np.maximum(frames[after] - frames[before], 1e-6)[:, None]
        t = (frames - frames[before])[:, None] / span
        rise = values[after] - values[before]
        bow = (slopes[before] * span - rise) * (1 - t) - (slopes[after] * span - rise) * t
        return length(values[before] + rise * t + bow * t * (1 - t) - values) / tolerance

    # A hold gets a key at each end, so that whoever stands still does so exactly.
    changes = np.flatnonzero(moves_before != moves_after)
    edges = np.concatenate([[0], changes, [len(frames) - 1]])
    holds = ~moves_after[edges[:-1]] & (np.diff(edges) >= SHORTEST_HOLD)
    keep = np.zeros(len(frames), dtype=bool)
    keep[[0, -1]] = keep[edges[:-1][holds]] = keep[edges[1:][holds]] = True
    keep = thin(keep, error)
    return Keys(frames[keep], values[keep], slopes[keep])


def corners(tracks: list[Floats], tolerance: float) -> Mask:
    """By track and step, the keys between which straight lines keep within the tolerance.

    The tracks run from 0 to 1, and wherever one reaches either end it does so exactly.
    """
    rows = np.array(tracks)
    is_at_end, is_level = (rows == 0) | (rows == 1), np.diff(rows, axis=1) == 0
    keep = np.ones(rows.shape, dtype=bool)
    keep[:, 1:-1] = is_at_end[:, 1:-1] & ~(is_level[:, 1:] & is_level[:, :-1])
    values, steps = rows.ravel(), np.arange(rows.size)

    def error(before: Ints, after: Ints) -> Floats:
        share = (steps - before) / np.maximum(after - before, 1)
        line = values[before] + (values[after] - values[before]) * share
        return np.abs(line - values) / tolerance

    return thin(keep.ravel(), error).reshape(rows.shape)
