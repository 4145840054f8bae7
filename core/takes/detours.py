"""Takes a line that a note has drawn or shifted round whatever is in its way."""

import numpy as np

from ..nav.destination import at_point, on_ground
from ..nav.profile import Profile
from ..nav.router import Request, Router, Walker
from ..nav.sight import in_sight_of_one
from ..nav.snake import drape, smooth
from ..world.arrays import UP, Floats, distances_along, resample
from ..world.stage import Stage
from ..world.work import finish
from .meetings import Sizes

SPACING = 0.5  # metres between the points of the line that are kept to
SQUEEZE = 0.9  # of its radius: the room that a line needs, to be left as it is
ROOM = 1.5  # radii: the room that a point needs, to be kept in a detour
SHORTEST = 0.01  # metres


def clear_of_the_set(
    line: Floats, stage: Stage, router: Router, row: int, flies: bool
) -> Floats | None:
    """The very same line if nothing is in its way, and None if there is no way round."""
    surface, character = router.surface, stage.character_at(row)
    radius, height = (float(each[row]) for each in Sizes.of(stage))
    points = resample(line, SPACING) if distances_along(line)[-1] > SHORTEST else line[[0, -1]]
    if flies or np.isnan(surface.floor_near(points[:1], np.full(1, height), np.full(1, height))[0]):
        middles = points + UP * height / 2
        hits, _ = surface.solids.tree.first_hits(middles[:-1], middles[1:])
        return None if (hits >= 0).any() else line
    profile = Profile.of(radius, height, character.step_height, character.max_slope, None)
    walker = Walker(surface.number_of(profile), profile.route_radius(radius))
    points = on_ground(surface, walker.profile, points)
    if in_sight_of_one(surface, walker.profile, SQUEEZE * radius, points[:-1], points[1:]).all():
        return line
    return _round_the_set(points, router, walker)


def _round_the_set(points: Floats, router: Router, walker: Walker) -> Floats | None:
    """By those of some points that have room and can be got to, and as near the last as it can."""
    surface = router.surface
    _, clearance = surface.settle(np.full(len(points), walker.profile), points)
    start = at_point(surface, walker, points[0])
    corners = start.spots[None, (start.costs + start.spots[:, 2]).argmin()]
    for point in points[1:-1][clearance[1:-1] >= ROOM * walker.radius]:
        [way] = finish(router.find([Request.to_point(walker, corners[-1], point)], get_near=False))
        corners = np.vstack([corners, way.corners[1:]]) if way.reaches else corners
    end = at_point(surface, walker, points[-1])
    [way] = finish(
        router.find([Request(walker, corners[-1], end.spots, end.costs)], get_near=False)
    )
    if not way.reaches:
        return None
    corners = np.vstack([corners, way.corners[1:]])
    return smooth(surface, [walker], drape(surface, [walker], [corners]))[0]
