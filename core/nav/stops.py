"""Ways by points that someone has put down by eye, and that may be in the furniture."""

import numpy as np

from ..world.arrays import (
    Floats,
    direction_of,
    distances_along,
    dot,
    flat_distance,
    length,
    resample,
    shifted,
    unit,
)
from ..world.work import finish
from .destination import at_point
from .router import Request, Router, Walker, Way
from .sight import in_sight_of_one
from .snake import drape, smooth
from .surface import Surface

NEAR_ENOUGH = 1.5  # metres
SWINGS = 2
OVERSTEER = 1.4  # times what smoothing cuts off a bend, since a walker cuts off more
ROUND_ABOUT = np.vstack([direction_of(np.radians(np.arange(0, 360, 45))) * m for m in (1.2, 2.2)])


def way_to_stop(router: Router, walker: Walker, start: Floats, point: Floats) -> Floats | None:
    """Its corners, to as near as a walker can get. None if that is not near."""
    room = at_point(router.surface, walker, point)
    [way] = finish(router.find([Request(walker, start, room.spots, room.costs)]))
    return way.corners if flat_distance(way.corners[-1], point) < NEAR_ENOUGH else None


def swung_wide(surface: Surface, walker: Walker, corners: Floats, stops: Floats) -> Way:
    """Each stop is moved out of its bend, so that the walk goes over it, or else is left sharp."""
    gaps = flat_distance(corners[1:-1, None], stops).min(axis=1, initial=np.inf)
    places, corners = np.flatnonzero(gaps < walker.radius / 2) + 1, corners.copy()
    wanted = corners[places]

    def misses() -> Floats:
        [line] = smooth(surface, [walker], drape(surface, [walker], [corners]))
        return (wanted - line[flat_distance(wanted[:, None], line).argmin(axis=1)])[:, :2]

    for _ in range(SWINGS):
        before, after = (unit((wanted - corners[places + k])[:, :2]) for k in (-1, 1))
        outward = unit(before + after)
        cut = dot(misses(), outward)
        wider = shifted(corners[places], outward * OVERSTEER * np.maximum(cut, 0)[:, None])
        is_clear = [in_sight_of_one(surface, *walker, corners[places + k], wider) for k in (-1, 1)]
        has_room = is_clear[0] & is_clear[1]
        corners[places[has_room]] = wider[has_room]
    is_missed = length(misses()) > walker.radius
    corners[places[is_missed]] = wanted[is_missed]
    return Way(corners, True, tuple(places[is_missed].tolist()))


def stop_clear_of(
    router: Router, walker: Walker, ends: Floats, obstacle: Floats, berth: float
) -> Floats | None:
    """The point by which the way between two ends is shortest, of those that miss an obstacle."""
    stops = shifted(obstacle, ROUND_ABOUT)
    stops, clearance = router.surface.settle(np.full(len(stops), walker.profile), stops)
    best, shortest = None, np.inf
    for stop in stops[clearance > walker.radius]:
        requests = [Request.to_point(walker, stop, end) for end in ends]
        ways = finish(router.find(requests, get_near=False))
        if not all(way.reaches for way in ways):
            continue
        line = np.vstack([ways[0].corners[::-1], ways[1].corners])
        metres = distances_along(line)[-1]
        if metres < shortest and flat_distance(resample(line, berth / 2), obstacle).min() > berth:
            best, shortest = stop, metres
    return best
