"""The strip of ground that a formation marches along. Ranks lie across it, and so wheel in turn.

Its line is relaxed as an elastic band is (Quinlan and Khatib 1993), until it has gentle bends and
as much room on either side as there is to be had.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...nav.router import Walker
from ...nav.sight import walk_straight
from ...nav.surface import Surface
from ...world.arrays import (
    TINY,
    Floats,
    angle_of,
    cross,
    direction_of,
    distances_along,
    dot,
    flat_distance,
    interpolated,
    left_of,
    ramp,
    shifted,
    smoothstep,
)
from ...world.smoothing import dilated, smoothed

SPACING = 0.4  # metres between its points
BERTH = 0.45  # metres that it would like beyond its outer files
MOST_TO_WHEEL = 4.0  # metres more, from a corner
LOOKS_BEYOND = 1.5  # metres beyond that
WHEEL = (2.0, 1.0)  # the radius of a wheel: times half the width, plus metres
ROUNDS, SETTLED, FURTHEST = 24, 0.02, 1.2  # the last two are metres in a round
EASING, ABRUPTEST = 0.3, 1.0  # metres aside for each metre along, to get by something
SWING = 0.7  # how far it swings wide of a bend, where it would otherwise cut it
TURNS_AHEAD = 0.3  # of the radius: how far either side of a bend the ranks turn
TIGHTEST = 0.75  # of the way to a bend's pivot, at which the inner file still has room to walk
PROJECTIONS, DAMPING = 3, 0.65


def wheeling_radius(half_width: float) -> float:
    return WHEEL[0] * half_width + WHEEL[1]


@dataclass(frozen=True, eq=False)
class Ribbon:
    """Its arrays are by point. A station is metres along it, and it runs on straight beyond."""

    points: Floats
    heading: Floats
    left: Floats
    right: Floats
    """How far a body can be from the line."""

    @classmethod
    def straight(cls, end: Floats, heading: float, length: float) -> "Ribbon":
        """Up to a point. Nothing is known of the room."""
        behind = np.linspace(length + SPACING, 0, int(length / SPACING) + 2)[:, None]
        points = shifted(end, -behind * direction_of(np.array(heading)))
        return cls(points, *np.full((3, len(points)), [[heading], [np.inf], [np.inf]]))

    @classmethod
    def along(
        cls, line: Floats, surface: Surface, walker: Walker, half: float, is_drawn: bool
    ) -> "Ribbon":
        """For a formation that is free to set off any way."""
        nothing = cls(np.zeros((0, 3)), *np.zeros((3, 0)))
        return nothing.going_on(line, surface, walker, half, is_drawn)

    @cached_property
    def stations(self) -> Floats:
        return distances_along(self.points)

    @property
    def length(self) -> float:
        return float(self.stations[-1])

    def heading_at(self, stations: Floats | float) -> Floats:
        return np.asarray(np.interp(stations, self.stations, self.heading))

    def at(self, stations: Floats, aside: Floats | float = 0.0) -> Floats:
        ahead = direction_of(self.heading_at(stations))
        beyond = stations - np.clip(stations, 0, self.length)
        offsets = ahead * beyond[:, None] + left_of(ahead) * np.reshape(aside, (-1, 1))
        return shifted(interpolated(self.points, self.stations, stations), offsets)

    def locate(self, points: Floats, near: Floats) -> tuple[Floats, Floats]:
        """Their stations, which are near some, and how far they are to the left."""
        for _ in range(PROJECTIONS):
            ahead, offset = direction_of(self.heading_at(near)), (points - self.at(near))[:, :2]
            near = near + DAMPING * dot(offset, ahead)
        return near, cross(ahead, offset)

    def within_room(self, stations: Floats, aside: Floats) -> Floats:
        left, right = (np.interp(stations, self.stations, each) for each in self._narrowest)
        return np.clip(aside, -right, left)

    def straight_to(self, first: float, within: float) -> Floats:
        """The last point before it has turned by an angle, from a station on."""
        has_turned = np.abs(self.heading - self.heading_at(first)) > within
        has_turned &= self.stations > first
        return np.asarray(self.points[has_turned.argmax() - 1])  # its end, if it never turns

    def wheeled(self, turn: float, radius: float) -> "Ribbon":
        """With an arc after it."""
        heading = self.heading[-1] + np.linspace(0, turn, int(abs(turn) * radius / SPACING) + 2)
        inwards = left_of(direction_of(heading)) * np.copysign(radius, turn)
        points = np.vstack([self.points, shifted(self.points[-1], inwards[0] - inwards[1:])])
        unknown = np.full(len(points), np.inf)
        return Ribbon(points, np.append(self.heading, heading[1:]), unknown, unknown)

    def is_clear(self, first: float, surface: Surface, walker: Walker, half: float) -> bool:
        """Whether its middle and outer files can walk from a station to its end."""
        stations = self.stations[self.stations >= first]
        profile, radius = (np.full(3, each) for each in walker)
        files = np.array([-half, 0, half])
        here = surface.settle(profile, self.at(np.full(3, first), files), FURTHEST)[0]
        for station in stations[1:]:
            onward = self.at(np.full(3, station), files)
            onward[:, 2] = here[:, 2]
            here, _ = walk_straight(surface, profile, radius, here, onward)
            if flat_distance(here, onward).max() > SETTLED:
                return False
        return True

    def is_too_sharp(self, first: float, last: float, half: float) -> bool:
        """Whether ranks would run into each other, on the inside of a bend between two stations."""
        between = (self.stations >= first) & (self.stations <= last)
        return bool((self._room_to_turn[:, between] < half).any())

    def up_to(self, first: float, last: float) -> "Ribbon":
        """Its part between two stations."""
        stations = np.linspace(first, last, int((last - first) / SPACING) + 2)
        unknown = np.full(len(stations), np.inf)
        return Ribbon(self.at(stations), self.heading_at(stations), unknown, unknown)

    def going_on(
        self, line: Floats, surface: Surface, walker: Walker, half: float, is_drawn: bool
    ) -> "Ribbon":
        """With a line after it, relaxed for a formation that reaches so far to either side.

        One that `is_drawn` by the animator is moved no more than it must be.
        """
        for attempt in range(ROUNDS + 1):
            ribbon = self._joined_to(line, surface, walker, half)
            own = slice(len(self.points), None)
            move = _relaxation(ribbon, len(self.points), half, is_drawn)
            if attempt == ROUNDS or np.abs(move).max(initial=0) < SETTLED:
                break
            line = ribbon.at(ribbon.stations[own], np.clip(move, -FURTHEST, FURTHEST))
        return ribbon._minding_bends()

    def overshot(self, metres: float, surface: Surface, walker: Walker, half: float) -> "Ribbon":
        """Straight on from its end, as far as the walls allow."""
        end, (profile, radius) = self.points[-1:], (np.array([each]) for each in walker)
        onward, _ = walk_straight(
            surface, profile, radius, end, self.at(np.array([self.length + metres]))
        )
        if flat_distance(onward, end)[0] < SETTLED:
            return self
        return self._joined_to(onward, surface, walker, half)._minding_bends()

    def _minding_bends(self) -> "Ribbon":
        """A formation narrows for a bend that is too sharp, as it does for a gate."""
        left, right = np.minimum([self.left, self.right], self._room_to_turn)
        return replace(self, left=left, right=right)

    def _joined_to(self, line: Floats, surface: Surface, walker: Walker, half: float) -> "Ribbon":
        line = np.vstack([self.points[-1:], line])
        along = distances_along(line)
        line = interpolated(line, along, np.linspace(0, along[-1], int(along[-1] / SPACING) + 2))
        points = np.vstack([self.points[:-1], line])
        profile, radius = (np.full(2 * len(points), each) for each in walker)
        points = surface.settle(profile[::2], points, FURTHEST)[0]

        # Ranks begin to turn before the line does, but not before they have set off.
        onward = angle_of(np.diff(line, axis=0))
        raw = np.unwrap(np.append(self.heading if len(self.points) else onward[0], onward))
        reach = TURNS_AHEAD * wheeling_radius(half)
        heading = smoothed(raw, reach / SPACING)
        if len(self.points):
            free = smoothstep((distances_along(points) - self.length) / (2 * reach))
            held = np.append(self.heading, np.full(len(onward), self.heading[-1]))
            heading = held + (heading - held) * free

        across = left_of(direction_of(heading)) * (half + BERTH + _to_wheel(half) + LOOKS_BEYOND)
        starts = np.vstack([points, points])
        ends = shifted(starts, np.vstack([across, -across]))
        reached, _ = walk_straight(surface, profile, radius, starts, ends)
        return Ribbon(points, heading, *flat_distance(reached, starts).reshape(2, -1))

    @cached_property
    def _room_to_turn(self) -> Floats:
        """To the left and to the right: how far from the line a file still goes forward."""
        onward = dot(np.gradient(self.points[:, :2], axis=0), direction_of(self.heading))
        turning = np.gradient(self.heading) * np.array([[1], [-1]])
        return np.asarray(TIGHTEST * np.maximum(onward, 0) / np.maximum(turning, TINY))

    @cached_property
    def _narrowest(self) -> tuple[Floats, Floats]:
        """The room on either side, opening out gently before and after whatever narrows it."""
        return _lower_envelope(self.left, 2 * ABRUPTEST), _lower_envelope(self.right, 2 * ABRUPTEST)


def _to_wheel(half_width: float) -> float:
    """Metres between a corner and the inner file, so that it need not mark time."""
    return min(half_width, MOST_TO_WHEEL)


def _relaxation(ribbon: Ribbon, fixed: int, half: float, is_drawn: bool) -> Floats:
    """How far to the left to move each point after the first few."""
    radius, wanted = wheeling_radius(half), half + BERTH
    points, reach = ribbon.points, radius / SPACING / 2
    pull = cross(direction_of(ribbon.heading), smoothed(points, reach) - points)
    kinks = cross(direction_of(ribbon.heading), smoothed(points, 2) - points)
    if is_drawn:
        turning = np.abs(np.gradient(np.unwrap(angle_of(np.gradient(points, axis=0))))) / SPACING
        is_sharp = ramp(smoothed(turning, 1) * radius, 1, 3 / 2)
        pull -= SWING * smoothed(pull, reach)
        may_move = smoothed(dilated(is_sharp, round(2 * reach)), reach / 2).clip(0, 1)
        pull, kinks = pull * may_move, kinks * may_move
    beyond = ribbon.stations - ribbon.stations[max(fixed - 1, 0)]
    to_an_end = np.minimum(beyond, ribbon.length - ribbon.stations)
    roomy = wanted + _to_wheel(half) * ramp(to_an_end, radius / 2, 2 * radius) * (not is_drawn)
    # Near a gate it is narrow already, and makes straight for that.
    there_is = _lower_envelope((ribbon.left + ribbon.right) / 2, EASING)
    move = smoothed(_kept_clear(pull, ribbon, np.minimum(roomy, there_is), EASING), 2)
    # Only a want of room for its files moves its ends.
    move *= ramp(ribbon.length - ribbon.stations, 0, radius)
    move *= 1 if fixed else ramp(beyond, 0, 2 * radius)
    move = smoothed(_kept_clear(move, ribbon, np.minimum(wanted, there_is), ABRUPTEST), 1)
    move *= ramp(beyond, 0, radius / 2) if fixed else 1
    return np.clip(move + kinks, -ribbon.right, ribbon.left)[fixed:]


def _kept_clear(move: Floats, ribbon: Ribbon, wanted: Floats | float, slope: float) -> Floats:
    """Changed to leave room on either side, or where there is too little, as much on each."""
    most = _lower_envelope(ribbon.left - wanted, slope)
    least = -_lower_envelope(ribbon.right - wanted, slope)
    return np.where(least > most, (least + most) / 2, np.clip(move, least, most))


def _lower_envelope(values: Floats, slope: float) -> Floats:
    """The most that is nowhere above some values, and nowhere steeper than a slope."""
    rise = slope * SPACING * np.arange(len(values))
    onward = np.minimum.accumulate(values - rise) + rise
    return np.minimum(onward, np.minimum.accumulate((values + rise)[::-1])[::-1] - rise)
