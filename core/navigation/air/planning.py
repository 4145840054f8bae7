"""Finds fliers' routes on the air's roadmap, and how fast they can take each bend."""

from functools import partial
from itertools import pairwise

import numpy as np

from ...motion.bodies import EASING_ALOFT
from ...motion.flight.air import Air
from ...nav.air.airspace import VOLUME, Airspace
from ...nav.air.routes import SLACK, Barrier, find_ways, lined_up
from ...nav.air.skies import size_of
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    UP,
    Floats,
    Ints,
    Mask,
    dot,
    flat_distance,
    groups_of,
    interpolated,
    length,
    stations_of,
    unit,
    unit_and_length,
)
from ...world.work import Work
from ..curves import near_any, points_left
from ..following import Follower
from ..obstructions import reason_aloft, will_move
from ..state import Navigation
from .slots import slots_for

LOOK_AHEAD_ALOFT = 0.35  # seconds along the route
LEAST_LOOK_ALOFT = 1.2  # times its reach
COMFORT_GIRTHS, COMFORT_SECONDS = 2.0, 0.12  # the room that it likes to have
APPROACH = 1.6  # girths above a perch, from which it drops onto it
BESIDE_SOLID = 1.1  # girths, for a point that is inside one
RUN_UP = 2.0  # times its reach, before a narrow gap
ARCH = 0.16  # of the distance: how high a bird rises on its way to a perch
HIGHEST_ARCH = 25  # girths
ARCH_POINTS = 13
CURVE_SPACING = 1.5  # girths
MOST_CURVE_POINTS = 2000  # of one lap
HALF_TURNS = 1e-4, 1.5  # radians, kept off none and a quarter turn
SLOWEST_BEND = 2.0  # girths a second


