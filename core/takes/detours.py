"""Takes a line that a note has drawn or shifted round whatever is in its way."""

import numpy as np

from ..nav.destination import at_point, on_ground
from ..nav.profile import Profile
from ..nav.router import Router, Walker
from ..nav.sight import in_sight_of_one
from ..nav.snake import drape, smooth
from ..nav.stops import swung_wide, way_to_stop
from ..world.arrays import UP, Floats, distances_along, resample
from ..world.stage import Stage
from .meetings import Sizes

SPACING = 0.5  # metres between the points of the line that are kept to
SQUEEZE = 0.9  # of its radius: the room that a line needs, to be left as it is
ROOM = 1.5  # radii: the room that a point needs, to be kept in a detour
SHORTEST = 0.01  # metres


def clear_of_the_set(
    line: Floats, stage: Stage, router: Router, row: int, flies: bool
) -> Floats | None:
    """The very same line if nothing is in its way, and None if there is no way round."""
    surface = router.surface
    radius, height = (float(each[row]) for each in Sizes.of(stage))
    points = resample(line, SPACING) if distances_along(line)[-1] > SHORTEST else line[[0, -1]]
    if flies or np.isnan(surface.floor_near(points[:1], np.full(1, height), np.full(1, height))[0]):
        middles = points + UP * height / 2
        hits, _ = surface.solids.tree.first_hits(middles[:-1], middles[1:])
        return None if (hits >= 0).any() else line
    walker = walker_for(stage, router, row)
    points = on_ground(surface, walker.profile, points)
    if in_sight_of_one(surface, walker.profile, SQUEEZE * radius, points[:-1], points[1:]).all():
        return line
    _, clearance = surface.settle(np.full(len(points), walker.profile), points)
    is_kept = clearance >= ROOM * radius
    is_kept[[0, -1]] = True
    return route_through(points[is_kept], router, walker)


def walker_for(stage: Stage, router: Router, row: int) -> Walker:
    character = stage.character_at(row)
    radius, height = (float(each[row]) for each in Sizes.of(stage))
    profile = Profile.of(radius, height, character.step_height, character.max_slope, None)
    return Walker(router.surface.number_of(profile), profile.route_radius(radius))


def route_through(stops: Floats, router: Router, walker: Walker) -> Floats | None:
    """As near to each as there is room, and by those that it can get to. None if not the last."""
    surface, reaches = router.surface, True
    start = at_point(surface, walker, stops[0])
    corners = start.spots[None, (start.costs + start.spots[:, 2]).argmin()]
    for stop in stops[1:]:
        way = way_to_stop(router, walker, corners[-1], stop)
        corners, reaches = (
            corners if way is None else np.vstack([corners, way[1:]]),
            way is not None,
        )
    if not reaches:
        return None
    legs = swung_wide(surface, walker, corners, stops).legs
    walkers = [walker] * len(legs)
    return np.vstack(smooth(surface, walkers, drape(surface, walkers, legs)))
