"""Whether walkers can head straight for their aims' points."""

import numpy as np

from ..nav.sight import walk_straight
from ..world.arrays import Floats, Ints, Mask, flat_distance
from .state import Navigation

SHORT_OF_WALL = 1.5  # radii that will do, for a point against a wall or inside a solid


def can_go_straight(nav: Navigation, rows: Ints, points: Floats, slack: Floats) -> Mask:
    """To come within `slack` of a point will do. Bad ground is in the way, as a wall is."""
    bodies, ground = nav.bodies, nav.wayfinders.ground
    here, profile, radius = bodies.position[rows], bodies.profile[rows], bodies.radius[rows]
    reached, arrived = walk_straight(nav.surface, profile, radius, here, points)
    seen = arrived | (flat_distance(reached, points) < slack + SHORT_OF_WALL * radius)
    seen &= np.abs(reached[:, 2] - points[:, 2]) < bodies.height[rows] / 2
    if ground and seen.any():
        seen[seen] = ground.suits(profile[seen], here[seen], reached[seen])
    return seen
