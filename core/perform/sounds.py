"""When a clip's sound should start."""

import numpy as np

from ..world.arrays import Floats
from ..world.clips import GAITS, Clip

HEARD_FROM = 0.5  # of the pose, so that of two blended gaits only one is heard


def sound_starts(clip: Clip, weights: Floats, phases: Floats) -> Floats:
    """In steps: each time that the clip passes its first frame. A gait is joined in mid-cycle."""
    before = np.flatnonzero((np.diff(np.floor(phases)) > 0) & (weights[1:] >= HEARD_FROM))
    rounds = before + (np.floor(phases[before + 1]) - phases[before]) / np.diff(phases)[before]
    if clip.purpose in GAITS:
        return rounds
    openings = np.flatnonzero(np.diff(weights > 0, prepend=False) & (weights > 0)).astype(float)
    return np.sort(np.concatenate([openings, rounds])) if clip.loops else openings
