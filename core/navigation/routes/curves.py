"""Following a curve: on it wherever there is room, and round whatever stands on it."""

import numpy as np

from ...nav.destination import on_ground
from ...nav.router import Request
from ...nav.sight import in_sight_of_one
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, Mask, distances_along, flat_distance, is_loop, resample
from ...world.shape_track import at_shares, with_shares
from ...world.work import Work
from .planning import fall_short, smoothed

SWERVE_POINTS = 4  # radii before an obstacle at which to leave the curve


def on_changed_curves(situation: Situation, tracing: Mask) -> Mask:
    """Of those who follow curves, whose has moved since they last planned."""
    changed = situation.stage.curves_to_replan(situation.step)
    return tracing & np.isin(situation.orders.target, changed) if changed else tracing & False


def relaid(situation: Situation, row: int, points: Floats, here: Floats, near: float) -> Floats:
    """Points of a curve, with their shares of it, put where the curve now is."""
    target = situation.stage.targets[situation.orders.target[row]]
    if target.line_track is None:
        return points
    now = at_shares(target.line_at(situation.step), points[:, 3])
    # It makes for the curve a little way ahead, and not for the point beside it.
    is_far = np.append(flat_distance(now[:-1], here) > near, True)
    return np.column_stack([now, points[:, 3]])[is_far.argmax() :]


def plan_path(situation: Situation, row: int) -> Work[None]:
    """Route one character along what is left of its order's curve."""
    errands, walker = situation.errands, situation.walker(row)
    errands.reaches[row], errands.held_up[row] = True, False
    points = _points_left(situation, row)
    stops, index = yield from _standable(situation, row, points[:, :3])
    stops = np.vstack([situation.bodies.position[row], stops])
    clear = in_sight_of_one(situation.surface, *walker, stops[:-1], stops[1:])
    breaks = np.flatnonzero(~clear | (flat_distance(stops[:-1], stops[1:]) > 2 * walker.radius))
    requests = [Request.to_point(walker, stops[k], stops[k + 1]) for k in breaks]
    ways = yield from situation.router.find(requests)

    legs = [stop[None] for stop in stops]
    for k, request, way, line in zip(
        breaks, requests, ways, smoothed(situation, requests, ways), strict=True
    ):
        legs[k + 1] = line[1:]
        if not way.reaches:
            wait = yield from fall_short(situation, row, request, way)
            legs[k + 1 :] = [line if wait is None else wait]
            break
    route = np.vstack(legs)
    along = distances_along(route)
    from_end = along[-1] - along[np.cumsum([len(leg) for leg in legs]) - 1][1:]
    if not errands.reaches[row]:
        from_end[-1] = -np.inf
    reached = np.minimum(np.searchsorted(index, np.arange(len(points))), len(from_end) - 1)
    errands.paths[row] = points, from_end[reached]
    situation.paths.go_by_routes(np.array([row]), [route])


def _points_left(situation: Situation, row: int) -> Floats:
    """Each with its share of the curve."""
    walker, here = situation.walker(row), situation.bodies.position[row]
    if row in situation.errands.paths:
        points, from_end = situation.errands.paths[row]
        passed = int((from_end > situation.errands.path_left[row]).sum())
        points = points[min(passed, len(points) - 1) :]
        points = relaid(situation, row, points, here, SWERVE_POINTS * walker.radius)
        points[:, :3] = on_ground(situation.surface, walker.profile, points[:, :3])
        return points
    order = situation.orders.book[situation.orders.index[row]]
    line = situation.stage.targets[situation.orders.target[row]].line_at(situation.step)
    closed = is_loop(line)
    line = on_ground(situation.surface, walker.profile, resample(line, walker.radius))
    line = with_shares(line)[:: np.sign(order["laps"])]
    if not closed:
        return line
    nearest = int(np.linalg.norm(line[:-1, :3] - here, axis=1).argmin())
    lap = np.roll(line[:-1], -nearest, axis=0)
    return np.vstack([np.tile(lap, (abs(order["laps"]), 1)), lap[0]])


def _standable(situation: Situation, row: int, points: Floats) -> Work[tuple[Floats, Ints]]:
    """The points that the body fits on, less those just before and after an obstacle."""
    surface, (profile, radius) = situation.surface, situation.walker(row)
    each = np.ones(len(points), dtype=int)
    points, clearance = surface.settle(
        each * profile, surface.keep_clear(each * profile, points, each * radius)
    )
    fits = clearance >= radius - 1e-3
    # A curve drawn through a table or a crate comes to rest on top of it or inside it.
    joined = in_sight_of_one(surface, profile, radius * 0.9, points[:-1], points[1:])
    stretch = np.cumsum(np.append(True, ~joined))
    numbers, first = np.unique(stretch[fits], return_index=True)
    here = situation.bodies.position[row]
    requests = [
        Request.to_point(situation.walker(row), here, start) for start in points[fits][first]
    ]
    ways = yield from situation.router.find(requests[:-1], get_near=False)
    fits &= ~np.isin(stretch, [n for n, way in zip(numbers, ways, strict=False) if not way.reaches])
    near_gap = np.convolve(~fits, np.ones(2 * SWERVE_POINTS + 1))[SWERVE_POINTS:-SWERVE_POINTS] > 0
    kept = fits & ~near_gap
    kept[np.flatnonzero(fits)[-1] if fits.any() else -1] = True
    return points[kept], np.flatnonzero(kept)
