"""What a vehicle is built like, and the lanes that it keeps to."""

import math
from typing import NamedTuple

import numpy as np

from .arrays import Floats, left_of, resample, shifted, unit
from .ground import Going, Zone

LANE_WIDTH = 3.6  # metres
ROAD_GRAIN = 2.0  # metres
FULL_LOCK = math.radians(33)


class Chassis(NamedTuple):
    """In metres. A vehicle's position is on the ground, under the middle of its outline."""

    length: float
    width: float
    rear_axle: float
    """How far ahead of the middle it is, and so usually below zero."""
    wheelbase: float
    turning_radius: float
    """Of the middle of the rear axle, at full lock."""

    @classmethod
    def of(
        cls, length: float, width: float, axles: tuple[float, float], circle: float = 0.0
    ) -> "Chassis":
        """The `circle` is the diameter that the outer front wheel turns in. Zero is automatic."""
        wheelbase = axles[1] - axles[0]
        radius = wheelbase / math.tan(FULL_LOCK)
        if circle:
            radius = math.sqrt(max((circle / 2) ** 2 - wheelbase**2, 0)) - width / 2
        return cls(length, width, axles[0], wheelbase, max(radius, wheelbase / 2))

    def steers(self, hub: Floats) -> bool:
        return bool(hub[0] > self.rear_axle + self.wheelbase / 2)

    def scaled(self, size: float) -> "Chassis":
        return Chassis(*(size * each for each in self))


class Lane(NamedTuple):
    name: str
    line: Floats
    """In the direction of travel. A closed one ends where it begins."""


def road_of(lanes: tuple[Lane, ...], steps: int) -> Zone:
    """The ground under some lanes, which walkers keep off."""
    triangles = []
    for lane in lanes:
        line = resample(lane.line, ROAD_GRAIN)
        aside = left_of(unit(np.gradient(line[:, :2], axis=0))) * LANE_WIDTH / 2
        left, right = shifted(line, aside), shifted(line, -aside)
        triangles.append(np.stack([left[:-1], right[:-1], right[1:]], axis=1))
        triangles.append(np.stack([left[:-1], right[1:], left[1:]], axis=1))
    going = np.full(steps, Going.AVOIDED, dtype=np.int8)
    return Zone(lanes[0].name, np.concatenate(triangles), going, is_road=True)
