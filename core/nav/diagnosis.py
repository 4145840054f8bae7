"""Works out why there is no way, by trying again with one difficulty taken away."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ..world.arrays import (
    Floats,
    angle_of,
    flat_distance,
    left_of,
    length,
    resample,
    run_starts,
    shifted,
    underside,
    unit_and_length,
)
from ..world.scenery import Scenery
from ..world.triangles import corner_bounds
from ..world.work import Work
from .profile import Profile
from .router import Request, Router, Walker
from .snake import drape
from .surface import Surface
from .walls import LEDGE

THINNER = 0.45
SHORTER = 0.4
DOOR_WIDTH = (0.5, 3.2)
DOOR_HEIGHT = (0.8, 3.2)
DOOR_THICKNESS = 0.45
DOOR_NAME = re.compile("door|gate|hatch|t[uü]e?r|port|puerta", re.IGNORECASE)
MOST_DOORS = 24
THICKEST_WALL = 1.0
PASSAGE_WIDTH = 2.0  # bodies


class Cause(Enum):
    MOVER = auto()
    NARROW = auto()
    LOW = auto()
    DOOR = auto()
    WALL = auto()
    NO_GROUND = auto()
    OTHER_LEVEL = auto()
    CUT_OFF = auto()


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    part: int = LEDGE
    size: float = 0.0
    """The gap's width, the headroom, or how far above the goal is."""
    passage: tuple[float, ...] = ()
    """One that would open the way, as `Remedy.ADD_PASSAGE` takes it."""


def diagnose(router: Router, scenery: Scenery, request: Request) -> Work[Diagnosis]:
    """For a request that starts as near as a body can get."""
    surface, (number, radius) = router.surface, request.walker
    profile = surface.profiles[number]
    goal = request.spots[request.costs.argmin()]
    if (line := (yield from way_through_movers(router, request))) is not None:
        return Diagnosis(Cause.MOVER, mover_at(surface, line[-1]))
    _, [room] = surface.settle(np.array([number]), goal[None])
    if room < radius / 2:
        return Diagnosis(Cause.NO_GROUND)
    thin = Profile.of(radius * THINNER, profile.height, profile.step, profile.slope, profile.plane)
    walker = Walker(surface.number_of(thin), thin.route_radius(radius * THINNER))
    if (line := (yield from _way_for(router, walker, request))) is not None:
        return _narrowest(router, walker, line)
    short = replace(profile, height=max(profile.height * SHORTER, 2.1 * profile.step))
    walker = Walker(surface.number_of(short), radius)
    if (line := (yield from _way_for(router, walker, request))) is not None:
        return _lowest(router, profile, line)
    return (yield from _barrier(router, scenery, request, goal))


def mover_at(surface: Surface, point: Floats) -> int:
    """The part of the mover that is resting nearest to a point."""
    return min(surface.resting, key=lambda m: np.maximum(m.low - point, point - m.high).max()).part


def way_through_movers(router: Router, request: Request) -> Work[Floats | None]:
    """The way that there would be with no movers, as far as the first one that blocks it."""
    surface, (number, radius) = router.surface, request.walker
    if not surface.resting:
        return None
    unhindered = surface.number_of(replace(surface.profiles[number], sees_movers=False))
    line = yield from _way_for(router, Walker(unhindered, radius), request)
    if line is None:
        return None
    blocked = surface.settle(np.full(len(line), number), line)[1] < radius * THINNER
    return line[: max(int(blocked.argmax()), 1)] if blocked.any() else line


def _way_for(router: Router, walker: Walker, request: Request) -> Work[Floats | None]:
    [way] = yield from router.find([replace(request, walker=walker)], get_near=False)
    if not way.reaches:
        return None
    return resample(drape(router.surface, [walker], [way.corners])[0], walker.radius / 8)


def _narrowest(router: Router, walker: Walker, line: Floats) -> Diagnosis:
    surface = router.surface
    node, _ = surface.locate(np.full(len(line), walker.profile), line)
    away = surface.away_from_walls(node, line)
    opposed = (away[:, :1] * away).sum(axis=2) < 0
    widths = np.where(opposed, length(away - away[:, :1]), np.inf).min(axis=1)
    tightest = widths.argmin()
    part = surface.walls["part"][surface.nodes["walls"][node[tightest], 0]]
    return Diagnosis(Cause.NARROW, int(part), float(widths[tightest]))


