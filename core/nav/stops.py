"""The way to a point that someone has put down by eye, and which may be in the furniture."""

from ..world.arrays import Floats, flat_distance
from ..world.work import finish
from .destination import at_point
from .router import Request, Router, Walker

NEAR_ENOUGH = 1.5  # metres


def way_to_stop(router: Router, walker: Walker, start: Floats, point: Floats) -> Floats | None:
    """Its corners, to as near as a walker can get. None if that is not near."""
    room = at_point(router.surface, walker, point)
    [way] = finish(router.find([Request(walker, start, room.spots, room.costs)]))
    return way.corners if flat_distance(way.corners[-1], point) < NEAR_ENOUGH else None
