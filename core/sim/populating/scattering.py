"""Throws points into a crowd's room, and keeps each that is clear of those before it.

Nothing but the last cut depends on how many are wanted, so a higher count only adds to the rest.
"""

import numpy as np

from ...motion.bodies import Bodies
from ...world.arrays import Floats, Mask, flat_distance, length
from ...world.pairs import close_across, close_pairs
from ...world.work import Progress, Work
from .room import Room

FIRST_THROW, PATIENT_THROW, LARGEST_THROW = 16, 4096, 32768
LEAST_SPACING = 0.6  # of the spacing that an even crowd would have, to keep chance from clumping it
TIGHTER = 0.75
POOR, HOPELESS = 0.15, 0.002  # shares of a throw that find a place
GAP = 1.02  # times the two radii


def scatter(room: Room, wanted: int, bodies: Bodies) -> Work[Floats]:
    """Places for as many as fit, clear of the bodies that are already there."""
    places = np.zeros((0, 3))
    thrown, throw = 0, FIRST_THROW
    least_spacing = LEAST_SPACING if room.is_even else 0.0
    while len(places) < wanted:
        yield Progress("Placing the crowd", 0)
        points = room.throw(thrown, throw)
        thrown += throw
        apart = least_spacing * room.spacing(len(places) + throw)
        sizes = np.full(len(places), room.radius), np.full(len(places), room.height)
        points = points[~_meets(room, points, places, *sizes, apart)]
        points = points[~meets_anyone(room, points, bodies)]
        points = yield from room.clear(points)
        found = len(points) / throw
        places = np.vstack([places, points[~_meets_earlier(room, points, apart)]])

        is_tight = apart <= 2 * GAP * room.radius
        if is_tight and found <= HOPELESS and throw >= PATIENT_THROW:
            break
        if found < POOR:
            least_spacing, throw = least_spacing * TIGHTER, min(2 * throw, PATIENT_THROW)
        throw = min(max(throw, len(places) // 2), LARGEST_THROW)
    return places[:wanted]


def meets_anyone(room: Room, points: Floats, bodies: Bodies) -> Mask:
    there = bodies.present
    return _meets(
        room, points, bodies.position[there], bodies.radius[there], bodies.height[there], 0
    )


def _meets(
    room: Room, points: Floats, others: Floats, radius: Floats, height: Floats, apart: float
) -> Mask:
    meets = np.zeros(len(points), dtype=bool)
    if len(others):
        reach = _reach(room, float(radius.max()), float(height.max()), apart)
        axes = slice(room.dimensions)
        one, other = close_across(points[:, axes], others[:, axes], reach)
        clash = _clash(room, points[one], others[other], radius[other], height[other], apart)
        meets[one[clash]] = True
    return meets


def _meets_earlier(room: Room, points: Floats, apart: float) -> Mask:
    reach = _reach(room, room.radius, room.height, apart)
    earlier, later = np.sort(close_pairs(points[:, : room.dimensions], reach), axis=0)
    meets = np.zeros(len(points), dtype=bool)
    clash = _clash(room, points[later], points[earlier], room.radius, room.height, apart)
    meets[later[clash]] = True
    return meets


def _reach(room: Room, radius: float, height: float, apart: float) -> float:
    rise = max(height, room.height) if room.is_aloft else 0.0
    return max(float(np.hypot(GAP * (room.radius + radius), rise)), apart)


def _clash(
    room: Room,
    points: Floats,
    others: Floats,
    radius: Floats | float,
    height: Floats | float,
    apart: float,
) -> Mask:
    rise = others[:, 2] - points[:, 2]
    touch = flat_distance(points, others) < GAP * (room.radius + radius)
    return (touch & (rise < room.height) & (-rise < height)) | (length(others - points) < apart)
