"""Works out why there is no way, by trying again with one difficulty taken away."""

import re
from collections.abc import Callable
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
from .profile import STEP_PER_HEIGHT, Profile
from .router import Request, Router, Walker
from .snake import drape
from .surface import Surface
from .walls import LEDGE

THINNER = 0.45
SHORTER = 0.4
"""Both are shares of its size, with which it tries again."""
SIDE_ROOM = 0.04  # metres by which a gap must be wider than a route
HALVINGS = 4  # of the range in which the largest size that gets through is looked for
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
    TOO_WIDE = auto()
    TOO_TALL = auto()
    """These two are for a way that measures enough, as a spiral stair does, and yet stops it."""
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
    """The gap's width, the headroom, a radius or height that gets through, or the goal's rise."""
    needs: float = 0.0
    """The width or the headroom, which is always more than the size."""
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

    def with_radius(size: float) -> Walker:
        body = Profile.of(size, profile.height, profile.step, profile.slope, profile.plane)
        return Walker(surface.number_of(body), body.route_radius(size))

    def with_height(size: float) -> Walker:
        body = Profile.of(radius, size, profile.step, profile.slope, profile.plane)
        return Walker(surface.number_of(body), radius)

    thin = _rounded(radius * THINNER)
    if (line := (yield from _way_for(router, with_radius(thin), request))) is not None:
        part, width = _narrowest(surface, with_radius(thin), line)
        if _falls_short(width, needs := 2 * radius + SIDE_ROOM):
            return Diagnosis(Cause.NARROW, part, width, needs)
        fits = yield from _largest_through(router, request, with_radius, thin, radius)
        return Diagnosis(Cause.TOO_WIDE, _first_in_the_way(surface, request.walker, line), fits)
    short = _rounded(max(profile.height * SHORTER, profile.step / STEP_PER_HEIGHT[1]))
    if (line := (yield from _way_for(router, with_height(short), request))) is not None:
        part, headroom = _lowest(surface, profile, line)
        if _falls_short(headroom, profile.height):
            return Diagnosis(Cause.LOW, part, headroom, profile.height)
        fits = yield from _largest_through(router, request, with_height, short, profile.height)
        return Diagnosis(Cause.TOO_TALL, _first_in_the_way(surface, request.walker, line), fits)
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


def _largest_through(
    router: Router, request: Request, sized: Callable[[float], Walker], fits: float, fails: float
) -> Work[float]:
    """A size between two that has been tried, just as a message gives it."""
    for _ in range(HALVINGS):
        size = _rounded((fits + fails) / 2)
        if not fits < size < fails:
            break
        is_through = (yield from _way_for(router, sized(size), request)) is not None
        fits, fails = (size, fails) if is_through else (fits, size)
    return fits


def _rounded(size: float) -> float:
    """To two figures, which serves a mouse as well as a giant."""
    return float(f"{size:.2g}")


def _falls_short(size: float, needs: float) -> bool:
    """In the centimetres that a message shows."""
    return round(size, 2) < round(needs, 2)


def _first_in_the_way(surface: Surface, walker: Walker, line: Floats) -> int:
    """The part nearest to where a body would first be stopped, along a smaller one's way."""
    profiles = np.full(len(line), walker.profile)
    stop = int((surface.settle(profiles, line)[1] < walker.radius).argmax())
    [node], _ = surface.locate(profiles[:1], line[stop, None])
    parts = surface.walls["part"][surface.nodes["walls"][node]]
    return int(next(iter(parts[parts != LEDGE]), LEDGE))


def _narrowest(surface: Surface, walker: Walker, line: Floats) -> tuple[int, float]:
    """The part beside the narrowest gap along a line, and its width."""
    node, _ = surface.locate(np.full(len(line), walker.profile), line)
    away = surface.away_from_walls(node, line)
    opposed = (away[:, :1] * away).sum(axis=2) < 0
    widths = np.where(opposed, length(away - away[:, :1]), np.inf).min(axis=1)
    tightest = widths.argmin()
    part = surface.walls["part"][surface.nodes["walls"][node[tightest], 0]]
    return int(part), float(widths[tightest])


def _lowest(surface: Surface, profile: Profile, line: Floats) -> tuple[int, float]:
    """The part that hangs lowest over a line, and the headroom under it."""
    solids, up = surface.solids, np.array([0, 0, 1])
    ceiling = profile.height + profile.step
    triangle, fraction = solids.tree.first_hits(line + up * profile.step, line + up * ceiling)
    lowest = fraction.argmin()
    part = solids.part_of[triangle[lowest]] if triangle[lowest] >= 0 else LEDGE
    return int(part), float(profile.step + fraction[lowest] * profile.height)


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
