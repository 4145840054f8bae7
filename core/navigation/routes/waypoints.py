"""Routes that pass through the waypoints of a note on their way to a target."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...nav.router import Request, Way
from ...nav.stops import swung_wide
from ...world.arrays import flat_distance
from ...world.work import Work
from ..paths import Mode
from ..state import Navigation

PASSED = 2.0  # radii


def through_waypoints(nav: Navigation, row: int, request: Request, way: Way) -> Work[Way]:
    """With the legs that lead to it, for a way that begins at a row's last waypoint."""
    waypoints = nav.aims.waypoints.get(row)
    if waypoints is None or not np.array_equal(request.start, waypoints[-1]):
        return way
    stops = [nav.bodies.position[row].copy(), *waypoints]
    legs = yield from nav.router.find(
        [Request.to_point(request.walker, *p) for p in pairwise(stops)]
    )
    if not all(leg.reaches for leg in legs):  # a door has shut since
        [way] = yield from nav.router.find([replace(request, start=stops[0])])
        del nav.aims.waypoints[row]
        return way
    corners = np.vstack([stops[0], *(leg.corners[1:] for leg in (*legs, way))])
    return replace(swung_wide(nav.surface, request.walker, corners, waypoints), reaches=way.reaches)


def pass_waypoints(nav: Navigation) -> None:
    """Strike off those that walkers have come to, or have left behind on their routes."""
    paths, bodies = nav.paths, nav.bodies
    for row, waypoints in list(nav.aims.waypoints.items()):
        reach = PASSED * bodies.radius[row]
        is_passed = flat_distance(waypoints[0], bodies.position[row]) < reach
        if paths.mode[row] == Mode.ROUTE and not paths.stale[row]:
            is_passed |= flat_distance(waypoints[0], paths.routes.point(np.array([row]))[0]) < reach
        if is_passed and len(waypoints) > 1:
            nav.aims.waypoints[row] = waypoints[1:]
        elif is_passed:
            del nav.aims.waypoints[row]
