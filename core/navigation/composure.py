"""How people go when nothing presses them: they ease in and out, and slow for corners and stairs.

The figures are fitted to captured starts, stops and turns. These are only preferences, so anyone
can still brake or swerve hard to avoid something.
"""

import numpy as np

from ..motion.bodies import NOBODY, Preferred
from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    angle_of,
    flat_distance,
    length,
    ramp,
    shortest_turn,
)
from .aims import Course, Guidance
from .paths import Mode
from .state import Navigation

URGENT = 1.45  # times its own speed
GATHERS_SPEED_IN = 1.9  # seconds
JUST_SET_OFF = 0.5  # seconds
FIRST_PUSH = 0.03  # of its speed
STOPS_IN = 1.85  # seconds, from its own speed
TURNED_TO_GO = np.radians(55)
AT_REST = 0.12  # of its speed
CORNER_SPEED = 0.52  # of its speed, in a right angle
CORNER_ANGLES = np.radians([22, 72])  # from which it slows at all, and slows fully
EVEN_GRADIENT = 0.22  # at which climbing costs as much time as going forward
ASIDE_SPEED = 0.34  # of its speed
EASING_COSTS = 0.3  # of the time that a start or a stop takes
SAMPLED_EVERY, MOST_SAMPLES = 0.2, 2000  # metres of a route, to time it
# Lengths are shares of its height.
AROUND_A_CORNER = np.array([-0.3, -0.05, 0.3, 0.55])
UNDERFOOT = np.array([-0.12, 0.26])
A_STEP_AWAY, A_SHUFFLE = 0.52, 0.2


def ease(
    nav: Navigation,
    guided: Mask,
    rows: Ints,
    speed: Floats,
    guidance: Guidance,
    preferred: Preferred,
) -> Floats:
    """The speeds at which some rows are content to go, of those that they may."""
    bodies, aims, paths = nav.bodies, nav.aims, nav.paths
    paths.at_rest_until[guided & paths.is_still] = nav.now
    paths.steps_aside[guided & paths.is_still] = False
    is_person = bodies.is_person.take(rows) & ~bodies.aloft.take(rows)
    is_timed = ~np.isnan(aims.deadline.take(rows))
    share = np.ones(len(rows))
    routed = np.flatnonzero(is_person & ~is_timed & (paths.mode.take(rows) == Mode.ROUTE.value))
    share[routed] = _on_slopes(nav, rows[routed])
    is_calm = is_person & ~is_timed & (aims.speed.take(rows) < URGENT * bodies.speed.take(rows))
    is_calm &= (aims.course.take(rows) != Course.AWAY.value) & (bodies.hurry.take(rows) <= 1)
    is_calm &= aims.quarry.take(rows) == NOBODY
    if len(cornering := routed[is_calm[routed]]):
        share[cornering] = np.minimum(share[cornering], _at_corners(nav, rows[cornering]))
    speed[routed] = np.minimum(speed[routed], share[routed] * aims.speed[rows[routed]])
    calm = np.flatnonzero(is_calm)
    speed[calm] = np.minimum(speed[calm], _unhurried(nav, rows[calm], guidance))
    preferred.is_calm[guided] = bodies.is_person[guided] & paths.is_still[guided]
    preferred.is_calm[rows[calm]], preferred.steps_aside[rows[calm]] = (
        True,
        paths.steps_aside[rows[calm]],
    )
    return speed


def seconds_left(nav: Navigation, row: int, speed: float) -> float:
    """For the rest of a way, with what a person would lose to starting, corners and stairs."""
    left = float(nav.paths.remaining[row])
    if not nav.bodies.is_person[row] or not np.isnan(nav.aims.deadline[row]):
        return left / speed
    share = np.ones(1)
    if nav.paths.mode[row] == Mode.ROUTE:
        further = np.linspace(0, left, min(int(left / SAMPLED_EVERY) + 1, MOST_SAMPLES))
        rows = np.full(len(further), row)
        share = np.minimum(_on_slopes(nav, rows, further), _at_corners(nav, rows, further))
    starting = max(GATHERS_SPEED_IN - (nav.now - nav.paths.at_rest_until[row]), 0)
    return float(left / speed * np.mean(1 / share) + EASING_COSTS * (starting + STOPS_IN))


