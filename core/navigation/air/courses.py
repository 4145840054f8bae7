"""Where each flier's middle is going just now, by which way, and how fast it can take the bends."""

import numpy as np

from ...world.arrays import (
    TINY,
    Floats,
    Ints,
    dot,
    interpolated,
    length,
    stations_of,
    unit,
)

LOOK_AHEAD = 0.35  # seconds along the route
LEAST_LOOK_AHEAD = 1.2  # times its reach
EASING = 0.5  # of its acceleration, to slow for a bend or to stop
BETWEEN_ROUTES = 1.0  # metres, so that no station is on two
HALF_TURNS = 1e-4, 1.5  # radians, kept off none and a quarter turn
SLOWEST_BEND = 2.0  # girths a second


def evenly(line: Floats, spacing: float) -> Floats:
    along = stations_of(line)
    return interpolated(line, along, np.linspace(0, along[-1], int(along[-1] / spacing) + 2))


def bend_speeds(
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
    uncut = 2 * spare[1:-1] / (LOOK_AHEAD * np.sin(half_turn))
    speeds = np.maximum(np.minimum(np.sqrt(acceleration * radius), uncut), SLOWEST_BEND * girth)
    slowing = 2 * EASING * acceleration * along
    squares = np.concatenate([[np.inf], speeds**2, [np.inf]]) + slowing
    return np.sqrt(np.minimum.accumulate(squares[::-1])[::-1] - slowing)


class Courses:
    """All routes lie end to end in one array, so that one search finds everybody's place."""

    def __init__(self, count: int) -> None:
        self.spot = np.zeros((count, 3))
        self.going = np.zeros(count, dtype=bool)
        self.routed = np.zeros(count, dtype=bool)
        self.stale = np.ones(count, dtype=bool)
        """It needs a new way."""
        self.perches = np.zeros(count, dtype=bool)
        """It is to land at its spot."""
        self.remaining = np.zeros(count)
        self._progress, self._begin, self._length = np.zeros((3, count))
        self._routes: dict[int, tuple[Floats, Floats]] = {}
        self._table: tuple[Floats, Floats, Floats] | None = None

    def stop(self, rows: Ints) -> None:
        self.going[rows] = self.routed[rows] = self.perches[rows] = False
        self.remaining[rows] = 0

    def go_straight(self, rows: Ints, spots: Floats) -> None:
        self.going[rows], self.routed[rows], self.spot[rows] = True, False, spots

    def go_by_route(self, row: int, line: Floats, speeds: Floats) -> None:
        self.going[row], self.routed[row], self.spot[row] = True, True, line[-1]
        self._routes[row], self._table = (line, speeds), None
        self._progress[row] = 0
        self._length[row] = self.remaining[row] = stations_of(line)[-1]

    def advance(
        self, rows: Ints, middles: Floats, speed: Floats, reach: Floats, acceleration: Floats
    ) -> tuple[Floats, Floats]:
        """Note how far some have got. Returns the point to head for, and the most speed."""
        aims, most = self.spot[rows], np.full(len(rows), np.inf)
        self.remaining[rows] = length(aims - middles)
        routed = np.flatnonzero(self.routed[rows])
        if len(routed):
            look = np.maximum(LOOK_AHEAD * speed[routed], LEAST_LOOK_AHEAD * reach[routed])
            aims[routed], most[routed] = self._advance_on_routes(
                rows[routed], middles[routed], look, acceleration[routed]
            )
        return aims, most

    def _advance_on_routes(
        self, rows: Ints, here: Floats, look: Floats, acceleration: Floats
    ) -> tuple[Floats, Floats]:
        _, along, speeds = self._laid_out()
        level, aim = self._point(rows, 0), self._point(rows, look)
        gained = dot(here - level, unit(aim - level))
        # At a hairpin nothing is gained that way, so the aim is also kept from coming too close.
        gained = np.clip(np.maximum(gained, look / 2 - length(aim - here)), 0, look)
        self._progress[rows] = np.minimum(self._progress[rows] + gained, self._length[rows])
        left = self._length[rows] - self._progress[rows]
        aim = self._point(rows, look)
        self.remaining[rows] = length(aim - here) + np.maximum(left - look, 0)

        station = self._begin[rows] + self._progress[rows]
        bend = np.minimum(np.searchsorted(along, station), len(along) - 1)
        slowing = np.maximum(along[bend] - station - look / 2, 0)
        return aim, np.sqrt(speeds[bend] ** 2 + 2 * EASING * acceleration * slowing)

    def _point(self, rows: Ints, further: Floats | float) -> Floats:
        points, along, _ = self._laid_out()
        station = self._begin[rows] + np.minimum(self._progress[rows] + further, self._length[rows])
        after = np.clip(np.searchsorted(along, station), 1, len(along) - 1)
        fraction = (station - along[after - 1]) / np.maximum(along[after] - along[after - 1], TINY)
        return points[after - 1] + (points[after] - points[after - 1]) * fraction[:, None]

    def _laid_out(self) -> tuple[Floats, Floats, Floats]:
        if self._table is None:
            self._routes = {row: each for row, each in self._routes.items() if self.routed[row]}
            rows = np.array(list(self._routes))
            lines, speeds = zip(*self._routes.values(), strict=True)
            points, firsts = np.vstack(lines), np.cumsum([0, *map(len, lines[:-1])])
            legs = length(np.diff(points, axis=0, prepend=points[:1]))
            legs[firsts] = BETWEEN_ROUTES
            along = np.cumsum(legs)
            self._begin[rows] = along[firsts]
            self._table = points, along, np.concatenate(speeds)
        return self._table
