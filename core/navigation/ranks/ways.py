"""Where a formation's orders send it, and the line that leads there."""

from typing import NamedTuple

import numpy as np

from ...nav.destination import at_point, on_ground
from ...nav.router import Request
from ...nav.sight import walk_straight
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    Floats,
    Ints,
    angle_of,
    distances_along,
    flat_distance,
    interpolated,
    is_loop,
    resample,
    shifted,
)
from ...world.stage import Shape
from ...world.work import Work
from ..aims import Course
from ..routes.planning import smoothed
from ..state import Navigation
from .patterns import in_the_world
from .ribbon import SPACING

KEEPS_BACK = 2.5  # metres between its front and what it follows
SAME_PASS = 1.0  # metres further off than the nearest, for an earlier stretch of curve to be meant


class Errand(NamedTuple):
    course: int
    target: int = NOTHING
    laps: int = 1


HALT = Errand(Course.STAND)


def goal_of(nav: Navigation, errand: Errand, rows: Ints) -> Floats:
    """The point that it makes for, unless it has a curve."""
    if errand.course == Course.TO_POINT:
        return np.asarray(nav.aims.point[rows].mean(axis=0))
    return np.asarray(nav.whereabouts(rows).point.mean(axis=0))


def stands_on_its_goal(nav: Navigation, errand: Errand) -> bool:
    """Its middle ends up there, and not its front."""
    target = nav.things.target(errand.target)
    return errand.course == Course.TO_TARGET and not (target and target.shape == Shape.SOLID)


def way_for(
    nav: Navigation, errand: Errand, rows: Ints, start: Floats, merges_in: float
) -> Work[Floats | None]:
    """None if there is no way. It joins a curve so many metres further on than where it is."""
    walker, target = nav.walker(rows[0]), nav.things.target(errand.target)
    if target and errand.course == Course.ALONG_CURVE:
        line = onward_from(target.line_at(nav.step), start, errand.laps, merges_in)
        line = on_ground(nav.surface, walker.profile, line)
        way = yield from _route(nav, Request.to_point(walker, start, line[0]))
        return None if way is None else np.vstack([way, line])
    if target and target.shape == Shape.SOLID and errand.course == Course.TO_TARGET:
        goal = nav.destination(rows[0])
    else:
        goal = at_point(nav.surface, walker, goal_of(nav, errand, rows))
    way = yield from _route(nav, Request(walker, start, goal.spots, goal.costs))
    if way is None or errand.course != Course.TO_POINT:
        return way
    along = distances_along(way)
    return interpolated(way, along, np.minimum(along, max(along[-1] - KEEPS_BACK, 0)))


def onward_from(curve: Floats, point: Floats, laps: int, further: float) -> Floats:
    """What is left of a curve, from so much further on than where it passes a point."""
    line = resample(curve, SPACING)[:: np.sign(laps)]
    gaps, count = flat_distance(line, point), len(line) - 1
    is_turning_away = np.append(np.diff(gaps) >= 0, True)
    first = int(((gaps < gaps.min() + SAME_PASS) & is_turning_away).argmax())
    last = first + abs(laps) * count if is_loop(curve) else count
    places = np.arange(min(first + round(further / SPACING), last), last + 1)
    return line[places % count if is_loop(curve) else places]


def bearing_of(line: Floats, metres: float) -> float:
    """From its start to so far along it."""
    return float(
        angle_of(interpolated(line, distances_along(line), np.array([metres]))[0] - line[0])
    )


def clear_of_walls(
    nav: Navigation, rows: Ints, middle: Floats, places: Floats, facing: float
) -> Floats:
    """A formation's middle, moved back from whatever its front, rear or flanks would stand in."""
    walker, around = nav.walker(rows[0]), places - places.mean(axis=0)
    ends = np.vstack([np.diag(around.min(axis=0)), np.diag(around.max(axis=0))])
    starts = on_ground(nav.surface, walker.profile, np.tile(middle, (len(ends), 1)))
    wanted = shifted(starts, in_the_world(ends, facing))
    profile, radius = (np.full(len(ends), each) for each in walker)
    reached, _ = walk_straight(nav.surface, profile, radius, starts, wanted)
    return shifted(middle, (reached - wanted)[:, :2].sum(axis=0))


def _route(nav: Navigation, request: Request) -> Work[Floats | None]:
    [way] = yield from nav.router.find([request], get_near=False)
    return smoothed(nav, [request], [way])[0] if way.reaches else None
