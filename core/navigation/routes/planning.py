"""Finds single walkers' routes with the router, and smooths them."""

import numpy as np

from ...nav.detours import over_good_ground
from ...nav.diagnosis import mover_at, way_through_movers
from ...nav.router import Request, Way
from ...nav.snake import drape, smooth
from ...world.arrays import Floats, Ints, distances_along, resample
from ...world.work import Work, finish
from ..obstructions import explain_on_foot, will_move
from ..state import Navigation
from .waypoints import through_waypoints

WAIT_BACK = 5.0  # radii from a mover that blocks the way, to be clear of its swing


def smoothed(nav: Navigation, requests: list[Request], ways: list[Way]) -> list[Floats]:
    legs = [way.legs for way in ways]
    walkers = [request.walker for request, own in zip(requests, legs, strict=True) for _ in own]
    lines = [line for own in legs for line in own]
    if nav.wayfinders.ground:
        finders = [nav.wayfinders[walker] for walker in walkers]
        lines = [finish(over_good_ground(*each)) for each in zip(finders, lines, strict=True)]
    rounded = iter(smooth(nav.surface, walkers, drape(nav.surface, walkers, lines)))
    return [np.vstack([next(rounded), *(next(rounded)[1:] for _ in own[1:])]) for own in legs]


def set_off(nav: Navigation, row: int, line: Floats) -> None:
    nav.paths.go_by_routes(np.array([row]), [line], nav.paths.routes)


def _plan_routes(nav: Navigation, rows: Ints, requests: list[Request]) -> Work[list[Way]]:
    if not requests:
        return []
    ways = yield from nav.router.find(requests)
    for place, row in enumerate(rows.tolist() if nav.aims.waypoints else ()):
        ways[place] = yield from through_waypoints(nav, row, requests[place], ways[place])
    nav.paths.go_by_routes(rows, smoothed(nav, requests, ways), nav.paths.routes)
    return ways


def plan_to_points(nav: Navigation, rows: Ints, points: Floats) -> Work[None]:
    requests = [
        Request.to_point(nav.walker(row), nav.bodies.position[row], point)
        for row, point in zip(rows.tolist(), points, strict=True)
    ]
    yield from _plan_routes(nav, rows, requests)


def request_for(nav: Navigation, row: int) -> Request:
    """From where a walker is to its target."""
    destination, start = nav.destination(row), nav.last_leg_from(row)
    return Request(nav.walker(row), start, destination.spots, destination.costs)


def route_to_targets(nav: Navigation, rows: Ints) -> Work[None]:
    """Give each a route to its target, or else to as near as it can get."""
    nav.paths.expect_a_way(rows)
    requests = []
    for row in rows.tolist():
        requests.append(request_for(nav, row))
        yield None
    ways = yield from _plan_routes(nav, rows, requests)
    for row, request, way in zip(rows.tolist(), requests, ways, strict=True):
        if (
            not way.reaches
            and (line := (yield from fall_short(nav, row, request, way))) is not None
        ):
            set_off(nav, row, line)


def walk_to_mark(nav: Navigation, row: int, request: Request, way: Way) -> Work[bool]:
    """Have one who is to stand take the end of a way as its mark. False if there is no way.

    So it comes back by itself after making room for someone.
    """
    nav.paths.expect_a_way(row)
    if way.reaches:
        way = yield from through_waypoints(nav, row, request, way)
        line: Floats | None = smoothed(nav, [request], [way])[0]
    else:
        line = yield from fall_short(nav, row, request, way)
    if line is not None:
        set_off(nav, row, line)
        nav.paths.mark[row], nav.paths.stale[row] = line[-1], False
    return line is not None


def fall_short(nav: Navigation, row: int, request: Request, way: Way) -> Work[Floats | None]:
    """With no way now, either the way to where to wait for a mover, or None and the reason."""
    nav.paths.reaches[row] = False
    parts = {mover.part for mover in nav.stage.scenery.movers}
    may_open = any(will_move(nav, part) for part in parts)
    line = (yield from way_through_movers(nav.router, request)) if may_open else None
    if line is None or not will_move(nav, mover_at(nav.surface, line[-1])):
        yield from explain_on_foot(nav, row, request, way.corners[-1])
        return None
    nav.paths.held_up[row], along = True, distances_along(line)
    line = line[along <= max(along[-1] - WAIT_BACK * request.walker.radius, 0)]
    return smoothed(nav, [request], [Way(resample(line, request.walker.radius), False)])[0]
