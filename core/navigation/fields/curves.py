"""Members who follow a curve do so as a stream, each keeping to its own side of the line."""

import numpy as np

from ...nav.destination import on_ground
from ...orders.view import Situation
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    cross,
    distances_along,
    dot,
    flat_distance,
    interpolated,
    is_loop,
    left_of,
    length,
    resample,
    shifted,
    unit,
)
from ...world.chance import draw
from .courses import STANDING_ROOM, Courses

LOOK_AHEAD = 10.0  # radii
HALF_WIDTH = (0.55, 2.5, 14.0)  # radii for each root of their number, and the least and the most
JOINING_POINTS = 200
NARROWING, WIDENING = 0.8, 1.03  # in each look, with its line blocked and with it clear
NARROWEST = 0.05


class Trail:
    """A curve on the ground, in the direction in which it is walked."""

    def __init__(self, line: Floats) -> None:
        self.line, self.along = line, distances_along(line)
        self.closed = is_loop(line)

    def at(self, station: Floats) -> Floats:
        station = station % self.along[-1] if self.closed else station
        return interpolated(self.line, self.along, station)

    def direction(self, station: Floats, over: Floats) -> Floats:
        return unit((self.at(station + over) - self.at(station - over))[:, :2])

    def nearest(self, points: Floats) -> Floats:
        best, stations = np.full(len(points), np.inf), np.zeros(len(points))
        every = len(self.line) // JOINING_POINTS + 1
        for point, station in zip(self.line[::every], self.along[::every], strict=True):
            distance = length(points - point)
            stations[distance < best], best = station, np.minimum(best, distance)
        return stations


class CurveGuide:
    def __init__(self, count: int) -> None:
        self._trails: dict[tuple[int, int, int], Trail] = {}
        self._lines: dict[tuple[int, int, int], Floats] = {}
        """The curve as it was when each trail was laid."""
        self._station, self._end, self._offset, self._half_width = np.zeros((4, count))
        self._width = np.ones(count)
        self._joined = np.zeros(count, dtype=bool)

    def leave(self, rows: Mask) -> None:
        self._joined &= ~rows

    def trace(self, situation: Situation, rows: Ints, blocked: Mask, courses: Courses) -> Floats:
        """Give members of one size their aims. Returns how much of its curve each has beyond."""
        laps, beyond = situation.orders["laps"][rows], np.zeros(len(rows))
        routes = 2 * situation.orders.target[rows] + (laps < 0)
        for route in np.unique(routes).tolist():
            party = rows[routes == route]
            trail = self._trail(situation, party[0], *divmod(route, 2))
            new = ~self._joined[party]
            if new.any():
                self._join(situation, trail, party[new], len(party))
            if not trail.closed:
                self._end[party] = trail.along[-1]  # the curve may have grown or shrunk
            beyond[routes == route] = self._advance(situation, trail, party, blocked, courses)
        return beyond

    def _trail(self, situation: Situation, row: int, index: int, backwards: int) -> Trail:
        profile, radius = situation.walker(row)
        key = index, backwards, profile
        curve = situation.stage.targets[index].line_at(situation.step)
        if self._lines.get(key) is not curve:
            line = on_ground(situation.surface, profile, resample(curve, 2 * radius))
            self._lines[key], self._trails[key] = curve, Trail(line[::-1] if backwards else line)
        return self._trails[key]

    def _join(self, situation: Situation, trail: Trail, rows: Ints, count: int) -> None:
        bodies, orders = situation.bodies, situation.orders
        here, radius, asked = bodies.position[rows], bodies.radius[rows], orders["distance"][rows]
        station = trail.nearest(here)
        half = radius * np.clip(HALF_WIDTH[0] * np.sqrt(count), *HALF_WIDTH[1:])
        self._half_width[rows] = half = np.where(asked > 0, asked, half)
        offset = cross(trail.direction(station, radius), (here - trail.at(station))[:, :2])
        by_chance = draw(situation.stage.seed, bodies.identity[rows], "lane")[:, 0] * 2 - 1
        self._offset[rows] = np.where(np.abs(offset) <= half, offset, by_chance * half)
        laps = np.abs(orders["laps"][rows]) * trail.along[-1]
        self._end[rows] = station + laps if trail.closed else trail.along[-1]
        self._station[rows], self._width[rows], self._joined[rows] = station, 1, True

    def _advance(
        self, situation: Situation, trail: Trail, rows: Ints, blocked: Mask, courses: Courses
    ) -> Floats:
        here, station = situation.bodies.position[rows], self._station[rows]
        look, end = LOOK_AHEAD * situation.bodies.radius[rows], self._end[rows]
        gained = dot((here - trail.at(station))[:, :2], trail.direction(station, look / 4))
        # At a hairpin or an obstacle nothing is gained that way, so the aim also keeps ahead.
        to_aim = situation.paths.remaining[rows] - np.maximum(end - station - look, 0)
        gained = np.maximum(gained, (look / 2 - to_aim) * (to_aim >= 0))
        near = flat_distance(here, trail.at(station)) < 2 * look + np.abs(self._offset[rows])
        self._station[rows] = station = np.minimum(
            station + np.clip(gained, 0, look / 2) * near, end
        )
        width = self._width[rows] * np.where(blocked[rows], NARROWING, WIDENING)
        self._width[rows] = width = np.clip(width, NARROWEST, 1)
        ahead = np.minimum(station + look, end)
        aside = left_of(trail.direction(ahead, look / 2)) * (self._offset[rows] * width)[:, None]
        courses.aim_at(rows, shifted(trail.at(ahead), aside))
        # Latecomers stop short, behind those who are standing at the end already.
        orders, radius = situation.orders, situation.bodies.radius[rows]
        there = (orders.target == orders.target[rows[0]]) & ~orders.is_running
        area = np.count_nonzero(there & situation.bodies.present) * (STANDING_ROOM * radius) ** 2
        courses.near_enough[rows] = area / (2 * (self._half_width[rows] + radius))
        return end - ahead
