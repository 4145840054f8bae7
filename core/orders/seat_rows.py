"""Links seats into rows, and rows into files: the ways along them from an aisle."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..nav.router import Walker
from ..nav.surface import Surface
from ..world.arrays import (
    UP,
    Floats,
    Ints,
    Mask,
    best_of_runs,
    cross,
    direction_of,
    distances_along,
    dot,
    interpolated,
    left_of,
    shifted,
)
from ..world.pairs import close_pairs

SEAT_LEVEL = 0.26  # of a member's height: the seat that its clip is made for
NO_FILE = -1
NEIGHBOURS = 1.15  # metres between two seats in a row, at most; any more is an aisle
IN_LINE, ON_A_LEVEL = 0.4, 0.2  # ahead, as a share of aside; and metres of height
ALIKE = 0.8  # the cosine between two seats' headings
MOUTHS = np.array([(out, on) for out in (0.55, 0.7, 0.9, 1.15) for on in (0, -0.2, 0.2, -0.4)])
"""Metres beyond a row's last seat, and ahead of it, at which standing room is looked for."""
AISLE_STEP = 0.35  # metres up or down from a row
WAIST = 1.1  # metres
ENDS = ((0, 1), (-1, -1))  # a row's first seat is its leftmost


class Places(NamedTuple):
    """By seat."""

    feet: Floats
    """Where its owner stands before it."""
    hips: Floats
    heading: Floats
    name: NDArray[np.object_]
    has_a_floor: Mask


class Files:
    """Each leads from its mouth, where there is room to stand, past some seats.

    They lie end to end in one line, and a station is a distance along that.
    """

    def __init__(self, places: Places, in_rows: Mask, surface: Surface, walker: Walker) -> None:
        """A seat that is not `in_rows`, and has room before it, is a file of its own."""
        self._places, self._surface, self._walker = places, surface, walker
        count = len(places.feet)
        self.of_seat, self.station = np.full(count, NO_FILE), np.zeros(count)
        self.seats: list[Ints] = []
        """By file, from its mouth inwards."""
        lone = np.flatnonzero(~in_rows)
        lone = lone[self._standing(places.feet[lone])[1]]
        self.seats += list(lone[:, None])
        mouths = list(places.feet[lone])
        rows = _rows(places, np.setdiff1d(np.arange(count), lone))
        left, right = (self._mouths([row[end] for row in rows], side) for end, side in ENDS)
        for row, ends in zip(rows, np.stack([left, right], axis=1), strict=True):
            is_open = ~np.isnan(ends[:, 0])
            parting = len(row) // 2 if is_open.all() else len(row) * int(is_open[0])
            for seats, mouth in zip((row[:parting], row[parting:][::-1]), ends, strict=True):
                if len(seats) and not np.isnan(mouth[0]):
                    self.seats.append(seats)
                    mouths.append(mouth)
        self.mouth = np.reshape(mouths, (-1, 3))
        self.start = np.zeros(len(mouths))
        """The station of each one's mouth."""
        self._lay_out()

    def point(self, stations: Floats) -> Floats:
        return interpolated(self._line, self._stations, stations)

    def _lay_out(self) -> None:
        lines, stations = [np.zeros((1, 3))], [np.zeros(1)]
        for number, seats in enumerate(self.seats):
            lines.append(np.vstack([self.mouth[number], self._places.feet[seats]]))
            self.start[number] = stations[-1][-1] + NEIGHBOURS
            stations.append(self.start[number] + distances_along(lines[-1]))
            self.of_seat[seats], self.station[seats] = number, stations[-1][1:]
        self._line, self._stations = np.concatenate(lines), np.concatenate(stations)

    def _mouths(self, seats: list[int], side: int) -> Floats:
        """Beyond some seats, on their left or their right. NaN where there is no way out."""
        feet, ahead = self._places.feet[seats], direction_of(self._places.heading[seats])
        offsets = side * left_of(ahead)[:, None] * MOUTHS[:, :1] + ahead[:, None] * MOUTHS[:, 1:]
        points, fits = self._standing(shifted(feet[:, None], offsets).reshape(-1, 3))
        starts = np.repeat(feet, len(MOUTHS), axis=0)[fits] + UP * WAIST
        fits[fits] = self._surface.solids.tree.first_hits(starts, points[fits] + UP * WAIST)[0] < 0
        points[~fits] = np.nan
        first = fits.reshape(-1, len(MOUTHS)).argmax(axis=1)
        return points[np.arange(len(seats)) * len(MOUTHS) + first]

    def _standing(self, points: Floats) -> tuple[Floats, Mask]:
        profile, radius = self._walker
        points, clearance = self._surface.settle(np.full(len(points), profile), points, AISLE_STEP)
        return points, clearance >= radius


def _rows(places: Places, seats: Ints) -> list[Ints]:
    """Each from left to right. A ring is cut anywhere."""
    hips, ahead = places.hips[seats], direction_of(places.heading[seats])
    pairs = close_pairs(hips, NEIGHBOURS)
    one, other = np.concatenate(pairs), np.concatenate(pairs[::-1])
    offset, between = hips[other] - hips[one], (ahead[one] + ahead[other]) / 2
    right = -cross(between, offset)
    is_beside = np.abs(dot(between, offset[:, :2])) < IN_LINE * right
    is_beside &= (np.abs(offset[:, 2]) < ON_A_LEVEL) & (dot(ahead[one], ahead[other]) > ALIKE)
    links = np.flatnonzero(is_beside)
    for end in (one, other):  # the nearest on its right, and then the nearest on that one's left
        links = links[np.argsort(end[links], kind="stable")]
        links = links[best_of_runs(end[links], -right[links])]
    following = dict(zip(one[links].tolist(), other[links].tolist(), strict=True))
    firsts = np.setdiff1d(np.arange(len(seats)), other[links]).tolist()
    order: list[int] = []
    bounds, seen = [0], set[int]()
    for seat in (*firsts, *following):
        while seat is not None and seat not in seen:
            seen.add(seat)
            order.append(seat)
            seat = following.get(seat)
        bounds.append(len(order))
    return [seats[order[first:end]] for first, end in pairwise(bounds) if end > first]
