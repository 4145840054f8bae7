"""Reads a looping gait: which way it goes, how far, and when each foot is down.

Tracks are (phases, feet, points, 3) over one cycle played on the spot. The last point of each
foot is its sole. `size` is the height of the body, in the tracks' own units.
"""

import numpy as np

from ..world.arrays import Floats, Mask, length, unit

LOW = 0.014  # of the body's height: a foot this near its lowest may be bearing weight
FLOOR_PERCENTILE = 5  # not the very lowest, since a fast foot often dips through the floor
LEAST_PUSH = 0.3  # of the ground's speed: a foot going back more slowly is landing or leaving
LEAST_AGREEMENT = 0.3  # of the low feet's motion must be one way, for it to show the facing


def travel_direction(tracks: Floats, size: float) -> Floats | None:
    """The way that the feet push the body along the ground, if they tell."""
    motion = _sole_motion(tracks)[_low(tracks[:, :, -1:], size)][:, :2]
    total = motion.sum(axis=0)
    if length(total) <= LEAST_AGREEMENT * length(motion).sum():
        return None
    return -unit(total)


def planted_feet(tracks: Floats, size: float) -> Mask:
    """Each foot's one stance, for a gait that faces +X."""
    push = -_sole_motion(tracks)[..., 0]
    pushing = _low(tracks, size) & (push > 0)
    return np.column_stack([_longest_run(foot) for foot in pushing.T])


def stride_length(tracks: Floats, planted: Mask) -> float:
    """The ground covered by one cycle, such that planted feet slide least."""
    soles = tracks[:, :, -1, 0]
    push = soles - np.roll(soles, -1, axis=0)
    push = push[planted & np.roll(planted, -1, axis=0) & (push > 0)]
    if not len(push):
        return 0.0
    return float(push[push > LEAST_PUSH * np.median(push)].mean() * len(tracks))


def middle_of_stance(planted: Mask) -> float:
    """The phase at which one foot is halfway through its stance."""
    turns = np.exp(2j * np.pi * np.flatnonzero(planted) / len(planted))
    return float(np.angle(turns.sum()) / (2 * np.pi) % 1)


def _sole_motion(tracks: Floats) -> Floats:
    soles = tracks[:, :, -1]
    return (np.roll(soles, -1, axis=0) - np.roll(soles, 1, axis=0)) / 2


def _low(tracks: Floats, size: float) -> Mask:
    heights = tracks[..., 2]
    floor = np.percentile(heights, FLOOR_PERCENTILE, axis=0)
    return np.asarray((heights < floor + LOW * size).any(axis=2))


def _longest_run(flags: Mask) -> Mask:
    """Only the longest stretch of a cyclic mask, with gaps of one sample closed."""
    flags = flags | (np.roll(flags, 1) & np.roll(flags, -1))
    if flags.all() or not flags.any():
        return flags
    first_gap = int(np.argmin(flags))
    rolled = np.roll(flags, -first_gap)
    runs = np.cumsum(~rolled)
    longest = np.bincount(runs[rolled]).argmax()
    return np.roll(rolled & (runs == longest), first_gap)
