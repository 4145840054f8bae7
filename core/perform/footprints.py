"""Sets each footprint on the ground: along a slope, and on a stair's tread and not on its edge."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..world.arrays import TINY, Floats, Mask, direction_of, length
from .path import Ground

# Lengths are shares of the leg's length, forward from the sole's joint.
HEEL, TOE = -0.2, 0.1
HIGHEST_STEP = 0.75  # ground further above or below than this is another storey, or a drop
FLAT_UNDERFOOT = 0.01  # ground that bends less under a foot is a slope, and not a stair's edge
PROBE_SPACING = 0.04
BEHIND, AHEAD = 6, 4  # spacings that must be clear of any riser: the foot, and a little more
BORNE = slice(BEHIND - 3, BEHIND + 2)  # of those, the ones that must be on the tread
MOST_SHIFT = 5  # spacings by which a step may be shortened or lengthened
LEVEL_FOOTHOLD = 0.005
PROBES = np.arange(-MOST_SHIFT - BEHIND, MOST_SHIFT + AHEAD + 1) * PROBE_SPACING
SHIFTS = np.arange(-MOST_SHIFT, MOST_SHIFT + 1) * PROBE_SPACING
MOST_TILT = 0.7  # radians, for a foot or a body


def set_down(
    ground: Ground, places: Floats, yaw: Floats, bodies: Floats, leg: float
) -> tuple[Floats, Floats]:
    """Places (n, 2) as points on the ground, and the slope under each in radians, toes up."""
    along = leg * direction_of(yaw)

    def heights(rows: Floats, shares: Floats, own: slice | Mask = slice(None)) -> Floats:
        spots = rows[own, None] + shares[:, None] * along[own, None]
        return ground_near(ground, spots, bodies[own], leg)

    uneven = (
        np.ptp(heights(places, PROBES[[0, BEHIND + MOST_SHIFT, -1]]), axis=1) > LEVEL_FOOTHOLD * leg
    )
    places = places.copy()
    if uneven.any():
        places[uneven] += _footholds(heights(places, PROBES, uneven) / leg)[:, None] * along[uneven]
    heel, middle, toe = heights(places, np.array([HEEL, (HEEL + TOE) / 2, TOE])).T
    even = np.abs(heel + toe - 2 * middle) < FLAT_UNDERFOOT * leg
    gradient = np.where(even, (toe - heel) / max((TOE - HEEL) * leg, TINY), 0)
    floor = np.where(even, toe - gradient * TOE * leg, np.maximum(heel, toe))
    return np.column_stack([places, floor]), np.clip(np.arctan(gradient), -MOST_TILT, MOST_TILT)


def ground_near(ground: Ground, spots: Floats, bodies: Floats, leg: float) -> Floats:
    """At spots (n, k, 2) round bodies (n, 3). Where there is none in reach, the body's own."""
    level = np.broadcast_to(bodies[:, 2:], spots.shape[:-1])
    heights = ground(np.dstack([spots, level]).reshape(-1, 3)).reshape(level.shape)
    reach = np.maximum(HIGHEST_STEP * leg, length(spots - bodies[:, None, :2]))
    return np.where(np.abs(heights - level) <= reach, heights, level)


def _footholds(heights: Floats) -> Floats:
    """From each foot's ground at PROBES, the least shift that suits it."""
    under_foot = sliding_window_view(heights, BEHIND + AHEAD + 1, axis=1)
    suits = under_foot.max(axis=2) - under_foot[..., BORNE].min(axis=2) < LEVEL_FOOTHOLD
    change = np.where(suits, np.abs(SHIFTS), np.inf)
    return np.where(suits.any(axis=1), SHIFTS[change.argmin(axis=1)], 0)
