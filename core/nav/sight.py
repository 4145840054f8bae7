"""Walking in straight lines over the surface, through its layers, many lines at once."""

import numpy as np

from ..world.arrays import Floats, Ints, Mask, unit_and_length
from .surface import Surface

SHORTEST_STRIDE = 0.6  # cells
GRAZE = 0.04  # cells by which a line may scrape a wall


def walk_straight(
    surface: Surface, profile: Ints, radius: Floats, starts: Floats, ends: Floats
) -> tuple[Floats, Mask]:
    """Where bodies get to by heading straight for the ends, and which went all the way."""
    direction, left = unit_and_length(ends[:, :2] - starts[:, :2])
    cell = surface.cell[profile]
    longest = surface.height[profile] / 2  # any further, and a slope could lead to another layer
    reached, arrived = starts.copy(), np.zeros(len(starts), dtype=bool)
    rows, points = np.arange(len(starts)), starts
    stride = np.zeros(len(starts))
    while len(rows):
        points, clearance = surface.settle(
            profile[rows], points, surface.step[profile[rows]] + stride
        )
        room = clearance - radius[rows]
        # A body that starts pressed against a wall may still walk away from it.
        clear = (room >= -GRAZE * cell[rows]) | (stride == 0)
        reached[rows[clear]] = points[clear]
        arrived[rows[clear & (left[rows] <= 0)]] = True
        onward = clear & (left[rows] > 0)
        rows, points = rows[onward], points[onward]
        stride = np.maximum(np.minimum(room[onward], longest[rows]), SHORTEST_STRIDE * cell[rows])
        stride = np.minimum(stride, left[rows])
        left[rows] -= stride
        points[:, :2] += direction[rows] * stride[:, None]
    return reached, arrived


def in_sight(surface: Surface, profile: Ints, radius: Floats, starts: Floats, ends: Floats) -> Mask:
    """Whether each body can walk straight to its end, and be on the same floor as it."""
    reached, arrived = walk_straight(surface, profile, radius, starts, ends)
    return arrived & (np.abs(reached[:, 2] - ends[:, 2]) <= surface.step[profile])
