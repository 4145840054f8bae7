"""Turns guidance into preferred velocities: the pace, the braking, and which way to face."""

import numpy as np

from ..motion.bodies import EASING, EASING_ALOFT, Bodies, Preferred
from ..world.arrays import Floats, Ints, Mask, length
from ..world.clock import STEP
from .aims import Course, Guidance
from .composure import ease
from .state import Navigation

SLOWEST_PACE = 0.5  # of its speed; with more time in hand it sets off later
LAST_INCH = 3 * STEP  # seconds that a walker saves by stopping just short of its spot
NEARER = 0.25  # radii that count as progress
AT_REST = 0.05  # of its speed


def braking(bodies: Bodies, rows: Ints) -> Floats:
    """How hard each means to slow down."""
    return np.where(bodies.aloft[rows], EASING_ALOFT, EASING) * bodies.acceleration[rows]


def stopping_speed(bodies: Bodies, rows: Ints, distance: Floats) -> Floats:
    """The most speed from which each can stop comfortably within a distance."""
    return np.sqrt(2 * braking(bodies, rows) * np.maximum(distance, 0))


def pace(nav: Navigation, guided: Mask, guidance: Guidance, preferred: Preferred) -> None:
    """Write the preferred velocities of those who have been guided."""
    aims, paths = nav.aims, nav.paths
    rows = np.flatnonzero(guided & ~paths.is_still)
    left, speed = paths.remaining.take(rows), aims.speed.take(rows)
    if len(timed := np.flatnonzero(~np.isnan(aims.deadline.take(rows)))):
        speed[timed] = _timely(nav, rows[timed], left[timed], speed[timed])
    speed = np.minimum(speed, guidance.most_speed.take(rows))
    if nav.bodies.is_person.any():
        speed = ease(nav, guided, rows, speed, guidance, preferred)
    brakes = aims.brakes.take(rows) | ~paths.direct.take(rows)
    speed = np.where(brakes, np.minimum(speed, stopping_speed(nav.bodies, rows, left)), speed)
    nearer = (left < paths.least_left.take(rows) - NEARER * nav.bodies.radius.take(rows)) | (
        speed == 0
    )
    paths.least_left[rows[nearer]], paths.nearer_at[rows[nearer]] = left[nearer], nav.now
    horizon = guidance.horizon.take(rows)
    preferred.remaining[rows] = np.where(np.isnan(horizon), left, horizon) * (speed > 0)
    preferred.quarry[rows] = aims.quarry.take(rows)
    x, y, z = (axis.take(rows) * speed for axis in guidance.direction.T)
    preferred.velocity[:, 0][rows], preferred.velocity[:, 1][rows] = x, y
    preferred.climb[rows] += z
    preferred.heading[rows] = np.where(
        (speed > 0) & ~nav.bodies.aloft[rows], np.arctan2(y, x), np.nan
    )
    preferred.heading[preferred.steps_aside] = np.nan
    _face(nav, guided, preferred)


def _timely(nav: Navigation, rows: Ints, left: Floats, usual: Floats) -> Floats:
    """The speeds that stop those with a deadline on time, as far as they can."""
    bodies, aims, paths = nav.bodies, nav.aims, nav.paths
    seconds = aims.deadline[rows] - nav.now + LAST_INCH * ~bodies.aloft[rows]
    slowing = braking(bodies, rows)
    slack = seconds**2 - 2 * left / slowing
    is_possible = (slack > 0) & (seconds > 0)
    needed = np.where(is_possible, slowing * (seconds - np.sqrt(np.abs(slack))), np.inf)
    limit = np.where(aims.asked_speed[rows] > 0, usual, bodies.top_speed[rows])
    waiting = ~paths.has_set_off[rows]
    paths.started_late[rows[waiting]] = (needed > limit)[waiting]
    paths.has_set_off[rows] |= needed >= SLOWEST_PACE * usual
    return np.minimum(needed, limit) * paths.has_set_off[rows]


def _face(nav: Navigation, guided: Mask, preferred: Preferred) -> None:
    """One who stands faces as it is told to, or else on its mark, as it came to rest."""
    bodies, aims, paths = nav.bodies, nav.aims, nav.paths
    moving = length(bodies.velocity) > AT_REST * bodies.speed
    paths.last_going[moving] = nav.now
    rows = np.flatnonzero(guided & aims.are(Course.STAND))
    told, aloft, rest = aims.heading[rows], bodies.aloft[rows], paths.rest_heading[rows]
    settles = ~moving[rows] & (bodies.turning[rows] == 0) & np.isnan(rest)
    rest = np.where(np.isnan(told), np.where(settles, bodies.heading[rows], rest), told)
    paths.rest_heading[rows], aims.heading[rows] = rest, np.nan
    at_rest = nav.is_on_mark(rows) | ~np.isnan(told)
    at_rest &= ~moving[rows] & (preferred.remaining[rows] == 0)
    preferred.heading[rows] = np.where(
        aloft, told, np.where(at_rest, rest, preferred.heading[rows])
    )