def _unhurried(nav: Navigation, rows: Ints, guidance: Guidance) -> Floats:
    bodies, aims, paths = nav.bodies, nav.aims, nav.paths
    usual, left = aims.speed.take(rows), paths.remaining.take(rows)
    now = length(bodies.velocity.take(rows, axis=0))
    going_for = nav.now - paths.at_rest_until.take(rows)
    beginning = rows[(now < AT_REST * usual) & (going_for < JUST_SET_OFF)]
    if len(beginning):
        _set_off(nav, beginning, guidance)
    paths.steps_aside[rows] &= left < 2 * A_STEP_AWAY * bodies.height.take(rows)
    to_go = np.maximum(1 - (nav.now - paths.at_rest_until.take(rows)) / GATHERS_SPEED_IN, 0)
    most = np.maximum(usual * np.maximum(1 - to_go**2, FIRST_PUSH), now)
    stops = aims.brakes.take(rows) & (aims.course.take(rows) <= Course.ALONG_CURVE.value)
    most = np.where(stops, np.minimum(most, np.sqrt(2 * usual / STOPS_IN * left)), most)
    return np.where(paths.steps_aside.take(rows), np.minimum(most, ASIDE_SPEED * usual), most)


def _set_off(nav: Navigation, rows: Ints, guidance: Guidance) -> None:
    """One who must turn first does so on the spot, unless its way is only a step or two."""
    bodies, aims, paths = nav.bodies, nav.aims, nav.paths
    turn = np.abs(shortest_turn(angle_of(guidance.direction[rows]) - bodies.heading[rows]))
    # One who is to use what it goes to will have to turn anyway, and a member has no such steps.
    may_step = ~aims.is_exact[rows] & (aims.course[rows] <= Course.TO_TARGET.value)
    may_step &= bodies.crowd[rows] == NOBODY
    is_near = (
        paths.remaining[rows] < np.where(may_step, A_STEP_AWAY, A_SHUFFLE) * bodies.height[rows]
    )
    is_astray = turn > TURNED_TO_GO
    paths.steps_aside[rows] |= is_near & is_astray
    paths.at_rest_until[rows[is_astray & ~paths.steps_aside[rows]]] = nav.now


def _along(nav: Navigation, rows: Ints, shares: Floats, beyond: Floats | float) -> Floats:
    """Points on their routes, by share and row."""
    further = (np.outer(shares, nav.bodies.height[rows]) + beyond).ravel()
    return nav.paths.routes.point(np.tile(rows, len(shares)), further).reshape(len(shares), -1, 3)


def _at_corners(nav: Navigation, rows: Ints, further: Floats | float = 0) -> Floats:
    behind, here, ahead, beyond = _along(nav, rows, AROUND_A_CORNER, further)
    bend = np.abs(shortest_turn(angle_of(beyond - ahead) - angle_of(here - behind)))
    bend *= np.minimum(flat_distance(beyond, ahead), flat_distance(here, behind)) > TINY
    return 1 - (1 - CORNER_SPEED) * ramp(bend, *CORNER_ANGLES)


def _on_slopes(nav: Navigation, rows: Ints, further: Floats | float = 0) -> Floats:
    """On stairs, this comes to a tread for each step at about the usual cadence."""
    behind, ahead = _along(nav, rows, UNDERFOOT, further)
    run = np.maximum(flat_distance(ahead, behind), -UNDERFOOT[0] * nav.bodies.height[rows])
    return 1 / np.hypot(1, (ahead - behind)[:, 2] / run / EVEN_GRADIENT)
