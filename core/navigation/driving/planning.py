"""The line that a vehicle is to drive along, for each course."""

import numpy as np

from ...nav.profile import Profile
from ...nav.roads import GRAIN, Roads, Spot
from ...nav.router import Request, Walker
from ...world.arrays import (
    Floats,
    direction_of,
    distances_along,
    dot,
    flat_distance,
    is_loop,
    length,
    resample,
    shifted,
    unit,
)
from ...world.clock import STEP
from ...world.stage import Shape
from ...world.vehicles import Chassis
from ...world.work import Work
from ..aims import Course
from ..state import Navigation

KERBSIDE = 9.0  # metres from a lane, within which a vehicle or its goal counts as on it
ROOM_TO_TURN = (1.3, 0.55)  # widths that it keeps from walls off the lanes, by preference
LONGEST_RAMBLE, SPARE = 1500.0, 150.0  # metres
RAMBLES = (Course.ALONG_LANES, Course.AWAY)
NO_LANE = (
    "no lane leads there. Lanes are one-way: join their curves up, or turn one round with "
    "Segments > Switch Direction."
)
NO_ROOM = "there is no way that is wide enough to drive. Clear one, or draw a Lane."


class NoWay(Exception):
    """Says why, and the remedy."""


class Planner:
    """For one vehicle, as it is now."""

    def __init__(self, nav: Navigation, roads: Roads | None, row: int, chassis: Chassis) -> None:
        self._nav, self._roads, self._row, self._chassis = nav, roads, row, chassis
        self._here, self._heading = nav.bodies.position[row].copy(), nav.bodies.heading[row]

    def line(self) -> Work[Floats]:
        course, roads = self._nav.aims.course[self._row], self._roads
        if course == Course.ALONG_CURVE:
            return (yield from self._joined(self._curve_left()))
        if roads and course in RAMBLES:
            spot, _ = roads.nearest(self._here, self._heading)
            return (yield from self._joined(self.ramble(spot)))
        goal, short = self._goal()
        if (line := self._by_lanes(goal)) is None:
            line = yield from self._overland(self._here, goal, short)
        else:
            line = yield from self._joined(line)
            if flat_distance(line[-1], goal) > KERBSIDE + short:
                line = np.vstack([line, (yield from self._overland(line[-1], goal, short))])
        line = resample(line, GRAIN)
        is_far = np.flatnonzero(flat_distance(line, goal) >= short)
        return line[: max(is_far.max(initial=0) + 1, 2)]

    def ramble(self, spot: Spot) -> Floats:
        """By turnings of its own, for as far as it could get in the rest of the shot."""
        nav, row, roads = self._nav, self._row, self._roads
        assert roads
        seconds = max(nav.stage.clock.steps - nav.step, 0) * STEP
        metres = min(seconds * nav.aims.speed[row] + SPARE, LONGEST_RAMBLE)
        seed = np.abs([nav.stage.seed, nav.bodies.identity[row], nav.step])
        line = roads.line(roads.ramble(spot, metres, np.random.default_rng(seed)))
        return line[: max(int(np.searchsorted(distances_along(line), metres)) + 1, 2)]

    def _goal(self) -> tuple[Floats, float]:
        """A point, and how far short of it the vehicle's middle is to stop."""
        nav, row, chassis = self._nav, self._row, self._chassis
        course, point, distance = nav.aims.course[row], nav.aims.point[row], nav.aims.distance[row]
        if course == Course.AWAY:
            return shifted(point, unit((self._here - point)[:2]) * (distance + chassis.length)), 0.0
        if course != Course.TO_TARGET:
            return point.copy(), distance and distance + chassis.length / 2
        if row in nav.aims.marks:
            return nav.aims.marks[row], 0.0
        target, found = nav.target_of(row), nav.whereabouts(np.array([row]))
        is_solid = target is not None and target.shape == Shape.SOLID
        return found.point[0], (found.radius[0] + (chassis.length + chassis.width) / 2) * is_solid

    def _by_lanes(self, goal: Floats) -> Floats | None:
        """None if the lanes are of no help."""
        if (roads := self._roads) is None:
            return None
        spot, aside = roads.nearest(self._here, self._heading)
        goal_aside = length(roads.points[roads.drawn] - goal).min()
        if max(aside, goal_aside) > KERBSIDE and aside + goal_aside > length(goal - self._here):
            return None
        if (way := roads.route(spot, goal)) is None:
            raise NoWay(NO_LANE)
        return roads.line(way)

    def _curve_left(self) -> Floats:
        """From where it is on the curve, if it is on it."""
        target, laps = self._nav.target_of(self._row), int(self._nav.aims.laps[self._row])
        assert target is not None
        line = resample(target.line_at(self._nav.step), GRAIN)[:: np.sign(laps)]
        onward = dot(unit(np.gradient(line[:, :2], axis=0)), direction_of(self._heading))
        gaps = flat_distance(line, self._here)
        nearest = int((gaps - onward)[:-1].argmin())
        if not is_loop(line):
            return line[nearest if gaps[nearest] < KERBSIDE and onward[nearest] > 0 else 0 :]
        lap = np.roll(line[:-1], -nearest, axis=0)
        return np.vstack([np.tile(lap, (abs(laps), 1)), lap[0]])

    def _joined(self, line: Floats) -> Work[Floats]:
        """With the way to its start, for one that is far from that."""
        if flat_distance(self._here, line[0]) < KERBSIDE:
            return line
        return np.vstack([(yield from self._overland(self._here, line[0], 0.0)), line])

    def _overland(self, start: Floats, end: Floats, short: float) -> Work[Floats]:
        surface, chassis = self._nav.surface, self._chassis
        own = surface.profiles[self._nav.bodies.profile[self._row]]
        for radius in (share * chassis.width for share in ROOM_TO_TURN):
            profile = Profile.of(radius, own.height, own.step, own.slope, own.plane)
            walker = Walker(surface.number_of(profile), profile.route_radius(radius))
            [way] = yield from self._nav.router.find([Request.to_point(walker, start, end)])
            if flat_distance(way.corners[-1], end) < short + chassis.length / 2:
                return np.vstack([start, way.corners])
        raise NoWay(NO_ROOM)
