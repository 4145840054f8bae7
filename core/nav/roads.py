"""The lanes as a network. A vehicle may turn wherever two cross or meet, or would if extended."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..world.arrays import (
    Floats,
    Ints,
    direction_of,
    distances_along,
    dot,
    flat_distance,
    groups_of,
    interpolated,
    is_loop,
    length,
    resample,
    unit,
)
from ..world.pairs import close_pairs

GRAIN = 0.5  # metres between the points of a lane
REACH = 10.0  # metres by which an open lane is extended at either end
MEETING = 1.2  # metres between two lanes that meet
OTHER_LEVEL = 2.0  # metres
SHARPEST_TURN = -0.75  # a cosine
STRAIGHT_ON = 0.9  # a cosine
SHORTEST_STRETCH = 6.0  # metres between two turns, so that they do not make a U-turn
ITSELF = 12.0  # metres along a lane, within which it does not meet itself
TURN_COST = 5.0  # metres
FACING_AWAY = 3.0  # metres further that a lane seems, for each that it is off a vehicle's heading
STOPPING_SIDES = 6.0  # metres further from a goal than the nearest lane, at which one will do
ASIDE_COST = 12.0  # metres of driving that it is worth to stop one nearer
TURNING_OFF = 0.3  # the chance of taking a turning, for one that has nowhere to go


class Spot(NamedTuple):
    lane: int
    station: float
    """Metres from its start."""


class Link(NamedTuple):
    station: float
    to: Spot


class Stretch(NamedTuple):
    lane: int
    start: float
    end: float


class Roads:
    def __init__(self, lines: list[Floats]) -> None:
        self.lengths = [float(distances_along(line)[-1]) for line in lines]
        self._loops = [is_loop(line) for line in lines]
        self._ends = np.reshape([line[-1] for line in lines if not is_loop(line)], (-1, 3))
        self._lines = [_extended(resample(line, GRAIN)) for line in lines]
        self._stations = [
            distances_along(line) - REACH * (not loops)
            for line, loops in zip(self._lines, self._loops, strict=True)
        ]
        self.points, self.station = np.vstack(self._lines), np.concatenate(self._stations)
        self.lane = np.repeat(np.arange(len(lines)), [len(line) for line in self._lines])
        self.direction = np.vstack([unit(np.gradient(each[:, :2], axis=0)) for each in self._lines])
        self._beyond = np.maximum(self.station - np.take(self.lengths, self.lane), 0)
        self._before = np.maximum(-self.station, 0)
        self.drawn = np.flatnonzero(self._before + self._beyond < GRAIN / 2)
        """The points that are no extension."""
        self._links: list[list[Link]] = [[] for _ in lines]
        junctions: list[Floats] = [np.zeros((0, 3))]
        for one, other in self._meetings():
            to = Spot(int(self.lane[other]), float(self.station[other]))
            self._links[self.lane[one]].append(Link(float(self.station[one]), to))
            is_a_seam = self._is_a_seam(one, other)
            junctions += [] if is_a_seam else [self.points[one, None]]
        self.junctions = np.vstack(junctions)
        fed = {link.to.lane for own in self._links for link in own if link.to.station < REACH}
        self.entries = [k for k, loops in enumerate(self._loops) if not (loops or k in fed)]
        """The lanes that begin out of nowhere."""

    def __deepcopy__(self, memo: dict[int, object]) -> "Roads":
        return self

    def nearest(self, point: Floats, heading: float) -> tuple[Spot, float]:
        """Where a vehicle would join, and how far off that is."""
        gaps = length(self.points - point)
        askew = 1 - dot(self.direction, direction_of(np.array(heading)))
        best = int((gaps + FACING_AWAY * askew + (self._before + self._beyond) / REACH).argmin())
        return Spot(int(self.lane[best]), float(self.station[best])), float(gaps[best])

    def route(self, start: Spot, goal: Floats) -> list[Stretch] | None:
        """The shortest way to abreast of a point."""
        stops = self._stops_for(goal)
        queue: list[tuple[float, bool, Spot, list[Stretch]]] = [(0.0, False, start, [])]
        seen = set()
        while queue:
            cost, is_there, spot, way = heapq.heappop(queue)
            if is_there:
                return way
            if spot in seen:
                continue
            seen.add(spot)
            for station, aside in stops.get(spot.lane, ()):
                if (on := self._ahead(spot, station, -MEETING)) is not None:
                    whole = [*way, Stretch(*spot, spot.station + max(on, 0))]
                    heapq.heappush(queue, (cost + on + ASIDE_COST * aside, True, spot, whole))
            for on, link in self._turnings(spot, SHORTEST_STRETCH * bool(way)):
                further = [*way, Stretch(*spot, spot.station + on)]
                heapq.heappush(queue, (cost + on + TURN_COST, False, link.to, further))
        return None

    def ramble(self, spot: Spot, metres: float, dice: np.random.Generator) -> list[Stretch]:
        """A way by random turnings. It is shorter than asked where it runs out of road."""
        way: list[Stretch] = []
        while metres > 0:
            turnings = self._turnings(spot, SHORTEST_STRETCH * bool(way))
            left = self.lengths[spot.lane] - spot.station
            chosen = [each for each in turnings if dice.random() < TURNING_OFF]
            if not (chosen or self._loops[spot.lane]):
                last = [each for each in turnings if each[0] > left - REACH]
                chosen = [last[dice.integers(len(last))]] if last else []
            if chosen:
                on, then = chosen[0][0], chosen[0][1].to
            elif self._loops[spot.lane]:
                on, then = self.lengths[spot.lane], spot
            else:
                return [*way, Stretch(*spot, spot.station + max(left, 0))]
            way.append(Stretch(*spot, spot.station + on))
            spot, metres = then, metres - max(on, GRAIN)
        return way

    def ends_at(self, point: Floats) -> bool:
        """Whether a lane stops there."""
        return bool((length(self._ends - point) < MEETING).any())

    def line(self, way: list[Stretch]) -> Floats:
        pieces = []
        for lane, start, end in way:
            stations = np.linspace(start, end, int((end - start) / GRAIN) + 2)
            stations = stations % self.lengths[lane] if self._loops[lane] else stations
            pieces.append(interpolated(self._lines[lane], self._stations[lane], stations))
        return np.vstack(pieces)

    def _ahead(self, spot: Spot, station: float, least: float) -> float | None:
        on = station - spot.station
        if self._loops[spot.lane]:
            return (on - least) % self.lengths[spot.lane] + least
        return on if on >= least else None

    def _turnings(self, spot: Spot, least: float) -> list[tuple[float, Link]]:
        """Each with how far ahead it is, the nearest first."""
        found = ((self._ahead(spot, link.station, least), link) for link in self._links[spot.lane])
        return sorted((on, link) for on, link in found if on is not None)

    def _stops_for(self, goal: Floats) -> dict[int, list[tuple[float, float]]]:
        """By lane: the stations that are abreast of a point, and how far from it they are."""
        gaps = length(self.points[self.drawn] - goal)
        near = np.flatnonzero(gaps < gaps.min() + STOPPING_SIDES)
        stops: dict[int, list[tuple[float, float]]] = {}
        for run in np.split(near, np.flatnonzero(np.diff(self.drawn[near]) > 1) + 1):
            best = self.drawn[run[gaps[run].argmin()]]
            stop = float(self.station[best]), float(gaps[run].min())
            stops.setdefault(int(self.lane[best]), []).append(stop)
        return stops

    def _meetings(self) -> Iterator[tuple[int, int]]:
        """A point on either lane, for each place where one can be left for another."""
        pairs = close_pairs(self.points[:, :2], MEETING)
        one, other = np.concatenate(pairs), np.concatenate(pairs[::-1])
        apart = np.abs(self.station[one] - self.station[other])
        apart = np.minimum(apart, np.abs(np.take(self.lengths, self.lane[one]) - apart))
        meets = (self.lane[one] != self.lane[other]) | (apart > ITSELF)
        meets &= np.abs(self.points[one, 2] - self.points[other, 2]) < OTHER_LEVEL
        meets &= dot(self.direction[one], self.direction[other]) > SHARPEST_TURN
        meets &= (self._before[one] < GRAIN / 2) & (self._beyond[other] < GRAIN / 2)
        one, other = one[meets], other[meets]
        cost = flat_distance(self.points[one], self.points[other])
        cost += (self._beyond[one] + self._before[other]) / REACH
        lanes = np.column_stack([self.lane[one], self.lane[other]])
        for group in groups_of(np.arange(len(one)), lanes):
            group = group[np.argsort(one[group], kind="stable")]
            for run in np.split(group, np.flatnonzero(np.diff(one[group]) * GRAIN > MEETING) + 1):
                best: Ints = run[cost[run].argmin()]
                yield int(one[best]), int(other[best])

    def _is_a_seam(self, one: int, other: int) -> bool:
        """Whether one lane only carries on where another stops."""
        is_at_ends = self.lengths[self.lane[one]] - self.station[one] < 2 * MEETING
        is_at_ends &= self.station[other] < 2 * MEETING
        return bool(is_at_ends and self.direction[one] @ self.direction[other] > STRAIGHT_ON)


def _extended(line: Floats) -> Floats:
    if is_loop(line):
        return line
    onward = np.arange(GRAIN, REACH + GRAIN / 2, GRAIN)[:, None]
    back, forth = (np.append(unit((line[a] - line[b])[:2]), 0) for a, b in ((0, 1), (-1, -2)))
    return np.vstack([line[0] + back * onward[::-1], line, line[-1] + forth * onward])
