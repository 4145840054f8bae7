"""Guides crowds' members by flow fields, all at once, each time that they look round."""

import numpy as np

from ...nav.router import Walker
from ...nav.wayfinder import Wayfinder
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, Mask, flat_distance, length
from ...world.work import Work
from ..aims import Course, Guidance
from ..escape import escape
from ..paths import Mode
from ..ranks.navigator import RanksNavigator
from ..routes.deadlock import RETURN_AFTER
from ..state import Navigation
from .arrival import Arrival
from .congestion import Congestion
from .curves import CurveGuide
from .points import PointGuide
from .waypoints import Waypoints

MEMBER_THERE = 0.55  # radii from its point
ALL_BUT_THERE = 3.0  # radii
PATIENCE = (1.0, 0.15)  # seconds behind someone standing, plus more for each radius still to go
RETURN_RANGE = (
    2.5,
    14.0,
)  # radii: from where it goes back after stepping aside, up to where it stays


class FieldNavigator:
    def __init__(self, count: int) -> None:
        self._sizes: dict[Walker, _OneSize] = {}
        self._ranks = RanksNavigator(count)

    def guide(
        self, nav: Navigation, members: Mask, is_blocked: Mask, guidance: Guidance
    ) -> Work[None]:
        """`is_blocked` is who has someone standing in its way."""
        bodies, aims, paths = nav.bodies, nav.aims, nav.paths
        waypoints, ranks = Waypoints(guidance), self._ranks
        astray = yield from ranks.guide(nav, members, guidance.arrived)
        waypoints.set(astray, ranks.aim[astray])
        courses = np.where(ranks.is_led, Course.FREE.value, aims.course)
        idle = members & (courses == Course.STAND.value)
        _return_to_marks(nav, np.flatnonzero(idle), waypoints)
        for walker, rows in nav.by_walker(np.flatnonzero(members)):
            if walker not in self._sizes:
                self._sizes[walker] = _OneSize(nav.wayfinders[walker], len(bodies))
            yield from self._sizes[walker].guide(
                nav, rows, courses.take(rows), is_blocked, waypoints
            )
        np.copyto(waypoints.left, ranks.left, where=ranks.is_led)

        moving = members & ~guidance.arrived & (waypoints.left > 0)
        paths.stop(np.flatnonzero(members & ~moving & ~paths.is_still), bodies.position)
        np.copyto(paths.mode, Mode.STRAIGHT.value, where=moving)
        np.copyto(paths.remaining, waypoints.left, where=moving)
        rows = np.flatnonzero(moving & waypoints.is_set)
        paths.spot[rows] = waypoints.point[rows]
        np.copyto(paths.mark, bodies.position, where=(members & ~idle)[:, None])
        paths.stale &= ~members


class _OneSize:
    """The members who fit the same ways."""

    def __init__(self, finder: Wayfinder, count: int) -> None:
        self._walker = finder.walker
        self._arrival, self._points = Arrival(finder, count), PointGuide(finder, count)
        self._curves, self._congestion = CurveGuide(count), Congestion(finder)

    def guide(
        self, nav: Navigation, members: Ints, courses: Ints, is_blocked: Mask, waypoints: Waypoints
    ) -> Work[None]:
        aims, paths, guidance = nav.aims, nav.paths, waypoints.guidance
        going, tracing, heading, straight, fleeing = (
            members[courses == course.value]
            for course in (
                *(Course.TO_TARGET, Course.ALONG_CURVE, Course.TO_POINT),
                *(Course.STRAIGHT, Course.AWAY),
            )
        )
        has_target, is_placed = aims.target.take(going) != NOTHING, paths.claimed.take(going)
        homing, placed = going[~has_target], going[has_target & is_placed]
        waypoints.set(placed, paths.spot[placed])
        waypoints.set(homing, aims.origin[homing])
        waypoints.set(straight, aims.point[straight])
        lead = aims.lead[heading] * paths.direct[heading, None]
        waypoints.set(heading, aims.point[heading] + lead, aims.distance[heading])
        waypoints.insists[homing], waypoints.insists[heading] = True, ~aims.is_styled[heading]
        if len(rows := going[has_target & ~is_placed]):
            yield from self._arrival.lead(nav, rows, is_blocked, waypoints)
        if len(fleeing):
            direction, waypoints.left[fleeing] = yield from escape(nav, self._walker, fleeing)
            guidance.head(fleeing, direction)
        beyond = self._curves.trace(nav, tracing, waypoints)

        if len(rows := members[waypoints.is_set.take(members)]):
            yield from self._points.head_for(nav, rows, waypoints)
            waypoints.left[tracing] += beyond
            _arrive(
                nav,
                np.concatenate([going[waypoints.is_set[going]], tracing]),
                is_blocked,
                waypoints,
            )
        # What it pursues moves on, so it minds those who are beyond where that is now.
        rows = heading[~aims.brakes[heading]]
        stopping = aims.speed[rows] ** 2 / nav.bodies.acceleration[rows]
        guidance.horizon[rows] = waypoints.left[rows] + stopping
        yield from self._congestion.renew(nav, waypoints.slot.take(members))


def _arrive(nav: Navigation, rows: Ints, is_blocked: Mask, waypoints: Waypoints) -> None:
    radii_left = waypoints.left[rows] / nav.bodies.radius[rows]
    gives_up = nav.bodies.stalled[rows] > PATIENCE[0] + PATIENCE[1] * radii_left
    gives_up &= is_blocked[rows] | (radii_left < ALL_BUT_THERE)
    there = (radii_left < MEMBER_THERE) | (waypoints.left[rows] < waypoints.near_enough[rows])
    waypoints.guidance.arrived[rows] = there | gives_up


def _return_to_marks(nav: Navigation, rows: Ints, waypoints: Waypoints) -> None:
    """Those who were standing somewhere and have stepped aside go back, if they can."""
    bodies, paths = nav.bodies, nav.paths
    radii: Floats = flat_distance(bodies.position[rows], paths.mark[rows]) / bodies.radius[rows]
    rows, radii = rows[radii > MEMBER_THERE], radii[radii > MEMBER_THERE]
    stays = (radii > RETURN_RANGE[1]) | (bodies.stalled[rows] > 0)
    nav.stand(rows[stays])
    at_ease = (nav.now - paths.last_going[rows] > RETURN_AFTER) & (radii > RETURN_RANGE[0])
    at_ease &= length(bodies.velocity[rows]) == 0
    rows = rows[~stays & (at_ease | ~paths.is_still[rows])]
    waypoints.set(rows, paths.mark[rows])
