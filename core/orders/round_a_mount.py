"""Routes do not mind bodies, so this leads a rider round its mount's nose or tail."""

import numpy as np

from ..navigation.routes.ahead import way_ahead
from ..world.arrays import Floats, direction_of, turned
from .view import View

BERTH = 0.35  # metres between the two
BRUSHING = 0.8  # of a rider's radius, nearer than which its way goes through the mount
SEEN_FROM = 1.5  # metres further off, from where it makes for one end
ROUND_AN_END = np.radians([-55, 0, 55])  # from straight on, and ending on the mount's left
ALONG = np.linspace(0, 1, 16)[:, None]


def way_round(view: View, row: int, mount: int) -> Floats | None:
    """Waypoints for one who has set off for its side. None if neither end has room."""
    bodies = view.bodies
    middle, heading, spine = bodies.position[mount], bodies.heading[mount], bodies.spine[mount]
    way = way_ahead(view.navigation, row, np.inf)
    way = way[np.abs(way[:, 2] - middle[2]) < bodies.height[row]]
    way = turned(way - middle, -heading)[:, :2]
    touch = bodies.radius[mount] + bodies.radius[row]
    if not (
        _off_the_spine(way, spine) < bodies.radius[mount] + BRUSHING * bodies.radius[row]
    ).any():
        return np.zeros((0, 3))
    start = way[(_off_the_spine(way, spine) < touch + SEEN_FROM).argmax()]
    for end in (1, -1) if start[0] > way[-1, 0] else (-1, 1):
        arc = (direction_of(ROUND_AN_END) * (touch + BERTH) + (spine, 0)) * (
            end,
            np.sign(way[-1, 1]),
        )
        is_in_sight = (
            _off_the_spine(start + (arc[:, None] - start) * ALONG, spine).min(axis=1) > touch
        )
        arc = arc[max(np.flatnonzero(is_in_sight), default=0) :]
        points = middle + turned(np.pad(arc, ((0, 0), (0, 1))), heading)
        profile = np.full(len(points), bodies.profile[row])
        points, room = view.surface.settle(profile, points, bodies.height[row] / 2)
        if (room >= bodies.radius[row]).all():
            return points
    return None


def _off_the_spine(points: Floats, spine: float) -> Floats:
    """For points in the mount's own space."""
    return np.hypot(np.maximum(np.abs(points[..., 0]) - spine, 0), points[..., 1])