class Planner:
    def __init__(self, air: Air, count: int) -> None:
        self._air, self._fliers, self._skies = air, air.fliers, air.skies
        self.routes = Follower(count, axes=3)
        """The fourth column is the most speed at each point."""
        self.perches = np.zeros(count, dtype=bool)
        """It is to land at its spot."""
        self._slots = np.full((count, 3), np.nan)

    def to_targets(self, nav: Navigation, rows: Ints) -> Work[None]:
        """Find arrival slots at targets that stand still, and ways to them."""
        aims, paths = nav.aims, nav.paths
        origins = aims.origin * (aims.target == NOTHING)[:, None]
        for party in groups_of(rows, np.column_stack([origins, nav.stage.casting, aims.target])):
            nav.give_up_slots(party)
            taken = self._slots[paths.claimed & nav.bodies.present & ~np.isnan(self._slots[:, 0])]
            self._slots[party], self.perches[party] = slots_for(nav, self._air, party, taken)
            paths.claimed[party] = True
            yield None
        yield from self.to_spots(nav, rows, self._slots[rows])

    def to_spots(self, nav: Navigation, rows: Ints, spots: Floats) -> Work[None]:
        """Set each off: straight, round what is in the way, or to as near as it can get."""
        skies, paths, girth, here = self._skies, nav.paths, nav.girth(rows), nav.centre(rows)
        paths.expect_a_way(rows)
        is_low, perches = self._fliers.spread[rows] < 1, self.perches[rows]
        starts, ends = here.copy(), spots.copy()
        starts[is_low] = self.eased(rows[is_low], here[is_low], APPROACH)
        ends[perches] = self.eased(rows[perches], spots[perches], APPROACH)
        rooms = [skies.nearest(rows, each, _comfort(nav, rows)).distance for each in (starts, ends)]
        radius = np.minimum(np.minimum(*rooms), APPROACH * girth)
        direct = skies.is_clear(rows, starts, ends, SLACK * radius) & (rooms[1] >= SLACK * girth)

        plain = direct & ~perches & ~is_low
        paths.go_straight(rows[plain], spots[plain])
        paths.remaining[rows[plain]] = length(spots - here)[plain]
        lines = {
            k: np.array([starts[k], ends[k]]) for k in np.flatnonzero(direct & ~plain).tolist()
        }
        waiting = np.flatnonzero(~direct)
        while len(waiting):
            alike = self._sharing_a_way(rows[waiting], ends[waiting])
            some, waiting = waiting[alike], waiting[~alike]
            found = yield from self._round_obstacles(nav, rows[some], starts[some], ends[some])
            lines |= dict(zip(some.tolist(), found, strict=True))
        self.perches[rows] &= paths.reaches[rows]
        routes = []
        for k, line in lines.items():
            if self.perches[rows[k]]:
                line = np.vstack([self._arched(rows[k], line), spots[k]])
            routes.append(self._route(nav, rows[k], np.vstack([here[k], line])))
            yield None
        if routes:
            paths.go_by_routes(rows[list(lines)], routes, self.routes)

    def along_curve(self, nav: Navigation, row: int) -> Work[None]:
        """Route one flier along what is left of its curve, and round what stands on it."""
        girth, airspace, rows = self._fliers.girth[row], self._airspace(row), np.array([row])
        nav.paths.expect_a_way(row)
        left = points_left(nav, row, partial(_evenly, girth), RUN_UP * self._fliers.reach[row])
        nav.paths.curves[row] = left, stations_of(left[::-1, :3])[::-1]
        points, room = airspace.ease(left[:, :3], APPROACH * girth)
        fits = (room >= girth) & self._skies.contains(int(self._skies.volume_of[row]), points)
        joined = airspace.is_clear(points[:-1], points[1:], SLACK * girth)
        kept = ~near_any(~fits | ~np.append(joined, True))
        kept[-1] = True
        # A curve drawn through a rock has a stretch inside it, which is left out.
        stretches = np.split(points[kept], np.flatnonzero(np.diff(np.flatnonzero(kept)) > 1) + 1)

        legs = [nav.centre(rows)]
        if self._fliers.spread[row] < 1:
            legs.append(self.eased(rows, legs[0], APPROACH))
        for stretch in stretches:
            start, end, is_last = legs[-1][-1:], stretch[:1], stretch is stretches[-1]
            if airspace.is_clear(start, end, SLACK * girth)[0]:
                legs.append(stretch)
                continue
            [line] = yield from self._round_obstacles(nav, rows, start, end, insists=is_last)
            if np.array_equal(line[-1], end[0]):
                legs += [line, stretch]
            elif is_last:
                legs.append(line)
        nav.paths.go_by_routes(rows, [self._route(nav, row, np.vstack(legs))], self.routes)

    def eased(self, rows: Ints, points: Floats, girths: float) -> Floats:
        """Points moved to where their bodies are so far clear of the set."""
        points = points.copy()
        for airspace, mine in self._skies.each(rows):
            points[mine] = airspace.ease(points[mine], girths * self._fliers.girth[rows[mine]])[0]
        return points

    def _airspace(self, row: int) -> Airspace:
        return self._skies.airspace(int(self._skies.volume_of[row]))

    def _route(self, nav: Navigation, row: int, line: Floats) -> Floats:
        """A line, with the most speed at each point."""
        girth, airspace = float(self._fliers.girth[row]), self._airspace(row)
        kept = np.append(length(np.diff(line, axis=0)) > girth / 100, True)
        line = line[kept] if kept.sum() > 1 else line[[0, -1]]
        span = 2 * float(_comfort(nav, np.array([row]))[0])
        room = airspace.nearest(line, span).distance
        # A corner that leads into a gap must be taken as exactly as the gap.
        onward, size = unit_and_length(np.diff(line, axis=0))
        ends = line[:-1] + onward * np.minimum(size, span)[:, None]
        room[:-1] = airspace.sweep(line[:-1], ends, room[:-1]).distance
        spare, acceleration = np.maximum(room - girth, girth / 10), nav.bodies.acceleration[row]
        return np.column_stack([line, _bend_speeds(line, spare, girth, acceleration, span)])

    def _sharing_a_way(self, rows: Ints, ends: Floats) -> Mask:
        """Those who are like the first, and can go straight on from its end to their own."""
        girth, volumes = self._fliers.girth[rows], self._skies.volume_of[rows]
        is_like = (size_of(girth) == size_of(girth[:1])) & (volumes == volumes[0])
        near = is_like & (length(ends - ends[0]) < HIGHEST_ARCH * girth)
        firsts = np.tile(ends[0], (near.sum(), 1))
        near[near] = self._skies.is_clear(rows[near], firsts, ends[near], SLACK * girth[near])
        return near | (is_like & (ends == ends[0]).all(axis=1))

    def _round_obstacles(
        self, nav: Navigation, rows: Ints, starts: Floats, ends: Floats, insists: bool = True
    ) -> Work[list[Floats]]:
        skies, girth = self._skies, self._fliers.girth[rows]
        volume, comfort = int(skies.volume_of[rows[0]]), float(_comfort(nav, rows).max())
        roadmap = skies.roadmap(volume, int(size_of(girth[:1])[0]))
        ways = yield from find_ways(roadmap, starts, ends[0], comfort)
        lines, run_up = [], RUN_UP * self._fliers.reach[rows].max()
        for row, way, end in zip(rows.tolist(), ways, ends, strict=True):
            line = lined_up(skies.airspace(volume), way.corners, girth.max(), run_up)
            lines.append(line if way.barrier else np.vstack([line, end]))
            if way.barrier and insists:
                is_inside = skies.contains(volume, end[None])[0]
                _fall_short(nav, row, way.barrier if is_inside else Barrier(VOLUME, 0.0))
        return lines

    def _arched(self, row: int, line: Floats) -> Floats:
        """A line with each long leg bowed upwards, as far as there is room: nobody skims."""
        airspace, girth = self._airspace(row), self._fliers.girth[row]
        share, legs = np.linspace(0, 1, ARCH_POINTS)[:, None], [line[:1]]
        for start, end in pairwise(line):
            rise = min(ARCH * float(flat_distance(start, end)), HIGHEST_ARCH * girth)
            legs.append(end[None])
            while rise > girth:
                arch = start + (end - start) * share + UP * rise * np.sin(np.pi * share)
                if airspace.is_clear(arch[:-1], arch[1:], 0.9 * APPROACH * girth).all():
                    legs[-1] = arch[1:]
                    break
                rise /= 2
        return np.vstack(legs)


