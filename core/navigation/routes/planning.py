"""Gives characters their ways: a route each, or one flow field for many with the same goal."""

import numpy as np

from ...nav.detours import over_good_ground
from ...nav.diagnosis import mover_at, way_through_movers
from ...nav.flow import build_field
from ...nav.router import Request, Way
from ...nav.snake import drape, smooth
from ...orders.order import HOME
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, distances_along, flat_distance, resample
from ...world.work import Work, finish
from ..complaints import cannot_reach

FIELD_SHARERS = 24
FIELD_MARGIN = 12  # radii
MOST_FIELD_TILES = 256
WAIT_BACK = 5.0  # radii from a mover that blocks the way, to be clear of its swing


def plan_routes(situation: Situation, rows: Ints, requests: list[Request]) -> Work[list[Way]]:
    """Set each row off along the smoothed way that answers its request."""
    ways = yield from situation.router.find(requests)
    situation.paths.go_by_routes(rows, smoothed(situation, requests, ways))
    return ways


def smoothed(situation: Situation, requests: list[Request], ways: list[Way]) -> list[Floats]:
    walkers = [request.walker for request in requests]
    lines = [way.corners for way in ways]
    if situation.wayfinders.ground:
        finders = [situation.wayfinders[walker] for walker in walkers]
        lines = [finish(over_good_ground(*each)) for each in zip(finders, lines, strict=True)]
    return smooth(situation.surface, walkers, drape(situation.surface, walkers, lines))


def plan_to_points(situation: Situation, rows: Ints, points: Floats) -> Work[None]:
    requests = [
        Request.to_point(situation.walker(row), situation.bodies.position[row], point)
        for row, point in zip(rows.tolist(), points, strict=True)
    ]
    if requests:
        yield from plan_routes(situation, rows, requests)


def request_for(situation: Situation, row: int) -> Request:
    """From where a character is to its order's target."""
    destination = situation.destination(row)
    start = situation.bodies.position[row].copy()
    return Request(situation.walker(row), start, destination.spots, destination.costs)


def plan_to_targets(situation: Situation, rows: Ints) -> Work[None]:
    """Find ways to targets that stand still, and say why where there is none."""
    errands = situation.errands
    errands.reaches[rows], errands.held_up[rows], errands.claimed[rows] = True, False, False
    yield from route_to_targets(situation, (yield from _share_fields(situation, rows)))


def route_to_targets(situation: Situation, rows: Ints) -> Work[None]:
    """Give each a route of its own to its target, or else to as near as it can get."""
    situation.errands.reaches[rows], situation.errands.held_up[rows] = True, False
    requests = []
    for row in rows.tolist():
        requests.append(request_for(situation, row))
        yield None
    if not requests:
        return
    ways = yield from plan_routes(situation, rows, requests)
    for row, request, way in zip(rows.tolist(), requests, ways, strict=True):
        if not way.reaches:
            line = yield from fall_short(situation, row, request, way)
            if line is not None:
                situation.paths.go_by_routes(np.array([row]), [line])


def fall_short(situation: Situation, row: int, request: Request, way: Way) -> Work[Floats | None]:
    """With no way now, either the way to where to wait for a mover, or None and a warning."""
    situation.errands.reaches[row] = False
    movers = situation.stage.scenery.movers
    will_move = {mover.part for mover in movers if np.ptp(mover.rest_began[situation.step :])}
    line = (yield from way_through_movers(situation.router, request)) if will_move else None
    if line is not None and mover_at(situation.surface, line[-1]) in will_move:
        situation.errands.held_up[row] = True
        along = distances_along(line)
        line = line[along <= max(along[-1] - WAIT_BACK * request.walker.radius, 0)]
        corners = resample(line, request.walker.radius)
        return smoothed(situation, [request], [Way(corners, False)])[0]
    yield from cannot_reach(situation, row, request, way.corners[-1])
    return None


def _share_fields(situation: Situation, rows: Ints) -> Work[Ints]:
    """Put large groups on flow fields. Returns the rows that still need routes."""
    bodies, orders = situation.bodies, situation.orders
    # A field's distances are weighted, so they are no good for arriving on time.
    may_share = rows[(orders.target[rows] != HOME) & np.isnan(orders["arrive"][rows])]
    if len(may_share) < FIELD_SHARERS or situation.wayfinders.ground:
        return rows
    keys = np.column_stack([orders.target, bodies.profile, bodies.route_radius])[may_share]
    _, group, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    for number in np.flatnonzero(sizes >= FIELD_SHARERS):
        members = may_share[group.ravel() == number]
        rows = np.setdiff1d(rows, (yield from _share_field(situation, members)))
    return rows


def _share_field(situation: Situation, rows: Ints) -> Work[Ints]:
    """Build one field over the group and its furthest member's way. Returns those who are on it."""
    surface, positions = situation.surface, situation.bodies.position[rows]
    destination = situation.destination(rows[0])
    request = request_for(situation, rows[flat_distance(positions, destination.middle).argmax()])
    [way] = yield from situation.router.find([request], get_near=False)
    points = np.vstack([positions, way.corners, destination.spots])
    margin = np.array([1, 1, np.inf]) * FIELD_MARGIN * request.walker.radius
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    places = surface.tiles_within(request.walker.profile, low, high)
    if not way.reaches or len(places) > MOST_FIELD_TILES:
        return rows[:0]
    field = yield from build_field(surface, request.walker, request.spots, request.costs, low, high)
    nodes, _ = surface.locate(situation.bodies.profile[rows], positions)
    distance = field.read(nodes)[1]
    rows = rows[np.isfinite(distance)]
    situation.paths.go_by_field(rows, field)
    situation.paths.remaining[rows] = distance[np.isfinite(distance)]
    return rows
