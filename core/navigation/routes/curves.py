"""Following a curve: on it wherever there is room, and round whatever stands on it."""

import numpy as np

from ...nav.destination import on_ground
from ...nav.router import Request
from ...nav.sight import in_sight_of_one
from ...world.arrays import Floats, Ints, distances_along, flat_distance, resample
from ...world.work import Work
from ..curves import SWERVE_POINTS, near_any, points_left
from ..state import Navigation
from .planning import fall_short, set_off, smoothed


def plan_curve(nav: Navigation, row: int) -> Work[None]:
    """Route one character along what is left of its curve."""
    paths, walker = nav.paths, nav.walker(row)
    paths.expect_a_way(row)

    def lay(line: Floats) -> Floats:
        return on_ground(nav.surface, walker.profile, resample(line, walker.radius))

    points = points_left(nav, row, lay, SWERVE_POINTS * walker.radius)
    if row in paths.curves:  # the curve may have moved
        points[:, :3] = on_ground(nav.surface, walker.profile, points[:, :3])
    stops, index = yield from _standable(nav, row, points[:, :3])
    stops = np.vstack([nav.bodies.position[row], stops])
    clear = in_sight_of_one(nav.surface, *walker, stops[:-1], stops[1:])
    breaks = np.flatnonzero(~clear | (flat_distance(stops[:-1], stops[1:]) > 2 * walker.radius))
    requests = [Request.to_point(walker, stops[k], stops[k + 1]) for k in breaks]
    ways = yield from nav.router.find(requests)

    legs = [stop[None] for stop in stops]
    for k, request, way, line in zip(
        breaks, requests, ways, smoothed(nav, requests, ways), strict=True
    ):
        legs[k + 1] = line[1:]
        if not way.reaches:
            wait = yield from fall_short(nav, row, request, way)
            legs[k + 1 :] = [line if wait is None else wait]
            break
    route = np.vstack(legs)
    along = distances_along(route)
    from_end = along[-1] - along[np.cumsum([len(leg) for leg in legs]) - 1][1:]
    if not paths.reaches[row]:
        from_end[-1] = -np.inf
    reached = np.minimum(np.searchsorted(index, np.arange(len(points))), len(from_end) - 1)
    paths.curves[row] = points, from_end[reached]
    set_off(nav, row, route)


def _standable(nav: Navigation, row: int, points: Floats) -> Work[tuple[Floats, Ints]]:
    """The points that the body fits on, less those just before and after an obstacle."""
    surface, (profile, radius) = nav.surface, nav.walker(row)
    each = np.ones(len(points), dtype=int)
    points, clearance = surface.settle(
        each * profile, surface.keep_clear(each * profile, points, each * radius)
    )
    fits = clearance >= radius - 1e-3
    # A curve drawn through a table or a crate comes to rest on top of it or inside it.
    joined = in_sight_of_one(surface, profile, radius * 0.9, points[:-1], points[1:])
    stretch = np.cumsum(np.append(True, ~joined))
    numbers, first = np.unique(stretch[fits], return_index=True)
    here = nav.bodies.position[row]
    requests = [Request.to_point(nav.walker(row), here, start) for start in points[fits][first]]
    ways = yield from nav.router.find(requests[:-1], get_near=False)
    fits &= ~np.isin(stretch, [n for n, way in zip(numbers, ways, strict=False) if not way.reaches])
    kept = ~near_any(~fits)
    kept[np.flatnonzero(fits)[-1] if fits.any() else -1] = True
    return points[kept], np.flatnonzero(kept)
