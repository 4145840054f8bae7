"""When one that can both walk and fly takes off."""

import numpy as np

from ...nav.sight import walk_straight
from ...world.arrays import Ints, Mask, flat_distance, groups_of, length
from ..aims import Course
from ..state import Navigation
from .slots import LOW_OVER_GROUND, top_of

LONGEST_WALK = 12.0  # heights
STARTLED = 0.5  # of the distance at which it feels safe


def needing_wings(nav: Navigation, standing: Mask) -> Ints:
    """Of some who stand and can fly, those whose aims call for it."""
    aims = nav.aims
    if not standing.any():
        return np.zeros(0, dtype=int)
    takes_off = standing & aims.is_fresh & aims.flies
    takes_off |= standing & aims.is_styled & (aims.preferred.climb > 0)
    pursuing = ~aims.brakes & (aims.is_fresh | nav.thinks)
    for wanted, needs_wings in (
        (pursuing | (aims.are(Course.TO_TARGET) & aims.is_fresh), _is_out_of_walking_reach),
        (aims.are(Course.ALONG_CURVE) & aims.is_fresh, _has_curve_in_the_air),
        (aims.are(Course.AWAY), _is_startled),
    ):
        if len(rows := np.flatnonzero(standing & wanted)):
            takes_off[rows] |= needs_wings(nav, rows)
    return np.flatnonzero(takes_off)


def _is_out_of_walking_reach(nav: Navigation, rows: Ints) -> Mask:
    """An order's own speed, if it is one that can be run, asks for a walk however long."""
    bodies, asked = nav.bodies, nav.aims.asked_speed[rows]
    here, there, height = bodies.position[rows], top_of(nav, rows), bodies.height[rows]
    floor = nav.surface.floor_near(there, LOW_OVER_GROUND * height, height)
    is_level = np.abs(np.where(np.isnan(floor), there[:, 2], floor) - here[:, 2]) < height
    walks = (asked > 0) & (asked <= bodies.top_speed[rows]) & (is_level | ~np.isnan(floor))
    distance = flat_distance(here, there) - nav.aims.distance[rows]
    near = np.flatnonzero(is_level & ~walks & (distance < LONGEST_WALK * height))
    profile, radius = bodies.profile[rows[near]], bodies.route_radius[rows[near]]
    reached, _ = walk_straight(nav.surface, profile, radius, here[near], there[near])
    size = nav.whereabouts(rows[near], in_space=True).radius
    walks[near] = flat_distance(reached, there[near]) <= size + 2 * radius
    return ~walks


def _has_curve_in_the_air(nav: Navigation, rows: Ints) -> Mask:
    height, in_the_air = nav.bodies.height[rows].max(), np.zeros(len(rows), dtype=bool)
    for mine in groups_of(np.arange(len(rows)), nav.aims.target[rows, None]):
        if curve := nav.target_of(rows[mine[0]]):
            line = curve.line_at(nav.step)
            floor = nav.surface.floor_near(line, LOW_OVER_GROUND * height, height)
            in_the_air[mine] = np.isnan(floor).any()
    return in_the_air


def _is_startled(nav: Navigation, rows: Ints) -> Mask:
    distance = length(top_of(nav, rows) - nav.bodies.position[rows])
    return distance < STARTLED * nav.aims.distance[rows]