def _lowest(router: Router, profile: Profile, line: Floats) -> Diagnosis:
    solids, up = router.surface.solids, np.array([0, 0, 1])
    ceiling = profile.height + profile.step
    triangle, fraction = solids.tree.first_hits(line + up * profile.step, line + up * ceiling)
    lowest = fraction.argmin()
    part = solids.part_of[triangle[lowest]] if triangle[lowest] >= 0 else LEDGE
    return Diagnosis(Cause.LOW, int(part), float(profile.step + fraction[lowest] * profile.height))


def _barrier(router: Router, scenery: Scenery, request: Request, goal: Floats) -> Work[Diagnosis]:
    surface, (number, radius) = router.surface, request.walker
    door = yield from _shut_door(router, scenery, request)
    if door:
        return door
    rise = float(goal[2] - request.start[2])
    if abs(rise) > surface.step[number] + flat_distance(goal, request.start) / 4:
        return Diagnosis(Cause.OTHER_LEVEL, size=rise)
    node, _ = surface.locate(np.array([number]), request.start[None])
    outward, distance = unit_and_length(surface.away_from_walls(node, request.start[None])[0])
    wall = distance.argmin()
    part = int(surface.walls["part"][surface.nodes["walls"][node[0], wall]])
    if part == LEDGE:
        return Diagnosis(Cause.CUT_OFF)
    depth = THICKEST_WALL + 2 * radius
    sill = shifted(request.start, -outward[wall] * (distance[wall] + depth / 2 - radius))
    width = 2 * radius * PASSAGE_WIDTH
    passage = (*sill.tolist(), float(angle_of(outward[wall])), depth, width)
    return Diagnosis(Cause.WALL, part, passage=(*passage, _opening_height(router, number)))


def _shut_door(router: Router, scenery: Scenery, request: Request) -> Work[Diagnosis | None]:
    """A panel the size of a door, with a way to one side and on to the goal from the other."""
    walker = request.walker
    for part, sill, across, width, thickness in _door_like(scenery, request.start):
        both = shifted(sill, across * (thickness / 2 + 1.5 * walker.radius) * [[1], [-1]])
        both, room = router.surface.settle(np.full(2, walker.profile), both, 1.0)
        if room.min() < walker.radius:
            continue
        opens = []
        for near, far in (both, both[::-1]):
            legs = [Request.to_point(walker, request.start, near), replace(request, start=far)]
            ways = yield from router.find(legs, get_near=False)
            opens.append(all(way.reaches for way in ways))
        if any(opens):
            box = (float(angle_of(across)), thickness + 2 * walker.radius, width)
            height = _opening_height(router, walker.profile)
            sill[2] = both[:, 2].mean()
            return Diagnosis(Cause.DOOR, part, passage=(*sill.tolist(), *box, height))
    return None


def _door_like(scenery: Scenery, near: Floats) -> list[tuple[int, Floats, Floats, float, float]]:
    """Thin upright parts, likeliest first: each with its sill, normal, width and thickness."""
    starts = run_starts(scenery.part_of)
    if not len(starts):
        return []
    low, high = corner_bounds(scenery.triangles)
    low, high = np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
    diagonal, height = length((high - low)[:, :2]), (high - low)[:, 2]
    sized = (diagonal >= DOOR_WIDTH[0]) & (diagonal <= DOOR_WIDTH[1])
    sized &= (height >= DOOR_HEIGHT[0]) & (height <= DOOR_HEIGHT[1])
    pieces = np.split(scenery.triangles, starts[1:])
    doors = []
    for k in np.flatnonzero(sized):
        flat = pieces[k][:, :, :2].reshape(-1, 2)
        across = np.linalg.eigh(np.cov(flat.T))[1][:, 0]
        thickness, width = float(np.ptp(flat @ across)), float(np.ptp(flat @ left_of(across)))
        if thickness <= DOOR_THICKNESS:
            sill = underside(low[k], high[k])
            doors.append((int(scenery.part_of[starts[k]]), sill, across, width, thickness))
    doors.sort(key=lambda d: (not DOOR_NAME.search(scenery.parts[d[0]].name), length(d[1] - near)))
    return doors[:MOST_DOORS]


def _opening_height(router: Router, profile: int) -> float:
    return float(router.surface.height[profile] + router.surface.step[profile])