def _comfort(nav: Navigation, rows: Ints) -> Floats:
    return COMFORT_GIRTHS * nav.girth(rows) + COMFORT_SECONDS * nav.bodies.speed[rows]


def _fall_short(nav: Navigation, row: int, barrier: Barrier) -> None:
    nav.paths.reaches[row], nav.paths.held_up[row] = False, will_move(nav, barrier.part)
    if not nav.paths.held_up[row]:
        nav.obstruct(row, reason_aloft(nav, row, barrier))


def _evenly(girth: float, line: Floats) -> Floats:
    along = stations_of(line)
    count = min(along[-1] / (CURVE_SPACING * girth), MOST_CURVE_POINTS)
    return interpolated(line, along, np.linspace(0, along[-1], int(count) + 2))


def _bend_speeds(
    line: Floats, spare: Floats, girth: float, acceleration: float, span: float
) -> Floats:
    """The most speed at each point of a line, given how far it may stray from each.

    Bends are judged over a span, so that a curve drawn in short straight pieces is taken evenly.
    """
    along = stations_of(line)
    legs = np.maximum(np.minimum(np.diff(along)[:-1], np.diff(along)[1:]), span)
    before, after = (interpolated(line, along, along[1:-1] + way * legs) for way in (-1, 1))
    ways = [unit(leg) for leg in (line[1:-1] - before, after - line[1:-1])]
    half_turn = np.clip(np.arccos(np.clip(dot(*ways), -1, 1)) / 2, *HALF_TURNS)
    radius = np.minimum(spare[1:-1] / (1 / np.cos(half_turn) - 1), legs / (2 * np.sin(half_turn)))
    # Steering for a point ahead cuts the corner, by more at speed.
    uncut = 2 * spare[1:-1] / (LOOK_AHEAD_ALOFT * np.sin(half_turn))
    speeds = np.maximum(np.minimum(np.sqrt(acceleration * radius), uncut), SLOWEST_BEND * girth)
    slowing = 2 * EASING_ALOFT * acceleration * along
    squares = np.concatenate([[np.inf], speeds**2, [np.inf]]) + slowing
    return np.sqrt(np.minimum.accumulate(squares[::-1])[::-1] - slowing)
