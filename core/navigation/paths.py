"""Where each character is going just now, and by which way."""

from enum import IntEnum

import numpy as np

from ..motion.bodies import Bodies
from ..nav.flow import FlowField
from ..nav.sight import in_sight
from ..nav.surface import Surface
from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    distances_along,
    dot,
    flat_distance,
    resample,
    shifted,
    spread,
    unit,
)

LOOK_AHEAD = 0.4  # seconds along the route
LEAST_LOOK_AHEAD = 2.0  # radii
REJOIN = 3.0  # metres further ahead for each metre off the route
TOLERANT_RADIUS = 0.6  # of a body, for asking whether it has lost sight of its way
FIELD_STRIDES = 3
DETOUR = 1.4  # how much longer than the straight line a way not yet found is taken to be
SPARE_POINTS = 20_000


class Mode(IntEnum):
    STILL = 0
    STRAIGHT = 1
    ROUTE = 2
    FIELD = 3


class Paths:
    """All routes lie end to end in one array, so that one search finds everybody's place."""

    def __init__(self, positions: Floats) -> None:
        count = len(positions)
        self.mode = np.full(count, Mode.STILL)
        self.spot = positions.copy()
        """Where it is going, or standing."""
        self.remaining = np.zeros(count)
        self.stale = np.zeros(count, dtype=bool)
        """It needs a new way."""
        self.progress = np.zeros(count)
        self.route_end = np.zeros(count)
        self.extra_look = np.zeros(count)
        self.field = np.zeros(count, dtype=int)
        self.fields: list[FlowField] = []
        self._points, self._along = np.zeros((1, 3)), np.zeros(1)

    def stop(self, rows: Ints, positions: Floats) -> None:
        self.mode[rows], self.spot[rows], self.remaining[rows] = Mode.STILL, positions[rows], 0

    def go_straight(self, rows: Ints, spots: Floats) -> None:
        self.mode[rows], self.spot[rows] = Mode.STRAIGHT, spots

    def go_by_field(self, rows: Ints, field: FlowField) -> None:
        self.fields.append(field)
        self.mode[rows], self.field[rows] = Mode.FIELD, len(self.fields) - 1
        flowing = np.flatnonzero(self.mode == Mode.FIELD)
        used, self.field[flowing] = np.unique(self.field[flowing], return_inverse=True)
        self.fields = [self.fields[k] for k in used]

    def go_by_routes(self, rows: Ints, lines: list[Floats]) -> None:
        self._drop_walked_points()
        alongs, end = [self._along], self._along[-1]
        for row, line in zip(rows.tolist(), lines, strict=True):
            # Whole metres apart, so that where a route is stored barely alters its sums.
            alongs.append(np.ceil(end) + 1 + distances_along(line))
            self.progress[row], self.route_end[row] = alongs[-1][0], alongs[-1][-1]
            self.spot[row], end = line[-1], alongs[-1][-1]
        self.mode[rows], self.extra_look[rows] = Mode.ROUTE, 0
        self.remaining[rows] = self.route_end[rows] - self.progress[rows]
        self._points, self._along = np.concatenate([self._points, *lines]), np.concatenate(alongs)

    def advance(self, bodies: Bodies, surface: Surface, walkers: Mask) -> Floats:
        """Note how far some have got, and return the direction in which each should go."""
        aims, going = self.spot.copy(), np.flatnonzero(walkers & (self.mode != Mode.STILL))
        self.remaining[walkers] = 0
        self.remaining[going] = flat_distance(aims[going], bodies.position[going])
        rows = np.flatnonzero(self.mode == Mode.ROUTE)
        aims[rows] = self._advance_on_routes(bodies, rows)
        for number, field in enumerate(self.fields):
            rows = np.flatnonzero((self.mode == Mode.FIELD) & (self.field == number))
            trail, self.remaining[rows] = _down_field(field, surface, bodies, rows, FIELD_STRIDES)
            aims[rows] = trail[-1]
            self.stale[rows] |= np.isinf(self.remaining[rows])
        directions = np.zeros((len(aims), 2))
        directions[going] = unit(aims[going, :2] - bodies.position[going, :2])
        return directions

    def check_sight(self, bodies: Bodies, surface: Surface) -> None:
        """Those pushed off a route rejoin it gently if they can, and are stale if they cannot."""
        rows = np.flatnonzero(self.mode == Mode.ROUTE)
        off = flat_distance(self._point(rows, 0), bodies.position[rows])
        self.extra_look[rows] = 0
        strayed = (off > bodies.radius[rows] / 2) | (bodies.stalled[rows] > 0)
        rows, off = rows[strayed], off[strayed]
        look = _look_ahead(bodies, rows)
        twice = np.tile(rows, 2)
        aims = self._point(twice, np.concatenate([look + REJOIN * off, look]))
        radius = bodies.radius[twice] * np.repeat([1, TOLERANT_RADIUS], len(rows))
        far, near = in_sight(
            surface, bodies.profile[twice], radius, bodies.position[twice], aims
        ).reshape(2, -1)
        self.extra_look[rows] = REJOIN * off * far
        self.stale[rows] |= ~far & ~near

    def ahead(self, row: int, bodies: Bodies, surface: Surface, metres: float) -> Floats:
        """The next stretch of one character's way, as points about a radius apart."""
        here, radius = bodies.position[row], bodies.radius[row]
        count = int(min(metres, self.remaining[row]) / radius) + 2
        if self.mode[row] == Mode.ROUTE:
            return self._point(np.full(count, row), np.arange(count) * radius)
        if self.mode[row] == Mode.FIELD:
            field = self.fields[self.field[row]]
            return np.concatenate(_down_field(field, surface, bodies, np.array([row]), count)[0])
        return resample(np.array([here, self.spot[row]]), radius)[:count]

    def passing(self, low: Floats, high: Floats) -> Ints:
        """The rows whose routes have yet to pass through a box."""
        inside = ((self._points >= low) & (self._points <= high)).all(axis=1)
        along = np.append(self._along[inside], np.inf)
        soonest = along[np.searchsorted(along, self.progress)]
        return np.flatnonzero((self.mode == Mode.ROUTE) & (soonest <= self.route_end))

    def _point(self, rows: Ints, further: Floats | float) -> Floats:
        station = np.minimum(self.progress[rows] + further, self.route_end[rows])
        after = np.clip(np.searchsorted(self._along, station), 1, len(self._along) - 1)
        begin, end = self._along[after - 1], self._along[after]
        fraction = (station - begin) / np.maximum(end - begin, TINY)
        start = self._points[after - 1]
        return start + (self._points[after] - start) * fraction[:, None]

    def _advance_on_routes(self, bodies: Bodies, rows: Ints) -> Floats:
        here, look = bodies.position[rows], _look_ahead(bodies, rows)
        level, aim = self._point(rows, 0), self._point(rows, look)
        gained = dot((here - level)[:, :2], unit((aim - level)[:, :2]))
        # At a hairpin nothing is gained that way, so the aim is also kept from coming too close.
        gained = np.maximum(gained, look / 2 - flat_distance(aim, here))
        self.progress[rows] = np.minimum(
            self.progress[rows] + np.clip(gained, 0, look), self.route_end[rows]
        )
        look = np.minimum(look + self.extra_look[rows], self.route_end[rows] - self.progress[rows])
        aim = self._point(rows, look)
        beyond = self.route_end[rows] - self.progress[rows] - look
        self.remaining[rows] = flat_distance(aim, here) + beyond
        return aim

    def _drop_walked_points(self) -> None:
        if len(self._along) < SPARE_POINTS:
            return
        rows = np.flatnonzero(self.mode == Mode.ROUTE)
        first = np.maximum(np.searchsorted(self._along, self.progress[rows]) - 1, 0)
        route, rank = spread(np.searchsorted(self._along, self.route_end[rows], "right") - first)
        kept = np.union1d(first[route] + rank, [0, len(self._along) - 1])
        self._points, self._along = self._points[kept], self._along[kept]


def _look_ahead(bodies: Bodies, rows: Ints) -> Floats:
    speed = np.sqrt(dot(bodies.velocity[rows], bodies.velocity[rows]))
    return np.maximum(LOOK_AHEAD * speed, LEAST_LOOK_AHEAD * bodies.radius[rows])


def _down_field(
    field: FlowField, surface: Surface, bodies: Bodies, rows: Ints, strides: int
) -> tuple[list[Floats], Floats]:
    """The points that a few strides along a field lead through, and how far its end is."""
    trail, distances = [bodies.position[rows]], []
    for _ in range(strides):
        nodes, ground = surface.locate(bodies.profile[rows], trail[-1])
        direction, distance = field.read(nodes)
        point = shifted(trail[-1], direction * bodies.radius[rows, None])
        point[np.isfinite(distance), 2] = ground[np.isfinite(distance)]
        trail.append(point)
        distances.append(distance)
    return trail, distances[0]
