"""Routes do not mind bodies, so this finds another way where one that will not move shuts a gap."""

import numpy as np

from ...nav.stops import stop_clear_of
from ...world.arrays import Ints, flat_distance, left_of, shifted, unit
from ..paths import Mode
from ..state import Navigation
from .ahead import way_ahead

SEEN_FROM = 3.5  # metres
SQUEEZE = 0.9  # of the two radii
SIDES = np.array([[1.0], [-1.0]])


def go_round(nav: Navigation, fixed: Ints) -> None:
    """For single walkers whose ways some rows are in, with no room on either side."""
    bodies, paths, singles = nav.bodies, nav.paths, len(nav.stage.characters)
    going = np.flatnonzero((bodies.walking & (paths.mode == Mode.ROUTE.value))[:singles])
    near = flat_distance(bodies.position[going, None], bodies.position[fixed]) < SEEN_FROM
    for walker, other in np.argwhere(near).tolist():
        row, other = int(going[walker]), int(fixed[other])
        if nav.aims.target[row] != other and not paths.stale[row] and _shuts(nav, other, row):
            end = nav.aims.waypoints.get(row, paths.spot[row, None])[0]
            berth = SQUEEZE * float(bodies.radius[row] + bodies.radius[other])
            ends = np.array([bodies.position[row], end])
            stop = stop_clear_of(nav.router, nav.walker(row), ends, bodies.position[other], berth)
            if stop is not None:
                nav.aims.waypoints[row] = np.vstack([stop, *nav.aims.waypoints.get(row, ())])
                paths.stale[row] = True


def _shuts(nav: Navigation, other: int, row: int) -> bool:
    bodies, way = nav.bodies, way_ahead(nav, row, SEEN_FROM)
    there, touch = bodies.position[other], bodies.radius[row] + bodies.radius[other]
    gaps = flat_distance(way, there)
    nearest = int(gaps.argmin())
    is_level = abs(way[nearest, 2] - there[2]) < bodies.height[row] / 2
    if not (is_level and 0 < nearest < len(way) - 1 and gaps[nearest] < SQUEEZE * touch):
        return False
    across = left_of(unit((way[nearest + 1] - way[nearest - 1])[:2]))
    sides = shifted(there, SIDES * across * touch)
    _, clearance = nav.surface.settle(bodies.profile[[row, row]], sides)
    return bool((clearance < bodies.radius[row]).all())
