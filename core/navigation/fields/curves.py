"""Members who follow a curve do so as a stream, each keeping to its own side of the line."""

import numpy as np

from ...motion.crowd import LOOK_EVERY
from ...nav.destination import on_ground
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    Floats,
    Ints,
    cross,
    distances_along,
    flat_distance,
    groups_of,
    is_loop,
    left_of,
    length,
    resample,
    shifted,
    unit,
)
from ...world.chance import draw
from ..aims import Course
from ..following import Follower
from ..state import Navigation
from .waypoints import STANDING_ROOM, Waypoints

STREAM_LOOK_AHEAD = 10.0  # radii
HALF_WIDTH = (0.55, 2.5, 14.0)  # radii for each root of their number, and the least and the most
JOINING_POINTS = 200  # of a curve, among which a newcomer finds the nearest
NARROWING, WIDENING = 0.8, 1.03  # in each look, with its line blocked and with it clear
NARROWEST = 0.05  # of its distance from the line


class CurveGuide:
    """For the members of one size."""

    def __init__(self, count: int) -> None:
        self._follower = Follower(count, axes=2)
        self._offset, self._half_width, self._width = np.zeros((3, count))
        self._joined = np.zeros(count, dtype=bool)
        self._last_curve = np.full(count, NOTHING)

    def trace(self, nav: Navigation, rows: Ints, waypoints: Waypoints) -> Floats:
        """Give some their waypoints. Returns how much of its curve each has beyond that."""
        aims, paths, follower = nav.aims, nav.paths, self._follower
        on_curves = np.zeros(len(self._joined), dtype=bool)
        on_curves[rows] = True
        self._joined &= on_curves & ~(paths.stale & paths.is_still)
        self._last_curve[~on_curves & ~aims.are(Course.STAND)] = NOTHING
        if not len(rows):
            return np.zeros(0)
        paths.expect_a_way(rows)
        for party in groups_of(rows, np.column_stack([aims.target, np.sign(aims.laps)])):
            self._lay_curve(nav, party)
            # Latecomers stop short, behind those who are standing at the end already.
            self._last_curve[party] = curve = aims.target[party[0]]
            there = (self._last_curve == curve) & ~on_curves & aims.are(Course.STAND)
            room = (STANDING_ROOM * nav.bodies.radius[party]) ** 2
            width = 2 * (self._half_width[party] + nav.bodies.radius[party])
            waypoints.near_enough[party] = (
                np.count_nonzero(there & nav.bodies.present) * room / width
            )

        here, look = nav.bodies.position[rows], STREAM_LOOK_AHEAD * nav.bodies.radius[rows]
        near = flat_distance(here, follower.point(rows)) < 2 * look + np.abs(self._offset[rows])
        in_lane = shifted(here, -self._aside(rows, look * 0, look / 4))
        # Its waypoint keeps ahead of it at a hairpin, and runs on through an obstacle.
        to_go = paths.remaining[rows] - np.maximum(follower.left[rows] - look, 0)
        to_go = np.where(to_go >= 0, to_go - look / 4, np.inf)
        follower.advance(rows[near], in_lane[near], look[near] / 2, to_go[near])
        width = self._width[rows] * np.where(paths.direct[rows], WIDENING, NARROWING)
        self._width[rows] = np.clip(width, NARROWEST, 1)
        look = np.minimum(look, follower.left[rows])
        aside = self._aside(rows, look, STREAM_LOOK_AHEAD * nav.bodies.radius[rows] / 2)
        waypoints.set(rows, shifted(follower.point(rows, look), aside))
        return follower.left[rows] - look

    def _direction(self, rows: Ints, further: Floats | float, over: Floats) -> Floats:
        after, before = (self._follower.point(rows, further + way) for way in (over, -over))
        return unit((after - before)[:, :2])

    def _aside(self, rows: Ints, further: Floats, over: Floats) -> Floats:
        """From the line to each one's lane."""
        offset = self._offset[rows] * self._width[rows]
        return left_of(self._direction(rows, further, over)) * offset[:, None]

    def _lay_curve(self, nav: Navigation, party: Ints) -> None:
        """For newcomers, and for all if it has changed shape."""
        target, follower, new = nav.target_of(party[0]), self._follower, ~self._joined[party]
        assert target is not None
        curve, (profile, radius) = target.line_at(nav.step), nav.walker(party[0])
        has_changed = curve is not target.line_at(max(nav.step - LOOK_EVERY, 0))
        if not (new.any() or has_changed):
            return
        line = on_ground(nav.surface, profile, resample(curve, 2 * radius))
        line, old = line[:: np.sign(nav.aims.laps[party[0]])], party[~new]
        progress, end = follower.progress[old], follower.end[old]
        follower.follow([party], [line], self._joined)
        follower.resume(old, progress, end if is_loop(curve) else follower.length[old])
        self._join(nav, party[new], line, len(party))

    def _join(self, nav: Navigation, rows: Ints, line: Floats, count: int) -> None:
        bodies, follower, along = nav.bodies, self._follower, distances_along(line)
        here, radius, asked = bodies.position[rows], bodies.radius[rows], nav.aims.distance[rows]
        best, station = np.full(len(rows), np.inf), np.zeros(len(rows))
        every = len(line) // JOINING_POINTS + 1
        for point, each in zip(line[::every], along[::every], strict=True):
            distance = length(here - point)
            station[distance < best], best = each, np.minimum(best, distance)
        laps = np.abs(nav.aims.laps[rows]) * follower.length[rows]
        follower.resume(rows, station, station + laps if is_loop(line) else follower.length[rows])

        half = radius * np.clip(HALF_WIDTH[0] * np.sqrt(count), *HALF_WIDTH[1:])
        self._half_width[rows] = half = np.where(asked > 0, asked, half)
        offset = cross(self._direction(rows, 0, radius), (here - follower.point(rows))[:, :2])
        by_chance = draw(nav.stage.seed, bodies.identity[rows], "lane")[:, 0] * 2 - 1
        self._offset[rows] = np.where(np.abs(offset) <= half, offset, by_chance * half)
        self._width[rows] = self._joined[rows] = nav.paths.direct[rows] = True
