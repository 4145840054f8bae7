"""Go from one spot in plain sight to another, within a place or within range of a centre."""

import numpy as np

from ...motion.bodies import NOBODY
from ...navigation.aims import Aim, Course
from ...navigation.open_spots import open_spots
from ...world.arrays import Floats, Ints, Mask, groups_of, length
from ...world.stage import Shape
from ..verb import Ends, GoalItem, Needs, Verb, ordered_speed
from ..view import View

RANGE_ON_FOOT = 24.0  # radii
RANGE_ALOFT = (16.0, 4.0)  # girths, or seconds of its flight if that is further
NEXT_STRETCH = 1.0  # seconds before the end of one
BLOCKED_AFTER = 0.5  # seconds of getting nowhere
STRAY_COST = 2.0  # of appeal, for a spot that is out of bounds


def _run(view: View, rows: Ints) -> Aim:
    nav, bodies, paths = view.navigation, view.bodies, view.paths
    course, point = nav.aims.course[rows], nav.aims.point[rows]
    is_spent = paths.remaining[rows] < NEXT_STRETCH * bodies.speed[rows]
    is_spent |= bodies.stalled[rows] > BLOCKED_AFTER
    may_think = view.thinks | ((bodies.crowd[rows] != NOBODY) & ~bodies.aloft[rows])
    is_due = paths.stale[rows] | (is_spent & may_think)
    if view.stage.lanes:
        course[bodies.is_vehicle[rows]], is_due = (
            Course.ALONG_LANES,
            is_due & ~bodies.is_vehicle[rows],
        )
    if len(due := np.flatnonzero(is_due)):
        course[due], point[due] = _next_stretches(view, rows[due])
    return Aim(course, point, np.zeros(len(rows)), speed=ordered_speed(view, rows))


def _next_stretches(view: View, rows: Ints) -> tuple[Ints, Floats]:
    """One who is too far out for any spot to do makes for the centre."""
    nav = view.navigation
    view.bodies.forget_stalling(rows)
    centres, _, size = nav.whereabouts(rows)
    course, points, span = np.full(len(rows), Course.STRAIGHT), centres.copy(), _range(view, rows)
    for mine, spots, appeal in open_spots(nav, rows, span):
        spots = np.concatenate([spots, nav.centre(rows[mine])[:, None]], axis=1)
        strays = _strays(view, rows[mine], spots, centres[mine], (span + size)[mine])
        best = np.arange(len(mine)), (appeal - STRAY_COST * strays[:, :-1]).argmax(axis=1)
        is_lost = strays[best] & strays[:, -1]
        course[mine[is_lost]], points[mine[~is_lost]] = Course.TO_POINT, spots[best][~is_lost]
    return course, points


def _range(view: View, rows: Ints) -> Floats:
    nav, asked = view.navigation, view.orders.column("distance", rows)
    girth, aloft = nav.girth(rows), view.bodies.aloft[rows]
    in_flight = np.maximum(RANGE_ALOFT[0] * girth, RANGE_ALOFT[1] * view.bodies.speed[rows])
    if nav.air:  # a volume is its bounds
        in_flight[nav.air.skies.volume_of[rows] > 0] = np.inf
    return np.where(asked > 0, asked, np.where(aloft, in_flight, RANGE_ON_FOOT * girth))


def _strays(view: View, rows: Ints, spots: Floats, centres: Floats, span: Floats) -> Mask:
    """Which spots are outside the place, or out of range of the centre, that each wanders about."""
    offsets, aloft = spots - centres[:, None], view.bodies.aloft[rows]
    offsets[..., 2] *= aloft[:, None]
    strays = length(offsets) > span[:, None]
    for mine in groups_of(np.flatnonzero(~aloft), view.orders.about[rows, None]):
        target = view.navigation.target_of(rows[mine[0]])
        if target and target.shape == Shape.PLACE:
            covered = target.footprint.covers(spots[mine].reshape(-1, 3))
            strays[mine] = ~covered.reshape(len(mine), -1)
    return strays


_GOAL = GoalItem(
    5,
    "Stroll about",
    "FORCE_TURBULENCE",
    ("target", "distance", "start_frame", "duration", "speed"),
)
WANDER = Verb(6, "wander", _run, Ends.NEVER, Needs.TARGET_OR_NOT, goal=_GOAL)
