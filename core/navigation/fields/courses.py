"""Where every member is making for, as it is worked out in one look."""

import numpy as np

from ...motion.bodies import NOBODY
from ...nav.fields import NO_FIELD
from ...world.arrays import Floats, Ints

STANDING_ROOM = 3.3  # radii from one to the next in a gathering


class Courses:
    def __init__(self, speed: Floats) -> None:
        count = len(speed)
        self.speed = speed
        self.direction = np.zeros((count, 2))
        self.left = np.zeros(count)
        """Metres."""
        self.slot = np.full(count, NO_FIELD)
        self.there = np.zeros(count, dtype=bool)
        """It has done what it was told, or all of it that it can."""
        self.aimed = np.zeros(count, dtype=bool)
        """It is to be piloted to a point of its own."""
        self.aim = np.zeros((count, 3))
        self.slack = np.zeros(count)
        """How far short of its aim it means to stop."""
        self.near_enough = np.zeros(count)
        """How far off it counts as there, since others are making for the same point."""
        self.insists = np.zeros(count, dtype=bool)
        """Its aim is its order's target, so it must be told if there is no way."""
        self.quarry = np.full(count, NOBODY)

    def aim_at(self, rows: Ints, points: Floats, slack: Floats | float = 0.0) -> None:
        self.aimed[rows], self.aim[rows], self.slack[rows] = True, points, slack

    def set_direction(self, rows: Ints, direction: Floats) -> None:
        for axis in range(2):  # several times quicker than whole rows
            self.direction[:, axis][rows] = direction[:, axis]
