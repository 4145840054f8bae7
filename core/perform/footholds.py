"""Chooses where on a stair a foot comes down, so that it stands on a tread and not on its edge."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..world.arrays import Floats

# Lengths are shares of the leg's length, forward from the sole's joint.
PROBE_SPACING = 0.04
BEHIND, AHEAD = 6, 4  # spacings that must be clear of any riser: the foot, and a little more
BORNE = slice(BEHIND - 3, BEHIND + 2)  # of those, the ones that must be on the tread
MOST_SHIFT = 5  # spacings by which a step may be shortened or lengthened
LEVEL_FOOTHOLD = 0.005

PROBES = np.arange(-MOST_SHIFT - BEHIND, MOST_SHIFT + AHEAD + 1) * PROBE_SPACING
SHIFTS = np.arange(-MOST_SHIFT, MOST_SHIFT + 1) * PROBE_SPACING


def choose_footholds(heights: Floats, preferred: Floats) -> Floats:
    """From each foot's ground at PROBES, the shift nearest to the preferred one that suits it."""
    under_foot = sliding_window_view(heights, BEHIND + AHEAD + 1, axis=1)
    suits = under_foot.max(axis=2) - under_foot[..., BORNE].min(axis=2) < LEVEL_FOOTHOLD
    change = np.where(suits, np.abs(SHIFTS - preferred[:, None]), np.inf)
    return np.where(suits.any(axis=1), SHIFTS[change.argmin(axis=1)], 0)
